"""One spell of listening: samples in, phrase snapshots out."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event as Flag
from threading import Thread
from time import monotonic
from typing import Protocol

import numpy as np

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.conversion import Converter
from dictate.audio.phrase import Phrase
from dictate.audio.pulse import Switched
from dictate.audio.source import AudioFormat, AudioSource
from dictate.errors import DictateError
from dictate.session.events import (
    Level,
    Listener,
    MicrophoneFailed,
    MicrophoneLost,
    MicrophoneRestored,
    MuteChanged,
)
from dictate.session.faults import explain

# Waits are counted, not timed as a whole: a stall of our own process then uses up just one.
WAIT_S = 0.5
_WAITS_FOR_FIRST_BLOCK = 12  # A Bluetooth headset takes seconds to switch to recording.
_WAITS_FOR_NEXT_BLOCK = 3
_RETRY_S = 0.25
_CLOSE_S = 2.0  # Closing a stream on a frozen sound server never returns.
_MUTED_SAMPLES = SAMPLE_RATE * 3 // 2
_LEVEL_SAMPLES = SAMPLE_RATE // 12


class Cutter(Protocol):
    def push(self, samples: Floats) -> list[Phrase]: ...

    def finish(self) -> list[Phrase]: ...


class _Opening:
    """The device from one opening to its closing."""

    def __init__(self) -> None:
        self.format: Future[AudioFormat] = Future()
        self.released = Flag()
        self.has_failed = False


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
        self._recovers: bool = getattr(source, "recovers", False)
        self._opening = _Opening()  # The latest.
        self._inbox: SimpleQueue[tuple[_Opening, Floats | Exception] | Exception | None] = (
            SimpleQueue()
        )
        self._stopping = Flag()
        self._device_closed = Flag()
        self._ended = Flag()

    def start(self, previous: "Capture | None") -> None:
        """Takes its turn after `previous`, which must have been told to stop."""
        Thread(target=self._hold_device, args=[previous], name="device", daemon=True).start()
        Thread(target=self._detect, args=[previous], name="detection", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._opening.released.set()
        self._inbox.put(None)

    def wait(self) -> None:
        self._ended.wait()
        self._device_closed.wait(_CLOSE_S)

    def _hold_device(self, previous: "Capture | None") -> None:
        if previous:
            previous._device_closed.wait(_CLOSE_S)
        try:
            self._open_until_released()
            while self._recovers and not self._stopping.is_set():
                next_try = monotonic() + _RETRY_S
                with suppress(DictateError):
                    self._open_until_released()
                self._stopping.wait(next_try - monotonic())
        except Exception as error:
            self._recovers = False
            self._inbox.put(error)
        finally:
            self._device_closed.set()

    def _open_until_released(self) -> None:
        self._opening = opening = _Opening()
        try:
            form = self._source.open(lambda block: self._inbox.put((opening, block)))
        except Exception as error:
            opening.format.set_exception(error)
            raise
        opening.format.set_result(form)
        if not self._stopping.is_set():
            opening.released.wait()
        self._source.close()

    def _detect(self, previous: "Capture | None") -> None:
        if previous:
            previous._ended.wait()
        try:
            cutter, meter = self._make_cutter(), _Meter(self._emit)
            for samples in self._samples():
                if samples is not None:
                    meter.push(samples)
                for phrase in cutter.finish() if samples is None else cutter.push(samples):
                    self._on_phrase(phrase)
        except Exception as error:
            self._emit(MicrophoneFailed(explain(error)))
        finally:
            self.stop()
            self._on_end(self)
            self._ended.set()

    def _samples(self) -> Iterator[Floats | None]:
        """None marks each break in the sound, whether the user stopped or the device failed."""
        device: str | None = None
        is_lost = False
        while True:
            converter, fault = None, None
            try:
                for form, block in self._blocks_of_one_opening():
                    if converter is None:
                        converter, is_lost = Converter(form.rate, form.channels), False
                        if device is None:
                            self._on_first_block(self)
                        else:
                            self._emit(MicrophoneRestored(form.device, form.device != device))
                        device = form.device
                    yield converter.push(block)
            except Exception as error:
                fault = error
            goes_on = fault is not None and self._recovers and device is not None
            if fault and not goes_on:
                self._emit(MicrophoneFailed(explain(fault)))
            elif fault and not is_lost and not isinstance(fault, Switched):
                is_lost = True
                self._emit(MicrophoneLost(explain(fault)))
            if converter:
                yield converter.flush()
                yield None
            if not goes_on:
                return

    def _blocks_of_one_opening(self) -> Iterator[tuple[AudioFormat, Floats]]:
        """Ends when the user stops, and raises when the device fails."""
        waits_left, opening = _WAITS_FOR_FIRST_BLOCK, None
        try:
            while waits_left:
                try:
                    item = self._inbox.get(timeout=WAIT_S)
                except Empty:
                    waits_left -= 1
                    continue
                if item is None:
                    return
                if isinstance(item, Exception):
                    raise item
                if item[0].has_failed:
                    continue
                opening, block = item
                if isinstance(block, Exception):
                    raise block
                yield opening.format.result(), block
                waits_left = _WAITS_FOR_NEXT_BLOCK
            raise DictateError("The microphone is not sending sound. Check its connection.")
        except Exception:
            opening = opening or self._opening
            opening.has_failed = True
            opening.released.set()
            raise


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
