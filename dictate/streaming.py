"""Recognise phrases while they are spoken."""

import math
from dataclasses import replace

import numpy as np

from dictate import seams
from dictate.acoustic.model import EARLIER_S, Follower
from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.phrase import Phrase, Stage
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder, Window
from dictate.search.search import Search
from dictate.transcript import Transcript, Word

# Once a window is this long, its older words are settled and the next one starts later. That
# bounds the wait for the final text, however long the phrase.
_LIVE_WINDOW_S = 7.0


class PhraseStream:
    """The phrases of one recording, for one thread.

    A phrase is heard after a lead-in: the end of the phrase before, with the pause between them
    taken out. The lead-in's words have been given out already, so they are dropped by their times.
    """

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._partial_search = Search(decoder.topology)
        self._earlier: Floats = np.zeros(0, np.float32)
        self._await_phrase(lead=self._earlier, unsettled_lead_s=0.0)

    def recognize(self, phrase: Phrase, cancellation: Cancellation | None = None) -> Transcript:
        """The words of a snapshot, which are final if it is complete.

        Give each complete snapshot once and in order; others may be skipped. A PAUSED snapshot
        gets the final pass early, so that the ENDED one costs nothing unless speech was added.
        After Cancelled, the stream is as it was.
        """
        cancellation = cancellation or Cancellation()
        if phrase.stage is Stage.SPEAKING and self._follower:
            return Transcript(tuple(self._follow(phrase, self._follower)))

        # Within the stream, times count from the start of the phrase.
        audio = np.concatenate((self._lead, phrase.samples))
        start = max(0, len(self._lead) + round(self._window_start_s * SAMPLE_RATE))
        window = Window(start - len(self._lead), audio[start:], self._earlier)
        if phrase.stage is not Stage.ENDED or phrase.speech_end_sample != self._paused_at:
            self._heard = self._decoder.words(window, cancellation)
            self._paused_at = phrase.speech_end_sample if phrase.stage is Stage.PAUSED else None

        too_long = window.end_s - window.start_s > _LIVE_WINDOW_S and not self._follower
        if phrase.stage is Stage.CUT or (phrase.stage is Stage.SPEAKING and too_long):
            self._settle(seams.choose_seam_s(self._heard, window.end_s))
        elif phrase.stage is Stage.ENDED:
            self._settle(math.inf)
        words = self._settled
        if phrase.is_complete:
            self._finish(phrase, audio)
        else:
            words = words + seams.between(self._heard, self._seam_s, math.inf)
        return Transcript(tuple(_shifted(word, phrase) for word in words))

    def _await_phrase(self, lead: Floats, unsettled_lead_s: float) -> None:
        self._lead = lead
        self._window_start_s = -len(lead) / SAMPLE_RATE
        self._seam_s = -unsettled_lead_s  # Words before this are settled.
        self._settled: list[Word] = []
        self._heard: list[Word] = []  # In the latest window.
        self._paused_at: int | None = None
        self._follower = self._decoder.model.follow(self._earlier)
        self._followed_samples: int | None = None

    def _settle(self, seam_s: float) -> None:
        if seam_s > self._seam_s:
            self._settled = self._settled + seams.between(self._heard, self._seam_s, seam_s)
            self._seam_s = seam_s
        self._window_start_s = seams.lead_start_s(self._heard, self._seam_s)

    def _finish(self, phrase: Phrase, audio: Floats) -> None:
        end_s, context_s = len(phrase.samples) / SAMPLE_RATE, self._decoder.model.context_s
        if phrase.stage is Stage.CUT:
            lead_start_s, unsettled_s = self._window_start_s, end_s - self._seam_s
        elif self._heard and context_s:
            lead_start_s, unsettled_s = seams.lead_start_s(self._heard, end_s, context_s), 0.0
        else:
            lead_start_s, unsettled_s = end_s, 0.0
        if self._heard:
            self._earlier = keep_latest(self._earlier, phrase.samples, EARLIER_S)
        lead = audio[max(0, len(self._lead) + round(lead_start_s * SAMPLE_RATE)) :]
        self._await_phrase(lead, unsettled_s)

    def _follow(self, phrase: Phrase, follower: Follower) -> list[Word]:
        """Searches only the audio that is new. There is no lattice yet, so no confidence."""
        decoder, search = self._decoder, self._partial_search
        fresh = phrase.samples[self._followed_samples :]
        start_s = -len(self._lead) / SAMPLE_RATE
        if self._followed_samples is None:
            search.begin(decoder.language.grammar(), decoder.model.settings)
            fresh = np.concatenate((self._lead, fresh))
        for block in follower(fresh):
            search.advance(block)
        self._followed_samples = len(phrase.samples)
        words = [decoder.word(span, start_s, 0.0) for span in search.best_path(ended=False).words]
        return [_shifted(word, phrase) for word in seams.between(words, self._seam_s, math.inf)]


def keep_latest(older: Floats, newer: Floats, duration_s: float) -> Floats:
    return np.concatenate((older, newer))[-round(duration_s * SAMPLE_RATE) :].copy()


def _shifted(word: Word, phrase: Phrase) -> Word:
    offset_s = phrase.start_sample / SAMPLE_RATE
    return replace(word, start_s=offset_s + word.start_s, end_s=offset_s + word.end_s)
