"""The names in an address book."""

import io
import re
from collections.abc import Mapping

from dictate.language.spoken_forms import fold
from dictate.vocabulary.formats.found import Findings, Found, Skipped

# Each field of a contact, and the columns in which Google and Outlook keep it.
COLUMNS = {
    "first": ("first name", "given name", "forename"),
    "last": ("last name", "family name", "surname"),
    "full": ("name", "full name", "display name"),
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


def names_of(line: int, contact: Mapping[str, str]) -> Findings:
    """`contact` has some of the fields in COLUMNS. Nicknames are separated by commas."""
    fields = {name: " ".join(contact.get(name, "").split()) for name in COLUMNS}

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
        names.append((fields["full"] * (fields["full"] not in (first, last)), ""))
    names += [(nickname.strip(), "") for nickname in fields["nickname"].split(",")]
    names.append((fields["organisation"], said("organisation")))
    # A contact with no name is shown under its address or number.
    usable = [name for name in names if name[0] and not _ADDRESS_OR_NUMBER.fullmatch(name[0])]
    yield from (Found(line, *name) for name in usable)
    if not usable:
        yield Skipped(line, fields["full"], "The contact has no name.")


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
                parts = splitFields(textLineToContentLine(line, number).value)
            except (ParseError, ValueError, LookupError):
                yield Skipped(number, line, "It is not in the form or encoding that it claims.")
                continue
            last, first, *_ = [p if isinstance(p, str) else " ".join(p) for p in (*parts, "", "")]
            contact |= {"last": last, "first": first} if name == "N" else {_PROPERTIES[name]: last}
    if start:
        yield from names_of(start, contact)
