"""Turn an exception on a background thread into a message, so that the thread can go on."""

import logging
import traceback

from dictate.errors import OUT_OF_MEMORY, DictateError

_log = logging.getLogger(__name__)


def explain(error: Exception) -> str:
    """Logs where an unexpected error arose, but not its message, which may quote the user."""
    if isinstance(error, DictateError):
        return str(error)
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    kind = type(error).__name__
    _log.error("%s at\n%s", kind, "".join(traceback.format_tb(error.__traceback__)))
    return f"Unexpected {kind}: {error}"
