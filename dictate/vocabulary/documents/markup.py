"""The prose in HTML and in word processors' files, with a paragraph on each line."""

import re
from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from pathlib import Path
from xml.sax import ContentHandler
from xml.sax.handler import feature_namespaces

from defusedxml.expatreader import create_parser

from dictate.archives import open_zip
from dictate.errors import DictateError

_LARGEST_XML = 100_000_000  # Bytes, unpacked.
_BLOCK = 1 << 16
_GAP = " \N{OBJECT REPLACEMENT CHARACTER} "  # No word, so no pair is counted across it.


def _leaving(text: str, tags: str) -> dict[str, str]:
    return dict.fromkeys(tags.split(), text)


# What each element leaves at its start and end. One that leaves _GAP is skipped with its content.
_HTML = _leaving(_GAP, "script style pre code kbd samp svg math template noscript nav sup")
_HTML |= _leaving("\n", "p div li dt dd td th h1 h2 h3 h4 h5 h6 br hr title blockquote caption")
_HTML |= _leaving("\n", "section article header footer aside figcaption ul ol table option button")
_MAIL = _HTML | _leaving(_GAP, "blockquote")
_DOCX = _leaving(_GAP, "instrText delInstrText oMath Fallback posOffset align") | _leaving(
    "\n", "p br cr tab"
)
_DOCX |= {"noBreakHyphen": "-"}
_ODT = _leaving(_GAP, "tracked-changes annotation note-citation binary-data scripts")
_ODT |= _leaving("\n", "p h line-break tab") | {"s": " "}
_UNSEEN = {"delText", "moveFrom"}  # Tracked deletions, which leave no gap.


class _Prose:
    def __init__(self, elements: Mapping[str, str]) -> None:
        self._elements = elements
        self._pieces: list[str] = []
        self._skipped = ""
        self._depth = 0  # Of the skipped element in others of its name.

    def start(self, tag: str) -> None:
        if self._depth:
            self._depth += tag == self._skipped
            return
        self._pieces.append(left := self._elements.get(tag, ""))
        if left == _GAP or tag in _UNSEEN:
            self._skipped, self._depth = tag, 1

    def end(self, tag: str) -> None:
        if self._depth:
            self._depth -= tag == self._skipped
        elif self._elements.get(tag) == "\n":
            self._pieces.append("\n")

    def add(self, text: str) -> None:
        if not self._depth:
            self._pieces.append(text.replace("\n", " "))

    def take_paragraphs(self) -> str:
        """Those that are complete."""
        whole, _, rest = "".join(self._pieces).rpartition("\n")
        self._pieces = [rest]
        return whole


def html_text(html: str, is_mail: bool = False) -> str:
    prose = _Prose(_MAIL if is_mail else _HTML)

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: object) -> None:
            prose.start(tag)

        def handle_endtag(self, tag: str) -> None:
            prose.end(tag)

        def handle_data(self, data: str) -> None:
            prose.add(data)

    reader = Reader()
    reader.feed(html + "\n<p>")
    return prose.take_paragraphs()


def docx_text(path: Path) -> Iterator[str]:
    return _zipped_text(path, r"word/(document\d*|footnotes|endnotes)\.xml", _DOCX)


def odt_text(path: Path) -> Iterator[str]:
    return _zipped_text(path, r"content\.xml", _ODT)


def _zipped_text(path: Path, members: str, elements: Mapping[str, str]) -> Iterator[str]:
    prose = _Prose(elements)

    class Reader(ContentHandler):
        def startElementNS(self, name: tuple[str | None, str], *_: object) -> None:
            prose.start(name[1])

        def endElementNS(self, name: tuple[str | None, str], *_: object) -> None:
            prose.end(name[1])

        def characters(self, content: str) -> None:
            prose.add(content)

    with open_zip(path) as archive:
        parts = [part for part in archive.infolist() if re.fullmatch(members, part.filename)]
        if sum(part.file_size for part in parts) > _LARGEST_XML:
            raise DictateError(f"{path}: its text is over {_LARGEST_XML // 10**6} MB; split it")
        for part in parts:
            parser = create_parser()
            parser.setFeature(feature_namespaces, True)
            parser.setContentHandler(Reader())
            with archive.open(part) as file:
                while block := file.read(_BLOCK):
                    parser.feed(block)
                    yield ""  # A chance to cancel.
            parser.close()
            yield prose.take_paragraphs()
