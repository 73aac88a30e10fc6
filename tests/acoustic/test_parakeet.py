"""The real model."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import soundfile

import dictate
from dictate.acoustic import store
from dictate.acoustic.parakeet import model
from dictate.acoustic.parakeet.encoder import Subsampler
from dictate.acoustic.parakeet.mels import normalised_mels
from dictate.acoustic.parakeet.model import MAX_WINDOW_S, TAP_LAYERS, Parakeet
from dictate.acoustic.runtime import Network
from dictate.cancellation import Cancellation
from dictate.errors import Cancelled

PACKAGE = Path(dictate.__file__).parent


@pytest.fixture(scope="module")
def parakeet(parakeet_folder):
    return Parakeet(parakeet_folder, threads=2)


@pytest.fixture(scope="module")
def sentence(speech):
    return soundfile.read(speech / "read-clean" / "1089-134686-0004.opus", dtype="float32")[0]


@pytest.fixture(scope="module")
def encoding(parakeet, sentence):
    return parakeet.encode(sentence)


def plain_text(words):
    return re.sub(r"[^a-z0-9 ]", "", " ".join(word.text for word in words).lower())


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def test_the_draft_has_the_words_with_case_marks_and_times(parakeet, sentence, encoding):
    words = parakeet.draft(encoding)

    assert plain_text(words).endswith("is waiting on you good night husband")
    assert (words[0].text, words[-1].text) == ("Number", "husband.")
    assert all(0 <= word.start_s < word.end_s < len(sentence) / 16000 + 0.08 for word in words)
    assert all(left.start_s <= right.start_s for left, right in pairwise(words))
    assert all(0 < word.confidence <= 1 for word in words)


def test_the_lower_half_alone_gives_the_same_taps(parakeet, sentence, encoding):
    lower = parakeet.encode_taps(sentence)

    assert lower.mels.shape == (len(sentence) // 160, 128)
    assert lower.taps.shape == (-(-len(lower.mels) // 8), len(TAP_LAYERS), 1024)
    assert np.array_equal(lower.taps, encoding.taps)


def test_the_same_pack_is_right_on_a_cpu_without_our_kernels(
    parakeet_folder, sentence, encoding, monkeypatch
):
    monkeypatch.setattr(model, "supported_kernels", list)
    portable = Parakeet(parakeet_folder, threads=1)

    elsewhere = portable.encode(sentence)

    assert relative_error(elsewhere.taps, encoding.taps) < 0.12
    assert plain_text(portable.draft(elsewhere)).endswith("is waiting on you good night husband")


def test_subsampling_in_pieces_matches_subsampling_at_once(parakeet_folder, sentence):
    mels = normalised_mels(sentence)
    (at_once,) = Network(parakeet_folder / "subsampling.onnx").run({"mels": mels})

    in_pieces = Subsampler(parakeet_folder, threads=1).frames(mels, None)

    assert max(map(relative_error, in_pieces, at_once)) < 0.1


def test_two_threads_at_once_get_what_one_gets(parakeet, sentence, encoding):
    def transcribe(samples):
        return parakeet.draft(parakeet.encode(samples))

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(transcribe, [sentence, sentence])

    assert first == second == parakeet.draft(encoding)


@pytest.mark.parametrize("n_samples", [0, 1, 1600, 32000])
def test_digital_silence_gives_no_words(parakeet, n_samples):
    encoding = parakeet.encode(np.zeros(n_samples, np.float32))

    assert np.isfinite(encoding.output).all()
    assert parakeet.draft(encoding) == ()


def test_an_overlong_window_is_refused(parakeet):
    with pytest.raises(ValueError, match="at most"):
        parakeet.encode(np.zeros(int(MAX_WINDOW_S * 16000) + 1, np.float32))


def test_encoding_and_drafting_can_be_cancelled(parakeet, sentence, encoding):
    cancellation = Cancellation()
    cancellation.request()

    with pytest.raises(Cancelled):
        parakeet.encode(sentence, cancellation)
    with pytest.raises(Cancelled):
        parakeet.draft(encoding, cancellation)


def test_the_advertised_size_is_true(parakeet_folder):
    size_bytes = sum(file.stat().st_size for file in parakeet_folder.iterdir())

    assert 0.99 * store.INSTALLED_BYTES < size_bytes <= store.INSTALLED_BYTES


def test_running_the_model_leaves_no_telemetry_in_a_fresh_home(parakeet_folder, tmp_path):
    script = (
        "import pathlib, sys, numpy\n"
        "from dictate.acoustic.parakeet.model import Parakeet\n"
        "model = Parakeet(pathlib.Path(sys.argv[1]))\n"
        "model.draft(model.encode(numpy.zeros(1600, 'float32')))\n"
    )
    kept = {key: value for key, value in os.environ.items() if not key.startswith(("ORT_", "XDG_"))}

    subprocess.run(
        [sys.executable, "-c", script, parakeet_folder],
        env=kept | {"HOME": str(tmp_path)},
        cwd=PACKAGE.parent,
        check=True,
    )

    assert list(tmp_path.iterdir()) == []


def test_only_the_module_that_turns_telemetry_off_imports_onnxruntime():
    importers = [
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.rglob("*.py")
        if re.search(rb"^\s*(import|from) onnxruntime", file.read_bytes(), re.MULTILINE)
    ]

    assert importers == ["acoustic/runtime.py"]
