import numpy as np
import pytest

from dictate.errors import DictateError
from dictate.learning.enrolment import enrol, prompts, unread_prompts
from dictate.learning.phrases import PRIVATE, KnownPhrase, PhraseStore
from dictate.vocabulary.store import Vocabulary


def noise(seed, seconds=1.0):
    whole = np.random.default_rng(seed).integers(-3000, 3000, round(16000 * seconds))
    return (whole / 32768).astype(np.float32)


def texts(profile):
    return [phrase.text for phrase in PhraseStore(profile).listed()]


def test_audio_comes_back_exactly_and_goes_with_its_lesson(profile):
    lesson = enrol(profile, [KnownPhrase(noise(0), "one", "won")])
    store = PhraseStore(profile)
    (stored,) = store.listed()

    assert (stored.text, stored.heard, stored.duration_s) == ("one", "won", 1.0)
    assert np.array_equal(store.samples(stored), noise(0))

    Vocabulary(profile).undo([lesson])
    assert store.listed() == [] and store.samples(stored) is None


def test_the_oldest_phrases_make_room(profile):
    store = PhraseStore(profile, most_bytes=60_000)
    for seed, text in enumerate("abcd"):
        Vocabulary(profile).add([], also=store.adding([KnownPhrase(noise(seed), text)]))

    assert texts(profile) == ["c", "d"]


def test_correcting_the_same_audio_again_replaces_its_text(profile):
    enrol(profile, [KnownPhrase(noise(0), "flower"), KnownPhrase(noise(1), "other")])
    enrol(profile, [KnownPhrase(noise(0), "flour")])

    assert texts(profile) == ["other", "flour"]


def test_what_could_not_be_learned_from_is_not_stored(profile):
    useless = [(noise(0), " "), (noise(1, 0), "empty"), (noise(2, 46), "too long")]
    enrol(profile, [KnownPhrase(*each) for each in useless])

    assert texts(profile) == []


def test_private_mode_stores_nothing(profile):
    profile.set_setting(PRIVATE, True)
    phrases = [KnownPhrase(noise(0), "secret")]

    Vocabulary(profile).add([], also=PhraseStore(profile).adding(phrases))
    with pytest.raises(DictateError, match="private mode"):
        enrol(profile, phrases)

    assert b"secret" not in profile.path.read_bytes()


def test_damaged_audio_reads_as_none(profile):
    enrol(profile, [KnownPhrase(noise(0), "one")])
    with profile.writing() as database:
        database.execute("UPDATE phrases SET audio = x'00ff'")

    assert PhraseStore(profile).samples(PhraseStore(profile).listed()[0]) is None


def test_the_prompts_hold_every_phone_and_are_offered_once(profile, language):
    words = [word.strip(",.?;").lower() for prompt in prompts() for word in prompt.split()]
    sounds = [language.pronunciations(word) for word in words]
    assert [word for word, found in zip(words, sounds, strict=True) if not found] == []
    assert {p for found in sounds for p in found[0]} == set(language.lexicon.phone_names.tolist())

    enrol(profile, [KnownPhrase(noise(0), prompts()[0])])
    assert unread_prompts(profile) == prompts()[1:]
