from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from dictate.training import untranscribed
from dictate.training.untranscribed import confident_phrases, find_recordings, label_recordings
from dictate.transcript import Transcript, Word


def heard(text):
    """Each word takes half a second. A dot is a pause of 0.4 s, and capitals are doubted."""
    words, time_s = [], 1.0
    for word in text.split():
        if word != ".":
            words.append(Word(word, word.lower(), time_s, time_s + 0.5, 0.99 - word.isupper() / 2))
        time_s += 0.4 if word == "." else 0.5
    return words


def test_a_doubt_costs_only_the_words_between_its_pauses():
    phrases = confident_phrases(heard("a b . c d . e F g . h i j . K . l m"))
    assert [phrase.text for phrase in phrases] == ["a b c d", "h i j"]
    assert [phrase[:2] for phrase in phrases] == [
        pytest.approx(s) for s in [(0.75, 3.6), (5.5, 7.4)]
    ]


def test_each_recording_is_transcribed_once_and_cut_at_its_phrases(tmp_path, monkeypatch):
    transcribed, said = [], []

    def transcribe_files(paths):
        transcribed.extend(paths)
        return [SimpleNamespace(phrases=[Transcript(tuple(heard("a b c . D . e f g")))])]

    recognizer = SimpleNamespace(transcribe_files=transcribe_files)
    monkeypatch.setattr(untranscribed, "Recognizer", lambda name: recognizer)
    ramp, out = np.linspace(0, 0.8, 8 * 16000), tmp_path / "model"
    soundfile.write(tmp_path / "talk.WAV", ramp, 16000)

    def label():
        return label_recordings(find_recordings([tmp_path], out), out, said.append)

    first = label()
    assert label() == first and len(transcribed) == 1
    assert [each.text for each in first] == ["a b c", "e f g"]
    samples, _ = soundfile.read(first[1].audio)
    assert (samples[0], samples[-1]) == pytest.approx((0.36, 0.555), abs=1e-3)

    soundfile.write(tmp_path / "talk.WAV", ramp / 2, 16000)
    (tmp_path / "broken.mp3").write_text("not audio")
    assert len(label()) == 2 and not first[0].audio.exists()
    assert any("broken.mp3" in line for line in said)
