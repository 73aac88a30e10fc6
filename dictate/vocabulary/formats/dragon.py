"""Dragon's word lists, as text and as XML."""

import re
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

from dictate.errors import DictateError
from dictate.vocabulary.formats.found import Findings, Found, Lines

VERSION_MARK = "@Version="
SEPARATOR = "\\\\"
_WITH_CATEGORY = re.compile(r"([^\\]+)\\[\w-]+\\([^\\]*)")  # As in `.\period\full stop`.
_BEFORE_VERSION_11 = re.compile(r"(?![A-Za-z]:\\)([^\\]+)\\([\w '.,&-]*)")


def read_word(line: int, text: str) -> Found:
    written, _, spoken = text.rpartition(SEPARATOR)
    if written:
        return Found(line, written, spoken.strip())
    parts = _WITH_CATEGORY.fullmatch(text)
    return Found(line, parts[1], parts[2]) if parts else Found(line, text.rstrip("\\") or text)


def read_versioned(lines: Lines) -> Findings:
    return (read_word(*line) for line in lines)


def has_spoken_forms(lines: Lines) -> bool:
    return any(SEPARATOR in text[1:] or _BEFORE_VERSION_11.fullmatch(text) for _, text in lines)


def read_unversioned(lines: Lines) -> Findings:
    if any(SEPARATOR in text[1:] for _, text in lines):
        yield from read_versioned(lines)
        return
    for number, text in lines:
        parts = _BEFORE_VERSION_11.fullmatch(text)
        yield Found(number, parts[1], parts[2]) if parts else Found(number, text)


def read_xml(text: str) -> Findings:
    """The DTD that these files name is not fetched, and declared entities are refused."""
    body = text.lstrip()
    blank_lines = text.count("\n", 0, len(text) - len(body))
    parser = create_parser(forbid_external=False)  # Which leaves them unread, but no error.
    names: Lines = []

    class Words(ContentHandler):
        def startElement(self, name: str, attrs: AttributesImpl) -> None:
            if name == "Word":
                names.append((blank_lines + parser.getLineNumber(), attrs.get("name", "")))

    parser.setContentHandler(Words())
    try:
        parser.feed(body)
        parser.close()
    except SAXParseException as error:
        where = f"line {blank_lines + (error.getLineNumber() or 0)}"
        raise DictateError(
            f"broken XML at {where} ({error.getMessage()}); export it again"
        ) from None
    except DefusedXmlException:
        raise DictateError("XML that declares entities is not read; export it again") from None
    if not names:
        raise DictateError("XML with no <Word> in it; only Dragon's word exports are read")
    return read_unversioned(names)
