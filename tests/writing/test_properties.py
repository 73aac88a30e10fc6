import re
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from dictate.language.spoken_forms import spoken_forms
from dictate.writing.field import MemoryField, Span
from dictate.writing.mimicry import mimicked
from dictate.writing.numerals import SCALES, SMALL
from dictate.writing.outcome import Heard
from dictate.writing.writer import Writer

seeded = settings(derandomize=True, max_examples=200, deadline=None)

PLAIN = """one two five twelve twenty forty hundred thousand million point and a oh first second
third may march over to at milligrams dollars cents percent p m doctor the cat section call 8.30 20
1000 5mg twenty-one year old per""".split()  # noqa: SIM905
MARKS = [
    "period",
    "comma",
    "new line",
    "cap",
    "open quote",
    "close paren",
    "hyphen",
    "Left.",
    "um,",
]
COMMANDS = """scratch that|scratch that two times|select the|select cat|delete two|delete that
insert before cat|insert after one|go to top|go to end|select all|resume with the|undo that
redo that|cap that|choose two|spell mode|normal mode""".replace("\n", "|").split("|")
dictation = st.lists(st.sampled_from(PLAIN + MARKS), min_size=1, max_size=6).map(" ".join)


def document(phrase):
    field = MemoryField()
    Writer(field).write(mimicked(phrase))
    return field.text()


@seeded
@given(st.text("ab .\n😀\u0301", max_size=8), st.lists(dictation | st.sampled_from(COMMANDS)))
def test_undo_restores_the_text_exactly(start, phrases):
    field = MemoryField(start)
    writer = Writer(field)
    for phrase in phrases:
        writer.write(mimicked(phrase))
    end, steps = field.text(), 0

    while not writer.write(mimicked("undo that")).notice:
        steps += 1
    assert field.text() == start
    for _ in range(steps):
        writer.write(mimicked("redo that"))
    assert field.text() == end


@seeded
@given(st.integers(0, 24), st.lists(dictation, min_size=1, max_size=4))
def test_scratching_every_phrase_restores_the_text(cursor, phrases):
    start = "The cat sat, then left.\n"
    field = MemoryField(start)
    field.select(Span(cursor, cursor))
    writer = Writer(field)
    count = sum(writer.write(mimicked(phrase)).span is not None for phrase in phrases)

    writer.write(mimicked(f"scratch that {SMALL[max(count, 1)]} times"))

    assert field.text() == start


@seeded
@given(
    st.integers(0, 3000) | st.integers(0, 10**13) | st.integers(1, 999).map(lambda n: n * 10**6),
    st.text("0123456789", max_size=3),
    st.sampled_from(["milligrams", "dollars", "percent", "cats"]),
    st.booleans(),
)
def test_a_spoken_number_keeps_its_value(whole, decimals, unit, says_and):
    forms = spoken_forms(str(whole))
    said = list(forms[1] if says_and and len(forms) > 1 and "and" in forms[1] else forms[0])
    said += ["point", *(SMALL[int(digit)] for digit in decimals)] if decimals else []

    text = document(" ".join(["just", *said, unit])).split()

    digits = SMALL.index(text[1]) if text[1] in SMALL else re.sub("[$,%]", "", text[1])
    scale = SCALES.get("".join(text[2:3]), 1)
    assert Decimal(digits) * scale == Decimal(f"{whole}.{decimals}0")


@seeded
@given(st.lists(st.sampled_from(PLAIN), min_size=1, max_size=10))
def test_no_word_is_dropped(said):
    field = MemoryField()

    outcome = Writer(field).write(mimicked(" ".join(said)))

    assert outcome.heard is Heard.DICTATION
    assert {index for piece in outcome.placed for index in piece.words} == set(range(len(said)))
    assert all(field.text().lower().count(word) == said.count(word) for word in ("cat", "section"))
