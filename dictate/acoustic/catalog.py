"""The models that a user can choose, by name or by folder. Importing this loads none of them."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from dictate.acoustic import store
from dictate.errors import DictateError
from dictate.paths import EN_US, RESOURCES

if TYPE_CHECKING:
    from dictate.acoustic.model import AcousticModel
    from dictate.language.model import LanguageModel

DEFAULT = "accurate"
EMBEDDED = "compact"
MODELS = {
    DEFAULT: "NVIDIA's Parakeet with our triphone head: far fewer errors, case and punctuation",
    "compact": "Our TDNN-F: built in, small and fast",
    "classic": "CMU's triphone GMM: built in, with the most errors",
}
_LONGEST_TITLE = 40


def require_default() -> None:
    if not store.is_installed():
        raise DictateError(f"The {DEFAULT} model is not installed; run: dictate models install")


def resolve(name: str | os.PathLike[str] | None) -> str:
    """One of MODELS, or the absolute path of a folder that holds a model.

    With no name, the default model if it is installed and else the embedded one.
    """
    if not name:
        return DEFAULT if store.is_installed() else EMBEDDED
    if isinstance(name, str) and name in MODELS:
        return name
    from dictate.acoustic.trained import is_model

    folder = Path(os.path.abspath(os.path.expanduser(name)))  # noqa: PTH100, PTH111
    try:
        if is_model(folder):
            return str(folder)
        is_there = folder.exists()
    except OSError as error:
        raise DictateError(f"{folder}: {error.strerror}") from error
    if is_there:
        raise DictateError(f"{folder} holds no model; give the --out folder of `dictate train`.")
    if str(name) == folder.name:
        raise DictateError(
            f"There is no model called {folder.name!r}; choose {', '.join(MODELS)} or a folder."
        )
    raise DictateError(f"The model's folder {folder} is missing; put it back, or choose another.")


def load(name: str | None) -> "AcousticModel":
    name = resolve(name)
    if name == "classic":
        from dictate.acoustic.classic import ClassicModel

        return ClassicModel()
    if name == DEFAULT:
        require_default()
        from dictate.acoustic.accurate import AccurateModel

        return AccurateModel(store.installed_folder())
    from dictate.acoustic.trained import load_model

    return load_model(RESOURCES / name if name in MODELS else Path(name))


def load_language(name: str | None) -> "LanguageModel":
    """A folder's own if it has one, and else the shipped English."""
    from dictate.language.model import LanguageModel

    if (name := resolve(name)) in MODELS or not Path(name, "language").exists():
        return LanguageModel.load(EN_US)
    from dictate.language import stored

    return stored.load_language(Path(name, "language"))


def stored_name(name: str) -> str:
    """What a profile keeps the model's adaptation under. It follows a folder's contents."""
    return name if name in MODELS else load(name).name


def title(name: str) -> str:
    """Of a resolved name."""
    return name.capitalize() if name in MODELS else f"“{Path(name).name[:_LONGEST_TITLE]}”"
