"""A document as the bytes of a file. Whatever opens it shows the text as it was written."""

import io
import os
import re
from collections.abc import Callable
from datetime import datetime, timezone

_INLINE_SYNTAX = re.compile(r"[\\`*_\[\]<~|]|&(?=#?\w+;)")
_BLOCK_SYNTAX = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[#>+=-]))")
_OUTER_SPACE = re.compile(r"^\s|\s$")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_text(text: str) -> bytes:
    return text.replace("\n", os.linesep).encode(errors="replace")


def as_markdown(text: str) -> bytes:
    """An asterisk stays an asterisk, and a new line a new line."""
    lines = [_escaped(line) if line.strip() else "" for line in text.split("\n")]
    followers = [*lines[1:], ""]
    ended = (
        line + "  " * bool(line and next_) for line, next_ in zip(lines, followers, strict=True)
    )
    return as_text("\n".join(ended))


def as_docx(text: str) -> bytes:
    """A paragraph for each line."""
    import docx

    document = docx.Document()
    about = document.core_properties
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(timezone.utc)
    document.styles["Normal"].paragraph_format.space_after = 0  # Blank lines part the text.
    *lines, last_line = _NOT_IN_XML.sub(" ", text).split("\n")
    last = document.add_paragraph(last_line)
    for line in lines:
        last.insert_paragraph_before(line)  # Each `add_paragraph` would search the whole body.
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


FORMS: dict[str, Callable[[str], bytes]] = {".txt": as_text, ".md": as_markdown, ".docx": as_docx}


def _escaped(line: str) -> str:
    line = _BLOCK_SYNTAX.sub(r"\1\\", _INLINE_SYNTAX.sub(r"\\\g<0>", line))
    return _OUTER_SPACE.sub(lambda space: f"&#{ord(space[0])};", line)
