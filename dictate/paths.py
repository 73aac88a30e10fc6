"""Where shipped files and the user's files lie."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel has the resources inside the package; a checkout has them beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"
EN_US = RESOURCES / "en-us"


def home() -> Path:
    """The folder of all user data. It may not exist yet."""
    from platformdirs import user_data_path

    return Path(os.environ.get("DICTATE_HOME") or user_data_path("dictate", appauthor=False))


def models_home() -> Path:
    """The folder of downloaded models. It may not exist yet."""
    return Path(os.environ.get("DICTATE_MODELS") or home() / "models")
