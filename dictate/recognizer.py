"""Speech to words: the interface for the application and for other Python programs."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from dictate.acoustic import catalog
from dictate.aligner import align_file
from dictate.alternatives import find_alternatives
from dictate.arrays import Floats
from dictate.audio.phrase import Excerpt
from dictate.batch import FileResult, recognize_files
from dictate.cancellation import Cancellation
from dictate.cores import worker_count
from dictate.decoder import Decoder
from dictate.language.model import LanguageModel
from dictate.language.pairs import PairCounts
from dictate.learning.live import LiveModel
from dictate.paths import EN_US
from dictate.profile import Profile
from dictate.streaming import PhraseStream
from dictate.transcript import AlignedWord, Transcript, Word
from dictate.vocabulary.by_voice import Trial, try_word, with_heard_sounds
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.live import LiveLanguage
from dictate.vocabulary.pronouncing import user_words

__all__ = ["FileResult", "PhraseStream", "Recognizer"]

PathName = str | os.PathLike[str]


class Recognizer:
    """Several threads may use one at once."""

    def __init__(self, model: str | None = None, profile: str | Profile | None = None) -> None:
        """With no model, `accurate` if it is installed and else `classic`. Downloads nothing.

        It follows the profile, if one is given: a change counts from the next phrase.
        """
        # Our matrices are small and our own threads fill the cores; BLAS's would only spin.
        threadpool_limits(1, "blas")
        self.profile = Profile.named(profile) if isinstance(profile, str) else profile
        self._language = LiveLanguage(LanguageModel.load(EN_US), self.profile)
        unadapted = catalog.load(model)
        self._adapted = self.profile and LiveModel(unadapted, self.profile, self._language)
        self.decoder = Decoder(self._adapted or unadapted, self._language)

    @property
    def model_name(self) -> str:
        return self.decoder.model.name

    def transcribe(self, path: PathName) -> Transcript:
        results = self.transcribe_files([path])
        return Transcript(tuple(w for r in results for phrase in r.phrases for w in phrase.words))

    def transcribe_files(
        self,
        paths: Iterable[PathName],
        progress: Callable[[float], None] | None = None,
        cancellation: Cancellation | None = None,
    ) -> Iterator[FileResult]:
        """A result for each file, in order. `progress` is given the seconds of audio newly done."""
        if isinstance(paths, str | os.PathLike):
            raise TypeError("transcribe_files takes a list of paths; for one, use transcribe")
        return recognize_files(
            self.decoder,
            map(Path, paths),
            min(worker_count(), self.decoder.model.most_windows),
            progress or (lambda seconds: None),
            cancellation or Cancellation(),
        )

    def stream(self) -> PhraseStream:
        if self._adapted:
            return PhraseStream(Decoder(self._adapted.by_phrase(), self._language))
        return PhraseStream(self.decoder)

    def align(self, path: PathName, text: str) -> list[AlignedWord]:
        return align_file(self.decoder, Path(path), text)

    def alternatives(
        self, audio: PathName | Excerpt, words: Sequence[Word], count: int = 5
    ) -> list[str]:
        """Other texts, best first, for consecutive words from a file or from a live phrase."""
        source = audio if isinstance(audio, Excerpt) else Path(audio)
        return find_alternatives(self.decoder, source, words, count)

    def sounds_of(self, entry: Entry, recordings: Sequence[PathName | Floats]) -> Entry:
        """The entry, with the pronunciations that are heard in recordings of it."""
        return with_heard_sounds(self.decoder, entry, [_recording(each) for each in recordings])

    def try_word(self, recording: PathName | Floats) -> Trial:
        return try_word(self.decoder, _recording(recording))

    def set_vocabulary(
        self, words: Iterable[Entry | str], pairs: Mapping[tuple[str, str], float] | None = None
    ) -> None:
        """Words, and counts of word pairs, to use from the next phrase without storing them."""
        if isinstance(words, str):
            raise TypeError("set_vocabulary takes a list of words")
        entries = [Entry(word) if isinstance(word, str) else word for word in words]
        self._language.set_extras(
            [word for entry in entries for word in user_words(entry)],
            [entry.written for entry in entries if entry.suppressed],
            PairCounts.of(pairs or {}),
        )

    def set_application(self, application: str) -> None:
        """Also use the profile's dictionaries that are tied to this application."""
        self._language.set_application(application)


def _recording(given: PathName | Floats) -> Path | Floats:
    return Path(given) if isinstance(given, str | os.PathLike) else given
