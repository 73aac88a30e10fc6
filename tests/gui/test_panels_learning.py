from types import SimpleNamespace

import numpy as np
import pytest

from dictate import paths
from dictate.audio.files import AudioFile
from dictate.errors import DictateError
from dictate.gui.panels.chart import describe
from dictate.gui.panels.learning import LearningWindow
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.correction import CORRECTIONS
from dictate.learning.enrolment import enrol, prompts
from dictate.learning.phrases import PRIVATE, KnownPhrase, PhraseStore
from dictate.profile import Profile
from dictate.session import capture
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.store import LessonKind, Vocabulary
from tests.fakes import PATIENCE_S, FakeSource, write_recording
from tests.gui.panel_fixtures import host_fixture, say, shown  # noqa: F401


@pytest.fixture
def profile():
    return Profile.named()


@pytest.fixture
def asked():
    return []


@pytest.fixture
def learning(host, profile, microphones, asked, monkeypatch):
    def microphone():
        microphones.append(FakeSource())
        return microphones[-1]

    monkeypatch.setattr(capture, "WAIT_S", PATIENCE_S)
    recognizer = SimpleNamespace(decoder=None)  # Only a long recording needs one.
    return shown(
        LearningWindow(*host, profile, lambda: recognizer, microphone, lambda: asked.append(1))
    )


def stored(profile):
    return [phrase.text for phrase in PhraseStore(profile).listed()]


def teach(profile):
    corrected = [
        Entry("Tavi", phones=("T AA V IY", "T AE V IY")),
        Entry("Oru", phones=("OW R UW",)),
    ]
    Vocabulary(profile).add(corrected, CORRECTIONS, LessonKind.CORRECTION)
    Vocabulary(profile).add([Entry("Typed", phones=("T AY P T",))])
    enrol(profile, [KnownPhrase(np.zeros(16000 + n, "f"), f"phrase {n}") for n in range(5)])


def deliver(source, block):
    assert source.opened.wait(PATIENCE_S)
    source._deliver(block)


def test_pronunciations_and_words_are_removed(learning, profile, until):
    teach(profile)
    say(learning, "words", "Tavi", "remove pronunciation")
    until(lambda: learning.words.table.topLevelItemCount() == 2)
    say(learning, "Oru", "remove word")
    until(lambda: learning.words.table.topLevelItemCount() == 1)
    (left,) = Vocabulary(profile).entries(CORRECTIONS)
    assert left.entry == Entry("Tavi", phones=("T AE V IY",))


def test_adapting_is_asked_for_charted_and_reset(learning, profile, asked, until):
    assert not say(learning, "adapt now")
    assert "5 more phrases" in learning.accuracy.status.text()
    teach(profile)
    learning.refresh()
    say(learning, "adapt now", "adapt now")
    assert asked == [1]

    empty = learning.accuracy.chart.grab().toImage()
    attempt = Attempt("classic", 1.8e9, 5, 0, 5.0, 200, 50, 20, True)
    Adaptations(profile).record(attempt, PhraseStore(profile).listed(), {})
    learning.show_adapted(attempt)
    assert "75.0% right unadapted and 90.0% adapted" in learning.accuracy.summary.text()
    assert learning.accuracy.chart.grab().toImage() != empty
    assert learning.accuracy.progress.isHidden()

    say(learning, "reset", "forget")
    until(lambda: learning.notice.label.text() == "Erased.")
    assert [each.written for each in Vocabulary(profile).entries()] == ["Typed"]
    assert not (stored(profile) or Adaptations(profile).adapted_models())


@pytest.mark.parametrize(
    ("errors", "is_kept", "ending"),
    [
        (370, True, "96.3% right, adapted or not. The adaptation was kept because it fits"),
        (370, False, "96.3% right, adapted or not. The adaptation did no better"),
        (369, True, "370 wrong unadapted and 369 adapted. The adaptation was kept."),
    ],
)
def test_a_close_result_is_explained(errors, is_kept, ending):
    assert ending in describe(Attempt("classic", 0, 20, 0, 60, 10_000, 370, errors, is_kept))


def test_erasing_the_recordings_leaves_the_words(learning, profile, until):
    teach(profile)
    say(learning, "recordings")
    assert learning.recordings.total.text() == "5 phrases, 0.1 minutes: 0.0 MB of 50 MB"
    say(learning, "erase recordings", "erase")
    until(lambda: learning.recordings.total.text().startswith("0 phrases"))
    assert len(Vocabulary(profile).entries(CORRECTIONS)) == 2


def test_a_prompt_is_read_with_no_hands_and_stored_only_once_kept(
    learning, profile, microphones, until
):
    with AudioFile(paths.RESOURCES / "sample.opus") as file:
        speech = np.concatenate(list(file.blocks()))[: 3 * 16000]
    recordings = []
    learning.recording_changed.connect(recordings.append)

    say(learning, "enrolment", "skip")
    for command in ("record", "redo"):
        say(learning, command)
        assert say(learning, "close")  # What is read aloud works no control.
        deliver(microphones[-1], np.concatenate([speech, np.zeros(32000, "f")])[:, None])
        until(learning.enrolment.keep.isVisible)
        assert microphones[-1].closed.wait(PATIENCE_S)
    assert not stored(profile)
    say(learning, "keep")

    (phrase,) = PhraseStore(profile).listed()
    assert phrase.text == prompts()[1]
    assert 2 < phrase.duration_s < 5
    assert learning.enrolment.prompt.text() == prompts()[2]
    assert recordings == [True, False, True, False]


def test_silence_a_fault_or_leaving_ends_a_take_with_nothing(learning, profile, microphones, until):
    say(learning, "enrolment", "record")
    deliver(microphones[-1], np.zeros((16000, 1), "f"))
    learning.enrolment.stop.click()
    until(lambda: "No speech" in learning.notice.label.text())
    say(learning, "record")
    deliver(microphones[-1], DictateError("Unplugged."))
    until(lambda: learning.notice.label.text() == "Unplugged.")
    say(learning, "record")
    learning.close()
    assert all(source.closed.wait(PATIENCE_S) for source in microphones)
    assert (len(microphones), stored(profile)) == (3, [])


def test_private_mode_disables_enrolment_and_says_why(learning, profile, microphones):
    profile.set_setting(PRIVATE, True)
    assert not say(learning, "enrolment", "record")
    assert not say(learning, "choose a list")
    assert "Private mode is on" in learning.enrolment.about.text()
    assert not microphones


def test_a_manifest_is_enrolled_whole_or_not_at_all(learning, profile, tmp_path, until):
    write_recording(tmp_path / "a.wav", "one two")
    manifest = tmp_path / "list.csv"
    manifest.write_text("audio,speaker,text\na.wav,me,one two\nb.wav,me,three\n")
    learning.enrolment.enrol_from(manifest)
    until(lambda: "b.wav" in learning.notice.label.text())
    assert not stored(profile)

    write_recording(tmp_path / "b.wav", "three")
    learning.enrolment.enrol_from(manifest)
    until(lambda: "Stored 2 phrases" in learning.notice.label.text())
    assert stored(profile) == ["one two", "three"]
