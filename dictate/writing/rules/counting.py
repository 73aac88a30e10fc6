"""Numbers with no unit: counts, labels, ordinals and telephone numbers."""

import re

from dictate.writing import numerals
from dictate.writing.numerals import Number, is_digits, is_numeric
from dictate.writing.rules.amounts import amount
from dictate.writing.rules.scan import Rewrite, Scan
from dictate.writing.tables import listed
from dictate.writing.tokens import Kind

_JOINING_MARKS = {"/": "/", ":": ":", "-": "-", "—": "-", ".": "."}
_MOST_TELEPHONE_DIGITS = 11


def telephone(scan: Scan, at: int) -> Rewrite | None:
    if not (scan[at] in numerals.DIGITS or scan[at][:1].isdigit()) or is_numeric(scan[at - 1]):
        return None
    has_cue = scan.has_cue(at, "telephone cues")
    digits, end, is_one_by_one = "", at, True
    while len(digits) <= _MOST_TELEPHONE_DIGITS:
        start = scan.past_comma(end) if has_cue and digits else end
        if said := numerals.digit_string(scan, start):
            digits, end = digits + said.digits, said.end
        elif digits and scan[start] == "hundred":
            digits, end = digits + "00", start + 1
        elif re.fullmatch(r"[0-9]+(-[0-9]+)*", scan[start]):
            digits, end, is_one_by_one = digits + scan[start].replace("-", ""), start + 1, False
        elif has_cue and len(digits) >= 3 and (two := numerals.pair(scan, start)):
            digits, end = f"{digits}{two.value:02}", two.end
        else:
            break
    parts = re.fullmatch(r"(?:(1)?([2-9]\d\d))?([2-9]\d\d)(\d{4})", digits)
    if not parts or scan.has_cue(at, "identifier cues") or scan.is_measure(end):
        return None
    if has_cue or (is_one_by_one and parts[2]):
        return Rewrite("-".join(filter(None, parts.groups())), end)
    return None


def ordinal(scan: Scan, at: int) -> Rewrite | None:
    found = numerals.ordinal(scan, at)
    if not found or not found.value:
        return None
    if scan[at][0].isdigit():
        if found.value >= 10 or scan.has_capital(found.end):
            return None
        return Rewrite(numerals.SMALL_ORDINALS[found.value], found.end, Kind.WORD)
    is_fraction = scan[at - 1] in ("a", "one") and scan[found.end] in ("of", "")
    is_duration = scan[found.end - 1] == "second" and not (
        scan[found.end] in listed("ordinal nouns") or (scan[at - 1], scan[found.end]) == ("the", "")
    )
    if found.value < 10 or is_fraction or is_duration or scan.has_capital(at):
        return None
    return Rewrite(f"{found.value}{numerals.ordinal_suffix(found.value)}", found.end)


def count(scan: Scan, at: int) -> Rewrite | None:
    """Digits from ten up, and for any number that labels or measures. Other numbers are words."""
    if numerals.ordinal(scan, at):
        return None
    is_label = _is_labelled(scan, at)
    found = _code(scan, at, is_label) or amount(scan, at)
    if not found or _is_part_of_run(scan, at, found):
        return None
    if scan[found.end] in listed("fractions") or (scan[at] == "a" and found.end == at + 2):
        return None
    if scan[at] == "point" and not (scan.is_measure(found.end) or _follows_link(scan, at)):
        return None
    if scan[at] in numerals.TENS and scan.spoken_mark(at + 1) == "-" and found.end == at + 1:
        following = numerals.below_hundred(scan, at + 2) or numerals.ordinal(scan, at + 2)
        if following and following.value < 10:
            return None  # "Twenty hyphen five".
    if (joined := _joined_by_marks(scan, found)) != found:
        return Rewrite(joined.digits, joined.end)
    value = found.whole
    if value is None or len(found.digits) > 1 or is_label or _is_among_digits(scan, at, found):
        is_name = scan.has_capital(at) and scan.has_capital(found.end) and not is_label
        digits = found.digits.replace(",", "") if is_label and "," not in scan[at] else found.digits
        return None if is_name else Rewrite(digits, found.end)
    if is_digits(scan[at]) and not _may_be_part_of_name(scan, at):
        return Rewrite(numerals.SMALL[value], found.end, Kind.WORD)
    return None


