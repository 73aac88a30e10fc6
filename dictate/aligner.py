"""Word and phone times for a recording whose text is known."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from dictate.acoustic.model import add_earlier
from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import AudioFile
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.language.text_graph import read_token
from dictate.search.alignment import force_align
from dictate.search.path import Span
from dictate.search.search import Search
from dictate.transcript import AlignedPhone, AlignedWord

LONGEST_S = 3600  # Every state that the search enters is remembered until the end.
_WINDOW_S = 20
_MARGIN_S = 1  # Heard on each side of a window, so that its edges are scored in context.
_RIVAL_MAX_ACTIVE = 500
# For each word, against the rival, which also pays for its words. The true text usually wins by 7.
_MOST_LOST_NATS = 10.0


def align_file(decoder: Decoder, path: Path, text: str, strict: bool = True) -> list[AlignedWord]:
    """Unless `strict`, a text is refused only if it is too long for the recording."""
    language = decoder.language
    tokens = [read_token(token, language) for token in text.split()]
    for token in tokens:
        if not token.forms and any(map(str.isalnum, token.written)):
            raise DictateError(f"Cannot tell how {token.written!r} is said; spell it in English.")
    tokens = [token for token in tokens if token.forms]
    if not tokens:
        raise DictateError("The text has no words to align.")
    with AudioFile(path) as file:
        if file.duration_s > LONGEST_S:
            raise DictateError(f"{path} is over {LONGEST_S // 60} minutes long; align it in parts.")
        settings, rival = decoder.model.settings, _Rival(decoder)

        def scores() -> Iterator[Floats]:
            return rival.beside(_scores(decoder, file)) if strict else _scores(decoder, file)

        aligned = force_align(decoder.search, language, settings, tokens, scores)
    if aligned is None:
        raise DictateError(f"The text does not fit {path}; check that it is what was said.")
    if strict and rival.score - aligned.score > _MOST_LOST_NATS * len(aligned.words):
        raise DictateError(
            f"The text does not sound like {path}; give all that is said in it, or add --anyway."
        )
    return [timed(decoder, span) for span in aligned.words]


class _Rival:
    """What any words at all can score. Every text fits if it is short enough, but far worse."""

    def __init__(self, decoder: Decoder) -> None:
        self.score = 0.0
        self._search, self._grammar = Search(decoder.topology), decoder.language.grammar()
        self._settings = replace(decoder.model.settings, max_active=_RIVAL_MAX_ACTIVE)
        self._window_frames = _WINDOW_S / decoder.model.frame_s

    def beside(self, scores: Iterable[Floats]) -> Iterator[Floats]:
        """Passes them on. It begins again for each window, which bounds its memory."""
        search, earlier = self._search, 0.0
        search.begin(self._grammar, self._settings)
        for block in scores:
            if search.counters.frames > self._window_frames:
                earlier += search.best_path(ended=False).score
                search.begin(self._grammar, self._settings)
            search.advance(block)
            yield block
        self.score = earlier + search.best_path(ended=False).score


def _scores(decoder: Decoder, file: AudioFile) -> Iterator[Floats]:
    """Every frame of the file, pauses included."""
    model = decoder.model
    step = round(model.frame_s * SAMPLE_RATE)  # Windows are whole frames, or the times would drift.
    size, margin = round(_WINDOW_S / model.frame_s), round(_MARGIN_S / model.frame_s)
    audio = earlier = np.zeros(0, np.float32)
    lead = 0
    for block in file.blocks():
        audio = np.concatenate((audio, block))
        while len(audio) > ((end := lead + size) + margin) * step:
            window = audio[: (end + margin) * step]
            yield from model.hear(window, earlier, Cancellation()).scores(lead, end)
            earlier = add_earlier(earlier, window)
            audio, lead = audio[(end - margin) * step :], margin
    yield from model.hear(audio, earlier, Cancellation()).scores(lead)


def timed(decoder: Decoder, span: Span) -> AlignedWord:
    frame_s, names = decoder.model.frame_s, decoder.topology.phones
    later = (b for a, b in pairwise(span.visits) if b.state <= a.state or b.phone != a.phone)
    entered = [span.visits[0], *later]  # A phone need not pass through all of its states.
    bounds = pairwise([*(visit.start_frame for visit in entered), span.end_frame])
    phones = tuple(
        AlignedPhone(str(names[visit.phone]), start * frame_s, end * frame_s)
        for visit, (start, end) in zip(entered, bounds, strict=True)
    )
    return AlignedWord(span.label.written, phones[0].start_s, phones[-1].end_s, phones)
