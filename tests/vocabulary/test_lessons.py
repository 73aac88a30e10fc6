import random

import pytest

from dictate.vocabulary.describing import what_was_taught
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.store import LessonKind


def history(vocabulary):
    return [what_was_taught(lesson) for lesson in vocabulary.lessons()]


def test_undoing_takes_back_only_the_way_that_was_taught(vocabulary):
    vocabulary.add([Entry("nginx", "engine x")])
    lesson = vocabulary.add([Entry("nginx", ("engine x", "en jinx"))])
    assert vocabulary.entries()[0].entry.spoken == ("engine x", "en jinx")
    vocabulary.undo([lesson])
    assert [each.entry for each in vocabulary.entries()] == [Entry("nginx", "engine x")]


def test_the_history_holds_only_what_is_left(vocabulary):
    vocabulary.add([Entry("tort"), Entry("lien")], "Law", LessonKind.IMPORT, "law.txt")
    for _ in range(2):
        vocabulary.add([Entry("nginx")])
    vocabulary.add([Entry("duck", suppressed=True), Entry("goose", suppressed=True)])
    vocabulary.remove(["duck"])
    assert history(vocabulary) == [
        "Suppressed: “goose”",
        "Added: “nginx”",
        "Imported law.txt: 2 entries",
    ]
    vocabulary.remove(["goose", "nginx"])
    vocabulary.remove_dictionary("Law")
    assert history(vocabulary) == []


def test_an_edit_is_no_step_whose_undoing_would_lose_the_word(vocabulary):
    vocabulary.add([Entry("tort"), Entry("lein")], "Law", LessonKind.IMPORT, "law.txt")
    vocabulary.replace(vocabulary.entries(written="lein")[0], Entry("lien"))
    assert history(vocabulary) == ["Imported law.txt: 2 entries"]


def test_the_newer_wish_holds_even_within_one_lesson(vocabulary):
    vocabulary.add([Entry("duck"), Entry("duck", suppressed=True)])
    assert [each.entry for each in vocabulary.entries()] == [Entry("duck", suppressed=True)]
    vocabulary.add([Entry("duck")])
    assert [each.entry for each in vocabulary.entries()] == [Entry("duck")]


@pytest.mark.parametrize("way", ["remove", "undo", "remove_dictionary"])
def test_what_is_taken_away_is_nowhere_in_the_file(vocabulary, way):
    letters = random.Random(1)
    words = ["Zq" + "".join(letters.choices("abcdefghij", k=9)) for _ in range(6000)]
    lessons = [
        vocabulary.add([Entry(w, phones="AH") for w in words[at : at + 500]], f"Matter {at % 1000}")
        for at in range(0, len(words), 500)
    ]
    targets = {"remove": words[::3], "undo": lessons[::3], "remove_dictionary": "Matter 0"}

    getattr(vocabulary, way)(targets[way])

    gone = set(words) - {each.written for each in vocabulary.entries()}
    stored = {text[:9] for text in vocabulary.profile.path.read_bytes().split(b"Zq")}
    assert len(gone) >= 2000 and not stored & {word[2:].encode() for word in gone}


def test_undoing_a_suppression_brings_back_what_it_replaced(vocabulary):
    entry, suppression = Entry("Duck", spoken=("mallard",)), Entry("Duck", suppressed=True)
    vocabulary.add([entry], "Birds", LessonKind.IMPORT, "birds.txt")
    suppressed = vocabulary.add([suppression], "Birds")
    vocabulary.undo([vocabulary.add([Entry("Duck")], "Birds")])
    assert [each.entry for each in vocabulary.entries()] == [suppression]
    vocabulary.undo([suppressed])
    assert [each.entry for each in vocabulary.entries("Birds")] == [entry]
    assert history(vocabulary) == ["Imported birds.txt: “Duck”"]


@pytest.mark.parametrize("is_undone", [False, True])
def test_what_a_suppression_replaced_can_still_be_taken_away(vocabulary, is_undone):
    added = vocabulary.add([Entry("duck", spoken=("mallard",))])
    suppressed = vocabulary.add([Entry("duck", suppressed=True)])
    vocabulary.undo([added]) if is_undone else vocabulary.remove(["duck"])
    assert b"mallard" not in vocabulary.profile.path.read_bytes()
    vocabulary.undo([suppressed])
    assert not vocabulary.entries() and not vocabulary.lessons()
