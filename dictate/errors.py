"""The exceptions that callers are meant to catch."""

OUT_OF_MEMORY = "There is not enough memory: close other programs, or try a smaller file."


class DictateError(Exception):
    """A fault that the user can mend. The message is one line: the thing, problem and remedy."""


class Cancelled(Exception):
    """The caller asked for the work to stop."""
