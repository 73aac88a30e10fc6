import re
import shutil

import numpy as np
import pytest

from dictate.acoustic.neural import NeuralModel
from dictate.acoustic.tdnnf import affine
from dictate.acoustic.trained import load_model
from dictate.learning.backpropagation import cross_entropy_gradients
from dictate.training.pipeline import NEURAL_STAGES, Options, stage_folder, train

torch = pytest.importorskip("torch", reason="PyTorch, of the train extra, is absent")

from dictate.training.loop import Trainer  # noqa: E402
from dictate.training.muon import Muon  # noqa: E402
from dictate.training.network import Network, Size  # noqa: E402
from dictate.training.tdnnf import Stack  # noqa: E402

torch.set_num_threads(1)  # More are far slower on a busy machine.


@pytest.fixture
def pair(compact):
    """An untrained network whose norms have moved, and the model that it exports."""
    torch.manual_seed(0)
    source, topology = compact.source, compact.topology
    spreads = np.linspace(1, 3, 3 * source.kind.width)
    network = Network(Size(3, 32, 8, 16, 0.1), topology, spreads, source.speakers.width, [0, 1])
    torch.nn.init.normal_(network.added.own, 0, 0.1)
    inputs = torch.randn(2, 40, len(spreads) + source.speakers.width)
    network(3 * inputs)
    return network.eval(), NeuralModel("test", topology, source, network.export()), inputs[0]


def test_the_exported_model_computes_what_was_trained(pair):
    network, model, inputs = pair

    embedded = model.embed(inputs.numpy())

    expected = network(inputs[None])[0]
    np.testing.assert_allclose(embedded, expected.detach(), atol=5e-3)
    logits = affine(model.weights, "aligned", embedded)
    np.testing.assert_allclose(logits, network.aligned(expected).detach(), atol=2e-2)


def test_gradients_by_hand_equal_pytorch_s(pair):
    network, model, inputs = pair
    senones = np.arange(len(inputs))
    logits = network.aligned(network(inputs[None])[0])
    torch.nn.functional.cross_entropy(logits, torch.tensor(senones), reduction="sum").backward()

    found = cross_entropy_gradients(
        model.weights, model.reaches, model.spliced(inputs.numpy()), senones
    )

    assert set(found) == set(model.tunable)
    expected = {
        "input.matrix": (network.input.weight.grad / network.scales).T,
        "input.shift": network.norm.bias.grad,
        "layers.1.widen.matrix": network.layers[1].widen.weight.grad.T,
    }
    for name, gradient in expected.items():
        assert np.linalg.norm(found[name] - gradient.numpy()) < 0.05 * gradient.norm()


def small_trainer(checkpoint):
    torch.manual_seed(0)
    stack, inputs, targets = Stack([1, 2], 16, 4, 0.0), *torch.randn(2, 4, 20, 16)
    matrices = [each for each in stack.parameters() if each.ndim == 2]
    trainer = Trainer(stack, [Muon(matrices, 0.03)], 3, checkpoint)

    def run_round():
        return trainer.run_round(range(20), 20, lambda _: (stack(inputs) - targets).square().mean())

    return stack, run_round


def test_training_resumes_exactly_and_keeps_bottlenecks_semi_orthogonal(tmp_path):
    stack, run_round = small_trainer(tmp_path / "whole.pt")
    losses = [run_round() for _ in range(3)]

    in_pieces = [small_trainer(tmp_path / "pieces.pt")[1]() for _ in range(3)]

    assert in_pieces == pytest.approx(losses)
    assert losses[2] < losses[1] < losses[0]
    singular = torch.linalg.svdvals(stack[0].narrow.weight.detach())
    assert singular.max() < 1.05 * singular.min()


def test_the_neural_stages_learn_from_a_corpus(tiny, tmp_path):
    out, lines = shutil.copytree(tiny.out, tmp_path / "copy"), []

    train(tiny.utterances, tiny.language, out, Options(epochs=8), lines.append)

    started = [line.removesuffix("...") for line in lines if line.endswith("...")]
    losses = [float(found[1]) for line in lines if (found := re.search(r"loss (\S+)", line))]
    assert started == list(NEURAL_STAGES)
    assert losses[-1] < losses[1] - 0.1
    assert isinstance(load_model(stage_folder(out, NEURAL_STAGES[1])), NeuralModel)
    assert float((stage_folder(out, NEURAL_STAGES[1]) / "error-rate").read_text()) < 0.6
