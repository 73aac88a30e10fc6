"""A document as the bytes of a file, and back. Whatever opens it shows the text as written."""

import io
import os
import re
from collections.abc import Callable
from datetime import datetime, timezone
from pathlib import Path
from typing import TYPE_CHECKING

from dictate.archives import open_zip
from dictate.errors import DictateError

if TYPE_CHECKING:
    from docx.document import Document

_LARGEST_UNPACKED = 200_000_000  # Bytes, with any pictures.
_IN_THE_FLOW = "[not(ancestor::w:txbxContent or ancestor::w:moveFrom or ancestor::w:del)]"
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
    file = io.BytesIO()
    _word_document(text).save(file)
    return file.getvalue()


def read_docx(path: Path) -> tuple[str, bool]:
    """Its text, and whether that is all there is to it, so that `as_docx` would lose nothing."""
    import docx

    try:
        with open_zip(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > _LARGEST_UNPACKED:
            raise DictateError(f"{path}: over {_LARGEST_UNPACKED // 10**6} MB unpacked; split it")
        body = docx.Document(str(path)).element.body
        text = "\n".join(
            "".join(run.text for run in paragraph.xpath(f".//w:r{_IN_THE_FLOW}"))
            for paragraph in body.xpath(f".//w:p{_IN_THE_FLOW}")
        )
    except DictateError:
        raise
    except Exception as error:  # The libraries have no one way to say that a file is broken.
        reason = getattr(error, "strerror", None) or (
            "cannot be read as docx; it may be damaged, or locked with a password"
        )
        raise DictateError(f"{path}: {reason}") from error
    is_plain = not body.xpath(".//w:pPr | .//w:rPr | .//w:tbl")  # Quick, and usually enough.
    return text, is_plain and body.xml == _word_document(text).element.body.xml


FORMS: dict[str, Callable[[str], bytes]] = {".txt": as_text, ".md": as_markdown, ".docx": as_docx}


def _word_document(text: str) -> "Document":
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
    return document


def _escaped(line: str) -> str:
    line = _BLOCK_SYNTAX.sub(r"\1\\", _INLINE_SYNTAX.sub(r"\\\g<0>", line))
    return _OUTER_SPACE.sub(lambda space: f"&#{ord(space[0])};", line)
