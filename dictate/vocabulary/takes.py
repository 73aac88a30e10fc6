"""Record the user saying one word."""

from collections.abc import Callable
from queue import Empty, SimpleQueue

import numpy as np

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.conversion import Converter
from dictate.audio.cutter import PhraseCutter
from dictate.audio.microphone import AudioSource
from dictate.cancellation import Cancellation
from dictate.errors import DictateError

_LONGEST_S = 10
_PAUSE_S = 0.7
_DEAD_S = 3.0  # With no samples at all.
_POLL_S = 0.05


def record_take(
    source: AudioSource, stop: Cancellation, on_listening: Callable[[], object]
) -> Floats:
    """The first phrase, at SAMPLE_RATE. It ends by itself at a pause, so that no hand is needed."""
    blocks: SimpleQueue[Floats | Exception] = SimpleQueue()
    cutter = PhraseCutter(_PAUSE_S)
    form = source.open(blocks.put)
    try:
        converter = Converter(form.rate, form.channels)
        n_samples, waited_s, is_listening = 0, 0.0, False
        while n_samples < _LONGEST_S * SAMPLE_RATE and not (stop.requested and blocks.empty()):
            try:
                block, waited_s = blocks.get(timeout=_POLL_S), 0.0
            except Empty:
                if (waited_s := waited_s + _POLL_S) > _DEAD_S:
                    raise DictateError("The microphone gives no sound; choose another.") from None
                continue
            if isinstance(block, Exception):
                raise block
            samples = converter.push(block)
            if not is_listening:
                is_listening = True
                on_listening()
            n_samples += len(samples)
            for phrase in cutter.push(samples):
                if phrase.is_complete:
                    return phrase.samples
    finally:
        source.close()
    if not (phrases := cutter.finish()):
        raise DictateError("No speech was heard. Try again, nearer to the microphone.")
    return np.asarray(phrases[-1].samples)
