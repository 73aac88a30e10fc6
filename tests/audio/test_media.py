import sys

import numpy as np
import pytest

from dictate.audio import SAMPLE_RATE
from dictate.audio.files import AudioFile, read_audio
from dictate.errors import DictateError

av = pytest.importorskip("av", reason="the media extra needs Python 3.11")

RATE, SECONDS, PITCH_HZ = 48_000, 3, 440


def write(path, codec, has_video=False, **options):
    with av.open(str(path), "w", options=options) as file:
        video = has_video and file.add_stream("mpeg4", rate=5, width=32, height=32)
        audio = codec and file.add_stream(codec, rate=RATE, layout="stereo")
        if video:
            file.mux([*video.encode(av.VideoFrame(32, 32, "yuv420p")), *video.encode(None)])
        if audio:
            tone = 0.4 * np.sin(2 * np.pi * PITCH_HZ * np.arange(RATE * SECONDS) / RATE)
            frame = av.AudioFrame.from_ndarray(np.float32([tone, tone]), "fltp", "stereo")
            frame.sample_rate, frame.pts = RATE, 0
            file.mux([*audio.encode(frame), *audio.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "has_video"),
    [("a.m4a", "aac", False), ("a.mp4", "aac", True), ("a.webm", "libopus", False)],
)
def test_the_sound_track_is_read(tmp_path, name, codec, has_video):
    path = write(tmp_path / name, codec, has_video)
    samples = read_audio(path)
    with AudioFile(path) as file:
        assert file.duration_s == pytest.approx(SECONDS, abs=0.1)

    assert len(samples) / SAMPLE_RATE == pytest.approx(SECONDS, abs=0.1)
    assert np.abs(np.fft.rfft(samples[SAMPLE_RATE : 2 * SAMPLE_RATE])).argmax() == PITCH_HZ
    assert samples.std() == pytest.approx(0.4 / np.sqrt(2), rel=0.1)


def test_a_silent_film_is_named_as_such(tmp_path):
    with pytest.raises(DictateError, match="has no sound track"):
        read_audio(write(tmp_path / "a.mp4", None, has_video=True))


@pytest.mark.parametrize("options", [{}, {"movflags": "faststart"}])
def test_a_file_that_is_cut_short_is_reported(tmp_path, options):
    path = write(tmp_path / "a.m4a", "aac", **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    with pytest.raises(DictateError, match="cut short"):
        read_audio(path)


def test_without_the_extra_the_message_names_it(tmp_path, monkeypatch):
    path = write(tmp_path / "a.m4a", "aac")
    monkeypatch.setitem(sys.modules, "av", None)

    with pytest.raises(DictateError, match=r"a\.m4a .*`media` extra"):
        read_audio(path)
