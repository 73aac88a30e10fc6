"""Any bytes give sound in range, or one line of refusal."""

import errno
import io
import signal

import numpy as np
import pytest
import soundfile

from dictate.audio import containers
from dictate.audio.files import read_audio
from dictate.errors import DictateError
from tests.fuzz.mutation import mutated, rounds

NOISE = np.random.default_rng(0).uniform(-0.5, 0.5, (3200, 2)).astype(np.float32)
KINDS = ["WAV PCM_16", "WAVEX FLOAT", "RF64 PCM_24", "AIFF PCM_16", "FLAC PCM_16"]
KINDS += ["OGG VORBIS", "OGG OPUS", "MP3 MPEG_LAYER_III", "mp4 aac", "matroska mp2"]


def recording(kind):
    file, (container, codec) = io.BytesIO(), kind.split()
    if container.isupper():
        soundfile.write(file, NOISE, 16000, codec, format=container)
        return file.getvalue()
    av = pytest.importorskip("av")
    with av.open(file, "w", container) as whole:
        track = whole.add_stream(codec, 16000)
        frame = av.AudioFrame.from_ndarray(NOISE.reshape(1, -1), "flt", "stereo")
        frame.sample_rate = 16000
        whole.mux([*track.encode(frame), *track.encode(None)])
    return file.getvalue()


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_recordings(tmp_path, kind):
    sound, file = recording(kind), tmp_path / "a"
    file.write_bytes(sound)
    assert len(read_audio(file)) > 0.9 * len(NOISE)
    for rng in rounds(40):
        file.write_bytes(mutated(rng, sound, rng.choice([60, 400, None])))
        try:
            assert np.abs(read_audio(file)).max(initial=0) <= 1
        except DictateError as error:
            assert str(error).startswith(str(file))


def press_ctrl_c():
    signal.raise_signal(signal.SIGINT)


def fail():
    raise OSError(errno.EIO, "Input/output error")


@pytest.mark.parametrize("n_bytes", [4, NOISE.size], ids=["opening", "reading"])
@pytest.mark.parametrize(
    ("mishap", "kind", "reason"),
    [(press_ctrl_c, KeyboardInterrupt, None), (fail, DictateError, "Input/output")],
)
def test_the_decoder_swallows_nothing(tmp_path, monkeypatch, n_bytes, mishap, kind, reason):
    def read_with_mishap(file, position, count):
        if count == 4 == n_bytes or count >= n_bytes > 4:
            mishap()
        return read(file, position, count)

    read = containers._read
    monkeypatch.setattr(containers, "_read", read_with_mishap)
    (tmp_path / "a").write_bytes(recording(KINDS[0]))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(kind, match=reason):
            read_audio(tmp_path / "a")
    finally:
        signal.signal(signal.SIGINT, previous)


def test_floats_past_full_scale_are_not_clipped(tmp_path):
    loud = NOISE[:, 0] * 32768
    loud[0] = 1e30
    soundfile.write(tmp_path / "a.wav", loud, 16000, "FLOAT")
    np.testing.assert_allclose(read_audio(tmp_path / "a.wav")[1:], 2 * NOISE[1:, 0], atol=0.01)
