"""Silero VAD (MIT), which labels clean speech for our detector and is its peer in benchmarks."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from dictate.acoustic.runtime import Network
from dictate.arrays import Floats
from dictate.audio.detector import STEP_SAMPLES
from dictate.errors import DictateError

_FRAME_SAMPLES = 512
_CONTEXT_SAMPLES = 64


class Silero:
    def __init__(self) -> None:
        package = find_spec("silero_vad")  # Only its model is needed, so it is not imported.
        if package is None or package.origin is None:
            raise DictateError("Silero VAD is not installed; run: pip install silero-vad==6.3")
        model = Path(package.origin).with_name("data") / "silero_vad_16k_sequence.onnx"
        self._network = Network(model)

    def probabilities(self, samples: Floats) -> Floats:
        """Of speech in each whole step of our detector, for one recording."""
        padded = np.pad(samples, (_CONTEXT_SAMPLES, _FRAME_SAMPLES))
        windows = np.lib.stride_tricks.sliding_window_view(
            padded, _CONTEXT_SAMPLES + _FRAME_SAMPLES
        )
        state = np.zeros((1, 1, 128), np.float32)
        inputs = {"input": windows[::_FRAME_SAMPLES].copy(), "h": state, "c": state}
        by_frame = self._network.run(inputs)[0]
        step_middles = (np.arange(len(samples) // STEP_SAMPLES) + 0.5) * STEP_SAMPLES
        return by_frame[step_middles.astype(int) // _FRAME_SAMPLES]
