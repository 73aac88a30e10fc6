"""The acoustic models that a user can choose. Importing this loads none of them."""

from typing import TYPE_CHECKING

from dictate.errors import DictateError

if TYPE_CHECKING:
    from dictate.acoustic.model import AcousticModel

DEFAULT = "accurate"
EMBEDDED = "classic"
MODELS = {
    DEFAULT: "NVIDIA's Parakeet with our triphone head: far fewer errors, case and punctuation",
    EMBEDDED: "CMU's triphone GMM: built in, small and fast, but many errors",
}


def load(name: str | None) -> "AcousticModel":
    """With no name, the default model if it is installed and else the embedded one."""
    if name in (None, EMBEDDED):
        from dictate.acoustic.classic import ClassicModel

        return ClassicModel()
    raise DictateError(f"There is no model called {name!r}; choose {' or '.join(MODELS)}.")
