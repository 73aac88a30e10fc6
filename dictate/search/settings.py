"""The knobs of the search. Each acoustic model brings the values that suit its scores."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

# Few paths fit a word graph, so a wide beam costs little.
_GRAPH_BEAM_NATS = 30.0
_GRAPH_MAX_ACTIVE = 600


@dataclass(frozen=True)
class SearchSettings:
    """Everything in nats is on the scale of the language model. See dt_options."""

    acoustic_scale: float
    word_bonus: float
    silence_weight: float
    noise_weight: float
    beam_nats: float
    word_beam_nats: float
    max_active: int
    lattice_beam_nats: float
    posterior_scale: float
    max_nodes: int = 100_000  # About 7 MB, with what they point to.
    trace_states: bool = False
    calibration: tuple[float, float] = (-1.05, 0.48)  # For confidence.of_searched_word.


def widening(settings: SearchSettings) -> Iterator[SearchSettings]:
    """Settings to try in turn until a path gets through a word graph, whose words may fit badly."""
    for factor in (1, 30):
        beam = factor * _GRAPH_BEAM_NATS
        yield replace(settings, beam_nats=beam, word_beam_nats=beam, max_active=_GRAPH_MAX_ACTIVE)
