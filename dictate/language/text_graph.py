"""Put written text into a word graph, by every way that it may have been said."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from dictate.language.foreign import ForeignLexicon, split_punctuation
from dictate.language.grammar import Label
from dictate.language.lexicon import Lexicon, Pronunciation, run_together, shipped_lexicon
from dictate.language.model import LanguageModel
from dictate.language.spoken_forms import fold, split_marks, spoken_forms
from dictate.language.word_graph import WordGraph
from dictate.transcript import Origin

if TYPE_CHECKING:
    from dictate.language.letter_to_sound import LetterToSound

_LONGEST_ACRONYM = 6
_LONGEST_TOKEN = 100
_MOST_JOINED = 4

LookUp = Callable[[str], Sequence[Pronunciation]]  # Gives none for an unknown word.


class SpokenWord(NamedTuple):
    spelling: str
    pronunciations: Sequence[Pronunciation]


class Token(NamedTuple):
    """Text between spaces."""

    leading_marks: str
    written: str
    trailing_marks: str
    forms: list[list[SpokenWord]]
    in_lexicon: bool


def read_token(text: str, language: LanguageModel) -> Token:
    """`forms` is empty for text that cannot be said, such as a dash or another script."""
    return read_token_by(text, language.lexicon, language.pronunciations)


def read_token_by(text: str, lexicon: Lexicon, pronunciations: LookUp) -> Token:
    if isinstance(lexicon, ForeignLexicon):
        return _foreign_token(text, lexicon, pronunciations)
    leading, written, trailing = split_marks(text)
    folded = fold(written)
    spelled_out = []
    if written.isupper() and folded.isalpha() and 1 < len(folded) <= _LONGEST_ACRONYM:
        letters = [pronunciations(f"{letter}.") for letter in folded]
        spelled_out = [sum((names[0] for names in letters), ())] if all(letters) else []

    known = pronunciations(folded) or pronunciations(f"{folded}.")
    if known:
        return Token(leading, written, trailing, [[SpokenWord(folded, known)]], True)
    forms = [
        [SpokenWord(w, pronunciations(w) or [*guess_sounds(w), *spelled_out]) for w in form]
        for form in (spoken_forms(folded) if len(folded) <= _LONGEST_TOKEN else [])
    ]
    sayable = [form for form in forms if all(word.pronunciations for word in form)]
    return Token(leading, written, trailing, sayable, False)


def _foreign_token(text: str, lexicon: ForeignLexicon, pronunciations: LookUp) -> Token:
    leading, written, trailing = split_punctuation(text)
    if len(written) > _LONGEST_TOKEN:
        return Token(leading, written, trailing, [], False)
    words = lexicon.words_in(written, pronunciations)
    known = [pronunciations(word) for word in words]
    form = [SpokenWord(w, own or lexicon.guesses(w)) for w, own in zip(words, known, strict=True)]
    forms = [form] if form and all(word.pronunciations for word in form) else []
    return Token(leading, written, trailing, forms, len(known) == 1 and bool(known[0]))


def token_label(token: Token, form: list[SpokenWord], origin: Origin) -> Label:
    spoken = " ".join(word.spelling for word in form)
    return Label(token.written, spoken, origin, token.leading_marks, token.trailing_marks)


def sounds_of(form: Sequence[SpokenWord]) -> list[Pronunciation]:
    """A few pronunciations of the words run together, the likeliest first."""
    return run_together((word.pronunciations for word in form), _MOST_JOINED)


def add_token(
    graph: WordGraph, source: int, target: int, token: Token, origin: Origin, weight: float = 0.0
) -> None:
    """The first word of each form carries the written text; any further ones have none."""
    for form in token.forms:
        nodes = [source, *(graph.add_node() for _ in form[1:]), target]
        label = token_label(token, form, origin)
        graph.add_word(source, nodes[1], label, form[0].pronunciations, weight)
        for index, word in enumerate(form[1:], 1):
            rest = Label("", word.spelling, origin)
            graph.add_word(nodes[index], nodes[index + 1], rest, word.pronunciations)


@cache
def _letter_to_sound() -> "LetterToSound":
    from dictate.language.letter_to_sound import LetterToSound

    return LetterToSound()


@lru_cache(maxsize=1024)  # Partial results ask for the same words again and again.
def guess_sounds(spelling: str) -> list[Pronunciation]:
    return _letter_to_sound().guesses(spelling)


def plain_sound(words: str) -> Pronunciation:
    """The likeliest phones of some folded words, whatever the user has added."""
    known = shipped_lexicon().pronunciations
    sounds = (sound for word in words.split() for sound in (known(word) or guess_sounds(word))[:1])
    return sum(sounds, ())
