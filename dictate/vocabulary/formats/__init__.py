"""Recognise a file of words by what is in it. Its suffix only settles doubts."""

import re
from itertools import islice
from pathlib import Path

from dictate.errors import DictateError
from dictate.textfile import LARGEST_TEXT, read_text
from dictate.units import size_text
from dictate.vocabulary.formats import contacts, dragon, lists, tables
from dictate.vocabulary.formats.found import Findings, Found, NotAList, Skipped

LARGEST_FILE = 200_000_000  # Bytes, of vCards, which come with photographs.
_MOST_LINES = 3_000_000
_LONGEST_LINE = 1_000_000
_SPREADSHEETS = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers")
_FENCE = re.compile(r"\A```\w*$|^```\n?\Z", re.MULTILINE)
_XML = re.compile(r"<(\?xml|!DOCTYPE|!--|WordExport)")
_OTHER_DOCUMENT = re.compile(r'\{\\rtf|%PDF-|<html|\{\s*"[^"\n]*"\s*:|\[\s*(\{|"[^"\n]*",)', re.I)


def read_words(path: Path, most: int) -> tuple[str, list[Found | Skipped]]:
    """The name of the file's format, and the first of what it holds."""
    if path.suffix.lower() in _SPREADSHEETS:
        raise DictateError(f"{path}: a spreadsheet cannot be read as it is; save it as CSV")
    text = read_text(path, LARGEST_FILE).replace("\N{ZERO WIDTH NO-BREAK SPACE}", "")
    if text.startswith("```"):  # Copied from a chat or from Markdown.
        text = _FENCE.sub("", text)
    try:
        form, findings = _recognised(text, path.suffix.lower())
        return form, list(islice(findings, most))
    except DictateError as error:
        raise type(error)(f"{path}: {error}") from error


def _recognised(text: str, suffix: str) -> tuple[str, Findings]:
    if text.count("\n") > _MOST_LINES:
        raise DictateError(f"more than {_MOST_LINES:,} lines; split it")
    trimmed = enumerate(map(str.strip, text.split("\n")), 1)
    lines = [(number, line) for number, line in trimmed if line]
    if not lines:
        raise DictateError("it is empty")
    first = lines[0][1]
    if any(line.upper() == "BEGIN:VCARD" for _, line in lines[:10]):
        return "vCard", contacts.read_vcards(text)
    if len(text) > LARGEST_TEXT:
        raise DictateError(f"larger than {size_text(LARGEST_TEXT)}; split it")
    if _XML.match(first):
        return "Dragon XML", dragon.read_xml(text)
    if _OTHER_DOCUMENT.match(text.lstrip()):
        raise DictateError("not a list of words; save it as plain text or CSV")
    if overlong := next((n for n, line in lines if len(line) > _LONGEST_LINE), None):
        raise DictateError(f"line {overlong} has over {_LONGEST_LINE:,} characters; split it")
    if first.lower().startswith(dragon.VERSION_MARK.lower()):
        return "Dragon text", dragon.read_versioned(lines[1:])
    if first.upper().startswith("#LID "):
        return "Word dictionary", lists.read_bare(lines[1:])
    if first.startswith("personal_ws-"):
        return "Aspell dictionary", lists.read_bare(lines[1:])
    if first == "OOoUserDict1":
        return "LibreOffice dictionary", lists.read_libreoffice(lines)
    if lists.is_talon(lines, suffix):
        return "Talon list", lists.read_talon(lines)
    if lists.is_sphinx(lines, suffix):
        return "Sphinx dictionary", lists.read_sphinx(lines)
    if lists.is_hunspell(lines, suffix):
        return "Hunspell dictionary", lists.read_hunspell(text, lines)
    if items := lists.without_bullets(lines):
        return "Word list", lists.read_bare(items)
    if table := tables.read_table(text, lines, suffix):
        return table
    if dragon.has_spoken_forms(lines):
        return "Dragon text", dragon.read_unversioned(lines)
    if lists.is_prose(lines := lists.without_commas(lines)):
        raise NotAList("it is prose, not a list of words; `dictate words learn` reads documents")
    return "Word list", lists.read_plain(lines, is_from_spreadsheet=suffix in tables.SUFFIXES)
