"""A phrase as it was heard, and the sound of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.audio.phrase import Excerpt
from dictate.errors import DictateError
from dictate.transcript import Word

_AROUND_PHRASE_S = 0.3
_AROUND_WORDS_S = 0.06


@dataclass(eq=False)
class Utterance:
    words: tuple[Word, ...]
    audio: Excerpt | Path | None  # None once it has made room for newer audio.

    def excerpt(self) -> Excerpt:
        """Slow for a file."""
        audio = self.audio
        if audio is None:
            raise DictateError("The sound of these words is no longer in memory.")
        if isinstance(audio, Excerpt):
            return audio
        start_s = max(self.words[0].start_s - _AROUND_PHRASE_S, 0)
        end_s = self.words[-1].end_s + _AROUND_PHRASE_S
        return _read(audio, round(start_s * SAMPLE_RATE), round(end_s * SAMPLE_RATE))

    def sound_of(self, words: range) -> Floats:
        excerpt = self.excerpt()
        start_s = self.words[words[0]].start_s - _AROUND_WORDS_S - excerpt.start_s
        end_s = self.words[words[-1]].end_s + _AROUND_WORDS_S - excerpt.start_s
        first, last = (max(round(time_s * SAMPLE_RATE), 0) for time_s in (start_s, end_s))
        return excerpt.samples[first:last]

    def words_within(self, excerpt: Excerpt) -> list[Word]:
        """With times that count from its start."""
        shift_s = excerpt.start_s
        return [
            replace(
                word, start_s=max(word.start_s - shift_s, 0), end_s=max(word.end_s - shift_s, 0)
            )
            for word in self.words
        ]

    def text_with(self, changes: Mapping[range, str]) -> str:
        """All that was said, with spoken marks as the words that they were."""
        texts = [word.text for word in self.words]
        for words in sorted(changes, key=lambda words: -words.start):
            texts[words.start : words.stop] = [
                changes[words] + self.words[words[-1]].trailing_marks
            ]
        return " ".join(texts)


@lru_cache(maxsize=2)  # A word is played, and then corrected.
def _read(path: Path, start_sample: int, end_sample: int) -> Excerpt:
    return Excerpt(start_sample, read_audio(path, start_sample, end_sample))
