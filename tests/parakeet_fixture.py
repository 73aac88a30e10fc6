"""The real accurate model, installed once and kept between runs of the tests."""

import os
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from dictate.acoustic import store

# Read on import, before any fixture gives a test a home of its own.
_MODELS = os.environ.get("DICTATE_MODELS") or str(user_cache_path("dictate-tests") / "models")


@pytest.fixture(scope="session")
def parakeet_folder() -> Path:
    """The installed model. Its parent is the value for DICTATE_MODELS."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DICTATE_MODELS", _MODELS)
        try:
            store.install()
        except store.Offline as error:
            pytest.skip(f"the accurate model is not installed: {error}")
        return store.installed_folder()
