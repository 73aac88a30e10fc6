"""The names in an address book."""

import io
import re
import unicodedata
from collections.abc import Mapping

from dictate.language.spoken_forms import fold
from dictate.vocabulary.entry import LONGEST_WRITTEN
from dictate.vocabulary.formats.found import Findings, Found, Skipped

# Each field of a contact, and the columns in which Google and Outlook keep it.
COLUMNS = {
    "first": ("first name", "given name", "forename", "first"),
    "middle": ("middle name", "additional name"),
    "last": ("last name", "family name", "surname", "last"),
    "full": ("name", "full name", "display name", "contact name", "client name", "patient name"),
    "nickname": ("nickname",),
    "organisation": (
        *("organization name", "organization 1 name", "organization", "organisation"),
        *("company", "company name"),
    ),
    "first said": ("phonetic first name", "given name yomi", "given yomi"),
    "last said": ("phonetic last name", "family name yomi", "surname yomi"),
    "organisation said": ("organization 1 yomi name", "company yomi"),
}
_PROPERTIES = {
    "FN": "full",
    "NICKNAME": "nickname",
    "ORG": "organisation",
    "X-PHONETIC-FIRST-NAME": "first said",
    "X-PHONETIC-LAST-NAME": "last said",
    "X-PHONETIC-ORG": "organisation said",
}
_PROPERTY_NAME = re.compile(r"(?:[\w-]+\.)?([\w-]+)[;:]")
_ADDRESS_OR_NUMBER = re.compile(r"[^\s@]+@[^\s@]+|[\d\s()+.-]+")
_NOTE = re.compile(r"\([^()]*\)")  # As in "Bob (plumber)".
_BETWEEN_VALUES = ":::"  # In Google's cells.


def names_of(line: int, contact: Mapping[str, str]) -> Findings:
    """`contact` has some of the fields in COLUMNS. Nicknames are separated by commas."""
    nicknames = contact.get("nickname", "").replace(_BETWEEN_VALUES, ",").split(",")
    fields = {name: _tidied(contact.get(name, "").split(_BETWEEN_VALUES)[0]) for name in COLUMNS}
    fields |= {name: _as_a_name(fields[name]) for name in ("first", "middle", "last")}

    def said(field: str) -> str:
        """A reading in another script is no help to an English recogniser."""
        reading = fields[f"{field} said"]
        return reading if fold(reading).isascii() else ""

    first, last = fields["first"], fields["last"]
    names = [(first, said("first")), (last, said("last"))]
    if first and last:
        whole = " ".join(spoken or written for written, spoken in names)
        names.append((f"{first} {last}", whole))
    else:
        full = fields["full"]
        names.append((full * (fold(full) not in (fold(first), fold(last))), ""))
    names += [(_tidied(other), "") for other in (fields["middle"], *nicknames)]
    names.append((fields["organisation"], said("organisation")))
    usable = [name for name in names if _is_a_name(name[0])]
    yield from (Found(line, *name) for name in usable)
    if not usable:
        yield Skipped(line, fields["full"], "The contact has no name.")


def _tidied(text: str) -> str:
    """Without notes in brackets, emoji or control characters."""
    kept = (c for c in _NOTE.sub(" ", text) if c.isspace() or not _is_decoration(c))
    return " ".join("".join(kept).split())


def _is_decoration(character: str) -> bool:
    is_selector = character == "\N{VARIATION SELECTOR-16}"
    return is_selector or unicodedata.category(character) in ("So", "Sk", "Cf", "Cc")


def _as_a_name(name: str) -> str:
    """Address books are typed in haste, and the entry's case would be written ever after."""
    is_initials = name.isupper() and len(name) <= 2
    is_hasty = (name.isupper() and not is_initials) or (name.islower() and " " not in name)
    return name.title() if is_hasty else name


def _is_a_name(text: str) -> bool:
    """A contact with no name is shown under its address or number. An initial is none either."""
    is_initial = text.isascii() and len(text.rstrip(".")) < 2
    return not (is_initial or _ADDRESS_OR_NUMBER.fullmatch(text))


def read_vcards(text: str) -> Findings:
    """Property by property, so that photographs are not decoded and a fault costs one line."""
    from vobject.base import ParseError, getLogicalLines, textLineToContentLine
    from vobject.vcard import splitFields

    contact: dict[str, str] = {}
    start = 0  # Of the card that is open.
    for line, number in getLogicalLines(io.StringIO(text), allowQP=True):
        name = match[1].upper() if (match := _PROPERTY_NAME.match(line)) else ""
        if name in ("BEGIN", "END"):
            if start:
                yield from names_of(start, contact)
            contact, start = {}, max(number, 1) if name == "BEGIN" else 0
        elif name == "N" or name in _PROPERTIES:
            try:
                head, colon, value = line.partition(":")  # vobject wants its keywords in capitals.
                parts = splitFields(textLineToContentLine(head.upper() + colon + value).value)
            except (ParseError, ValueError, LookupError):
                yield Skipped(number, line, "It is not in the form or encoding that it claims.")
                continue
            _note(contact, name, parts)
    if start:
        yield from names_of(start, contact)


def _note(contact: dict[str, str], name: str, parts: list[str | list[str]]) -> None:
    """A part is a list if it had commas in it."""
    joint = "," if name == "NICKNAME" else " "
    texts = [part if isinstance(part, str) else joint.join(part) for part in (*parts, "")]
    if name == "N":
        contact.update(zip(("last", "first", "middle"), texts, strict=False))
    elif name == "NICKNAME":
        contact["nickname"] = f"{contact.get('nickname', '')},{texts[0]}"[:LONGEST_WRITTEN]
    else:
        contact[_PROPERTIES[name]] = texts[0]
