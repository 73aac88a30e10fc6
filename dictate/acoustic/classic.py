"""CMU's en-us model: MFCCs and a tied-mixture triphone GMM."""

from dataclasses import replace

import numpy as np

from dictate.acoustic.gaussian import GaussianModel
from dictate.acoustic.mixtures import Mixtures
from dictate.acoustic.topology import Topology
from dictate.arrays import map_arrays
from dictate.features.front_end import FrontEnd
from dictate.features.kinds import MFCC
from dictate.features.splicing import with_deltas
from dictate.paths import EN_US

# The mean cepstrum of LibriSpeech's dev sets.
_TYPICAL = np.array([50.4, 4.4, -1.6, 8.3, -3.4, -0.8, -8.2, -4, -0.7, -0.5, 0.6, 0.1, 1.3])


class ClassicModel(GaussianModel):
    settings = replace(
        GaussianModel.settings,
        acoustic_scale=0.12,
        word_bonus=-1.5,
        silence_weight=-1.0,
        beam_nats=13.0,
        word_beam_nats=11.0,
        max_active=4000,
    )

    def __init__(self) -> None:
        super().__init__(
            "classic",
            Topology.load(EN_US / "topology"),
            Mixtures(**map_arrays(EN_US / "mixtures")),
            FrontEnd(MFCC, _TYPICAL, with_deltas(MFCC.to_cepstra)),
        )
