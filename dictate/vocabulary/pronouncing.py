"""Work out how an entry is said from the way that it is spelled."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from dictate.errors import DictateError
from dictate.language.lexicon import Lexicon, Pronunciation, shipped_lexicon
from dictate.language.spoken_forms import fold, spoken_forms
from dictate.language.text_graph import guess_sounds
from dictate.language.user_lexicon import UserWord
from dictate.vocabulary.entry import LONGEST_SPOKEN, Entry
from dictate.vocabulary.foreign import pronounce_by
from dictate.vocabulary.readings import readings, with_named_signs

_MOST_SOUNDS = 6
_MOST_READINGS = 4  # Of a number or symbol.
LONGEST_ACRONYM = 6
_LONGEST_SPELLED_OUT = 4  # A longer acronym is more often said as a word.
# On text without accents: "XMLHttp2" is "XML", "Http", "2", and "McDonald's" stays whole.
_HUMP = re.compile(r"(?<=[a-z])(?<!\bMc)(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s\b)[a-z])")
_RUN = re.compile(r"[A-Za-z]+(?:'[a-z]+)*|\d+(?:st|nd|rd|th|s)\b|[^A-Za-z]+")
_SAID_DOT = re.compile(r"\.(?=[a-z]{2})|(?<=\w)\.(?=\S*@)")  # In an address, or in "Node.js".
# In a phrase these may be ordinary words in capitals, or abbreviations: "BANK OF NY LTD".
_ONLY_LETTERS = re.compile(r"[A-Z]{2}|[B-DF-HJ-NP-TV-XZ]{3}")
_SYMBOL_NAMES = {"#": " sharp ", "§": " section ", "¶": " paragraph ", "*": " star "}

Ranked = list[tuple[float, Pronunciation]]  # With a cost that is 0 for the likeliest.


def user_words(entry: Entry, lexicon: Lexicon | None = None) -> list[UserWord]:
    """One for each way to say it. Raises DictateError if a way cannot be pronounced."""
    if lexicon and not lexicon.is_english and not entry.suppressed:
        texts = entry.spellings or (entry.written,)
        return [UserWord(entry.written, pronounce_by(text, lexicon), text) for text in texts]
    words = [UserWord(entry.written, pronounce(text), text) for text in entry.spellings]
    return words + [UserWord(entry.written, (phones,), is_taught=True) for phones in entry.phones]


def listened_for(entry: Entry, lexicon: Lexicon | None) -> list[Pronunciation]:
    sounds = (sound for word in user_words(entry, lexicon) for sound in word.pronunciations)
    return list(dict.fromkeys(sounds))


def english_sounds(text: str, lexicon: Lexicon | None) -> tuple[Pronunciation, ...]:
    """For a profile. It may keep a word with none, if the model in use can say it."""
    if lexicon is None or lexicon.is_english:
        return pronounce(text)
    pronounce_by(text, lexicon)
    try:
        return pronounce(text)
    except DictateError:
        return ()


def pronounce(text: str) -> tuple[Pronunciation, ...]:
    """Likeliest first: from CMUdict where it can be, and else by letter-to-sound."""
    if len(text) > LONGEST_SPOKEN or "\n" in text:
        raise DictateError(f"{text[:30]!r}… is too long to say; give it a short spoken form.")
    tokens = _SAID_DOT.sub(" dot ", with_named_signs(text)).split()
    is_latin = not any(
        letter.isalpha() and not letter.isascii() for letter in fold("".join(tokens))
    )
    ranked = _phrase_sounds(tokens) if is_latin else []
    if not (sounds := tuple(sound for _, sound in ranked if sound)):
        raise DictateError(f"Cannot tell how {text!r} is said; give it a spoken form in English.")
    return sounds


def _phrase_sounds(tokens: Sequence[str]) -> Ranked:
    if len(tokens) == 1 and _ONLY_LETTERS.fullmatch(tokens[0]):
        return _ranked([_spelled_out(tokens[0])])  # Or "CT" would be written for "court".
    return _joined(
        [
            _ranked([_likeliest(reading.split()) for reading in readings(tokens, place)])
            or _token_sounds(token, len(tokens) > 1)
            for place, token in enumerate(tokens)
        ]
    )


def _token_sounds(token: str, is_in_phrase: bool) -> Ranked:
    plain = _unaccented(token).strip("\"'“”()[],;:!?")
    if plain in ("a", "I") and is_in_phrase:
        return _ranked(shipped_lexicon().pronunciations(plain.lower()))
    is_simple = len(plain) > 1 and not plain.isupper()
    if is_simple and (known := shipped_lexicon().pronunciations(plain.lower())):
        return _ranked(known)
    runs = _RUN.findall(plain.removesuffix("."))
    return _joined([_letter_sounds(run) if run[0].isalpha() else _read_out(run) for run in runs])


def _letter_sounds(letters: str) -> Ranked:
    humps = _HUMP.split(letters)
    if len(humps) > 1:
        as_one_word = [(cost + 1, sound) for cost, sound in _word_sounds(letters.lower())[:1]]
        return _best(
            [*_joined([_word_sounds(hump, may_be_spelled=True) for hump in humps]), *as_one_word]
        )
    return _word_sounds(letters)


def _word_sounds(word: str, may_be_spelled: bool = False) -> Ranked:
    lexicon = shipped_lexicon()
    capitals = word.removesuffix("s").removesuffix("'") if len(word) > 2 else word
    is_acronym = capitals.isupper() and capitals.isalpha() and len(capitals) <= LONGEST_ACRONYM
    known = lexicon.pronunciations(word.lower())
    if not (is_acronym or len(word) == 1 or (may_be_spelled and len(word) == 2 and not known)):
        return _ranked(known or guess_sounds(word.lower()))
    spelled = _spelled_out(capitals) + ("Z",) * (capitals != word)
    if len(capitals) == 1:
        return _ranked([spelled])
    as_a_word = known or (guess_sounds(word.lower())[:2] if len(capitals) > 2 else [])
    is_word_first = (known and len(word) > 3) or len(capitals) > _LONGEST_SPELLED_OUT
    return _ranked([*as_a_word, spelled] if is_word_first else [spelled, *as_a_word])


def _spelled_out(letters: str) -> Pronunciation:
    names = (shipped_lexicon().pronunciations(f"{letter}.") for letter in letters.lower())
    return sum((sounds[0] for sounds in names if sounds), ())


def _likeliest(words: Sequence[str]) -> Pronunciation:
    return _joined([_word_sounds(word)[:1] for word in words])[0][1]


def _read_out(signs: str) -> Ranked:
    """Digits and symbols. Those with no name are silent."""
    for sign, name in _SYMBOL_NAMES.items():
        signs = signs.replace(sign, name)
    forms = [(), ("dot",)] if signs == "." else spoken_forms(signs.lower().strip("-"))
    # "A thousand nine hundred and..." must not crowd out "nineteen eighty-three".
    forms.sort(key=lambda words: "a" in words or "and" in words[1:])
    return _ranked([_likeliest(words) for words in forms])[:_MOST_READINGS] or [(0.0, ())]


def _ranked(sounds: Sequence[Pronunciation]) -> Ranked:
    return [(float(rank), sound) for rank, sound in enumerate(dict.fromkeys(sounds))]


def _joined(parts: Sequence[Ranked]) -> Ranked:
    joined: Ranked = [(0.0, ())]
    for part in filter(None, parts):
        joined = _best([(a + b, head + tail) for (a, head), (b, tail) in product(joined, part)])
    return joined


def _best(ranked: Ranked) -> Ranked:
    costs: dict[Pronunciation, float] = {}
    for cost, sound in sorted(ranked, key=lambda each: each[0]):
        costs.setdefault(sound, cost)
    return [(cost, sound) for sound, cost in costs.items()][:_MOST_SOUNDS]


def _unaccented(text: str) -> str:
    """Unlike `fold`, keeps capitals."""
    return text if text.isascii() else "".join(_unaccented_letters(text))


def _unaccented_letters(text: str) -> Iterator[str]:
    return (fold(letter).capitalize() if letter.isupper() else fold(letter) for letter in text)
