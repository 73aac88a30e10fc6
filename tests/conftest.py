from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.parakeet_fixture"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def speech():
    """The folder of real recordings, which lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "speech"
    if not folder.is_dir():
        pytest.skip("the recordings in ../shared/speech are absent")
    return folder


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the developer's own data or models."""
    monkeypatch.setenv("DICTATE_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("DICTATE_MODELS", raising=False)


@pytest.fixture(scope="session")
def language():
    from dictate.language.model import LanguageModel
    from dictate.paths import EN_US

    return LanguageModel.load(EN_US)


@pytest.fixture(scope="session")
def classic():
    from dictate.acoustic.classic import ClassicModel

    return ClassicModel()


@pytest.fixture(scope="session")
def compact():
    from dictate.acoustic import catalog

    return catalog.load("compact")
