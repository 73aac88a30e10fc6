import time
from pathlib import Path

from dictate.evaluation import count_errors
from dictate.paths import RESOURCES
from recipes.sample import SENTENCES
from tests.fakes import PATIENCE_S

CHECKOUT = Path(__file__).parents[2]
SAMPLE = RESOURCES / "sample.opus"


def is_the_sample(text: str) -> bool:
    """Allows a few errors, but not the loss of a sentence."""
    return count_errors(" ".join(SENTENCES), text).rate < 0.2


def wait_until(condition):
    """For what another process does. Returns the first true value."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return value
