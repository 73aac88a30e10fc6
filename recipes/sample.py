"""Make resources/sample.opus, the synthetic recording behind "Try the sample".

    python recipes/sample.py VOICE.onnx

VOICE is Piper's en_US-ljspeech-medium, with its .onnx.json beside it. It is in
rhasspy/piper-voices on huggingface.co, and was trained on the public-domain LJ Speech corpus.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import soundfile

from dictate.acoustic.runtime import Network
from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.conversion import Converter
from dictate.paths import RESOURCES

# The voice reads IPA. Giving it here saves depending on a phonemiser.
# ruff: noqa: RUF001
SENTENCES = {
    "Good morning, and thank you for listening.": "ɡˈʊd mˈɔːɹnɪŋ, ænd θˈæŋk juː fɔːɹ lˈɪsənɪŋ.",
    "This is a sample of synthetic speech.": "ðɪs ɪz ɐ sˈæmpəl ʌv sɪnθˈɛɾɪk spˈiːtʃ.",
    "Please try it with your own voice.": "plˈiːz tɹˈaɪ ɪt wɪð jʊɹ ˈoʊn vˈɔɪs.",
}
PAUSE_S = 1.0
MARGIN_S = 0.4
PEAK = 0.6
HISS = 3e-4  # No microphone gives exact zeros.
SCALES = (0.0, 1.0, 0.0)  # Noise, length and timing noise. Without noise, every run is the same.


def speak(voice_path: Path) -> list[Floats]:
    voice = Network(voice_path)
    config = json.loads(voice_path.with_suffix(".onnx.json").read_text(encoding="utf-8"))
    sentences = []
    for phonemes in SENTENCES.values():
        symbols = "_".join(f"^{phonemes}$")  # Start, padding between all, and end.
        ids = [config["phoneme_id_map"][symbol][0] for symbol in symbols]
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array(SCALES, np.float32),
        }
        samples = voice.run(inputs)[0].ravel()
        converter = Converter(config["audio"]["sample_rate"], 1)
        scaled = samples * PEAK / np.abs(samples).max()
        sentences.append(np.concatenate((converter.push(scaled), converter.flush())))
    return sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("voice", type=Path)
    sentences = speak(parser.parse_args().voice)

    pause = round(PAUSE_S * SAMPLE_RATE)
    speech = np.concatenate([np.pad(sentence, (0, pause)) for sentence in sentences])[:-pause]
    audio = np.pad(speech, round(MARGIN_S * SAMPLE_RATE))
    audio = audio + np.random.default_rng(0).normal(0, HISS, len(audio))
    soundfile.write(RESOURCES / "sample.opus", audio, SAMPLE_RATE, format="OGG", subtype="OPUS")


if __name__ == "__main__":
    main()
