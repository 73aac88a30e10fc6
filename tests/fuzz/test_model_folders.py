"""A trained model's folder is refused in one line, or else it recognises without a fault."""

from contextlib import suppress

import numpy as np
import pytest

from dictate.acoustic.trained import ACOUSTIC_FILE
from dictate.arrays import pack_arrays
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.errors import DictateError
from dictate.paths import RESOURCES
from dictate.recognizer import Recognizer
from dictate.training.language import Kind, prepare_language
from tests.fuzz.mutation import mutated, mutated_zip, rounds

pytestmark = pytest.mark.native

WORDS = ["ala", "sal", "las", "asa", "sala", "alas"]
PHONES = ["a", "l", "s", "SIL"]
N_SENONES = 6
SHAPES = {
    "gaussian": {
        "means": (2, 1, 3, 4),
        "variances": (2, 1, 3, 4),
        "log_weights": (1, 3, N_SENONES),
        "projection": (13, 4),
    },
    "neural": {
        **{"speakers.projection": (39, 2), "speakers.means": (3, 2), "speakers.variances": (3, 2)},
        **{"speakers.log_weights": (3,), "speakers.loadings": (3, 2, 5), "layers.0.narrow": (4, 2)},
        **{f"{name}.{part}": (4,) for name in ("input", "layers.0") for part in ("scale", "shift")},
        **{"input.matrix": (122, 4), "layers.0.widen.matrix": (2, 4), "embed.matrix": (4, 4)},
        **{f"{name}.bias": (4,) for name in ("input", "layers.0.widen", "embed")},
        **{f"{name}.matrix": (4, N_SENONES) for name in ("output", "aligned")},
        **{f"{name}.bias": (N_SENONES,) for name in ("output", "aligned")},
    },
}
NUMBERS = [0, 1, 2, -1, 63, 255, 1e3, -1e3, 1e4, -1e4, 1e-4, 65535, 2**31 - 1, np.nan, np.inf]


def acoustic_arrays(kind):
    rng = np.random.default_rng(0)
    arrays = {name: rng.uniform(0.1, 1, shape) for name, shape in SHAPES[kind].items()}
    arrays |= {name: -array for name, array in arrays.items() if "log_weights" in name}
    arrays |= {
        "format": 1,
        "features": "mfcc",
        "typical": np.zeros(13),
        "phones": PHONES,
        "contexts": np.arange(4),
        "senones": rng.integers(N_SENONES, size=(4, 4, 4, 4, 3)),
        "transitions": np.full((4, 3, 2), -0.7),
        "first_exit": 0,
        "senone_starts": [0, 2, N_SENONES],
    }
    return {name: np.array(array) for name, array in arrays.items()}


def changed(rng, array):
    array = array.copy()
    with suppress(ValueError, OverflowError, IndexError), np.errstate(all="ignore"):
        match rng.randrange(8):
            case 0:
                return rng.choice(
                    [array.ravel(), array[None], array[:0], array[1:], array[..., 1:]]
                )
            case 1:
                return array.astype(rng.choice(["u1", "i8", "u8", "f2", ">f4", "?", "S3", "U1"]))
            case 2:
                array[...] = rng.choice(NUMBERS)
            case 3:
                array.flat[rng.randrange(array.size)] = rng.choice(NUMBERS)
            case 4 | 5:
                array.flat[rng.randrange(array.size)] = array.flat[rng.randrange(array.size)]
            case 6:
                return (array.astype(float) * rng.choice([-1, 9000, 1e-3])).astype(array.dtype)
            case 7:
                array.reshape(-1).view(np.uint8)[rng.randrange(array.nbytes)] ^= 1 << rng.randrange(
                    8
                )
    return array


@pytest.fixture(scope="module")
def samples():
    return read_audio(RESOURCES / "sample.opus", 8000, 16000)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "words").write_text("".join(f"{word} {' '.join(word)}\n" for word in WORDS))
    said = [" ".join(WORDS[:end]) for end in range(2, 7)]
    prepare_language(said, tmp_path / "words", [], tmp_path / "model", [].append, Kind.UNSTATED)
    (tmp_path / "model" / ACOUSTIC_FILE).write_bytes(pack_arrays(acoustic_arrays("gaussian")))
    return tmp_path / "model"


def recognises(folder, samples):
    try:
        recognizer = Recognizer(folder)
        recognizer.set_vocabulary(["salsa"], {("ala", "sal"): 2})
    except DictateError as error:
        assert "\n" not in str(error)
        return False
    decoder = recognizer.decoder
    evidence = decoder.model.hear(samples, samples[:0], Cancellation())
    for word in decoder.words_from(evidence, 0, Cancellation()):
        assert word.text.isprintable() and 0 <= word.confidence <= 1
    return True


@pytest.mark.parametrize("kind", SHAPES)
def test_acoustic_models(folder, samples, kind):
    sound, file, outcomes = acoustic_arrays(kind), folder / ACOUSTIC_FILE, set()
    for rng in rounds(40):
        arrays = sound | {n: changed(rng, sound[n]) for n in rng.sample(sorted(sound), 2)}
        packed = pack_arrays(arrays) if rng.random() < 0.8 else mutated_zip(rng, pack_arrays(sound))
        file.write_bytes(packed)
        outcomes.add(recognises(folder, samples))
    assert outcomes == {True, False}


def test_lexicons_and_ngrams(folder, samples):
    files, outcomes = sorted(folder.rglob("*.npy")), set()
    for rng in rounds(80):
        file = rng.choice(files)
        sound = file.read_bytes()
        if rng.random() < 0.8:
            np.save(file, changed(rng, np.load(file)))
        else:
            file.write_bytes(mutated(rng, sound, 128))
        outcomes.add(recognises(folder, samples))
        file.write_bytes(sound)
    assert outcomes == {True, False}
