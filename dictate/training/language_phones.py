"""The lexicon that training starts from: CMUdict with more words, another, or bare letters."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dictate.arrays import Array
from dictate.errors import DictateError
from dictate.language.foreign import ForeignLexicon, in_alphabet, is_letter, lower_case
from dictate.language.lexicon import Lexicon, Pronunciation, shipped_lexicon
from dictate.language.spoken_forms import fold
from dictate.language.stored import MOST_PHONES, can_write
from dictate.training.graphone_alignment import Entry, align
from dictate.training.graphone_ngram import MOST_GRAPHONES, estimate, numbered
from dictate.training.language_lexicon import Row, cmu_phone

Words = dict[str, list[Pronunciation]]

_MOST_LETTERS = 120  # With at least two graphones for each.
_MOST_EXAMPLES = 60_000  # For letter-to-sound.
_MOST_LETTERS_LOST = 0.01  # Of those in the transcripts.


def is_in_cmu_phones(path: Path, rows: Sequence[Row]) -> bool:
    """If most words are, the others hold slips, which must not make it another language."""
    others = {phone for phone in {p for row in rows for p in row.phones} if not cmu_phone(phone)}
    if 2 * sum(others.isdisjoint(row.phones) for row in rows) <= len(rows):
        return False
    for row in rows:
        if other := next((phone for phone in row.phones if phone in others), None):
            raise DictateError(
                f"{path}, line {row.line}: {other!r} is not one of CMUdict's phones, though "
                "most words have only those; replace it"
            )
    return True


def cmu_words(rows: Iterable[Row]) -> Words:
    return _gathered((fold(row.word), tuple(cmu_phone(p) or p for p in row.phones)) for row in rows)


def english_lexicon(jargon: Words) -> Lexicon:
    return with_words(shipped_lexicon(), jargon)


def foreign_lexicon(rows: Iterable[Row]) -> ForeignLexicon:
    words = _gathered((lower_case(row.word), row.phones) for row in rows)
    spellings = sorted(words)[:: len(words) // _MOST_EXAMPLES + 1]
    alphabet = _alphabet(Counter("".join(spellings)), _MOST_LETTERS) | {"'"}
    examples = [(in_alphabet(word, alphabet), sound) for word in spellings for sound in words[word]]
    examples = [(word, sound) for word, sound in examples if len(sound) <= 2 * len(word)]
    alignments = align(examples, MOST_GRAPHONES) if examples else []
    return ForeignLexicon.of(Lexicon.from_words(words), _graphones(alignments))


def letter_lexicon(transcripts: Iterable[str]) -> ForeignLexicon:
    """It has no words yet. Its letter-to-sound gives each letter for itself."""
    counts = Counter(lower_case(" ".join(transcripts)))
    alphabet = _alphabet(counts, MOST_PHONES)
    letters = {letter: count for letter, count in counts.items() if is_letter(letter)}
    lost = sum(count for letter, count in letters.items() if not in_alphabet(letter, alphabet))
    if not letters:
        raise DictateError("The transcripts have no letters in them; write numbers as words.")
    if lost > _MOST_LETTERS_LOST * sum(letters.values()):
        raise DictateError(
            f"The transcripts use {len(letters):,} letters, and a model can have {MOST_PHONES} "
            "phones; give a lexicon instead."
        )
    graphones = _graphones([[(letter, (letter,))] for letter in alphabet])
    return ForeignLexicon.of(Lexicon.from_words({}), graphones)


def with_words(lexicon: Lexicon, more: Mapping[str, Sequence[Pronunciation]]) -> Lexicon:
    """A word that it has already keeps its pronunciations, after the new ones."""
    if not more:
        return lexicon
    words = lexicon.words()
    words |= {word: [*dict.fromkeys([*new, *words.get(word, ())])] for word, new in more.items()}
    if isinstance(lexicon, ForeignLexicon):
        spare = {p for sound in lexicon.graphones.get("sounds", ()) for p in str(sound).split()}
        return ForeignLexicon.of(Lexicon.from_words(words, spare), lexicon.graphones)
    return Lexicon.from_words(words)


def _gathered(entries: Iterable[Entry]) -> Words:
    words: Words = {}
    for word, sound in dict.fromkeys(entries):
        if can_write(word):
            words.setdefault(word, []).append(sound)
    return words


def _alphabet(counts: Mapping[str, int], most: int) -> set[str]:
    """If there are too many letters, as with Hangul or Vietnamese, then their commonest parts."""
    letters = {letter: count for letter, count in counts.items() if is_letter(letter)}
    if len(letters) <= most:
        return set(letters)
    parts: Counter[str] = Counter()
    for letter, count in sorted(letters.items()):
        parts.update(dict.fromkeys(unicodedata.normalize("NFD", letter), count))
    return {part for part, _ in parts.most_common(most)}


def _graphones(alignments: Sequence[Sequence[Entry]]) -> dict[str, Array]:
    return estimate(*numbered(alignments)) if alignments else {}
