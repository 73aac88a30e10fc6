"""Recognised phrases to edits on a text field."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from dictate.errors import DictateError
from dictate.language.expected import Expected
from dictate.language.spoken_forms import fold
from dictate.transcript import Word
from dictate.writing.commands import Call, calls, commands, phrases_of
from dictate.writing.composing import Composition, Surroundings, Thread, apart, compose
from dictate.writing.context import CONTEXT_CHARACTERS
from dictate.writing.editing import Editing
from dictate.writing.field import Ability, Key, Span, TextField
from dictate.writing.finding import fields, whole_graphemes
from dictate.writing.help import HelpRow, help_rows, is_offered
from dictate.writing.history import Edit, History, Phrase
from dictate.writing.layout import Style
from dictate.writing.mark_names import marks
from dictate.writing.marks import Hearing, with_marks
from dictate.writing.outcome import Heard, Mode, Outcome, Placed, Request
from dictate.writing.phrasing import formatted_tokens, heard_tokens
from dictate.writing.prose import shipped_prose
from dictate.writing.reaching_back import bridged
from dictate.writing.settings import Punctuation, WritingSettings
from dictate.writing.spelling import spelled, vocabulary_of
from dictate.writing.tokens import Kind, Token, merged

_EXPECTED_CHARACTERS = 2000  # On each side of the cursor.
_MODES = {f"{mode.value}_mode": mode for mode in Mode}
_DONE = Outcome(Heard.COMMAND)


@dataclass(frozen=True)
class _Choices:
    call: Call
    spans: tuple[Span, ...]


class Writer:
    """Use it from one thread. The host may change any public attribute between phrases."""

    def __init__(
        self,
        field: TextField,
        settings: WritingSettings | None = None,
        serves: Collection[Request] = (),
    ) -> None:
        self.settings = settings or WritingSettings()
        self.serves = serves
        self.mode = Mode.NORMAL
        self.is_asleep = False
        self._field = field
        self.forget()
        shipped_prose().read_all()  # So that the first phrase does not wait for it.

    def forget(self) -> None:
        """Drop all that is known of earlier phrases, as when another document is opened."""
        self._history = History(self._field)
        self._editing = Editing(self._field, self._history)
        self._choices: _Choices | None = None
        self._thread = Thread(Style())
        self._thread_at = -1  # Where the cursor must be for all of it to hold.

    def write(self, words: Sequence[Word]) -> Outcome:
        self._catch_up()
        deed = None
        try:
            deed = self._command(words)
            if self.is_asleep and not deed:
                return Outcome(Heard.IGNORED)
            if all(token.kind is Kind.AUTOMATIC for token in heard_tokens(words, self.settings)):
                return Outcome(Heard.IGNORED, matches=self._choices.spans if self._choices else ())
            self._choices = None
            return deed() if deed else self._dictate(self._tokens(words), words)
        except DictateError as refusal:
            return Outcome(Heard.COMMAND if deed else Heard.DICTATION, notice=str(refusal))

    def preview(self, words: Sequence[Word]) -> str:
        """What the words would put at the cursor as dictation, with its spaces. Changes nothing."""
        if self.is_asleep:
            return ""
        self._catch_up()
        composition = self._compose(self._tokens(words))
        start = composition.placed[0].span.start if composition.placed else composition.cursor
        space = " " * composition.text[:start].endswith(" ")
        return space + composition.text[start : composition.cursor]

    def replace(self, span: Span, text: str) -> Span:
        """Put in a correction as one reversible edit, and return where it lies."""
        self._catch_up()
        self._editing.require(Ability.DELETE)
        span, cursor = whole_graphemes(self._history.text, span), self._field.selection().end
        self._history.revise(span, text)
        self._choices, self._thread_at = None, -1
        end = span.start + len(text)
        if cursor != span.end and Ability.SELECT in self._field.abilities:
            cursor = min(cursor, end) if cursor < span.end else cursor + end - span.end
            self._field.select(Span(cursor, cursor))
        return Span(span.start, end)

    def expected(self) -> Expected:
        if self.is_asleep:
            return Expected(
                tuple(p for c in commands() if c.action == "wake" for p in phrases_of(c))
            )
        has_list = self._choices or Request.CHOOSE in self.serves
        offered = [
            c
            for c in commands()
            if is_offered(c, self.serves) and (has_list or c.action != "choose")
        ]
        phrases = [phrase for command in offered for phrase in phrases_of(command)]
        obeys_all = self.settings.punctuation is not Punctuation.AUTOMATIC
        obeyed = (mark for mark in marks() if obeys_all or mark.role != "punctuation")
        cursor = self._field.selection().start
        start = max(cursor - _EXPECTED_CHARACTERS, 0)
        return Expected(
            (*phrases, *(own.phrase for own in self.settings.commands)),
            tuple(name for mark in obeyed for name in mark.spoken),
            self._field.text()[start : cursor + _EXPECTED_CHARACTERS],
            vocabulary_of(self.mode),
        )

    def help(self) -> list[HelpRow]:
        return help_rows(self.settings, self.serves, self._field.abilities)

    def _catch_up(self) -> None:
        if self._history.catch_up():
            self._choices, self._thread_at = None, -1

    def _command(self, words: Sequence[Word]) -> Callable[[], Outcome] | None:
        """What to do, if the whole phrase is a command that can apply."""
        said = [t for t in heard_tokens(words, self.settings) if t.kind is not Kind.AUTOMATIC]
        names = [token.key or words[token.words.start].spoken for token in said]
        if self.is_asleep:
            wakings = (call for call in calls(names) if call.command.action == "wake")
            return next((partial(self._obey, call) for call in wakings), None)
        phrases = (" ".join(names), fold(" ".join(word.spoken for word in words)))
        for own in self.settings.commands:
            if own.phrase in phrases and own.keys:
                return partial(self._press, own.keys)
            if own.phrase in phrases:
                return partial(self._dictate, [merged(said, own.text, Kind.USER)])
        return next((d for call in calls(names) for d in self._deeds(call, said, words)), None)

    def _press(self, keys: Sequence[Key]) -> Outcome:
        self._editing.press(keys)
        return _DONE

    def _deeds(
        self, call: Call, said: Sequence[Token], words: Sequence[Word]
    ) -> Iterator[Callable[[], Outcome]]:
        action = call.command.action
        if action == "type":
            literal = said[call.texts[0].start :]
            yield partial(self._dictate, [replace(literal[0], opens=True), *literal[1:]])
        elif action == "choose":
            if self._choices:
                yield partial(self._choose, self._choices, call.number or 0)
            elif Request.CHOOSE in self.serves:
                yield lambda: Outcome(Heard.COMMAND, request=Request.CHOOSE, number=call.number)
        elif not call.texts:
            yield partial(self._obey, call)
        elif is_offered(call.command, self.serves):
            texts = [words[said[t.start].words.start : said[t[-1]].words.stop] for t in call.texts]
            if spans := self._editing.matches(texts):
                yield partial(self._offer, _Choices(call, tuple(spans)))

    def _offer(self, choices: _Choices) -> Outcome:
        """The nearest match is taken. If that only moved the cursor, another may be chosen."""
        outcome = self._obey(choices.call, choices.spans[0])
        if len(choices.spans) == 1 or choices.call.command.needs is not Ability.SELECT:
            return outcome
        self._choices = choices
        return replace(outcome, matches=choices.spans)

    def _choose(self, choices: _Choices, number: int) -> Outcome:
        if number <= len(choices.spans):
            return self._obey(choices.call, choices.spans[number - 1])
        self._choices = choices
        return Outcome(
            Heard.COMMAND, f"Choose from 1 to {len(choices.spans)}.", matches=choices.spans
        )

    def _obey(self, call: Call, span: Span | None = None) -> Outcome:
        action, editing = call.command.action, self._editing
        if not is_offered(call.command, self.serves):
            raise DictateError(f"“{call.command.shown_forms[0]}” is not available here.")
        editing.require(call.command.needs)
        self._thread_at = -1
        if action in ("sleep", "wake"):
            self.is_asleep = action == "sleep"
            return Outcome(Heard.COMMAND, "Asleep. Say “wake up” to go on." * self.is_asleep)
        if action in _MODES:
            self.mode = _MODES[action]
            notice = f"{self.mode.value.title()} mode. Say “normal mode” to leave it."
            return Outcome(Heard.COMMAND, notice * (self.mode is not Mode.NORMAL))
        if action in editing.plain_actions:
            editing.plain_actions[action]()
        elif action in editing.span_actions and span:
            editing.span_actions[action](span)
        elif action == "scratch":
            editing.scratch(call.number)
        elif call.key:
            editing.press([call.key])
        else:
            return self._request(Request(action), span)
        return _DONE

    def _request(self, request: Request, span: Span | None) -> Outcome:
        if request in (Request.CORRECT, Request.SPELL, Request.PLAY):
            span = span or self._editing.that()
            if request is not Request.PLAY and Ability.SELECT in self._field.abilities:
                self._field.select(span)
        return Outcome(Heard.COMMAND, request=request, span=span)

    def _thread_here(self) -> Thread:
        start, end = self._field.selection()
        last = self._history.phrases[-1] if self._history.phrases else None
        if start == end == self._thread_at:
            return self._thread
        if last and start == end == last.cursor:  # As after "scratch that" or a sleep.
            style = self._thread.style
            kept = replace(last.thread.style, case=style.case, is_unspaced=style.is_unspaced)
            is_spelling = last.thread.is_spelling and self.mode is not Mode.NORMAL
            return replace(last.thread, style=kept, is_spelling=is_spelling)
        return apart(self._thread)

    def _surroundings(self) -> Surroundings:
        text, (start, end) = self._history.text, self._field.selection()
        return Surroundings(
            text[max(start - CONTEXT_CHARACTERS, 0) : start],
            text[start:end],
            text[end : end + CONTEXT_CHARACTERS],
            Ability.DELETE in self._field.abilities,
        )

    def _tokens(self, words: Sequence[Word]) -> list[Token]:
        if self.mode is Mode.NORMAL:
            return formatted_tokens(words, self._surroundings().before, self.settings)
        tokens = with_marks(heard_tokens(words, self.settings), "", Hearing(always=True))
        return spelled(tokens, self.mode, self._thread_here().is_spelling)

    def _compose(self, tokens: Sequence[Token]) -> Composition:
        trusts_model = self.settings.punctuation is not Punctuation.SPOKEN
        return compose(tokens, self._surroundings(), self._thread_here(), trusts_model)

    def _dictate(self, tokens: Sequence[Token], words: Sequence[Word] = ()) -> Outcome:
        """`words` are those of the tokens, if the phrase is plain dictation."""
        made, selection = self._compose(tokens), self._field.selection()
        if words and self.mode is Mode.NORMAL:
            made = bridged(made, words, self._surroundings(), self._thread_here(), self.settings)
        start, end = selection.start - made.erased_before, selection.end + made.erased_after
        if not made.text and not made.erased_before:
            self._thread, self._thread_at = (
                replace(self._thread_here(), style=made.thread.style),
                end,
            )
            is_blocked = any(token.is_punctuation for token in tokens)
            return Outcome(Heard.DICTATION, "The text already ends with a mark." * is_blocked)
        first = made.placed[0].span.start if made.placed else 0
        last = made.placed[-1].span.end if made.placed else 0
        edit = Edit(start, self._history.text[start:end], made.text)
        size = len(made.text)
        phrase = Phrase(edit, first, size - last, size - made.cursor, made.thread)
        self._history.write(phrase)
        self._thread, self._thread_at = made.thread, phrase.cursor
        if Ability.SELECT in self._field.abilities:
            has_snippet = any(token.kind is Kind.USER and "[" in token.text for token in tokens)
            field = next(fields(self._history.text, phrase.span), None) if has_snippet else None
            if field or phrase.sequel:
                self._field.select(field or Span(phrase.cursor, phrase.cursor))
        placed = (
            Placed(Span(start + p.span.start, start + p.span.end), p.words) for p in made.placed
        )
        return Outcome(Heard.DICTATION, placed=tuple(placed), span=phrase.span)
