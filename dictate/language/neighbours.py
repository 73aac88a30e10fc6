"""The words that sound most like some phones."""

from collections.abc import Iterable

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from dictate.arrays import Array, Ints
from dictate.language.grammar import number_phones
from dictate.language.lexicon import Pronunciation
from dictate.language.model import LanguageModel

_MOST_SHIPPED, _MOST_ADDED = 20, 5
_EDIT_NATS = -7.0  # Against a unigram's weight.
_RAREST_NATS = -17.0
_MOST_UNLIKE = 0.5  # The share of its phones in which an added word may differ.


def sounding_like(
    sounds: Iterable[Pronunciation], language: LanguageModel
) -> tuple[list[str], list[str]]:
    """The user's words, and the shipped ones, each best first."""
    lexicon, added = language.lexicon, language.added
    wanted = [number_phones(lexicon.phone_names)(sound) for sound in sounds if sound]
    if not wanted:
        return [], []
    edits = _edits(wanted, lexicon.phone_starts, lexicon.phones).min(axis=0)
    unigrams = np.maximum(language.unigrams[lexicon.entry_words], _RAREST_NATS)
    nearest = np.argsort(-_EDIT_NATS * edits - unigrams, kind="stable")[:_MOST_SHIPPED]
    shipped = [lexicon.spelling(word) for word in lexicon.entry_words[nearest]]
    if not added:
        return [], shipped
    unlike = _unlike_added(wanted, language).min(axis=0)
    nearest = np.argsort(unlike - 0.05 * added.entry_weights)[: 4 * _MOST_ADDED]
    forms = added.entry_forms[nearest[unlike[nearest] <= _MOST_UNLIKE]].tolist()
    written = dict.fromkeys(added.label(form).written for form in forms)
    return [text for text in written if "\n" not in text][:_MOST_ADDED], shipped


def least_unlike_added(sounds: Iterable[Pronunciation], language: LanguageModel) -> Array:
    """For each, the share of phones in which the nearest of the user's words differs from it."""
    wanted = list(map(number_phones(language.lexicon.phone_names), sounds))
    return _unlike_added(wanted, language).min(axis=1, initial=1.0)


def _unlike_added(wanted: list[bytes], language: LanguageModel) -> Array:
    added = language.added
    unlike: Array = _edits(wanted, added.phone_starts, added.phones) / np.diff(added.phone_starts)
    return unlike


def _edits(wanted: list[bytes], starts: Ints, phones: Array) -> Array:
    """[wanted][entry]"""
    raw, bounds = phones.tobytes(), starts.tolist()
    entries = list(map(raw.__getitem__, map(slice, bounds, bounds[1:])))
    return cdist(wanted, entries, scorer=Levenshtein.distance)
