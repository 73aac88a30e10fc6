"""Spoken punctuation and format rules for a recording. No editing command or mode acts in one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from dictate.transcript import Transcript, Word
from dictate.writing.bridging import REACH_WORDS, bridge
from dictate.writing.context import CONTEXT_CHARACTERS, opens_sentence
from dictate.writing.layout import Layout, Style, lay_out
from dictate.writing.phrasing import formatted_tokens
from dictate.writing.settings import Punctuation, WritingSettings
from dictate.writing.tokens import Kind

_MID_SENTENCE = "… "  # Stands for the text before a phrase that is to get no capital.


def written(phrases: Iterable[Transcript], settings: WritingSettings) -> Iterator[Transcript]:
    """Words that a rule or a mark joins become one. Line breaks are among their trailing marks."""
    style, before = Style(), ""
    for words in _joined(phrases, settings):
        tokens = formatted_tokens(words, before, settings, wary=True)
        first = next((token for token in tokens if token.is_word), None)
        # The case stays the model's, unless the speaker or a rule has had a hand in it.
        is_dictated = any(token.kind is Kind.SPOKEN for token in tokens)
        has_capital = words[0].written[:1].isupper()
        is_recased = bool(first and words[first.words.start].written[:1].isdigit())
        is_first = opens_sentence(before) and (is_dictated or is_recased or bool(before))
        is_plain = settings.punctuation is Punctuation.SPOKEN
        context = "" if is_first or (has_capital and not is_plain) else _MID_SENTENCE
        layout = lay_out(tokens, context if before or not has_capital else "", style, not is_plain)
        style, before = layout.style.lasting, (before + " " + layout.text)[-CONTEXT_CHARACTERS:]
        yield Transcript(tuple(_words_of(layout, words)))


def _joined(phrases: Iterable[Transcript], settings: WritingSettings) -> Iterator[Sequence[Word]]:
    """A phrase is joined to the one before if it begins with a spoken mark, or ends a format."""
    held: list[Word] = []
    try:
        for phrase in phrases:
            tail = held[-REACH_WORDS:]
            if tail and (
                found := bridge(tail, phrase.words, bool(tail[-1].trailing_marks), settings)
            ):
                held[-len(tail) :] = found.words
                continue
            opening = formatted_tokens(phrase.words[:4], "", settings, wary=True)[:1]
            if (
                held
                and phrase.words
                and not any(t.kind is Kind.SPOKEN and t.joins_left for t in opening)
            ):
                ready, held = held, []
                yield ready
            held += phrase.words
    except KeyboardInterrupt:
        yield from [held] if held else []
        raise
    yield from [held] if held else []


def _words_of(layout: Layout, heard: Sequence[Word]) -> list[Word]:
    words: list[Word] = []
    reached = 0
    for placed in layout.placed:
        text, sources = layout.text[slice(*placed.span)], [heard[index] for index in placed.words]
        confidence = min(word.confidence for word in sources)
        is_mark = not any(map(str.isalnum, text))
        is_joined = (
            placed.span.start == reached and bool(words) and not words[-1].text[-1].isspace()
        )
        reached = placed.span.end
        if words and (is_joined or text.isspace()):
            last = words[-1]
            if is_mark:
                words[-1] = replace(last, trailing_marks=last.trailing_marks + text)
            else:
                words[-1] = replace(
                    last,
                    written=last.written + last.trailing_marks + text,
                    trailing_marks="",
                    end_s=sources[-1].end_s,
                    confidence=min(last.confidence, confidence),
                )
        elif not text.isspace():
            spoken = " ".join(word.spoken for word in sources)
            start_s, end_s = sources[0].start_s, sources[-1].end_s
            words.append(Word(text, spoken, start_s, end_s, confidence, sources[0].origin))
    return words
