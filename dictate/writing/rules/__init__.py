"""Format rules. None changes a value or drops a word; what is in doubt stays as it was heard."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from dictate.transcript import Word
from dictate.writing import numerals
from dictate.writing.rules import amounts, calendar, counting, names
from dictate.writing.rules.scan import Rewrite, Scan
from dictate.writing.tokens import Token, merged


@dataclass(frozen=True)
class Rule:
    example: str
    rewrite: Callable[[Scan, int], Rewrite | None] | None = None
    begins_with_number: bool = False  # Then most words need not be tried.


# At each place, the first that applies is taken.
RULES = {
    "fillers": Rule("um and uh are dropped"),
    "addresses": Rule("ana@example.com", names.address),
    "telephones": Rule("781-555-0123", counting.telephone, True),
    "pressures": Rule("128/82", amounts.blood_pressure, True),
    "times": Rule("8:30 PM", calendar.time_of_day, True),
    "money": Rule("$99.50", amounts.money, True),
    "percentages": Rule("7.2%", amounts.percentage, True),
    "units": Rule("12.5 mg", amounts.measure, True),
    "ages": Rule("45-year-old", amounts.age, True),
    "dates": Rule("March 3, 2027", calendar.date),
    "days": Rule("today, tomorrow", calendar.day_word),
    "ordinals": Rule("third, 21st", counting.ordinal, True),
    "numbers": Rule("two cats, 12 cats, type 2", counting.count, True),
    "titles": Rule("Dr. Patel", names.title),
    "initials": Rule("MRI, vitamin D", names.initials),
    "names": Rule("Monday, Boston", names.name),
}


def apply_rules(
    tokens: Sequence[Token], words: Sequence[Word], lead: Sequence[str], off: Collection[str]
) -> list[Token]:
    """`lead` has the last words of the sentence that the phrase continues."""
    scan = Scan(tokens, words, lead)
    on = [rule for name, rule in RULES.items() if name not in off]
    for_numbers = [rule.rewrite for rule in on if rule.rewrite]
    for_words = [rule.rewrite for rule in on if rule.rewrite and not rule.begins_with_number]
    written: list[Token] = []
    at = 0
    while at < len(tokens):
        is_number = numerals.may_begin_number(scan[at])
        rules = for_numbers if is_number else for_words
        found = next(filter(None, (rule(scan, at) for rule in rules)), None) if scan[at] else None
        if found:
            written.append(merged(tokens[at : found.end], found.text, found.kind))
            at = found.end
        else:
            end = _end_of_doubt(scan, at) if is_number else at + 1
            written += tokens[at:end]
            at = end
    return written


def _end_of_doubt(scan: Scan, at: int) -> int:
    """Numbers that no rule read as a whole all stay words, for half of one is another value."""
    end = max(numerals.end_of_run(scan, at), at + 1)
    first = numerals.number(scan, at)
    if first and first.end < end and not numerals.ordinal(scan, at):
        second = numerals.number(scan, first.end)
        is_count = (first.whole or 10) < 10 and not numerals.paired(scan, at)
        if second and second.end == end and scan.unit(end):  # "Two five milligram tablets".
            is_singular = not scan[end].endswith("s")
            if (is_count and is_singular) or scan[first.end][0].isdigit():
                return first.end
    return end
