from dataclasses import replace
from pathlib import Path

import pytest

from dictate.transcript import Origin, Word
from dictate.writing.field import Ability, AppendOnlyField, Key, MemoryField, Span
from dictate.writing.help import help_rows
from dictate.writing.mimicry import mimicked
from dictate.writing.outcome import Heard, Request
from dictate.writing.rules import RULES
from dictate.writing.settings import OwnCommand, Punctuation, WritingSettings
from dictate.writing.writer import Writer

ELSEWHERE = Ability.SELECT | Ability.DELETE | Ability.KEYS


class Desk:
    def __init__(self, field=None, serves=(), vocabulary=None, **settings):
        self.field = field or MemoryField()
        self.writer = Writer(self.field, WritingSettings(**settings), serves)
        self.vocabulary = vocabulary

    def say(self, *phrases):
        return [self.writer.write(mimicked(phrase, self.vocabulary)) for phrase in phrases][-1]

    def after(self, *phrases):
        self.say(*phrases)
        return self.field.text()

    def at(self, span):
        return self.field.text()[span.start : span.end]


class UndoingField(MemoryField):
    def __init__(self):
        super().__init__(abilities=~Ability.KEYS)
        self.earlier = []

    def replace(self, span, text):
        self.earlier.append(self.text())
        super().replace(span, text)

    def undo(self):
        super().replace(Span(0, len(self.text())), self.earlier.pop())
        return True


@pytest.mark.parametrize(
    ("mode", "document"),
    [
        (Punctuation.AUTOMATIC, "Well, yes comma he left. They stayed, period."),
        (Punctuation.SPOKEN, "Well yes, he left they stayed."),
        (Punctuation.BOTH, "Well, yes, he left. They stayed."),
    ],
)
def test_punctuation_modes(mode, document):
    assert Desk(punctuation=mode).after("Well, yes comma he left. They stayed, period.") == document


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("fillers", "so um yes"),
        ("addresses", "email ana at example dot com"),
        ("telephones", "call five five five zero one two three"),
        ("pressures", "one twenty over eighty"),
        ("times", "at eight thirty"),
        ("money", "five dollars"),
        ("percentages", "five percent"),
        ("units", "five milligrams"),
        ("ages", "a five year old"),
        ("dates", "on march third"),
        ("ordinals", "the twelfth time"),
        ("numbers", "twelve cats"),
        ("titles", "dear doctor brown"),
        ("initials", "an m r i"),
        ("names", "on monday"),
    ],
)
def test_each_rule_can_be_switched_off(rule, said):
    assert Desk(rules_off={rule}).after(said) != Desk().after(said)
    assert Desk(rules_off=set(RULES)).after(said.replace(" dot ", " ")).lower() == said.replace(
        " dot ", " "
    )


def test_a_poor_spoken_form_changes_no_digits():
    desk = Desk()
    words = mimicked("Give 12.5 mg for $99.50 at 8.30.")

    desk.writer.write(
        [replace(w, spoken="eight thirty") if w.written[-1] < "A" else w for w in words]
    )

    assert desk.field.text() == "Give 12.5 mg for $99.50 at 8.30."


def test_the_users_words_keep_their_form():
    vocabulary = {
        "eye phone": "iPhone",
        "warfarin": "warfarin",
        "period": "Period™",
        "five": "five",
    }
    said = "eye phone full stop warfarin five milligrams period"

    assert Desk(vocabulary=vocabulary).after(said) == "iPhone. Warfarin five milligrams Period™"


def test_a_command_counts_whatever_its_origin():
    desk = Desk()
    desk.say("hello")

    desk.writer.write([Word("scratch that", "scratch that", 0, 1, 1, Origin.COMMAND)])

    assert desk.field.text() == ""


def test_a_snippet_is_filled_in_field_by_field():
    desk = Desk(vocabulary={"normal exam": "pulse [rate].\nLungs are [finding]."})

    assert desk.after("Normal exam.", "Seventy two.", "Next field.", "Clear.") == (
        "pulse 72.\nLungs are clear."
    )
    assert desk.say("next field").notice


def test_scratch_that_takes_back_a_whole_snippet():
    desk = Desk(commands=(OwnCommand("template 2", "Dear [name],"),))

    assert desk.after("Template two.") == "Dear [name],"
    assert desk.after("scratch that") == ""


def test_keys_are_pressed():
    own = OwnCommand("save it", keys=(Key("s", frozenset({"ctrl"})),))
    desk = Desk(MemoryField(abilities=ELSEWHERE), commands=(own,))

    desk.say("Press Control Shift Z.", "press f five", "Press F5.", "Save it.", "select all")

    assert list(map(str, desk.field.pressed)) == ["ctrl+shift+z", "f5", "f5", "ctrl+s", "ctrl+a"]


def test_outcome_places_each_word():
    desk = Desk()
    desk.say("well")

    outcome = desk.say("um pay five dollars period")

    assert [(desk.at(p.span), list(p.words)) for p in outcome.placed] == [
        ("pay", [1]),
        ("$5", [2, 3]),
        (".", [4]),
    ]
    assert desk.at(outcome.span) == "pay $5."


