"""The words in documents that the user may want in a dictionary."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from dictate.language.inflection import inflected
from dictate.language.model import LanguageModel
from dictate.language.pairs import LONGEST_SPELLING
from dictate.language.spoken_forms import fold
from dictate.paths import EN_US
from dictate.vocabulary.documents.sentences import words_of
from dictate.vocabulary.progress import Progress
from dictate.vocabulary.pronouncing import LONGEST_ACRONYM
from dictate.vocabulary.store import Vocabulary

_COMMON_NATS = math.log(3e-6)  # Capitals on a commoner word come from a heading or a title.
_USUAL_SHARE = 0.9
_REFERENCE = re.compile(r"\d{4}")  # The number of a record or a matter.
_CONTEXT = 40  # Characters on each side.
_LONGEST_SENTENCE = 5000  # That is searched for a context.
_PER_REPORT = 50


@dataclass(frozen=True)
class Proposal:
    written: str
    count: int
    context: str
    is_casing: bool  # The word is known, but not with these capitals or accents.


@dataclass
class _Sightings:
    context: tuple[str, str] = ("", "")  # The first token and its sentence.
    anywhere: Counter[str] = field(default_factory=Counter)
    inside: Counter[str] = field(default_factory=Counter)  # Where no sentence forced a capital.


def propose(
    sentences: Mapping[str, int], vocabulary: Vocabulary, progress: Progress
) -> list[Proposal]:
    language = LanguageModel.load(EN_US)
    with vocabulary.profile.reading() as database:
        own = {fold(row[0]) for row in database.execute("SELECT DISTINCT written FROM sayings")}
    words = _sightings(sentences, lambda share: progress(share / 2))
    is_known = cache(lambda spelling: language.lexicon.find(spelling) is not None)
    # Plurals follow from an added word by themselves.
    plurals = {inflected(s, False) for s in (*own, *words) if s in own or not is_known(s)}
    proposals = []
    for index, (spelling, seen) in enumerate(words.items()):
        if index % _PER_REPORT == 0:
            progress(0.5 + index / len(words) / 2)
        if spelling in own or not (spelling.isascii() and 1 < len(spelling) <= LONGEST_SPELLING):
            continue
        written = _usual_form(seen)
        if is_known(spelling):
            is_wanted = _is_distinctive(written, seen, language.unigram_nats(spelling))
        else:
            is_wanted = spelling not in plurals and not _REFERENCE.search(spelling)
        if is_wanted:
            context = _context(*seen.context)
            proposals.append(Proposal(written, seen.anywhere.total(), context, is_known(spelling)))
    return sorted(proposals, key=lambda each: (-each.count, each.written))


def _sightings(sentences: Mapping[str, int], progress: Progress) -> dict[str, _Sightings]:
    """By folded spelling, with a possessive counted as its word."""
    anywhere: Counter[str] = Counter()
    at_start: Counter[str] = Counter()
    first_seen: dict[str, str] = {}
    for index, (sentence, times) in enumerate(sentences.items()):
        if index % _PER_REPORT == 0:
            progress(index / len(sentences) / 2)
        tokens = sentence.split(" ")
        anywhere.update(tokens * times)
        at_start.update((tokens if sentence.isupper() else tokens[:1]) * times)
        for token in tokens:
            first_seen.setdefault(token, sentence)
    words: dict[str, _Sightings] = defaultdict(_Sightings)
    for index, (token, count) in enumerate(anywhere.items()):
        if index % _PER_REPORT == 0:
            progress(0.5 + index / len(anywhere) / 2)
        for word in filter(None, (word.removesuffix("'s") for word in words_of(token))):
            seen = words[fold(word)]
            if not seen.anywhere:
                seen.context = token, first_seen[token]
            seen.anywhere[word] += count
            if inside := count - at_start[token]:
                seen.inside[word] += inside
    return words


def _usual_form(seen: _Sightings) -> str:
    forms = seen.inside or seen.anywhere
    form = max(forms, key=lambda form: (forms[form], form.islower()))
    is_only_in_headings = not seen.inside and form.isupper() and form.isalpha()
    return form.lower() if is_only_in_headings and len(form) > LONGEST_ACRONYM else form


def _is_distinctive(written: str, seen: _Sightings, nats: float) -> bool:
    if written == fold(written) or "'" in written:
        return False
    least = 2 if written.isascii() else 1  # An accent is never an accident.
    is_usual = seen.inside[written] >= max(least, _USUAL_SHARE * seen.inside.total())
    is_ordinary = written.isascii() and (written.istitle() or written.isupper())
    return is_usual and not (is_ordinary and nats > _COMMON_NATS)


def _context(token: str, sentence: str) -> str:
    if (at := f" {sentence[:_LONGEST_SENTENCE]} ".find(f" {token} ")) < 0:
        at, sentence = 0, token
    start, end = max(at - _CONTEXT, 0), at + len(token) + _CONTEXT
    words = sentence[start:end].split(" ")
    if start and len(words) > 1:
        words[0] = "…"
    if end < len(sentence) and len(words) > 1:
        words[-1] = "…"
    return "".join(filter(str.isprintable, " ".join(words)))
