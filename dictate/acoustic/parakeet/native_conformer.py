"""The conformer layers, run by our own kernels on x86 with AVX2 or better."""

import time
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from dictate.acoustic.parakeet.dimensions import LAYERS, TAP_LAYERS
from dictate.acoustic.parakeet.native_layers import NativeLayers
from dictate.acoustic.parakeet.weights import Weights
from dictate.arrays import Floats
from dictate.cancellation import Cancellation
from dictate.native import check, ffi, lib, pointer

_NAP_S = 1e-4


class Kernel(IntEnum):
    """Slowest first."""

    AVX2 = lib.DT_KERNEL_AVX2
    AVX_VNNI = lib.DT_KERNEL_AVX_VNNI
    AVX512_VNNI = lib.DT_KERNEL_AVX512_VNNI


def supported_kernels() -> list[Kernel]:
    return [kernel for kernel in Kernel if lib.dt_kernel_supported(kernel)]


class NativeConformer:
    """A caller works on its own window, and `threads` - 1 shared helpers join in when free."""

    def __init__(self, folder: Path, threads: int, kernel: Kernel, n_layers: int = LAYERS) -> None:
        self._layers = NativeLayers(Weights(folder), n_layers)
        self._kernel = kernel
        self._threads = threads
        self._helpers = ThreadPoolExecutor(max(threads - 1, 1), "conformer")

    def lower(self, frames: Floats, cancellation: Cancellation | None) -> list[Floats]:
        """The outputs of TAP_LAYERS."""
        taps = []
        for first, end in pairwise((0, *TAP_LAYERS)):
            frames = self.run(frames, range(first, end), cancellation)
            taps.append(frames)
        return taps

    def upper(self, last_tap: Floats, cancellation: Cancellation | None) -> Floats:
        return self.run(last_tap, range(TAP_LAYERS[-1], LAYERS), cancellation)

    def run(self, frames: Floats, layers: range, cancellation: Cancellation | None) -> Floats:
        frames = np.array(frames, np.float32, order="C")
        handle = ffi.new("dt_conformer_pass **")
        structs = self._layers.structs[layers.start : layers.stop]
        buffer = pointer("float", frames)
        check(
            lib.dt_conformer_new(
                structs, len(layers), buffer, len(frames), self._kernel, self._threads, handle
            )
        )
        running = _Pass(handle[0], borrowed=(self._layers, buffer))
        try:
            if cancellation:
                cancellation.on_request(running.cancel)
            for worker in range(1, self._threads):
                self._helpers.submit(running.work, worker)
            running.work(0)
        finally:
            running.close()
        if cancellation:
            cancellation.check()
        return frames


class _Pass:
    """A helper may start late or leave late, so whoever lets go last frees the memory."""

    def __init__(self, handle: Any, borrowed: object) -> None:
        self._open: tuple[Any, object] | None = ffi.gc(handle, lib.dt_conformer_free), borrowed

    def work(self, worker: int) -> None:
        if held := self._open:
            while not lib.dt_conformer_work(held[0], worker):
                time.sleep(_NAP_S)

    def cancel(self) -> None:
        if held := self._open:
            lib.dt_conformer_cancel(held[0])

    def close(self) -> None:
        self.cancel()  # Stops the helpers if the caller was interrupted.
        self._open = None
