"""The conformer layers, run by our own kernels on x86 with AVX2 or better."""

import time
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from dictate.acoustic.parakeet.dimensions import LAYERS
from dictate.acoustic.parakeet.native_layer import NativeLayer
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
    """Each caller works on its own window. While it is the only one, helpers make up `threads`."""

    def __init__(self, folder: Path, threads: int, kernel: Kernel, n_layers: int = LAYERS) -> None:
        with ThreadPoolExecutor(threads) as loaders:
            self._layers = list(loaders.map(partial(NativeLayer, Weights(folder)), range(n_layers)))
        self._structs = ffi.new("dt_conformer_layer[]", [layer.fields for layer in self._layers])
        self._kernel = kernel
        self._threads = threads
        self._helpers = ThreadPoolExecutor(max(threads - 1, 1), "conformer")
        self._passes: set[_Pass] = set()
        self._lock = Lock()

    def run(self, frames: Floats, layers: range, cancellation: Cancellation | None) -> Floats:
        frames = np.array(frames, np.float32, order="C")
        handle = ffi.new("dt_conformer_pass **")
        structs = self._structs[layers.start : layers.stop]
        buffer = pointer("float", frames)
        check(
            lib.dt_conformer_new(
                structs, len(layers), buffer, len(frames), self._kernel, self._threads, handle
            )
        )
        running = _Pass(handle[0], borrowed=(self, buffer))
        try:
            if cancellation:
                cancellation.on_request(running.close)
            self._share_cores(running)
            running.work(0)
        finally:
            running.close()
            with self._lock:
                self._passes.discard(running)
        if cancellation:
            cancellation.check()
        return frames

    def _share_cores(self, newcomer: "_Pass") -> None:
        """More workers than cores would spend their time waiting for each other."""
        with self._lock:
            rivals = [other for other in self._passes if other.is_open]
            self._passes.add(newcomer)
        for rival in rivals:
            rival.dismiss(first_worker=1)
        if not rivals:
            for worker in range(1, self._threads):
                self._helpers.submit(newcomer.work, worker)


class _Pass:
    """A helper may start late or leave late, so whoever lets go last frees the memory."""

    def __init__(self, handle: Any, borrowed: object) -> None:
        self._held: tuple[Any, object] | None = ffi.gc(handle, lib.dt_conformer_free), borrowed

    @property
    def is_open(self) -> bool:
        return self._held is not None

    def work(self, worker: int) -> None:
        if held := self._held:
            while not lib.dt_conformer_work(held[0], worker):
                time.sleep(_NAP_S)

    def dismiss(self, first_worker: int) -> None:
        if held := self._held:
            lib.dt_conformer_dismiss(held[0], first_worker)

    def close(self) -> None:
        self.dismiss(first_worker=0)
        self._held = None
