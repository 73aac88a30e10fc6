"""Offline dictation. docs/python.md describes the names that this package exports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dictate.errors import DictateError
    from dictate.recognizer import Recognizer
    from dictate.vocabulary.entry import Entry

__all__ = ["DictateError", "Entry", "Recognizer"]
_HOMES = {"DictateError": "errors", "Entry": "vocabulary.entry", "Recognizer": "recognizer"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that a command loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'dictate' has no attribute {name!r}")
    return getattr(import_module(f"dictate.{_HOMES[name]}"), name)
