"""Recognise phrases while they are spoken."""

import math
from dataclasses import replace

import numpy as np

from dictate import seams
from dictate.acoustic.model import Follower, add_earlier
from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.phrase import Phrase, Stage
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder, Window
from dictate.language.expected import Expected
from dictate.search.search import Search
from dictate.transcript import Transcript, Word, between

# Once a window is this long, its older words are settled and the next one starts later. That
# bounds the wait for the final text, however long the phrase.
_LIVE_WINDOW_S = 6.5


class PhraseStream:
    """The phrases of one recording, for one thread.

    A phrase is heard after a lead: the end of the phrase before, moved up to it in time. Words
    before the seam are settled, so when a later window hears them again they are dropped.
    """

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._partial_search = Search(decoder.topology)
        self._earlier: Floats = np.zeros(0, np.float32)
        self._lead: Floats = np.zeros(0, np.float32)
        self._lead_end_s = self._window_start_s = self._seam_s = 0.0
        self._settled: list[Word] = []  # And not yet given out as final.
        self._heard: list[Word] = []  # In the latest window,
        self._paused_at: int | None = None  # and, if that was at a pause, where the speech ended.
        self._follower = decoder.model.follow(self._earlier)
        self._followed_samples = 0

    def recognize(
        self,
        phrase: Phrase,
        cancellation: Cancellation | None = None,
        expected: Expected | None = None,
    ) -> Transcript:
        """The words of a snapshot, which are final if it is complete.

        Give each complete snapshot once and in order; others may be skipped. A PAUSED snapshot
        gets the final pass early, so that the ENDED one costs nothing unless speech was added.
        After Cancelled, the stream can go on.
        """
        self._move_lead_up_to(phrase)
        window = self._expecting(self._window(phrase), phrase, expected or Expected())
        if phrase.stage is Stage.SPEAKING and self._follower:
            return self._so_far(self._follow(window, self._follower))

        is_heard = phrase.stage is Stage.ENDED and phrase.speech_end_sample == self._paused_at
        if not is_heard and self._seam_s < phrase.end_s:
            self._heard = self._hear(window, phrase, cancellation or Cancellation())
            self._paused_at = phrase.speech_end_sample if phrase.stage is Stage.PAUSED else None
        if phrase.stage is Stage.ENDED:
            self._settle(phrase.end_s, self._decoder.model.context_s)
        elif phrase.stage is Stage.CUT or self.is_due_to_settle(phrase):
            self._settle(seams.choose_seam_s(self._heard, phrase.end_s), seams.LEAD_S)
        return self._finish(phrase) if phrase.is_complete else self._so_far(self._heard)

    def is_due_to_settle(self, phrase: Phrase) -> bool:
        """Whether a pass over this snapshot would fix the older words of its phrase for good."""
        self._move_lead_up_to(phrase)
        return not self._follower and phrase.end_s - self._window_start_s > _LIVE_WINDOW_S

    def _move_lead_up_to(self, phrase: Phrase) -> None:
        gap_s = phrase.start_s - self._lead_end_s
        self._window_start_s += gap_s * (self._window_start_s <= self._lead_end_s)
        self._seam_s += gap_s * (self._seam_s <= self._lead_end_s)
        self._lead_end_s = phrase.start_s

    def _window(self, phrase: Phrase) -> Window:
        lead_start = phrase.start_sample - len(self._lead)
        skipped = max(0, round(self._window_start_s * SAMPLE_RATE) - lead_start)
        samples = np.concatenate((self._lead, phrase.samples))[skipped:]
        return Window(lead_start + skipped, samples, self._earlier)

    def _expecting(self, window: Window, phrase: Phrase, expected: Expected) -> Window:
        """A command is a whole phrase, and no partial result waits for one to be searched for."""
        if self._settled or phrase.stage in (Stage.SPEAKING, Stage.CUT):
            expected = replace(expected, commands=())
        return replace(window, expected=expected, lead_s=max(0, self._seam_s - window.start_s))

    def _hear(self, window: Window, phrase: Phrase, cancellation: Cancellation) -> list[Word]:
        """A model may pass over a short phrase that follows a lead, and yet hear it alone."""
        words = self._decoder.words(window, cancellation)
        is_unheard = not between(words, self._seam_s, math.inf)
        if is_unheard and phrase.stage is not Stage.SPEAKING and window.start_s < phrase.start_s:
            alone = Window(phrase.start_sample, phrase.samples, self._earlier, window.expected)
            return self._decoder.words(alone, cancellation)
        return words

    def _settle(self, seam_s: float, lead_s: float) -> None:
        if seam_s > self._seam_s:
            self._settled += between(self._heard, self._seam_s, seam_s)
            self._seam_s = seam_s
            # A window with no words in it is not worth hearing again.
            self._window_start_s = seams.lead_start_s(
                self._heard, seam_s, lead_s * bool(self._heard)
            )

    def _so_far(self, heard: list[Word]) -> Transcript:
        return Transcript((*self._settled, *between(heard, self._seam_s, math.inf)))

    def _finish(self, phrase: Phrase) -> Transcript:
        """A long phrase is split at its best recent pause, which settled words may lie beyond."""
        words = between(self._settled, -math.inf, phrase.end_s)
        self._settled = between(self._settled, phrase.end_s, math.inf)
        self._lead, self._lead_end_s = self._window(phrase).samples, phrase.end_s
        if words:
            self._earlier = add_earlier(self._earlier, phrase.samples)
        self._heard, self._paused_at = [], None
        self._follower, self._followed_samples = self._decoder.model.follow(self._earlier), 0
        return Transcript(tuple(words))

    def _follow(self, window: Window, follower: Follower) -> list[Word]:
        """Searches only the audio that is new. There is no lattice yet, so no confidence."""
        decoder, search = self._decoder, self._partial_search
        if not self._followed_samples:
            language = decoder.language.with_marks(window.expected.marks)
            search.begin(language.grammar(), decoder.model.settings)
        for block in follower(window.samples[self._followed_samples :]):
            search.advance(block)
        self._followed_samples = len(window.samples)
        return [decoder.word(s, window.start_s, 0.0) for s in search.best_path(ended=False).words]
