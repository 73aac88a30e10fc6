"""Learn how a word sounds from the user saying it, and try it out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dictate.arrays import Floats
from dictate.audio.cutter import PhraseCutter
from dictate.audio.phrase import Phrase
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.hearing import Hearing, short_recording
from dictate.language.lexicon import Pronunciation
from dictate.transcript import AlignedPhone, Transcript
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.pronouncing import pronounce

_LONGEST_TRIAL_S = 20
_MOST_PHONES_EACH, _SPARE_PHONES = 1.5, 4  # Against the spelling's; any more is other words too.


@dataclass(frozen=True)
class Trial:
    transcript: Transcript
    phones: tuple[AlignedPhone, ...]  # As they were heard, which may not be as in any dictionary.


def with_heard_sounds(decoder: Decoder, entry: Entry, recordings: Sequence[Path | Floats]) -> Entry:
    """A recording may hold several takes, with pauses between. The spelling still counts too."""
    if not decoder.language.lexicon.is_english:
        raise DictateError(
            "A profile cannot keep this model's phones; give the word a spoken form instead."
        )
    spelled = list(entry.phones)
    spellings: tuple[str, ...] = ()
    with suppress(DictateError):  # A symbol has no sound but the one that it is given.
        spelled += [sound for text in entry.spellings for sound in pronounce(text)]
        spellings = entry.spellings
    heard = [sound for each in recordings for sound in _takes(decoder, each, entry, spelled)]
    return replace(entry, spoken=spellings, phones=(*entry.phones, *heard))


def try_word(decoder: Decoder, recording: Path | Floats) -> Trial:
    samples = short_recording(recording, _LONGEST_TRIAL_S)
    if not _phrases(samples):
        return Trial(Transcript(), ())
    hearing = Hearing(decoder, samples)
    sound = hearing.sound_between(0, hearing.end_s, [], hearing.nearest_words())
    return Trial(Transcript(tuple(hearing.words())), hearing.phones(sound) if sound else ())


def _takes(
    decoder: Decoder, recording: Path | Floats, entry: Entry, spelled: Sequence[Pronunciation]
) -> Iterator[Pronunciation]:
    name = recording if isinstance(recording, Path) else "the recording"
    most_phones = _MOST_PHONES_EACH * max(map(len, spelled), default=20) + _SPARE_PHONES
    sounds = []
    for phrase in _phrases(short_recording(recording)):
        hearing = Hearing(decoder, phrase.samples)
        if not (words := hearing.nearest_words()):
            continue
        if len(hearing.sounds_of(word.spoken for word in words)[0]) > most_phones:
            raise DictateError(
                f"There is more in {name} than “{entry.written[:40]}”; say it alone, "
                "with a pause between takes."
            )
        sounds.append(hearing.sound_between(0, hearing.end_s, spelled, words))
    if not any(sounds):
        raise DictateError(f"No word was heard in {name}; say it again, nearer to the microphone.")
    return filter(None, sounds)


def _phrases(samples: Floats) -> list[Phrase]:
    cutter = PhraseCutter()
    return [phrase for phrase in (*cutter.push(samples), *cutter.finish()) if phrase.is_complete]
