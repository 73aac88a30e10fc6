"""Synthetic speech from Piper's voices, at their own settings. Takes vary, so they are cached."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

import dictate.acoustic.runtime  # noqa: F401  Piper must not be the first to import onnxruntime.
from dictate.audio import SAMPLE_RATE

VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "kristin": "en/en_US/kristin/medium/en_US-kristin-medium.onnx",
}
_PEAK = 0.5
_HISS = 3e-4  # No microphone gives exact zeros.
_PAUSE_S = 1.0


def dictation(phrases: list[str], voice: str, folder: Path) -> np.ndarray:
    """The phrases with a pause around each."""
    pause = np.zeros(round(_PAUSE_S * SAMPLE_RATE), np.float32)
    parts = [part for phrase in phrases for part in (_said(phrase, voice, folder), pause)]
    samples = np.concatenate([pause, *parts])
    return samples + np.random.default_rng(0).normal(0, _HISS, len(samples)).astype(np.float32)


def _said(phrase, voice, folder):
    file = folder / "synthetic" / voice / f"{hashlib.sha256(phrase.encode()).hexdigest()[:16]}.flac"
    if not file.exists():
        chunks = list(_voice(voice, folder).synthesize(phrase))
        samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
        file.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(
            file, _PEAK * soxr.resample(samples, chunks[0].sample_rate, SAMPLE_RATE), SAMPLE_RATE
        )
    return soundfile.read(file, dtype="float32")[0]


@cache
def _voice(voice, folder):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    for suffix in (".json", ""):
        file = hf_hub_download(
            "rhasspy/piper-voices", VOICES[voice] + suffix, local_dir=folder / "voices"
        )
    return PiperVoice.load(file)
