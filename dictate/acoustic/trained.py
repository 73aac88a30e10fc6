"""The file of a model that `dictate train` made. It may come from anywhere, so all is checked."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dictate.acoustic.gaussian import GaussianModel, mixture_arrays, read_mixtures
from dictate.acoustic.network_input import STACKED, NetworkInput
from dictate.acoustic.neural import NeuralModel
from dictate.acoustic.speaker_vector import SpeakerVectors
from dictate.acoustic.tdnnf import depth_of
from dictate.acoustic.topology import N_STATES, SILENCE, Position, Topology
from dictate.arrays import Array, Floats, bounded, pack_arrays, unpack_arrays
from dictate.errors import DictateError
from dictate.features.front_end import FrontEnd
from dictate.features.kinds import KINDS, FeatureKind
from dictate.native import lib
from dictate.paths import RESOURCES

ACOUSTIC_FILE = "acoustic.npz"
COMPACT = RESOURCES / "compact"
NEVER_NATS = -1e4  # For a transition that is not to be taken.
_FORMAT = 1
_MOST_BYTES = 200_000_000
_LARGEST = 1e4
_WIDEST = 2**16

TrainedModel = GaussianModel | NeuralModel


def is_model(folder: Path) -> bool:
    return (folder / ACOUSTIC_FILE).is_file()


def save_model(model: TrainedModel, folder: Path) -> None:
    arrays = model.topology.arrays | {"first_exit": np.array(model.topology.first_exit)}
    if isinstance(model, GaussianModel):
        source: FrontEnd | NetworkInput = model.front_end
        arrays |= mixture_arrays(*model.mixtures.gaussians())
        arrays |= {"senone_starts": model.mixtures.senone_starts}
        arrays |= {"projection": model.front_end.projection}
    else:
        source, speakers = model.source, model.source.speakers
        arrays |= {name: array.astype(np.float16) for name, array in model.weights.items()}
        arrays |= {f"speakers.{n}": getattr(speakers, n) for n in speakers.__dataclass_fields__}
    arrays |= {"format": np.array(_FORMAT), "features": np.array(source.kind.name)}
    folder.mkdir(parents=True, exist_ok=True)
    with (unfinished := folder / f"{ACOUSTIC_FILE}.partial").open("wb") as file:
        file.write(pack_arrays(arrays | {"typical": source.typical}))
    unfinished.replace(folder / ACOUSTIC_FILE)


def load_model(folder: Path) -> TrainedModel:
    """Its name tells it from any other, so an adaptation is never applied to the wrong weights."""
    file = folder / ACOUSTIC_FILE
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise ValueError(f"it is larger than {_MOST_BYTES // 10**6} MB")
        packed = file.read_bytes()
        is_ours = folder == COMPACT
        name = "compact" if is_ours else f"trained-{hashlib.sha256(packed).hexdigest()[:12]}"
        return _model(name, unpack_arrays(packed))
    except OSError as error:
        raise DictateError(f"{file} cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, IndexError) as error:
        cause = error if isinstance(error, ValueError) else "a part is missing"
        raise DictateError(f"{file} is not a usable model ({cause}); train it again.") from None


def _model(name: str, arrays: Mapping[str, Array]) -> TrainedModel:
    if _whole_numbers(arrays, "format", (), 1_000_000) != _FORMAT:
        raise ValueError("it needs a later version of Dictate")
    topology, kind = _topology(arrays), KINDS[str(arrays["features"])]
    typical = _floats(arrays, "typical", kind.width)
    if "means" not in arrays:
        source = NetworkInput(kind, typical, _speakers(arrays, kind))
        return NeuralModel(name, topology, source, _weights(arrays, source, topology.n_senones))

    n_codebooks, _, n_densities, width = arrays["means"].shape
    starts = _whole_numbers(arrays, "senone_starts", (n_codebooks + 1,), topology.n_senones + 1)
    starts = starts.astype(np.int32)
    is_ordered = starts[0] == 0 and starts[-1] == topology.n_senones and np.diff(starts).min() > 0
    n_spliced = arrays["projection"].shape[0] // kind.width
    if not is_ordered or n_spliced % 2 == 0 or n_spliced > 15:
        raise ValueError("its mixtures do not fit together")
    if not (0 < n_densities <= lib.DT_MAX_DENSITIES and 0 < width <= n_spliced * kind.width):
        raise ValueError("its mixtures have the wrong size")
    projection = _floats(arrays, "projection", n_spliced * kind.width, width)
    mixtures = read_mixtures(arrays, (n_codebooks, 1, n_densities, width), starts)
    return GaussianModel(name, topology, mixtures, FrontEnd(kind, typical, projection))


def _topology(arrays: Mapping[str, Array]) -> Topology:
    phones = arrays["phones"]
    if phones.dtype.kind != "U" or phones.ndim != 1 or len(phones) > lib.DT_MAX_PHONES:
        raise ValueError("its phones are not a short list")
    n, names = len(phones), phones.tolist()
    contexts = _whole_numbers(arrays, "contexts", (n,), n).astype(np.uint8)
    if SILENCE not in names or len(set(names)) < n or (contexts != np.arange(n)).any():
        raise ValueError("its phones do not fit together")
    senones = _whole_numbers(arrays, "senones", (len(Position), n, n, n, N_STATES), 2**16)
    return Topology(
        phones,
        contexts,
        np.ascontiguousarray(senones, np.uint16),
        bounded(arrays, "transitions", (n, N_STATES, 2), NEVER_NATS, 0),
        int(_whole_numbers(arrays, "first_exit", (), N_STATES)),
    )


def _speakers(arrays: Mapping[str, Array], kind: FeatureKind) -> SpeakerVectors:
    n_densities, width, n_numbers = arrays["speakers.loadings"].shape
    if not (0 < n_densities <= 2048 and width and 0 < n_numbers <= 200):
        raise ValueError("its speaker vectors have the wrong size")
    return SpeakerVectors(
        _floats(arrays, "speakers.projection", STACKED * kind.width, width),
        _floats(arrays, "speakers.means", n_densities, width),
        bounded(arrays, "speakers.variances", (n_densities, width), 1e-4, _LARGEST),
        _floats(arrays, "speakers.log_weights", n_densities),
        _floats(arrays, "speakers.loadings", n_densities, width, n_numbers),
    )


def _weights(arrays: Mapping[str, Array], source: NetworkInput, n_out: int) -> dict[str, Floats]:
    width, embedded = arrays["embed.matrix"].shape
    matrices = {
        "input": (3 * STACKED * source.kind.width + source.speakers.width, width),
        "embed": (width, embedded),
        "output": (embedded, n_out),
        "aligned": (embedded, n_out),
    }
    shapes: dict[str, tuple[int, ...]] = {"input.scale": (width,), "input.shift": (width,)}
    for layer in (f"layers.{index}" for index in range(depth_of(arrays, "layers"))):
        doubled = arrays[f"{layer}.narrow"].shape[1] // 2 * 2
        matrices[f"{layer}.widen"] = (doubled, width)
        shapes[f"{layer}.narrow"] = (width, doubled)
        shapes[f"{layer}.scale"] = shapes[f"{layer}.shift"] = (width,)
    for name, shape in matrices.items():
        shapes[f"{name}.matrix"], shapes[f"{name}.bias"] = shape, shape[1:]
    return {name: _floats(arrays, name, *shape) for name, shape in shapes.items()}


def _floats(arrays: Mapping[str, Array], name: str, *shape: int) -> Floats:
    if not 0 < min(shape) <= max(shape) <= _WIDEST:  # A thin array can still make a vast product.
        raise ValueError(f"{name} has the wrong shape")
    return bounded(arrays, name, shape, -_LARGEST, _LARGEST)


def _whole_numbers(
    arrays: Mapping[str, Array], name: str, shape: tuple[int, ...], end: int
) -> Array:
    array = arrays[name]
    if array.shape != shape or array.dtype.kind not in "iu":
        raise ValueError(f"{name} has the wrong shape")
    if not 0 <= array.min() <= array.max() < end:
        raise ValueError(f"{name} is out of range")
    return array
