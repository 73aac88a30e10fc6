"""The acoustic models that a user can choose. Importing this loads none of them."""

from typing import TYPE_CHECKING

from dictate.acoustic import store
from dictate.errors import DictateError

if TYPE_CHECKING:
    from dictate.acoustic.model import AcousticModel

DEFAULT = "accurate"
EMBEDDED = "classic"
MODELS = {
    DEFAULT: "NVIDIA's Parakeet with our triphone head: far fewer errors, case and punctuation",
    EMBEDDED: "CMU's triphone GMM: built in, small and fast, but many errors",
}


def require_default() -> None:
    if not store.is_installed():
        raise DictateError(f"The {DEFAULT} model is not installed; run: dictate models install")


def load(name: str | None) -> "AcousticModel":
    """With no name, the default model if it is installed and else the embedded one."""
    name = name or (DEFAULT if store.is_installed() else EMBEDDED)
    if name == EMBEDDED:
        from dictate.acoustic.classic import ClassicModel

        return ClassicModel()
    if name == DEFAULT:
        require_default()
        from dictate.acoustic.accurate import AccurateModel

        return AccurateModel(store.installed_folder())
    raise DictateError(f"There is no model called {name!r}; choose {' or '.join(MODELS)}.")
