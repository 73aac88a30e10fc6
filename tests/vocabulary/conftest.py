import pytest

from dictate.profile import Profile
from dictate.vocabulary.store import Vocabulary


@pytest.fixture
def vocabulary():
    return Vocabulary(Profile.named())
