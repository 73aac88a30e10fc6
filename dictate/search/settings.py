"""The knobs of the search. Each acoustic model brings the values that suit its scores."""

from dataclasses import dataclass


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
    trace_states: bool = False
