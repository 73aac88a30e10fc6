from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate import Entry
from dictate.language.inflection import inflected, with_s
from dictate.language.respelling import respelled, without_needless_capitals
from dictate.language.user_lexicon import UserLexicon, UserWord
from dictate.transcript import Origin, Transcript
from dictate.vocabulary.pronouncing import user_words
from dictate.writing.mimicry import mimicked
from tests.search.toy import with_user

sounds = st.lists(st.sampled_from(["AA", "B", "S"]), min_size=1, max_size=4).map(tuple)
words = st.tuples(st.text("abé", min_size=1), st.lists(sounds, max_size=3, unique=True)).map(
    lambda drawn: UserWord(*drawn)
)


def contents(lexicon, shipped):
    return [
        (lexicon.written(form // 2), lexicon.pronunciations(form, shipped))
        for form in range(2 * len(lexicon))
    ]


@given(st.lists(words, max_size=8), st.lists(words, max_size=8), st.randoms())
def test_adding_and_dropping_words_equals_building_afresh(language, first, second, chance):
    shipped, kept = language.lexicon, [chance.random() < 0.7 for _ in first + second]
    grown = UserLexicon.empty().extended(first, shipped).extended(second, shipped)

    changed = grown.only(np.array(kept, bool))

    wanted = [word for word, is_kept in zip(first + second, kept, strict=True) if is_kept]
    assert contents(changed, shipped) == contents(
        UserLexicon.empty().extended(wanted, shipped), shipped
    )
    runs = [bytes(run) for run in np.split(changed.phones, changed.phone_starts[1:-1])]
    assert runs == sorted(runs)


@pytest.mark.parametrize(
    ("entry", "heard", "written"),
    [
        (Entry("PostgreSQL"), "We use postgresql, mostly.", "We use PostgreSQL, mostly."),
        (Entry("PostgreSQL"), "postgresql's log", "PostgreSQL's log"),
        (Entry("iPhone"), "Iphone sales", "iPhone sales"),
        (Entry("apixaban"), "Apixaban, not Apixaban", "Apixaban, not apixaban"),
        (Entry("Müller"), "Dr. Muller", "Dr. Müller"),
        (Entry("Quillfeather Labs"), "at Quill feather labs.", "at Quillfeather Labs."),
        (Entry("HbA1c", ["A one C"]), "her a one c is", "her HbA1c is"),
        (Entry("Normal.\n[more]", ["normal exam"]), "a normal exam", "a Normal.\n[more]"),
        (Entry("Will"), "I will go", "I will go"),
        (Entry("IT"), "do it now", "do it now"),
        (Entry("Nguyen", ["win"]), "we win", "we win"),
        (Entry("poem's"), "two poems", "two poems"),
        (Entry("Intel"), "in tell or in tel", "in tell or Intel"),
        (Entry("together"), "to get her", "to get her"),
    ],
)
def test_the_users_form_wins_unless_ordinary_words_were_meant(language, entry, heard, written):
    words = respelled(mimicked(heard), with_user(language, user_words(entry)))

    assert Transcript(tuple(words)).text == written


@pytest.mark.parametrize(
    ("written", "sound", "plural", "ending"),
    [
        ("biopsy", "S IY", "biopsies", "Z"),
        ("Kennedy", "D IY", "Kennedys", "Z"),
        ("stent", "N T", "stents", "S"),
        ("Hertz", "T S", "Hertzes", "IH Z"),
    ],
)
def test_plurals_and_possessives(written, sound, plural, ending):
    assert (inflected(written, False), inflected(written, True)) == (plural, f"{written}'s")
    assert " ".join(with_s(tuple(sound.split()))) == f"{sound} {ending}"


def test_a_contact_does_not_capitalise_a_common_noun(language):
    named = with_user(language, user_words(Entry("Tenant")))

    words = respelled(mimicked("Mr. tenant is the tenant."), named, has_case=True)

    assert Transcript(tuple(words)).text == "Mr. Tenant is the tenant."


def test_with_no_draft_a_name_that_is_an_ordinary_word_needs_a_reason(language):
    named = with_user(language, [*user_words(Entry("Sample")), *user_words(Entry("Chidi"))])
    words = [
        replace(word, origin=Origin.USER if word.written.istitle() else Origin.LEXICON)
        for word in mimicked("a Sample for doctor Sample and Chidi Sample")
    ]

    kept = without_needless_capitals(words, named)

    assert Transcript(tuple(kept)).text == "a sample for doctor Sample and Chidi Sample"
