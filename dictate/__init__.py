"""Offline dictation. docs/python.md describes the names that this package exports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dictate.errors import DictateError
    from dictate.language.model import UserWord
    from dictate.recognizer import Recognizer

__all__ = ["DictateError", "Recognizer", "UserWord"]
_HOMES = {"DictateError": "errors", "Recognizer": "recognizer", "UserWord": "language.model"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that a command loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'dictate' has no attribute {name!r}")
    return getattr(import_module(f"dictate.{_HOMES[name]}"), name)
