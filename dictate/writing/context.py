"""What the text on each side of the cursor says about spaces and capitals."""

import re

from dictate.writing.tables import listed

CONTEXT_CHARACTERS = 400  # How much of the text on each side is looked at.

_CLOSING = "\"'”\u2019)]"
_OPENING = "\"'“\u2018([*#"
_AT_WORD_START = re.compile(r"""(\A|[\s(\[{“\u2018/—@$_-]|(\A|[\s(\[{—])["'])\Z""")
_AT_WORD_END = re.compile(r"""\Z|[\s.,;:!?)\]}”\u2019—%/-]|["'](\Z|\W|s\b)""")
_SENTENCE_END = re.compile(r"""\n|(\w*)[.?!]["'”\u2019)\]]*(?: |\Z)""")
_LIST_MARKER = re.compile(r"(?:\A|\n)[ \t]*(?:[-*•]|#+) \Z")


def takes_space_after(before: str) -> bool:
    return not _AT_WORD_START.search(before, max(len(before) - 2, 0))


def takes_space_before(after: str) -> bool:
    return not _AT_WORD_END.match(after)


def opens_sentence(before: str) -> bool:
    """One line break forces no capital, but a blank line does."""
    text = before.rstrip(" \t\n" + _OPENING + _CLOSING)
    if not text or before.count("\n", len(text)) > 1 or _LIST_MARKER.search(before[-12:]):
        return True
    if text.endswith("..."):
        return False
    return text[-1] in "?!" or (text[-1] == "." and not ends_with_abbreviation(text))


def ends_with_abbreviation(text: str) -> bool:
    """One that no sentence ends with."""
    last = text[-12:].split()[-1:] or [""]
    return last[0].endswith(".") and last[0][:-1].lower() in listed("leading abbreviations")


def last_sentence(before: str) -> str:
    """The unfinished one, which is empty after a stop."""
    tail = before[-CONTEXT_CHARACTERS:]
    ends = (
        found.end()
        for found in _SENTENCE_END.finditer(tail)
        if (found[1] or "").lower() not in listed("leading abbreviations")
    )
    return tail[max(ends, default=0) :]
