"""Speech to words: the interface for the application and for other Python programs."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from dictate.acoustic import catalog
from dictate.arrays import Floats
from dictate.audio.phrase import Excerpt
from dictate.batch import FileResult, recognize_files
from dictate.cancellation import Cancellation
from dictate.cores import worker_count
from dictate.decoder import Decoder
from dictate.language.pairs import PairCounts
from dictate.learning.live import LiveModel
from dictate.profile import Profile
from dictate.streaming import PhraseStream
from dictate.transcript import AlignedWord, Transcript, Word
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.live import LiveLanguage

# What plain transcription does not need is imported where it is used, to keep start-up quick.
if TYPE_CHECKING:
    from dictate.vocabulary.by_voice import Trial

__all__ = ["FileResult", "PhraseStream", "Recognizer"]

PathName = str | os.PathLike[str]


class Recognizer:
    """Several threads may use one at once."""

    def __init__(self, model: PathName | None = None, profile: str | Profile | None = None) -> None:
        """`model` is a name or a trained model's folder. With none, `accurate` if it is installed
        and else the embedded one. Downloads nothing.

        It follows the profile, if one is given: a change counts from the next phrase.
        """
        # Our matrices are small and our own threads fill the cores; BLAS's would only spin.
        threadpool_limits(1, "blas")
        self.profile = Profile.named(profile) if isinstance(profile, str) else profile
        self.model_name = catalog.resolve(model)
        shipped = catalog.load_language(self.model_name)
        self.lexicon = shipped.lexicon
        self._language = LiveLanguage(shipped, self.profile)
        unadapted = catalog.load(self.model_name)
        self._adapted = self.profile and LiveModel(unadapted, self.profile, self._language)
        self.decoder = Decoder(self._adapted or unadapted, self._language)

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

    def align(self, path: PathName, text: str, strict: bool = True) -> list[AlignedWord]:
        from dictate.aligner import align_file

        return align_file(self.decoder, Path(path), text, strict)

    def alternatives(
        self, audio: PathName | Excerpt, words: Sequence[Word], count: int = 5
    ) -> list[str]:
        """Other texts, best first, for consecutive words from a file or from a live phrase."""
        from dictate.alternatives import find_alternatives

        source = audio if isinstance(audio, Excerpt) else Path(audio)
        return find_alternatives(self.decoder, source, words, count)

    def sounds_of(self, entry: Entry, recordings: Sequence[PathName | Floats]) -> Entry:
        """The entry, with the pronunciations that are heard in recordings of it."""
        from dictate.vocabulary.by_voice import with_heard_sounds

        return with_heard_sounds(self.decoder, entry, [_recording(each) for each in recordings])

    def try_word(self, recording: PathName | Floats) -> "Trial":
        from dictate.vocabulary.by_voice import try_word

        return try_word(self.decoder, _recording(recording))

    def set_vocabulary(
        self, words: Iterable[Entry | str], pairs: Mapping[tuple[str, str], float] | None = None
    ) -> None:
        """Words, and counts of word pairs, to use from the next phrase without storing them."""
        from dictate.vocabulary.pronouncing import user_words

        if isinstance(words, str):
            raise TypeError("set_vocabulary takes a list of words")
        entries = [Entry(word) if isinstance(word, str) else word for word in words]
        self._language.set_extras(
            [word for entry in entries for word in user_words(entry, self.lexicon)],
            [entry.written for entry in entries if entry.suppressed],
            PairCounts.of(pairs or {}),
        )

    def set_application(self, application: str) -> None:
        """Also use the profile's dictionaries that are tied to this application."""
        self._language.set_application(application)


def _recording(given: PathName | Floats) -> Path | Floats:
    return Path(given) if isinstance(given, str | os.PathLike) else given
