import shutil

import pytest

from dictate.audio.files import read_audio
from dictate.learning.adapting import adapt
from dictate.learning.enrolment import enrol
from dictate.learning.phrases import KnownPhrase
from dictate.manifest import read_manifest
from dictate.profile import Profile


@pytest.fixture
def profile():
    return Profile.named()


@pytest.fixture(scope="session")
def reader(speech):
    """Short recordings of one speaker."""
    recordings = read_manifest(speech / "adapt-read" / "manifest.tsv")
    return [r for r in recordings if r.speaker == "3528" and 6 <= len(r.text.split()) <= 12]


@pytest.fixture(scope="session")
def readings(reader):
    return [KnownPhrase(read_audio(recording.audio), recording.text) for recording in reader[:36]]


@pytest.fixture(scope="session")
def adapted_once(tmp_path_factory, classic, readings):
    """On 24 readings, of which three have the wrong text."""
    profile = Profile(tmp_path_factory.mktemp("adapted") / "reader.sqlite")
    phrases = readings[:24]
    for index in (3, 11, 20):
        phrases[index] = KnownPhrase(phrases[index].samples, readings[index + 12].text)
    enrol(profile, phrases)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dictate.learning.gaussian_voice.GaussianVoice.tested_s", 20.0)
        return profile, adapt(classic, profile)


@pytest.fixture
def adapted(profile, adapted_once):
    """The default profile, as a copy of that one."""
    profile.create()
    shutil.copy(adapted_once[0].path, profile.path)
    return profile
