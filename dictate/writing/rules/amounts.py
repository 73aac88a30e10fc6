"""Numbers with a unit: money, percentages, measures, ages and blood pressure."""

import re

from dictate.writing import numerals
from dictate.writing.numerals import Number, is_numeric
from dictate.writing.rules.scan import Rewrite, Scan
from dictate.writing.tables import listed, mapping

_BEFORE_THE_NOUN_POINT = frozenset({"this", "that", "which", "some", "the", "any", "what", "my"})


def amount(scan: Scan, at: int) -> Number | None:
    """None where "point" may be the noun, as in "at one point two people left"."""
    if scan[at] == "point" and scan[at - 1] in _BEFORE_THE_NOUN_POINT:
        return None
    if (scan[at - 1], scan[at], scan[at + 1]) == ("at", "one", "point"):
        found = numerals.number(scan, at)
        is_measured = found and (scan.unit(found.end) or scan[found.end] in ("percent", ""))
        return found if is_measured else None
    # "One fifty milligrams" is one amount, but "two fifty milligram tablets" may be two tablets.
    if (short := numerals.paired(scan, at)) and short.value < 1000:
        found = numerals.with_decimals(scan, Number(str(short.value), short.end))
        is_plural = scan.unit(found.end) and scan[found.end].endswith("s")
        if is_plural or (scan[at + 1] in ("oh", "o") and found.end > short.end):
            return found
    found = numerals.number(scan, at)
    if found and found.end == at + 1 and (found.whole or 0) >= 1000:
        is_grouped = "thousand" in scan.spoken(at) or scan.is_measure(found.end)
        if (
            is_grouped
            and not found.digits.startswith("0")
            and not 1900 <= (found.whole or 0) < 2100
        ):
            return Number(f"{found.whole:,}", found.end)
    return found


def _grouped(found: Number) -> str:
    return f"{found.whole:,}" if found.whole and found.digits[0] != "0" else found.digits


def money(scan: Scan, at: int) -> Rewrite | None:
    if written := re.fullmatch(r"([$€£])([0-9][0-9,]{0,20})", scan[at]):
        sign, found, end = written[1], Number(written[2], at + 1), at + 1
    elif spoken := amount(scan, at):
        found, end = spoken, spoken.end + 1
        sign = mapping("currencies").get(scan[found.end].removesuffix("s"), "")
        if not sign:
            return _start_of_price_range(scan, at, found)
    else:
        return None
    cents = numerals.below_hundred(scan, end + (scan[end] == "and"))
    if cents and found.whole is not None:
        has_name = scan[cents.end] in ("cent", "cents")
        if has_name or (cents.value >= 10 and scan[end] != "and" and not scan[cents.end]):
            return Rewrite(f"{sign}{_grouped(found)}.{cents.value:02}", cents.end + has_name)
    return Rewrite(sign + _grouped(found) + "0" * bool(re.search(r"\.\d\Z", found.digits)), end)


def _start_of_price_range(scan: Scan, at: int, found: Number) -> Rewrite | None:
    link = scan[found.end]
    if link == "to" or (link == "and" and scan[at - 1] == "between"):
        other = numerals.number(scan, found.end + 1)
        sign = other and mapping("currencies").get(scan[other.end].removesuffix("s"))
        if sign and scan[at - 1] in (
            "from",
            "between",
            "cost",
            "costs",
            "about",
            "of",
            "is",
            "for",
        ):
            return Rewrite(sign + found.digits, found.end)
    return None


def percentage(scan: Scan, at: int) -> Rewrite | None:
    if scan[at].endswith("%") and (scan[at + 1], scan.spoken(at)[-7:]) == ("sign", "percent"):
        return Rewrite(scan[at], at + 2)
    found = amount(scan, at)
    if not found or " " in found.digits:  # "1 million percent" keeps its word.
        return None
    if scan[found.end] == "percent":
        return Rewrite(found.digits + "%", found.end + 1)
    if (scan[found.end], scan[found.end + 1]) == ("per", "cent"):
        return Rewrite(found.digits + "%", found.end + 2)
    return None


def measure(scan: Scan, at: int) -> Rewrite | None:
    found = amount(scan, at)
    unit = found and scan.unit(found.end)
    if not found or not unit:
        return None
    if not unit.symbol:
        is_idiom = scan[at] == "a" or (
            found.digits == "1" and scan[found.end] in ("unit", "degree")
        )
        return None if is_idiom and found.end <= at + 2 else Rewrite(_grouped(found), found.end)
    symbol, end = unit
    while scan[end] == "per" and (divisor := scan.unit(end + 1)) and divisor.symbol:
        symbol, end = f"{symbol}/{divisor.symbol}", divisor.end
    return Rewrite(_grouped(found) + " " * (symbol[0] != "°") + symbol, end)


def age(scan: Scan, at: int) -> Rewrite | None:
    found = amount(scan, at)
    if not found or scan[at] == "a":
        return None
    for end in (found.end + 1, found.end + 2):
        words = "-".join(scan.between(found.end, end))
        if re.fullmatch("(year|month|week|day)-old", words):
            return Rewrite(f"{found.digits}-{words}", end)
    return None


def blood_pressure(scan: Scan, at: int) -> Rewrite | None:
    upper = _pressure(scan, at)
    lower = upper and scan[upper.end] == "over" and _pressure(scan, upper.end + 1)
    if not upper or not lower or not 20 <= lower.value < upper.value <= 300 or upper.value < 50:
        return None
    unit = scan.unit(lower.end)
    if unit and unit.symbol == "mmHg":
        return Rewrite(f"{upper.value}/{lower.value} mmHg", unit.end)
    following = scan[lower.end]
    if scan.is_measure(lower.end) or is_numeric(following) or following in listed("singular times"):
        return None
    return Rewrite(f"{upper.value}/{lower.value}", lower.end)


def _pressure(scan: Scan, at: int) -> numerals.Whole | None:
    if numerals.is_digits(scan[at]):
        return numerals.Whole(int(scan[at]), at + 1)
    return numerals.paired(scan, at) or numerals.cardinal(scan, at)
