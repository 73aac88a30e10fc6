"""The only door to onnxruntime, so that it never starts with its telemetry on."""

import os
from collections.abc import Mapping
from pathlib import Path

from dictate.arrays import Array
from dictate.cancellation import Cancellation

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read on import; the Python switch comes too late.

import onnxruntime as onnxruntime

_LOG_FATAL_ONLY = 4  # Every failure also arrives as an exception.


class Network:
    """An ONNX graph, ready to run. Several threads may call `run` at once."""

    def __init__(self, model: Path | bytes, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = _LOG_FATAL_ONLY
        # Every window has another length, so planned and pooled buffers would only pile up.
        options.enable_mem_pattern = False
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # On x86 without VNNI, products of unsigned by signed bytes saturate. There, and only
        # there, this shifts signed weights to unsigned ones, whose products are exact.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(
            model if isinstance(model, bytes) else str(model), options, ["CPUExecutionProvider"]
        )

    def run(
        self, inputs: Mapping[str, Array], cancellation: Cancellation | None = None
    ) -> list[Array]:
        """The graph's outputs, in order. Raises Cancelled between two operators if asked to."""
        if cancellation is None:
            return self._session.run(None, inputs)
        options = onnxruntime.RunOptions()
        cancellation.on_request(lambda: setattr(options, "terminate", True))
        try:
            return self._session.run(None, inputs, options)
        except Exception:  # Termination has no exception type of its own.
            cancellation.check()
            raise
