"""Turn the evidence for a word into the probability that it is right.

The weights are logistic regressions, fitted on the tuning speakers of the benchmark.
"""

import math

_SUREST = 0.9999


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log(probability / (1 - probability))


def of_searched_word(posterior: float, offset: float, slope: float) -> float:
    """A lattice's posterior is too sure, since the lattice may lack the right word."""
    return logistic(offset + slope * log_odds(posterior))


def of_drafted_word(draft_confidence: float, posterior: float) -> float:
    return logistic(-0.44 + 0.69 * log_odds(draft_confidence) + 0.06 * log_odds(posterior))


def logistic(value: float) -> float:
    return 1 / (1 + math.exp(-value))