def test_preview_changes_nothing():
    desk = Desk()
    desk.say("we")

    assert desk.writer.preview(mimicked("all caps on owe five dollars")) == " OWE $5"
    assert desk.after("agree") == "We agree"


def test_matches_are_numbered_nearest_first():
    desk = Desk(MemoryField("red, Red and reddish red."))

    assert desk.say("select red").matches == (Span(21, 24), Span(5, 8), Span(0, 3))
    assert desk.say("choose five").notice
    assert not desk.say("Choose 3.").matches
    assert desk.field.selection() == Span(0, 3)


@pytest.mark.parametrize(
    ("text", "said", "found"),
    [
        ("İ 😀 cafe\u0301 now", "cafe", "cafe\u0301"),
        ("the Café", "cafe", "Café"),
        ("take 12.5 milligrams", "twelve point five milligrams", "12.5 milligrams"),
        ("take twelve", "12", "twelve"),
        ("take 5 of 12.5", "five", "5"),
        ("I don\u2019t", "don't", "don\u2019t"),
        ("press 1\ufe0f\u20e3 or 1", "one", "1"),
    ],
)
def test_select_finds_other_forms(text, said, found):
    desk = Desk(MemoryField(text))

    assert desk.say(f"select {said}").heard is Heard.COMMAND
    assert desk.at(desk.field.selection()) == found


def test_asleep_only_waking_is_expected():
    desk = Desk()
    desk.say("spell mode")
    assert {"a", "alpha", "seven"} <= set(desk.writer.expected().only)
    assert {"press enter", "select {text}"} <= set(desk.writer.expected().commands)
    assert "choose two" not in Writer(MemoryField()).expected().commands
    assert "choose two" in Writer(MemoryField(), serves=[Request.CHOOSE]).expected().commands

    assert desk.say("go to sleep", "a secret").heard is Heard.IGNORED
    assert desk.writer.preview(mimicked("a secret")) == ""
    assert (desk.writer.expected().commands, desk.writer.expected().only) == (("wake up",), ())


def test_requests_reach_only_a_host_that_serves_them():
    desk = Desk(serves=set(Request))

    outcome = desk.say("we sell flower here", "correct flower")

    assert (outcome.request, desk.at(outcome.span)) == (Request.CORRECT, "flower")
    assert desk.say("choose two").number == 2
    assert Desk().say("hello", "correct that").notice
    assert not any("correct that" in row.spoken for row in Desk().writer.help())


def test_a_correction_is_reversible_and_stays_part_of_its_phrase():
    desk = Desk()
    desk.say("yes", "buy flower now")

    assert desk.at(desk.writer.replace(Span(8, 14), "flour")) == "flour"
    assert desk.after("please") == "Yes buy flour now please"
    assert desk.after("scratch that two times") == "Yes"
    assert desk.after("undo that", "undo that", "undo that") == "Yes buy flower now"


def test_scratch_that_follows_typing_elsewhere_and_refuses_after_typing_within():
    desk = Desk()
    desk.say("first part", "second part")
    desk.field.replace(Span(0, 0), "Note: ")
    assert desk.after("scratch that") == "Note: First part"

    desk.field.replace(Span(11, 11), " typed")

    assert desk.say("scratch that").notice
    assert desk.field.text() == "Note: First typed part"


def test_a_stop_that_the_user_typed_is_never_revised():
    assert Desk(MemoryField("He has a history.")).after("Of course.") == (
        "He has a history. Of course."
    )


def test_undo_is_shared_with_the_keyboard():
    desk = Desk(UndoingField())
    desk.say("stays", "goes")
    desk.field.replace(Span(7, 7), "typed")

    assert desk.after("undo that") == "Stays goes"
    assert desk.after("scratch that") == "Stays"


def test_a_field_that_has_forgotten_deletes_nothing():
    desk = Desk(MemoryField(abilities=ELSEWHERE))
    desk.say("hello there")
    desk.field.replace(Span(0, 11), "")

    assert desk.say("scratch that").notice
    assert desk.say("undo that").notice


def test_an_append_only_field_refuses_edits():
    lines = []
    desk = Desk(AppendOnlyField(lines.append))

    assert desk.say("Hello.", "Period.", "scratch that").notice
    assert desk.say("select hello").notice
    desk.say("We went to the.", "Store.")

    assert lines == ["Hello.", " We went to the", " store."]


def test_the_manual_has_every_command():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    table = manual.split("## What you can say")[1].split("\n## ")[0]

    assert [line for line in table.splitlines() if line.startswith("| ")][1:] == [
        f"| {row.area} | {', '.join(row.spoken)} | "
        + (f"`{row.does}`" if row.area == "Punctuation" else row.does)
        + " |"
        for row in help_rows(WritingSettings())
    ]
    assert all(f"| `{name}` | {rule.example} |" in manual for name, rule in RULES.items())
