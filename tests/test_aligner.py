import pytest

from dictate.errors import DictateError
from dictate.paths import RESOURCES
from dictate.recognizer import Recognizer

SAMPLE = RESOURCES / "sample.opus"


@pytest.mark.parametrize("model", ["compact", "classic"])
def test_a_wrong_text_is_refused_although_it_is_short_enough(model):
    recognizer = Recognizer(model)
    said = recognizer.transcribe(SAMPLE).text

    assert len(recognizer.align(SAMPLE, said)) == len(said.split())
    with pytest.raises(DictateError, match="does not sound like"):
        recognizer.align(SAMPLE, "good morning")
    assert len(recognizer.align(SAMPLE, "good morning", strict=False)) == 2
