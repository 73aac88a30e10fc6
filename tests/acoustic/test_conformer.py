"""Every way of running a conformer layer, against plain NumPy, on random weights."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dictate.acoustic.parakeet.dimensions import HEAD_WIDTH, HEADS, MAX_FRAMES, WIDTH
from dictate.acoustic.parakeet.encoder_graphs import conformer_graph
from dictate.acoustic.parakeet.graph import Graph
from dictate.acoustic.parakeet.native_conformer import Kernel, NativeConformer, supported_kernels
from dictate.acoustic.parakeet.weights import INDEX_FILE, WEIGHTS_FILE, WeightWriter
from dictate.acoustic.runtime import Network
from dictate.cancellation import Cancellation
from dictate.errors import Cancelled
from dictate.native import lib

pytestmark = pytest.mark.native

NORMS = ("feed_forward1", "self_att", "conv", "feed_forward2", "out")
ONE_LAYER = range(1)
needs_kernel = pytest.mark.skipif(not supported_kernels(), reason="this CPU lacks AVX2")


@pytest.fixture(scope="module")
def layer():
    random = np.random.default_rng(0)

    def noise(*shape, size=None):
        return random.standard_normal(shape, np.float32) * (size or shape[1] ** -0.5)

    tensors = {f"norm_{name}.weight": 1 + noise(WIDTH, size=0.2) for name in NORMS}
    tensors |= {f"norm_{name}.bias": noise(WIDTH, size=0.2) for name in NORMS}
    for name in ("feed_forward1", "feed_forward2"):
        tensors[f"{name}.linear1.weight"] = noise(4 * WIDTH, WIDTH)
        tensors[f"{name}.linear2.weight"] = noise(WIDTH, 4 * WIDTH)
    for name in ("q", "k", "v", "o", "relative_k"):
        tensors[f"self_attn.{name}_proj.weight"] = noise(WIDTH, WIDTH) * 1.3
    return tensors | {
        "self_attn.bias_u": noise(HEADS, HEAD_WIDTH, size=0.5),
        "self_attn.bias_v": noise(HEADS, HEAD_WIDTH, size=0.5),
        "conv.pointwise_conv1.weight": noise(2 * WIDTH, WIDTH, 1),
        "conv.pointwise_conv2.weight": noise(WIDTH, WIDTH, 1),
        "conv.depthwise_conv.weight": noise(WIDTH, 1, 9, size=0.5),
        "conv.norm.weight": 1 + noise(WIDTH, size=0.2),
        "conv.norm.bias": noise(WIDTH, size=0.3),
        "conv.norm.running_mean": noise(WIDTH, size=0.3),
        "conv.norm.running_var": np.exp(noise(WIDTH, size=0.5)),
    }


@pytest.fixture(scope="module")
def pack(layer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    checkpoint = {f"encoder.layers.0.{name}": tensor for name, tensor in layer.items()}
    with (folder / WEIGHTS_FILE).open("wb") as stream:
        weights = WeightWriter(stream)
        graph = conformer_graph(Graph(weights), checkpoint, ONE_LAYER, lambda done: None)
    (folder / "layer.onnx").write_bytes(graph)
    (folder / INDEX_FILE).write_text(weights.index())
    return folder


def float_layer(layer, x):
    n = len(x)

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * layer[f"norm_{name}.weight"] + layer[f"norm_{name}.bias"]

    def linear(x, name):
        return x.astype(np.float32) @ layer[f"{name}.weight"].squeeze().T

    def gated(signal, gate):
        return signal / (1 + np.exp(-gate))

    def feed_forward(x, name):
        hidden = linear(norm(x, name), f"{name}.linear1")
        return linear(gated(hidden, hidden), f"{name}.linear2")

    def heads(x, name):
        return linear(x, f"self_attn.{name}_proj").reshape(-1, HEADS, HEAD_WIDTH).swapaxes(0, 1)

    def attention(x):
        angles = np.arange(1 - n, n)[:, None] / 10000 ** (np.arange(0, WIDTH, 2) / WIDTH)
        waves = np.stack((np.sin(angles), np.cos(angles)), -1).reshape(-1, WIDTH)
        queries, frame = heads(x, "q"), np.arange(n)
        content = (queries + layer["self_attn.bias_u"][:, None]) @ heads(x, "k").mT
        position = (queries + layer["self_attn.bias_v"][:, None]) @ heads(waves, "relative_k").mT
        position = position[:, frame[:, None], frame[:, None] - frame + n - 1]
        odds = np.exp((content + position) / HEAD_WIDTH**0.5)
        mixed = odds / odds.sum(-1, keepdims=True) @ heads(x, "v")
        return linear(mixed.swapaxes(0, 1).reshape(n, WIDTH), "self_attn.o_proj")

    def convolution(x):
        padded = np.pad(gated(*np.hsplit(linear(x, "conv.pointwise_conv1"), 2)), ((4, 4), (0, 0)))
        filters = layer["conv.depthwise_conv.weight"][:, 0]
        x = sum(padded[tap : tap + n] * filters[:, tap] for tap in range(9))
        x = (x - layer["conv.norm.running_mean"]) / np.sqrt(layer["conv.norm.running_var"] + 1e-5)
        x = x * layer["conv.norm.weight"] + layer["conv.norm.bias"]
        return linear(gated(x, x), "conv.pointwise_conv2")

    x = x + feed_forward(x, "feed_forward1") / 2
    x = x + attention(norm(x, "self_att"))
    x = x + convolution(norm(x, "conv"))
    return norm(x + feed_forward(x, "feed_forward2") / 2, "out")


def random_frames(count):
    return np.random.default_rng(count).standard_normal((count, WIDTH), np.float32)


def worst_frame_error(found, expected):
    return (np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1)).max()


@pytest.mark.parametrize("n_frames", [1, 2, 3, 5, 6, 17, 97, MAX_FRAMES])
def test_every_backend_matches_the_float_layer(layer, pack, n_frames):
    frames = random_frames(n_frames)
    expected = float_layer(layer, frames)

    (from_onnx,) = Network(pack / "layer.onnx").run({"frames": frames})
    assert worst_frame_error(from_onnx, expected) < 0.06
    for kernel in supported_kernels():
        from_kernel = NativeConformer(pack, 1, kernel, n_layers=1).run(frames, ONE_LAYER, None)
        assert worst_frame_error(from_kernel, expected) < 0.06, kernel


def test_full_range_weights_do_not_saturate_in_onnxruntime(tmp_path):
    """Without VNNI, signed weights would give half of these sums."""
    matrix = np.repeat(np.float32([[1], [-1]] * 16), WIDTH, axis=1)
    with (tmp_path / WEIGHTS_FILE).open("wb") as stream:
        graph = Graph(WeightWriter(stream))
        model = graph.serialise({"x": (4, WIDTH)}, [graph.linear("extreme", "x", matrix)])
    (tmp_path / "extreme.onnx").write_bytes(model)

    (sums,) = Network(tmp_path / "extreme.onnx").run({"x": np.ones((4, WIDTH), np.float32)})

    np.testing.assert_allclose(sums, np.tile(matrix.sum(axis=1), (4, 1)), rtol=1e-4)


@needs_kernel
def test_frames_with_huge_neighbouring_channels_do_not_saturate(layer, pack):
    frames = random_frames(12)
    frames[:, 40:42] = 200

    found = NativeConformer(pack, 1, Kernel.AVX2, n_layers=1).run(frames, ONE_LAYER, None)

    ordinary = np.s_[:, 42:]
    assert worst_frame_error(found[ordinary], float_layer(layer, frames)[ordinary]) < 0.03


@needs_kernel
def test_helpers_and_rival_callers_change_nothing(pack):
    kernel = supported_kernels()[-1]
    windows = [random_frames(count) for count in (40, 7, 23, 1, 31, 12)]
    alone = NativeConformer(pack, 1, kernel, n_layers=1)
    shared = NativeConformer(pack, 3, kernel, n_layers=1)
    expected = [alone.run(window, ONE_LAYER, None) for window in windows]

    for callers in (1, 3):
        with ThreadPoolExecutor(callers) as pool:
            found = pool.map(lambda window: shared.run(window, ONE_LAYER, None), windows)
            assert all(map(np.array_equal, found, expected))


def test_a_cancelled_graph_raises_and_stays_usable(pack):
    network, inputs = Network(pack / "layer.onnx"), {"frames": random_frames(3)}
    cancellation = Cancellation()
    (before,) = network.run(inputs, cancellation)
    cancellation.request()

    with pytest.raises(Cancelled):
        network.run(inputs, cancellation)
    assert np.array_equal(network.run(inputs)[0], before)


@needs_kernel
def test_a_cancelled_pass_raises(pack):
    cancellation = Cancellation()
    cancellation.request()

    with pytest.raises(Cancelled):
        NativeConformer(pack, 2, Kernel.AVX2, 1).run(random_frames(3), ONE_LAYER, cancellation)


@needs_kernel
@pytest.mark.parametrize("n_frames", [0, MAX_FRAMES + 1])
def test_the_kernels_refuse_a_length_beyond_their_tables(pack, n_frames):
    assert lib.DT_CONFORMER_MAX_FRAMES == MAX_FRAMES
    with pytest.raises(ValueError, match="refused"):
        NativeConformer(pack, 1, Kernel.AVX2, 1).run(random_frames(n_frames), ONE_LAYER, None)
