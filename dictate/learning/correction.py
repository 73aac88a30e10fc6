"""What a correction teaches at once: new words, how they were said, and their neighbours."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from dictate.arrays import Floats
from dictate.errors import DictateError
from dictate.hearing import Hearing, short_recording
from dictate.language.lexicon import PHRASE_START, Pronunciation
from dictate.language.pairs import PairCounts
from dictate.language.spoken_forms import ends_sentence, fold, split_marks
from dictate.learning.phrases import KnownPhrase, PhraseStore, is_private
from dictate.recognizer import Recognizer
from dictate.transcript import Origin, Word, between
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.pronouncing import english_sounds
from dictate.vocabulary.store import LessonKind, Vocabulary
from dictate.writing.tables import mapping

CORRECTIONS = "Corrections"  # The dictionary.
LONGEST_TEXT = 5000
_COMMON_NATS = -11.0  # A commoner word would do more harm than good as one of the user's.
_SOUNDS_ALIKE = 0.35  # The share of phones that may differ, whatever the audio says.
_SOUNDS_NOTHING_LIKE = 0.9
_LEAST_FIT_NATS = -25.0  # For each second, against the words that were recognised.
_LEAST_NEW_WORD_FIT_NATS = -45.0  # Its sound is only a guess.
# Where a draft's word was doubted, the speech is unclear and even its true text fits badly.
# Without a draft, too many words are doubted for this to keep rewordings out.
_PER_DOUBT_NATS = -50.0
_SHORTEST_S = 0.2


@dataclass(frozen=True)
class Correction:
    fits: bool  # If not, the text is a rewording or belongs to other audio, and taught nothing.
    entries: tuple[Entry, ...] = ()
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    lesson: int | None = None  # To undo it by. None if nothing was stored.


@dataclass(frozen=True)
class _Change:
    old: Sequence[Word]
    new: range  # Of the corrected words.
    start_s: float
    end_s: float
    old_sounds: Sequence[Pronunciation]
    new_sounds: Sequence[Pronunciation]

    @property
    def size(self) -> int:
        """In phones. A change of spelling alone says nothing of whether the text fits the audio."""
        old, new = self.old_sounds, self.new_sounds
        return 0 if set(old) & set(new) else max(len(old[0]), len(new[0]))


def correct(
    recognizer: Recognizer, samples: Floats, heard: Sequence[Word] | None, text: str
) -> Correction:
    """Teach the recognizer's profile that the samples say `text`, and not `heard`.

    The times of `heard` count from the start of the samples; with None they are recognised again.
    In private mode nothing is stored.
    """
    profile = recognizer.profile
    if profile is None:
        raise DictateError("A correction needs a profile to be kept in.")
    hearing = Hearing(recognizer.decoder, short_recording(samples))
    heard = hearing.words() if heard is None else heard
    correction = examine(hearing, heard, text)
    if not correction.fits or is_private(profile):
        return correction
    phrase = KnownPhrase(samples, text, " ".join(word.text for word in heard))
    vocabulary = Vocabulary(profile, lambda: recognizer.lexicon)
    _forget_false_hits(vocabulary, heard, text)
    lesson = vocabulary.add(
        correction.entries,
        CORRECTIONS,
        LessonKind.CORRECTION,
        pairs=PairCounts.of(correction.pairs),
        also=PhraseStore(profile).adding([phrase]),
    )
    return replace(correction, lesson=lesson)


def examine(hearing: Hearing, heard: Sequence[Word], text: str) -> Correction:
    """What there is to learn from the parts of the text that fit the audio."""
    if len(text) > LONGEST_TEXT:
        raise DictateError(f"A correction may have at most {LONGEST_TEXT:,} characters.")
    is_shouted = text.isupper() and len(text.split()) > 1
    tokens = [split_marks(token) for token in (text.lower() if is_shouted else text).split()]
    tokens = [token for token in tokens if any(map(str.isalnum, token[1]))]
    words = [word for _, word, _ in tokens]
    begins = [True, *(ends_sentence(marks) for *_, marks in tokens)]
    changes = list(_changes(hearing, heard, words))
    fitting = [change for change in changes if _fits(hearing, change, words)]
    fit, changed = (sum(change.size for change in each) for each in (fitting, changes))
    if not words or 2 * fit < changed:
        return Correction(fits=False)

    entries: list[Entry] = []
    pairs: Counter[tuple[str, str]] = Counter()
    for change in fitting:
        entries += _entries(hearing, change, words, begins)
        if _folded(words[index] for index in change.new) != _folded(w.written for w in change.old):
            around = [PHRASE_START, *_folded(words)][change.new.start : change.new.stop + 2]
            pairs.update(pairwise(around))
    return Correction(True, tuple(entries), pairs)


def _changes(hearing: Hearing, heard: Sequence[Word], words: list[str]) -> Iterator[_Change]:
    """A change of case is one of its own, unless it only moves the start of a sentence."""

    def change(old: Sequence[Word], new: range, start_s: float, end_s: float) -> _Change:
        sounds = map(hearing.sounds_of, (_said(old), words[new.start : new.stop]))
        return _Change(old, new, start_s, end_s, *sounds)

    ends_s = [0.0, *(word.end_s for word in heard)]
    starts_s = [*(word.start_s for word in heard), hearing.end_s]
    matcher = SequenceMatcher(None, _folded(w.written for w in heard), _folded(words), False)
    for kind, first, stop, new_first, new_stop in matcher.get_opcodes():
        if kind != "equal":
            new = range(new_first, new_stop)
            yield change(heard[first:stop], new, ends_s[first], starts_s[stop])
            continue
        for index, word in enumerate(heard[first:stop], new_first):
            if words[index] not in (word.written, word.written.lower()):
                yield change([word], range(index, index + 1), word.start_s, word.end_s)


def _fits(hearing: Hearing, change: _Change, words: list[str]) -> bool:
    old, new = _said(change.old), words[change.new.start : change.new.stop]
    old_sounds, new_sounds = change.old_sounds, change.new_sounds
    unlike = min(Levenshtein.normalized_distance(a, b) for a in old_sounds for b in new_sounds)
    if unlike <= _SOUNDS_ALIKE or max(len(old_sounds[0]), len(new_sounds[0])) <= 2:
        return True
    own, theirs = (hearing.aligned(each, change.start_s, change.end_s) for each in (new, old))
    if not own.complete:
        return False
    frames = sum(
        span.end_frame - span.start_frame for span in max(own.words, theirs.words, key=len)
    )
    is_guessed = not all(token.in_lexicon for token in hearing.tokens(new))
    doubt = max((1 - word.confidence for word in change.old if hearing.evidence.draft), default=0)
    least = min(_LEAST_FIT_NATS + _PER_DOUBT_NATS * doubt, _LEAST_NEW_WORD_FIT_NATS * is_guessed)
    margin = (own.score - theirs.score) / max(frames * hearing.model.frame_s, _SHORTEST_S)
    return margin > (0 if unlike > _SOUNDS_NOTHING_LIKE else least)


def _entries(
    hearing: Hearing, change: _Change, words: list[str], begins: list[bool]
) -> Iterator[Entry]:
    sayable = [index for index in change.new if hearing.tokens([words[index]])]
    path = hearing.aligned([words[index] for index in sayable], change.start_s, change.end_s)
    spans = dict(zip(sayable, path.words, strict=True)) if path.complete else {}
    for index in sayable:
        written = words[index].removesuffix("'s").removesuffix("\N{RIGHT SINGLE QUOTATION MARK}s")
        spelling = hearing.language.lexicon.spelled(written)
        is_inflected, weight = written != words[index], hearing.language.unigram_nats(spelling)
        if begins[index] and written.istitle() and hearing.language.is_ordinary(spelling):
            written = written.lower()
        is_unit = written.removesuffix("s") in mapping("units")  # The user's are never shortened.
        if weight > _COMMON_NATS or is_unit or not written[:1].isalpha():
            continue
        with suppress(DictateError):  # It may be too long to be a word.
            spelled = english_sounds(written, lexicon := hearing.language.lexicon)
            phones: tuple[Pronunciation, ...] = ()
            if index in spans and not is_inflected and lexicon.is_english:
                word = hearing.decoder.word(spans[index], change.start_s, 0.0)
                recognised = between(change.old, word.start_s, word.end_s)
                sound = hearing.sound_between(word.start_s, word.end_s, spelled, recognised)
                if sound and _is_own(hearing, sound, spelled, recognised):
                    phones = (sound,)
            yield Entry(written, (written,), phones)


def _is_own(
    hearing: Hearing,
    sound: Pronunciation,
    spelled: Sequence[Pronunciation],
    recognised: Sequence[Word],
) -> bool:
    """A word that was mumbled into an ordinary one must not take over that one's sound."""
    said = _said(recognised)
    if len(said) != 1 or not hearing.language.is_ordinary(said[0]):
        return True
    own, theirs = (
        min(Levenshtein.distance(sound, each) for each in sounds)
        for sounds in (spelled, hearing.sounds_of(said))
    )
    return own < theirs


def _forget_false_hits(vocabulary: Vocabulary, heard: Sequence[Word], text: str) -> None:
    """A word that an earlier correction taught, and that has now come unasked, keeps only the
    pronunciations of its spelling."""
    for word in heard:
        if word.origin is Origin.USER and fold(word.written) not in fold(text):
            for listed in vocabulary.entries(written=word.written):
                if listed.dictionary == CORRECTIONS and listed.entry.phones:
                    vocabulary.replace(listed, Entry(listed.written))


def _said(words: Sequence[Word]) -> list[str]:
    return [part for word in words for part in word.spoken.split()]


def _folded(words: Iterator[str] | Sequence[str]) -> list[str]:
    return [fold(word) for word in words]
