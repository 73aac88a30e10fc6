"""Find documents, and take out their prose."""

import email.policy
import mailbox
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from email import message_from_binary_file, message_from_bytes
from email.message import EmailMessage
from itertools import takewhile
from pathlib import Path

from dictate.errors import DictateError
from dictate.textfile import read_text
from dictate.vocabulary.documents import markup
from dictate.vocabulary.documents.sentences import unwrapped

LARGEST_DOCUMENT = 200_000_000  # Bytes.
LARGEST_MAILBOX = 4_000_000_000  # It is read a message at a time.
_END_OF_OWN_TEXT = re.compile(
    r"-- $|-{2,} ?(Original Message|Forwarded message)|Begin forwarded message|_{10,}$|From: ",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(r"^On .{0,200}\n?.{0,200}wrote:$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)


def find_documents(
    paths: Iterable[Path], tick: Callable[[], object]
) -> tuple[list[Path], list[str]]:
    """Each file once, and what went wrong. In folders, hidden files and other kinds are left."""
    files: list[Path] = []
    problems: list[str] = []

    def report(error: OSError) -> None:
        problems.append(f"{error.filename}: {error.strerror}")

    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        n_before = len(files)
        for folder, folders, names in os.walk(path, onerror=report):
            tick()
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            shown = (Path(folder, name) for name in sorted(names) if name[0] not in ".~")
            files += [file for file in shown if file.suffix.lower() in READERS]
        if len(files) == n_before:
            problems.append(f"{path}: there is no document in it ({_KINDS})")
    return list({os.path.realpath(file): file for file in files}.values()), problems


def read_document(path: Path) -> Iterator[str]:
    """In pieces, where each line is a paragraph. Any fault is a DictateError."""
    suffix = path.suffix.lower() or ".txt"
    try:
        size = path.stat().st_size
        if not path.is_file() or suffix not in READERS:
            raise DictateError(f"{path}: not a kind of document that can be read ({_KINDS})")
        if size > (largest := LARGEST_MAILBOX if suffix == ".mbox" else LARGEST_DOCUMENT):
            raise DictateError(f"{path}: larger than {largest // 10**6:,} MB; split it")
        yield from READERS[suffix](path)
    except DictateError:
        raise
    except Exception as error:  # The libraries have no one way to say that a file is broken.
        reason = getattr(error, "strerror", None) or (
            f"cannot be read as {suffix[1:]}; it may be damaged, or locked with a password"
        )
        raise DictateError(f"{path}: {reason}") from error


def _plain(path: Path) -> Iterator[str]:
    yield unwrapped(_unquoted(read_text(path).split("\n")))


def _markdown(path: Path) -> Iterator[str]:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub("", read_text(path))
    yield markup.html_text(MarkdownIt().enable("table").render(text))


def _html(path: Path) -> Iterator[str]:
    yield markup.html_text(read_text(path))


def _pdf(path: Path) -> Iterator[str]:
    from pypdfium2 import PdfDocument

    with closing(PdfDocument(path)) as document:
        for page in document:
            with closing(page), closing(page.get_textpage()) as text:
                # PDFium marks a hyphen at the end of a line with one of these.
                yield unwrapped(re.sub("[\x02\ufffe]", "", text.get_text_bounded()).splitlines())


def _eml(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        yield _own_text(message_from_binary_file(file, policy=email.policy.default))


def _mbox(path: Path) -> Iterator[str]:
    with closing(mailbox.mbox(path, create=False)) as box:
        for key in box.iterkeys():
            try:
                yield _own_text(message_from_bytes(box.get_bytes(key), policy=email.policy.default))
            except (LookupError, ValueError):
                continue  # Mailboxes hold junk in unknown encodings, which is not the user's prose.


def _own_text(message: EmailMessage) -> str:
    """Without attachments, quoted replies or the signature."""
    if (body := message.get_body(("plain", "html"))) is None:
        return ""
    text = body.get_content()
    is_html = body.get_content_subtype() == "html"
    text = markup.html_text(text, is_mail=True) if is_html else text.replace("\r\n", "\n")
    lines = _ATTRIBUTION.sub("", text).split("\n")
    own = _unquoted(takewhile(lambda line: not _END_OF_OWN_TEXT.match(line), lines))
    return "\n".join(own) if is_html else unwrapped(own)


def _unquoted(lines: Iterable[str]) -> list[str]:
    return ["" if line.lstrip().startswith(">") else line for line in lines]


READERS: dict[str, Callable[[Path], Iterator[str]]] = {
    ".txt": _plain,
    ".md": _markdown,
    ".markdown": _markdown,
    ".docx": markup.docx_text,
    ".odt": markup.odt_text,
    ".pdf": _pdf,
    ".html": _html,
    ".htm": _html,
    ".eml": _eml,
    ".mbox": _mbox,
}
_KINDS = "txt, md, docx, odt, pdf, html, eml or mbox"
