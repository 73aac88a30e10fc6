"""Titles, names, initials, and e-mail and web addresses."""

import re

from dictate.writing.numerals import NUMBER_WORDS
from dictate.writing.prose import shipped_prose
from dictate.writing.rules.scan import Rewrite, Scan
from dictate.writing.tables import listed, mapping
from dictate.writing.tokens import Kind

_ADDRESS = re.compile(r"(?:[\w.+-]+@|https?://)?(?:[\w-]+\.)+(?P<domain>[a-z]+)(?:/\S*)?")
_LONGEST_ADDRESS_TOKENS = 40
_BEFORE_A_PROFESSION = frozenset(
    {"eye", "family", "care", "good", "new", "heart", "skin", "he", "she"}
)


def title(scan: Scan, at: int) -> Rewrite | None:
    written = mapping("titles").get(scan[at])
    previous, name = scan[at - 1], scan.token(at + 1)
    if not written or not name.is_word or scan.token(at).text == "MS":
        return None
    is_noun = previous in listed("articles") or previous in ("his", "her", *_BEFORE_A_PROFESSION)
    if name.kind is Kind.USER:
        return Rewrite(written, at + 1) if name.text[0].isupper() and not is_noun else None
    is_sure = scan[at] in ("dr", "mr", "mrs", "mister", "missus") and not is_noun
    if name.key in listed("function words") | listed("not surnames") | NUMBER_WORDS:
        return None
    if scan.is_caseless:
        is_verb = scan[at] == "misses" or (name.key.endswith(("ed", "ing")) and not is_sure)
        is_name = is_sure or previous == "dear" or not shipped_prose().is_ordinary(name.key)
        is_name = (is_name or name.key in listed("surnames")) and not is_verb
    else:
        is_name = name.text[0].isupper() and scan[at] != "misses"
    if not is_name or is_noun or not name.text[0].isalpha():
        return None
    return Rewrite(f"{written} {name.text[0].upper()}{name.text[1:]}", at + 2)


def name(scan: Scan, at: int) -> Rewrite | None:
    """For a model that writes no capitals."""
    key, text = scan[at], scan.token(at).text
    if not text.islower():
        return None
    stem = key.removesuffix("'s")
    is_known = stem in shipped_prose().names and stem not in listed("not names")
    if stem in listed("weekdays") or (scan.is_caseless and is_known):
        return Rewrite(text[0].upper() + text[1:], at + 1) if text[0].isalpha() else None
    return None


def initials(scan: Scan, at: int) -> Rewrite | None:
    """Letters said one by one: "m r i" is "MRI"."""

    def is_letter(place: int) -> bool:
        return len(scan[place]) == 1 and scan[place].isascii() and scan[place].isalpha()

    if not is_letter(at) or (
        scan.token(at).text in ("a", "A") and scan[at - 1] not in ("an", "the")
    ):
        if not (scan[at] == "a" and scan[at - 1] in listed("lettered") - {"an"}):
            return None
        is_article = scan[at + 1] and scan[at + 1] not in listed("function words")
        return None if is_article else Rewrite("A", at + 1)
    end = at + 1
    while is_letter(end):
        end += 1
    letters = "".join(scan.between(at, end))
    if letters in ("i", "ia", "ai", "ii", "o", "oi") or scan.token(at).text == "v.":
        return None
    if len(letters) == 1 and scan[at - 1] not in listed("lettered"):
        return None
    return Rewrite(letters.upper(), end)


def address(scan: Scan, at: int) -> Rewrite | None:
    text, end = _joined(scan, at)
    if not text:
        return None
    is_user = text not in listed("function words") | listed("mail cues") and "@" not in text
    if scan[end] == "at" and is_user and scan.has_cue(at, "mail cues"):
        host, host_end = _joined(scan, end + 1)
        if _is_address(f"{text}@{host}") and not host.startswith("www."):
            return Rewrite(f"{text}@{host}", host_end)
    return Rewrite(text, end) if _is_address(text) and (end > at + 1 or "@" in text) else None


def _is_address(text: str) -> bool:
    found = len(text) < 300 and _ADDRESS.fullmatch(text)
    return bool(found and ("@" in text or found["domain"] in listed("domains")))


def _joined(scan: Scan, at: int) -> tuple[str, int]:
    """The words from here on that spoken marks join, in lower case, and where they end."""
    text, end = scan[at] and scan.token(at).text.lower(), at + 1
    if scan.between(at, at + 3) == ["w", "w", "w"]:
        text, end = "www", at + 3
    while text and end < at + _LONGEST_ADDRESS_TOKENS:
        joints = end
        while scan.spoken_mark(joints) in ("@", ".", "/", "-", "_", ":"):
            joints += 1
        if joints == end or not scan[joints] or not scan.token(joints - 1).joins_right:
            break
        text += "".join(token.text for token in scan.tokens[end : joints + 1]).lower()
        end = joints + 1
    return text, end
