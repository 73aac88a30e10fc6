"""Find documents, and take out their prose."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from dictate.errors import DictateError
from dictate.textfile import LARGEST_TEXT, read_text
from dictate.vocabulary.documents import mail, markup
from dictate.vocabulary.documents.sentences import unhyphenated, unquoted, unwrapped
from dictate.vocabulary.progress import counted

LARGEST_DOCUMENT = 200_000_000  # Bytes.
# Parsing Markdown takes far more memory than its size. A mailbox is read a message at a time.
_OTHER_SIZES = {".mbox": 4_000_000_000, ".md": 5_000_000, ".markdown": 5_000_000}
_OTHER_SIZES |= dict.fromkeys((".txt", ".html", ".htm"), LARGEST_TEXT)
_UNREAD_KINDS = (".doc", ".rtf", ".pages", ".wpd", ".msg", ".pst")
_PDFIUM_HYPHEN = re.compile("[\x02\ufffe]")  # Stands for a hyphen and the line end after it.
_BROKEN_WORD = re.compile(r"\b([^\W\d_]{1,40})-\n([^\W_]{1,40})(\S*) ?")
_PAGE_NUMBER = re.compile(r"\W*(page )?\d+( of \d+)?\W*", re.IGNORECASE)
_MAILBOX_START = re.compile(rb"From .*\n[\w-]+: ")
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
        n_before, unread = len(files), list[str]()
        for folder, folders, names in os.walk(path, onerror=report):
            tick()
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for file in (Path(folder, name) for name in sorted(names) if name[0] not in ".~"):
                if (suffix := file.suffix.lower()) in READERS:
                    files.append(file)
                elif suffix in _UNREAD_KINDS:
                    unread.append(suffix)
        if unread:
            left = f"{counted(len(unread), 'file')} ({', '.join(sorted(set(unread)))})"
            problems.append(f"{path}: left out {left}; only {_KINDS} can be read")
        elif len(files) == n_before:
            problems.append(f"{path}: there is no document in it ({_KINDS})")
    return list({os.path.realpath(file): file for file in files}.values()), problems


def read_document(path: Path) -> Iterator[str]:
    """In pieces, where each line is a paragraph. Any fault is a DictateError."""
    suffix = path.suffix.lower()
    try:
        size = path.stat().st_size
        if path.is_file() and not suffix:  # As Thunderbird names its mailboxes.
            with path.open("rb") as file:
                suffix = ".mbox" if _MAILBOX_START.match(file.read(200)) else ".txt"
        if not path.is_file() or suffix not in READERS:
            raise DictateError(f"{path}: not a kind of document that can be read ({_KINDS})")
        if size > (largest := _OTHER_SIZES.get(suffix, LARGEST_DOCUMENT)):
            raise DictateError(f"{path}: larger than {largest // 10**6:,} MB; split it")
        yield from READERS[suffix](path)
    except (DictateError, MemoryError):
        raise
    except Exception as error:  # The libraries have no one way to say that a file is broken.
        reason = getattr(error, "strerror", None) or (
            f"cannot be read as {suffix[1:]}; it may be damaged, or locked with a password"
        )
        raise DictateError(f"{path}: {reason}") from error


def _plain(path: Path) -> Iterator[str]:
    yield unwrapped(unquoted(read_text(path).split("\n")))


def _markdown(path: Path) -> Iterator[str]:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub("", read_text(path))
    yield markup.html_text(MarkdownIt().enable("table").render(text))


def _html(path: Path) -> Iterator[str]:
    yield markup.html_text(read_text(path))


def _pdf(path: Path) -> Iterator[str]:
    from pypdfium2 import PdfDocument

    lines: list[str] = []  # Of all pages, since sentences and words run on across them.
    with closing(PdfDocument(path)) as document:
        for page in document:
            with closing(page), closing(page.get_textpage()) as text:
                lines += _PDFIUM_HYPHEN.sub("-\n", text.get_text_bounded()).splitlines()
            yield ""  # A chance to cancel.
    prose = "\n".join(line for line in lines if not _PAGE_NUMBER.fullmatch(line))
    prose = _BROKEN_WORD.sub(lambda word: f"{unhyphenated(word[1], word[2])}{word[3]}\n", prose)
    yield unwrapped(prose.splitlines())


READERS: dict[str, Callable[[Path], Iterator[str]]] = {
    ".txt": _plain,
    ".md": _markdown,
    ".markdown": _markdown,
    ".docx": markup.docx_text,
    ".odt": markup.odt_text,
    ".pdf": _pdf,
    ".html": _html,
    ".htm": _html,
    ".eml": mail.message_text,
    ".mbox": mail.mailbox_text,
}
_KINDS = "txt, md, docx, odt, pdf, html, eml or mbox"
