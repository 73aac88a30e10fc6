"""What the accurate model is measured against.

Needs `torch`, `transformers` and `faster-whisper`. `original` is a folder with the files of
nvidia/parakeet-tdt-0.6b-v3; exports and transcripts are kept under `cache`.
"""

import hashlib
import json
import os
import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from dictate.acoustic.runtime import onnxruntime
from dictate.acoustic.store.source import REPOSITORY, REVISION
from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

_BLANK = 8192
_MAX_TOKENS_PER_FRAME = 10
_PARTS = ("encoder", "decoder", "joiner")
_BATCH_S = 30  # Enough to hide the reading of 2.4 GB of float weights.


def _cached_folder(folder: Path, fill: Callable[[Path], object]) -> Path:
    if not folder.is_dir():
        unfinished = folder.with_name(f"{folder.name}.{os.getpid()}")
        unfinished.mkdir(parents=True)
        try:
            fill(unfinished)
            unfinished.rename(folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
    return folder


def _export_float(original: Path, folder: Path) -> None:
    """PyTorch's export of transformers' model, in the three parts that sherpa-onnx uses."""
    import torch
    from transformers import ParakeetForTDT

    model = ParakeetForTDT.from_pretrained(original, attn_implementation="eager").eval()

    class Part(torch.nn.Module):
        def __init__(self, function: Callable[..., Any]) -> None:
            super().__init__()
            self.model, self.function = model, function

        def forward(self, *inputs: Any) -> Any:
            return self.function(*inputs)

    def encoder(features: Any, mask: Any) -> Any:
        encoded = model.get_audio_features(features, mask)
        return encoded.pooler_output, encoded.attention_mask.sum(-1)

    def decoder(token: Any, hidden: Any, cell: Any) -> Any:
        output, state = model.decoder.lstm(model.decoder.embedding(token), (hidden, cell))
        return model.decoder.decoder_projector(output[0]), *state

    def export(name: str, function: Callable[..., Any], varying: bool, **examples: Any) -> None:
        (folder / name).mkdir()
        torch.onnx.export(
            Part(function).eval(),
            tuple(examples.values()),
            str(folder / name / "model.onnx"),
            input_names=list(examples),
            dynamic_axes={key: {0: "batch", 1: "time"} for key in examples if varying},
            opset_version=17,
            dynamo=False,
        )

    mask = torch.arange(100) < torch.tensor([[99], [70]])
    state, row = torch.zeros(2, 1, 640), torch.zeros(1, 640)
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        export("encoder", encoder, True, features=torch.zeros(2, 100, 128), mask=mask)
        export("decoder", decoder, False, token=torch.tensor([[1]]), hidden=state, cell=state + 1)
        export("joiner", model.joint, False, prediction=row, frame=row + 1)


def _export_int8(float_export: Path, folder: Path) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    for part in _PARTS:
        (folder / part).mkdir()
        quantize_dynamic(
            float_export / part / "model.onnx",
            folder / part / "model.onnx",
            weight_type=QuantType.QUInt8 if part == "encoder" else QuantType.QInt8,
        )


def _float_export(original: Path, cache: Path) -> Path:
    return _cached_folder(cache / "parakeet-float", lambda folder: _export_float(original, folder))


class _ExportedParakeet:
    """Greedy decoding in onnxruntime with its default options. It shares no code with ours."""

    def __init__(self, original: Path, export: Path, threads: int) -> None:
        from transformers import AutoProcessor

        self._processor = AutoProcessor.from_pretrained(original)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Three pools that spin would take the cores from each other.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._encoder, self._decoder, self._joiner = (
            onnxruntime.InferenceSession(str(export / part / "model.onnx"), options)
            for part in _PARTS
        )

    def transcribe(self, samples: Floats) -> str:
        """One window: attention is quadratic, so the caller cuts a long recording."""
        return self.transcribe_batch([samples])[0]

    def transcribe_batch(self, recordings: list[Floats]) -> list[str]:
        inputs = self._processor(recordings, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        features, mask = inputs["input_features"].numpy(), inputs["attention_mask"].bool().numpy()
        encoded, lengths = self._encoder.run(None, {"features": features, "mask": mask})
        return [self._decode(frames[:n]) for frames, n in zip(encoded, lengths, strict=True)]

    def _decode(self, frames: Floats) -> str:
        def predict(token: int, hidden: Array, cell: Array) -> list[Array]:
            inputs = {"token": np.array([[token]]), "hidden": hidden, "cell": cell}
            return self._decoder.run(None, inputs)

        prediction, *state = predict(_BLANK, *np.zeros((2, 2, 1, 640), np.float32))
        tokens: list[int] = []
        frame = tokens_at_frame = 0
        while frame < len(frames):
            inputs = {"prediction": prediction, "frame": frames[frame, None]}
            logits = self._joiner.run(None, inputs)[0][0]
            token, duration = int(logits[: _BLANK + 1].argmax()), int(logits[_BLANK + 1 :].argmax())
            if token != _BLANK:
                tokens.append(token)
                prediction, *state = predict(token, *state)
                tokens_at_frame += 1
            if duration or token == _BLANK or tokens_at_frame == _MAX_TOKENS_PER_FRAME:
                frame += max(duration, 1)
                tokens_at_frame = 0
        pieces = self._processor.tokenizer.convert_ids_to_tokens(tokens)
        return "".join(p for p in pieces if not p.startswith("<")).replace("▁", " ").strip()


class FloatParakeet(_ExportedParakeet):
    def __init__(self, original: Path, cache: Path, threads: int) -> None:
        super().__init__(original, _float_export(original, cache), threads)


class UsualInt8Parakeet(_ExportedParakeet):
    """The float export after `quantize_dynamic`, with the weight types of sherpa-onnx's recipe."""

    def __init__(self, original: Path, cache: Path, threads: int) -> None:
        export = _cached_folder(
            cache / "parakeet-usual-int8",
            lambda folder: _export_int8(_float_export(original, cache), folder),
        )
        super().__init__(original, export, threads)


class WhisperSmall:
    """faster-whisper in int8, decoding greedily as the other peers do."""

    def __init__(self, cache: Path, threads: int) -> None:
        from faster_whisper import WhisperModel

        folder = _cached_folder(cache / "whisper-small-int8", _convert_whisper)
        self._model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=threads)

    def transcribe(self, samples: Floats) -> str:
        segments, _ = self._model.transcribe(samples, language="en", beam_size=1, temperature=0)
        return "".join(segment.text for segment in segments).strip()


def _convert_whisper(folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter("openai/whisper-small", copy_files=["tokenizer.json"])
    converter.convert(str(folder), quantization="int8", force=True)


def download_original(cache: Path) -> Path:
    """The pinned revision's files, which Dictate itself does not keep."""
    from huggingface_hub import snapshot_download

    folder = cache / "parakeet-original"
    wanted = ["*.json", "model.safetensors"]
    return _cached_folder(
        folder,
        lambda into: snapshot_download(
            REPOSITORY, revision=REVISION, allow_patterns=wanted, local_dir=into, token=False
        ),
    )


def float_transcripts(
    files: Sequence[Path], original: Path, cache: Path, threads: int = 1
) -> dict[Path, str]:
    """Parakeet's float greedy transcript of each 16 kHz file. Stopping early loses one batch."""
    folder = cache / "float-transcripts"
    folder.mkdir(parents=True, exist_ok=True)
    kept = {f: folder / f"{hashlib.sha256(f.read_bytes()).hexdigest()[:32]}.json" for f in files}
    if missing := [file for file in files if not kept[file].exists()]:
        model = FloatParakeet(original, cache, threads)
        for batch in _batches_of_like_length(missing):
            recordings = [soundfile.read(file, dtype="float32")[0] for file in batch]
            for file, text in zip(batch, model.transcribe_batch(recordings), strict=True):
                unfinished = kept[file].with_suffix(f".{os.getpid()}")
                unfinished.write_text(json.dumps({"file": file.name, "text": text}))
                unfinished.replace(kept[file])
    return {file: json.loads(kept[file].read_text())["text"] for file in files}


def _batches_of_like_length(files: Sequence[Path]) -> Iterator[list[Path]]:
    batch: list[Path] = []
    for duration_s, file in sorted((soundfile.info(file).duration, file) for file in files):
        if batch and duration_s * (len(batch) + 1) > _BATCH_S:
            yield batch
            batch = []
        batch.append(file)
    yield batch
