"""One opening of the microphone: samples in, phrase snapshots out."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from threading import Event as Flag
from threading import Thread
from typing import Protocol

import numpy as np

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.conversion import Converter
from dictate.audio.microphone import AudioFormat, AudioSource
from dictate.audio.phrase import Phrase
from dictate.errors import DictateError
from dictate.session.events import Level, Listener, MicrophoneFailed, MuteChanged
from dictate.session.faults import explain

# Waits are counted, not timed as a whole: a stall of our own process then uses up just one.
WAIT_S = 0.5
_WAITS_FOR_FIRST_BLOCK = 12  # A Bluetooth headset takes seconds to switch to recording.
_WAITS_FOR_NEXT_BLOCK = 3
_CLOSE_S = 2.0  # Closing a stream on a frozen sound server never returns.
_MUTED_SAMPLES = SAMPLE_RATE * 3 // 2
_LEVEL_SAMPLES = SAMPLE_RATE // 12


class Cutter(Protocol):
    def push(self, samples: Floats) -> list[Phrase]: ...

    def finish(self) -> list[Phrase]: ...


class Capture:
    """One thread opens and closes the device; another detects speech and never waits for it.

    The callbacks run on the second. `on_end` comes exactly once, after the last snapshot.
    """

    def __init__(
        self,
        source: AudioSource,
        make_cutter: Callable[[], Cutter],
        emit: Listener,
        on_first_block: Callable[["Capture"], None],
        on_phrase: Callable[[Phrase], None],
        on_end: Callable[["Capture"], None],
    ) -> None:
        self._source = source
        self._make_cutter = make_cutter
        self._emit = emit
        self._on_first_block = on_first_block
        self._on_phrase = on_phrase
        self._on_end = on_end
        self._blocks: SimpleQueue[Floats | Exception | None] = SimpleQueue()
        self._format: Future[AudioFormat] = Future()
        self._stopping = Flag()
        self._device_closed = Flag()
        self._ended = Flag()

    def start(self, previous: "Capture | None") -> None:
        """Takes its turn after `previous`, which must have been told to stop."""
        Thread(target=self._hold_device, args=[previous], name="device", daemon=True).start()
        Thread(target=self._detect, args=[previous], name="detection", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._blocks.put(None)

    def wait(self) -> None:
        self._ended.wait()
        self._device_closed.wait(_CLOSE_S)

    def _hold_device(self, previous: "Capture | None") -> None:
        if previous:
            previous._device_closed.wait(_CLOSE_S)
        try:
            self._format.set_result(self._source.open(self._blocks.put))
            self._stopping.wait()
            self._source.close()
        except Exception as error:
            if not self._format.done():
                self._format.set_exception(error)
            self._blocks.put(error)
        finally:
            self._device_closed.set()

    def _detect(self, previous: "Capture | None") -> None:
        if previous:
            previous._ended.wait()
        try:
            cutter, meter = self._make_cutter(), _Meter(self._emit)
            for samples in self._samples():
                meter.push(samples)
                for phrase in cutter.push(samples):
                    self._on_phrase(phrase)
            for phrase in cutter.finish():
                self._on_phrase(phrase)
        except Exception as error:
            self._emit(MicrophoneFailed(explain(error)))
        finally:
            self._stopping.set()
            self._on_end(self)
            self._ended.set()

    def _samples(self) -> Iterator[Floats]:
        """Ends in the same way whether the user stopped or the device failed."""
        converter = None
        try:
            block = self._next_block(_WAITS_FOR_FIRST_BLOCK)
            while block is not None:
                if converter is None:
                    form = self._format.result()
                    converter = Converter(form.rate, form.channels)
                    self._on_first_block(self)
                yield converter.push(block)
                block = self._next_block(_WAITS_FOR_NEXT_BLOCK)
        except Exception as error:
            self._emit(MicrophoneFailed(explain(error)))
        if converter:
            yield converter.flush()

    def _next_block(self, waits: int) -> Floats | None:
        for _ in range(waits):
            try:
                block = self._blocks.get(timeout=WAIT_S)
            except Empty:
                continue
            if isinstance(block, Exception):
                raise block
            return block
        raise DictateError(
            "The microphone is not sending sound. Check its connection and start it again."
        )


class _Meter:
    """Reports the level, and runs of exact zeros."""

    def __init__(self, emit: Listener) -> None:
        self._emit = emit
        self._peak = 0.0
        self._unreported_samples = 0
        self._zero_samples = 0
        self._has_sounded = False

    def push(self, samples: Floats) -> None:
        if not len(samples):
            return
        peak = float(np.abs(samples).max())
        was_muted = self._zero_samples >= _MUTED_SAMPLES
        self._zero_samples = 0 if peak else self._zero_samples + len(samples)
        self._has_sounded |= peak > 0
        if was_muted != (self._zero_samples >= _MUTED_SAMPLES):
            self._emit(MuteChanged(not was_muted, self._has_sounded))

        self._peak = max(self._peak, peak)
        self._unreported_samples += len(samples)
        if self._unreported_samples >= _LEVEL_SAMPLES:
            self._emit(Level(min(self._peak, 1.0)))
            self._peak, self._unreported_samples = 0.0, 0
