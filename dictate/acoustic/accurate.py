"""Parakeet's encoder, our triphone head on it, and its transducer for a draft."""

from pathlib import Path

from dictate.acoustic.head import TriphoneHead
from dictate.acoustic.model import Evidence
from dictate.acoustic.parakeet.model import Parakeet
from dictate.acoustic.topology import Topology
from dictate.arrays import Floats, map_arrays
from dictate.cancellation import Cancellation
from dictate.features.filterbank import FRAME_S
from dictate.paths import EN_US
from dictate.search.settings import SearchSettings


class AccurateModel:
    name = "accurate"
    frame_s = FRAME_S
    context_s = 2.0
    settings = SearchSettings(
        acoustic_scale=0.15,
        word_bonus=0.0,
        silence_weight=-1.0,
        noise_weight=-6.0,
        beam_nats=14.0,
        word_beam_nats=10.0,
        max_active=4000,
        lattice_beam_nats=7.0,
        posterior_scale=1.0,
    )

    def __init__(self, folder: Path) -> None:
        self.topology = Topology(**map_arrays(EN_US / "topology"))
        self._parakeet = Parakeet(folder)
        self._head = TriphoneHead.load()

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        encoding = self._parakeet.encode(samples, cancellation)
        draft = self._parakeet.draft(encoding, cancellation)
        embedded = self._head.embed(encoding.taps, encoding.mels)
        return Evidence(embedded, self._head.scores, draft)

    def follow(self, earlier: Floats) -> None:
        return None
