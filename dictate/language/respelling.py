"""Write words that were recognised rightly in the form that the user gave them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from dictate.language.lexicon import PHRASE_START
from dictate.language.model import SHARE_OF_A_WORD, LanguageModel
from dictate.language.spoken_forms import ends_sentence, fold, letters_of, with_capital
from dictate.language.user_lexicon import MARKS, key_of_letters
from dictate.transcript import Origin, Word

_MOST_WORDS = 12  # In a spoken form.
_ARTICLES = ("a", "an", "the")
_TITLES = frozenset({"mr", "mister", "mrs", "missus", "ms", "miss", "dr", "doctor", "dear"})


def respelled(words: Sequence[Word], language: LanguageModel, has_case: bool = False) -> list[Word]:
    """The longest match wins. `has_case` says that the words came with a model's own capitals."""
    if not language.added:
        return list(words)
    result: list[Word] = []
    letters = [(letters_of(word.written), letters_of(word.spoken)) for word in words]
    index = 0
    while index < len(words):
        run = words[index : index + _MOST_WORDS]
        counts = _counts_worth_trying(letters[index : index + _MOST_WORDS], language)
        for count in counts if run[0].origin is not Origin.USER else ():
            form = _users_form(run[:count], language)
            if form and not (has_case and _is_common_noun(words, index, form, language)):
                begins = not index or ends_sentence(words[index - 1].trailing_marks)
                has_capital = begins and run[0].written[0].isupper()
                result.append(_rewritten(run[:count], with_capital(form) if has_capital else form))
                break
        else:
            result.append(run[0])
            count = 1
        index += count
    return result


def without_needless_capitals(words: Sequence[Word], language: LanguageModel) -> list[Word]:
    """For a search with no draft to tell a contact called Sample from "a sample". The name stays
    beside another of the user's words or a title, and where the ordinary word is unlikely."""
    result = list(words)
    for index, word in enumerate(words):
        spelling = language.lexicon.spelled(word.written)
        around = words[max(index - 1, 0) : index + 2]
        if word.origin is Origin.USER and word.written.istitle() and language.is_ordinary(spelling):
            previous = words[index - 1].spoken if index else PHRASE_START
            is_alone = sum(each.origin is Origin.USER for each in around) == 1
            is_likely = language.probability(previous, spelling) > 1.3 * SHARE_OF_A_WORD
            if is_alone and is_likely and previous not in _TITLES:
                origin = Origin.LEXICON if language.lexicon.is_english else Origin.FOREIGN
                result[index] = replace(word, written=spelling, origin=origin)
    return result


def _is_common_noun(words: Sequence[Word], index: int, form: str, language: LanguageModel) -> bool:
    """A contact called Tenant must leave "the tenant" be, though that is no everyday word."""
    written = words[index].written
    return (
        index > 0
        and words[index - 1].spoken in _ARTICLES
        and written.islower()
        and form == with_capital(written)
        and language.lexicon.find(written) is not None
    )


def _counts_worth_trying(letters: Sequence[tuple[str, str]], language: LanguageModel) -> list[int]:
    """The runs of first words that have the letters of an added word, the longest first."""
    runs = zip(*(accumulate(each) for each in zip(*letters, strict=True)), strict=True)
    return [
        count
        for count, (written, spoken) in enumerate(runs, 1)
        if not language.added_keys.isdisjoint(
            map(key_of_letters, {written, spoken, written.removesuffix("s")})
        )
    ][::-1]


def _users_form(words: Sequence[Word], language: LanguageModel) -> str | None:
    added = language.added
    written = " ".join(word.written for word in words)
    spoken = " ".join(word.spoken for word in words)
    stem = written.removesuffix("'s")
    whole = {*added.spoken_as(spoken), *added.spoken_as(written), *added.written_as(written)}
    found = [(word, written) for word in sorted(whole, reverse=True)]  # The newest first.
    found += [(word, stem) for word in added.written_as(stem) if stem != written]
    forms = [
        added.written(word) + written[len(matched) :]
        for word, matched in found
        if added.groups[word] != MARKS and _is_meant(matched, spoken, word, language)
    ]
    return written if written in forms else next(iter(forms), None)


def _is_meant(written: str, spoken: str, word: int, language: LanguageModel) -> bool:
    """Whether text with the letters of a user's word is that word. A contact called Will must
    leave "will" be, and "therapist" must leave "the rapist"."""
    spelled = language.lexicon.spelled
    own, own_spoken = language.added.written(word), spelled(language.added.spoken(word))
    if not language.lexicon.is_english and spelled(written) not in (spelled(own), own_spoken):
        return False  # An accent or a vowel sign makes another word.
    parts = spelled(written).replace("-", " ").split()
    is_plain = all(map(language.is_ordinary, parts))
    if letters_of(own) != letters_of(written):  # It is the spoken form that matches.
        is_same_split = own_spoken.split() in (parts, spoken.split())
        is_sound_alike = own.isalpha() and len(parts) == 1
        return not is_plain or (is_same_split and not is_sound_alike)
    if len(parts) > 1:
        return not is_plain or parts == spelled(own).replace("-", " ").split()
    if fold(own).count("'") != fold(written).count("'"):
        return False
    is_distinctive = own.isalpha() and not (own.istitle() or own.isupper() or own.islower())
    return is_distinctive or not is_plain


def _rewritten(words: Sequence[Word], written: str) -> Word:
    first, last = words[0], words[-1]
    return replace(
        first,
        written=written,
        spoken=" ".join(word.spoken for word in words),
        end_s=last.end_s,
        confidence=min(word.confidence for word in words),
        origin=Origin.USER,
        trailing_marks=last.trailing_marks,
    )