def _is_part_of_run(scan: Scan, at: int, found: Number) -> bool:
    ends_in_oh = not is_numeric(scan[found.end]) and scan[found.end - 1] in ("oh", "o")
    return numerals.end_of_run(scan, at) > found.end and not ends_in_oh


def _follows_link(scan: Scan, at: int) -> bool:
    return scan[at - 1] in ("is", "was", "of", "by", "from", "at") or _is_labelled(scan, at)


def _is_labelled(scan: Scan, at: int) -> bool:
    if scan.spoken_mark(at - 1) in ("§", "$"):
        return True
    if scan[at - 1] in listed("labels"):
        is_noun = scan[at - 2] in listed("articles") | listed("determiners")
        is_pronoun = scan[at] == "one" and (is_noun or scan[at + 1] in ("of", "another"))
        return not (is_pronoun and scan[at - 1] != "page") and scan[at + 1] not in listed(
            "plural times"
        )
    cue = at - 1 - (scan[at - 1] in ("is", "was", "of", "at"))
    is_count = scan[at + 1] in listed("plural times") or scan[at + 1] == "of"
    return scan[cue] in listed("readings") | {"number", "code"} and not is_count


def _code(scan: Scan, at: int, is_label: bool) -> Number | None:
    """Said digit by digit, or with "hundred" left out."""
    said = numerals.digit_string(scan, at)
    if said and not is_numeric(scan[said.end]) and not scan.is_measure(said.end):
        is_interjection = scan[at] in ("oh", "o") and not is_label
        is_long = len(said.digits) >= 4 or (len(said.digits) == 3 and "0" in said.digits)
        if said.end > at + 1 and (is_label or is_long) and not is_interjection:
            return numerals.with_decimals(scan, said)
    short = numerals.paired(scan, at)
    if short and (
        is_label or not listed("streets").isdisjoint(scan.between(short.end, short.end + 3))
    ):
        return numerals.with_decimals(scan, Number(str(short.value), short.end))
    return None


def _joined_by_marks(scan: Scan, found: Number) -> Number:
    """As in "five slash five" and "ten colon thirty"."""
    while mark := _JOINING_MARKS.get(scan.spoken_mark(found.end)):
        start = found.end + 1
        if mark == "." and not scan.token(found.end).joins_right:
            break
        two = numerals.pair(scan, start)
        short = numerals.paired(scan, start)
        other = _code(scan, start, True) or (short and Number(str(short.value), short.end))
        other = other or numerals.number(scan, start)
        if not other and two:
            other = Number(f"{two.value:02}", two.end)
        if not other or is_numeric(scan[other.end]) or (mark == ":" and not two):
            break
        found = Number(found.digits + mark + other.digits.replace(",", ""), other.end)
    return found


def _is_among_digits(scan: Scan, at: int, found: Number) -> bool:
    """Both ends of a range take the same form."""
    if scan.spoken_mark(found.end) == "%":
        return True
    link = scan[found.end]
    is_range = link in ("to", "or", "through", "by") or (link, scan[at - 1]) == ("and", "between")
    is_score = (link, scan[found.end + 1]) == ("out", "of")
    if (is_range or is_score) and (other := numerals.number(scan, found.end + 1 + is_score)):
        is_measured = scan.unit(other.end) or scan[other.end] in ("percent", "dollars")
        return bool(is_measured) or len(other.digits) > 1
    if is_range and scan[found.end + 1].endswith("%"):
        return True
    if scan[at - 1] in ("to", "through", "and", "or") and is_numeric(scan[at - 2]):
        return _is_labelled(scan, at - 2) and not scan.is_measure(found.end)
    return False


def _may_be_part_of_name(scan: Scan, at: int) -> bool:
    """As in "Python 3", "B 6" and a list of digits, where the model knows best."""
    previous = scan.token(at - 1)
    neighbours = (scan[at - 2], scan[at - 1], scan[at + 1], scan[at + 2])
    return (
        (scan.has_capital(at - 1) and previous.key != "i")
        or previous.kind is Kind.USER
        or (
            previous.kind is Kind.SPOKEN
            and previous.text in _JOINING_MARKS
            and previous.joins_right
        )
        or any(len(key) > 1 and key[0].isdigit() for key in neighbours)
        or scan.unit(at + 1) is not None
        or scan[at + 1] in ("am", "pm", "a.m", "p.m", "percent", "dollars", *listed("months"))
    )
