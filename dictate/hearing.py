"""A short piece of audio, heard once and then asked many questions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from dictate.aligner import timed
from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.language.grammar import Label
from dictate.language.lexicon import Pronunciation
from dictate.language.text_graph import Token, read_token, sounds_of
from dictate.language.word_graph import WordGraph
from dictate.search.alignment import best_through, text_graph
from dictate.search.draft_graph import with_open_noise
from dictate.search.path import Path as SearchPath
from dictate.search.phone_search import heard_sound
from dictate.search.settings import widening
from dictate.transcript import AlignedPhone, Origin, Word

LONGEST_S = 45
_RANK_NATS = -0.4
_RECOGNISED_NATS = -5.0  # For the sound of what was recognised, against that of the spelling.


class Hearing:
    """Times count from the start of the samples. For one thread."""

    def __init__(self, decoder: Decoder, samples: Floats) -> None:
        self.decoder, self.language, self.model = decoder, decoder.language, decoder.model
        self.evidence = self.model.hear(samples, samples[:0], Cancellation())
        self.end_s = len(self.evidence.frames) * self.model.frame_s

    def words(self) -> list[Word]:
        return self.decoder.words_from(self.evidence, 0.0, Cancellation())

    def nearest_words(self) -> list[Word]:
        """For audio that is known to hold speech, even if the draft has none."""
        undrafted = replace(self.evidence, draft=None)
        return self.words() or self.decoder.words_from(undrafted, 0.0, Cancellation())

    def scores(self, start_s: float, end_s: float) -> Iterable[Floats]:
        frames = (max(0, round(time_s / self.model.frame_s)) for time_s in (start_s, end_s))
        return self.evidence.scores(*frames)

    def searcher(
        self, start_s: float, end_s: float, trace_states: bool = False
    ) -> Callable[[WordGraph], SearchPath]:
        """Gives the best path through a graph for a stretch of time."""
        scores = list(with_open_noise(self.scores(start_s, end_s), self.decoder.noise_senones))
        settings = replace(self.model.settings, word_bonus=0.0, trace_states=trace_states)
        tries = list(widening(settings))
        return partial(best_through, self.decoder.search, self.language, tries, lambda: scores)

    def tokens(self, texts: Iterable[str]) -> list[Token]:
        """Those that can be said."""
        return [token for text in texts if (token := read_token(text, self.language)).forms]

    def aligned(self, texts: Iterable[str], start_s: float, end_s: float) -> SearchPath:
        return self.searcher(start_s, end_s)(text_graph(self.tokens(texts)))

    def sounds_of(self, texts: Iterable[str]) -> list[Pronunciation]:
        """Of some words run together."""
        return sounds_of([word for token in self.tokens(texts) for word in token.forms[0]])

    def sound_between(
        self,
        start_s: float,
        end_s: float,
        spelled: Sequence[Pronunciation],
        recognised: Sequence[Word],
    ) -> Pronunciation | None:
        """The phones of a word that was said there."""
        heard = self.sounds_of(part for word in recognised for part in word.spoken.split())
        guesses = {sound: _RECOGNISED_NATS for sound in heard if sound}
        guesses |= {sound: _RANK_NATS * rank for rank, sound in enumerate(spelled)}
        phones = self.language.lexicon.phone_names.tolist()
        return heard_sound(guesses, phones, self.searcher(start_s, end_s)) if guesses else None

    def phones(self, sound: Pronunciation) -> tuple[AlignedPhone, ...]:
        """With their times, if the whole audio says them."""
        graph = WordGraph(2)
        graph.add_word(0, 1, Label("?", "?", Origin.GIVEN), [sound])
        graph.allow_end(1)
        path = self.searcher(0, self.end_s, trace_states=True)(graph)
        return timed(self.decoder, path.words[0]).phones if path.complete else ()


def short_recording(recording: Path | Floats, longest_s: int = LONGEST_S) -> Floats:
    most = longest_s * SAMPLE_RATE
    samples = read_audio(recording, 0, most + 1) if isinstance(recording, Path) else recording
    if len(samples) > most:
        name = recording if isinstance(recording, Path) else "The recording"
        raise DictateError(f"{name} is over {longest_s} seconds long; use a shorter one.")
    return samples
