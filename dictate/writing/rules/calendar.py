"""Dates, years and times of day."""

import re

from dictate.writing import numerals
from dictate.writing.numerals import Whole, is_digits, is_numeric
from dictate.writing.rules.scan import Rewrite, Scan
from dictate.writing.tables import listed
from dictate.writing.tokens import Kind

_ALSO_WORDS = ("may", "march", "august")
_CLOCK = re.compile(r"([0-9]{1,2})[.:]?([0-5][0-9])")


def date(scan: Scan, at: int) -> Rewrite | None:
    if scan[at] not in listed("months"):
        return year(scan, at)
    month = scan[at].title()
    start = at + 1 + (scan[at + 1] == "the")
    for day in _days(scan, start):
        if found := _year(scan, scan.past_comma(day.end)):
            return Rewrite(f"{month} {day.value}, {found.value}", found.end)
    if found := _year(scan, at + 1):
        return Rewrite(f"{month} {found.value}", found.end)
    days = _days(scan, start)
    is_ordinal = bool(days and numerals.ordinal(scan, start))
    if scan[at] in _ALSO_WORDS and not _is_month(scan, at, is_ordinal):
        return None
    if days and scan[at - 1] not in ("in", "last", "next") and (is_ordinal or start == at + 1):
        end = days[0].end
        if is_ordinal or not (
            scan.is_measure(end) or is_numeric(scan[end]) or scan[end] == "point"
        ):
            return Rewrite(f"{month} {days[0].value}", end)
    return Rewrite(month, at + 1)


def _is_month(scan: Scan, at: int, has_day: bool) -> bool:
    previous = scan[at - 1]
    if scan.has_capital(at) or previous in listed("before a month") | listed("weekdays"):
        return scan[at + 1] not in ("be", "have", "not") or scan.has_capital(at)
    if previous in ("to", "and", "or") and scan[at - 2] in listed("months"):
        return True
    is_verb = scan[at + 1] in ("first", "second") and previous not in ("is", "was", "for", "")
    return has_day and not is_verb


def _days(scan: Scan, at: int) -> list[Whole]:
    """The longest reading first: "twenty twenty one" may begin with the day "twenty"."""
    readings = [numerals.ordinal(scan, at), numerals.below_hundred(scan, at)]
    return [day for day in readings if day and 1 <= day.value <= 31]


def _year(scan: Scan, at: int) -> Whole | None:
    found = numerals.paired(scan, at) or numerals.cardinal(scan, at)
    if is_digits(scan[at]):
        found = Whole(int(scan[at]), at + 1)
    if not found or not 1100 <= found.value < 2200 or scan.is_measure(found.end):
        return None
    return None if is_numeric(scan[found.end]) or scan[found.end] == "point" else found


def year(scan: Scan, at: int) -> Rewrite | None:
    if scan[at] in ("eighteen", "nineteen", "twenty") and scan[at + 1] in numerals.DECADES:
        century = numerals.below_hundred(scan, at)
        return century and Rewrite(f"{century.value}{numerals.DECADES[scan[at + 1]]}s", at + 2)
    found = _year(scan, at)
    if not found:
        return None
    has_cue = scan[at - 1] in listed("before a year")
    if is_digits(scan[at]):
        is_year = has_cue or 1900 <= found.value < 2100
    elif numerals.paired(scan, at):
        is_year = has_cue or (1700 <= found.value < 2100 and scan[found.end] != "vision")
    else:
        is_count = scan[found.end].endswith("s") and scan[found.end] not in listed("function words")
        is_likely = 2000 < found.value < 2040 or (has_cue and 1900 <= found.value < 2100)
        is_year = is_likely and not is_count
    return Rewrite(str(found.value), found.end) if is_year else None


def time_of_day(scan: Scan, at: int) -> Rewrite | None:
    if written := _CLOCK.fullmatch(scan[at]):
        hour, minutes, end = int(written[1]), f":{written[2]}", at + 1
    elif found := numerals.below_hundred(scan, at):
        past = numerals.pair(scan, found.end)
        past = past if past and past.value < 60 else None
        hour, minutes, end = found.value, f":{past.value:02}" if past else "", (past or found).end
    else:
        return None
    if not 1 <= hour <= 12:
        return None
    if half := _half_of_day(scan, end + (scan[end] == "o'clock")):
        return Rewrite(f"{hour}{minutes} {half.text}", half.end)
    if scan[end] == "o'clock" and not minutes:
        return Rewrite(str(hour), end)
    if scan[end] in ("to", "and", "or", "until") and not scan.is_measure(end + 2):
        other = scan[end + 2] not in ("to", "and", "or", "until") and time_of_day(scan, end + 1)
        if other and other.text.endswith("M"):
            return Rewrite(f"{hour}{minutes}", end)
    if (
        not minutes
        or scan.is_measure(end)
        or is_numeric(scan[end])
        or scan[end] in ("point", "over")
    ):
        return None
    daytime = scan[end + 2] if scan[end] == "in" else scan[end + (scan[end] in ("this", "at"))]
    is_timed = daytime in listed("times of day")
    if written:  # Unless it says so, "8.30" may be a price or a reading.
        is_time = is_timed and "." in scan[at] and scan[at - 1] in listed("before a time")
    else:
        is_time = is_timed or scan[at - 1] in listed("before a time")
        is_time = is_time and not _is_house_number(scan, end)
    return (
        Rewrite(f"{hour}{minutes}", end) if is_time and not scan.has_cue(at, "readings") else None
    )


def _is_house_number(scan: Scan, end: int) -> bool:
    is_name = scan[end] not in listed("function words")
    return is_name and not listed("streets").isdisjoint(scan.between(end + 1, end + 3))


def _half_of_day(scan: Scan, at: int) -> Rewrite | None:
    name, end = scan[at].replace(".", ""), at + 1
    if name in ("a", "p"):
        end += scan.token(end).kind is Kind.AUTOMATIC and scan.token(end).text == "."
        name, end = name + scan[end], end + 1
    if name not in ("am", "pm") or (scan[at], scan[end], scan[at - 1]) == ("am", "i", "one"):
        return None
    return Rewrite(name.upper(), end)


def day_word(scan: Scan, at: int) -> Rewrite | None:
    """The accurate model learned "to morrow" from old books. But "from day to day" stays."""
    if scan[at] != "to" or scan[at + 1] not in ("day", "night", "morrow"):
        return None
    is_range = any(scan[at - back] in ("from", "day", "night") for back in range(1, 4))
    is_change = scan[at - 1].startswith(("turn", "chang", "switch"))
    if scan[at + 1] != "morrow" and (is_range or is_change or scan.token(at + 2).is_word):
        return None
    return Rewrite(scan.token(at).text + scan[at + 1], at + 2, Kind.WORD)
