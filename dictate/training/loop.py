"""The training loop of every TDNN-F here: rounds of batches, with a checkpoint after each."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from dictate.training.tdnnf import FactorisedLayer

_WARM_UP_SHARE = 0.03
_STEPS_BETWEEN_CONSTRAINTS = 4

Batch = TypeVar("Batch")


class Trainer:
    """Each optimiser's rate rises to the one that it was made with, and at last falls to zero."""

    def __init__(
        self,
        network: nn.Module,
        optimisers: Sequence[torch.optim.Optimizer],
        n_rounds: int,
        checkpoint: Path,
        falling_share: float = 1.0,
    ) -> None:
        """Resumes from the checkpoint, if there is one."""
        self._network, self._optimisers, self._checkpoint = network, optimisers, checkpoint
        self.n_rounds, self._falling_share = n_rounds, falling_share
        self._peak_rates = [optimiser.param_groups[0]["lr"] for optimiser in optimisers]
        self.rounds_done = 0
        self.notes: dict[str, Any] = {}  # The caller's, kept in the checkpoint.
        if checkpoint.exists():
            saved = torch.load(checkpoint, weights_only=True)
            network.load_state_dict(saved["network"])
            for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
                optimiser.load_state_dict(state)
            self.rounds_done, self.notes = saved["rounds_done"], saved["notes"]

    def run_round(
        self, batches: Iterable[Batch], n_steps: int, loss_of: Callable[[Batch], Tensor]
    ) -> float:
        """Gives the mean loss."""
        self._network.train()
        losses = []
        for step, batch in enumerate(batches):
            done = min(1.0, (self.rounds_done + (step + 0.5) / n_steps) / self.n_rounds)
            share = min(done / _WARM_UP_SHARE, 1, (1 - done) / self._falling_share)
            self._network.zero_grad()
            loss = loss_of(batch)
            loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
            for optimiser, peak in zip(self._optimisers, self._peak_rates, strict=True):
                optimiser.param_groups[0]["lr"] = peak * share
                optimiser.step()
            losses.append(loss.item())
            if step % _STEPS_BETWEEN_CONSTRAINTS == 0:
                self._constrain()
        self.rounds_done += 1
        self._save()
        return sum(losses) / len(losses)

    def _constrain(self) -> None:
        for layer in self._network.modules():
            if isinstance(layer, FactorisedLayer):
                layer.constrain()

    def _save(self) -> None:
        state = {
            "network": self._network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
            "rounds_done": self.rounds_done,
            "notes": self.notes,
        }
        torch.save(state, unfinished := self._checkpoint.with_suffix(".partial"))
        unfinished.replace(self._checkpoint)
