import pytest

from dictate.profile import Profile
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.pronouncing import pronounce
from dictate.vocabulary.store import Vocabulary


@pytest.mark.parametrize(
    ("text", "sound"),
    [("XML", "EH K S EH M EH L"), ("B12", "B IY T W EH L V"), ("dogFish", "D AO G F IH SH")],
)
def test_acronyms_digits_and_humps_are_pronounced(text, sound):
    assert tuple(sound.split()) in pronounce(text)


def test_undoing_takes_back_only_the_way_that_was_taught():
    store = Vocabulary(Profile.named())
    store.add([Entry("nginx", "engine x")])
    lesson = store.add([Entry("nginx", ("engine x", "en jinx"))])
    assert store.entries()[0].entry.spoken == ("engine x", "en jinx")
    store.undo([lesson])
    assert [each.entry for each in store.entries()] == [Entry("nginx", "engine x")]
