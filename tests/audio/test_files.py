import os
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import soundfile

from dictate.audio import SAMPLE_RATE
from dictate.audio.files import AudioFile, read_audio
from dictate.audio.opus_stamps import checksum
from dictate.errors import DictateError

SECONDS = 6
FORMATS = {
    "wav": {},
    "rf64": {},
    "aiff": {},
    "flac": {},
    "mp3": {},
    "ogg": {},
    "opus": {"format": "OGG", "subtype": "OPUS"},
}


def tone(rate=SAMPLE_RATE):
    return 0.3 * np.sin(2 * np.pi * 440 * np.arange(SECONDS * rate) / rate)


def write(folder, extension, samples=None, rate=SAMPLE_RATE):
    path = folder / f"recording.{extension}"
    soundfile.write(path, tone(rate) if samples is None else samples, rate, **FORMATS[extension])
    return path


def assert_refused(path, problem):
    with pytest.raises(DictateError, match=problem) as refusal:
        read_audio(path)
    assert str(path) in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("extension", FORMATS)
def test_each_format_comes_out_as_mono_at_our_rate(tmp_path, capfd, extension):
    path = write(tmp_path, extension, np.column_stack([tone(48000)] * 2), 48000)

    with AudioFile(path) as file:
        samples = np.concatenate(list(file.blocks()))

    assert file.duration_s == pytest.approx(SECONDS)
    np.testing.assert_allclose(samples[800:-800], tone()[800:-800], atol=0.05)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kept", [0.02, 0.6, 0.94])
@pytest.mark.parametrize("extension", FORMATS)
def test_a_file_cut_short_is_refused_quietly(tmp_path, capfd, extension, kept):
    path = write(tmp_path, extension)
    os.truncate(path, int(path.stat().st_size * kept))

    assert_refused(path, "cut short")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("extension", ["wav", "opus"])
def test_sound_before_a_cut_is_read_before_the_cut_is_reported(tmp_path, extension):
    path = write(tmp_path, extension)
    os.truncate(path, int(path.stat().st_size * 0.9))
    blocks = []

    with AudioFile(path) as file, pytest.raises(DictateError, match="cut short"):
        blocks.extend(file.blocks())

    assert sum(map(len, blocks)) > SAMPLE_RATE / 2


def test_ogg_cut_between_pages_is_refused(tmp_path):
    path = write(tmp_path, "opus")
    os.truncate(path, path.read_bytes().rindex(b"OggS"))

    assert_refused(path, "cut short")


def ogg_pages(path):
    return [bytearray(b"OggS" + page) for page in path.read_bytes().split(b"OggS")[1:]]


@pytest.mark.parametrize("jitter", [-489, 489])
def test_opus_with_jittering_timestamps_is_read_whole(tmp_path, jitter):
    path = write(tmp_path, "opus")
    expected, pages = read_audio(path), ogg_pages(path)
    page = pages[3]
    page[6:14] = (int.from_bytes(page[6:14], "little") + jitter).to_bytes(8, "little")
    page[22:26] = checksum(page)
    path.write_bytes(b"".join(pages))

    np.testing.assert_array_equal(read_audio(path)[: len(expected)], expected)


def test_opus_that_lacks_a_page_is_refused(tmp_path):
    path = write(tmp_path, "opus")
    pages = ogg_pages(path)
    path.write_bytes(b"".join(pages[:4] + pages[5:]))

    assert_refused(path, "damaged")


@pytest.mark.parametrize("placeholder", [0, 0x7FFFF000, 0xFFFFFFFF])
def test_a_streamed_wav_is_read_to_its_end(tmp_path, placeholder):
    path = write(tmp_path, "wav")
    content = bytearray(path.read_bytes())
    content[4:8] = content[40:44] = placeholder.to_bytes(4, "little")
    path.write_bytes(content)

    np.testing.assert_allclose(read_audio(path), tone(), atol=1e-4)


def test_a_streamed_flac_is_read_to_its_end(tmp_path):
    path = write(tmp_path, "flac")
    content = bytearray(path.read_bytes())
    content[22:26] = bytes(4)  # The sample count in STREAMINFO.
    path.write_bytes(content)

    with AudioFile(path) as file:
        assert file.duration_s == SECONDS
        assert sum(map(len, file.blocks())) == SECONDS * SAMPLE_RATE


@pytest.mark.parametrize("loud_half", [0, 1])
@pytest.mark.parametrize(("rate", "channels"), [(16000, 1), (24000, 2), (44100, 1), (48000, 2)])
def test_an_mp3_that_omits_its_length_is_read_whole(tmp_path, rate, channels, loud_half):
    halves = np.zeros((2, rate, channels))
    halves[loud_half] = np.random.default_rng(0).uniform(-0.5, 0.5, (rate, channels))
    path = write(tmp_path, "mp3", np.concatenate(halves), rate)
    content = path.read_bytes()
    frames = content[content.index(content[:2], content.index(b"LAME") + 36) :]
    path.write_bytes(b"ID3\3\0\0\0\0\1\0" + bytes(128) + frames + b"TAG" + bytes(125))

    assert 2 <= len(read_audio(path)) / SAMPLE_RATE < 2.2

    path.write_bytes(frames[:-5])
    assert_refused(path, "cut short")


@pytest.mark.parametrize("name", ["notes.wav", "notes.mp3", "notes.raw"])
def test_text_is_not_audio(tmp_path, capfd, name):
    (tmp_path / name).write_text("Dear Sir,\n" * 500)

    assert_refused(tmp_path / name, "not audio")
    assert capfd.readouterr().err == ""


def test_paths_without_sound_are_refused(tmp_path):
    (tmp_path / "nothing.wav").touch()

    assert_refused(tmp_path / "nothing.wav", "is empty")
    assert_refused(write(tmp_path, "wav", np.zeros(0)), "is empty")
    assert_refused(tmp_path / "absent.wav", "does not exist")
    assert_refused(tmp_path, "is a folder")
    assert_refused(tmp_path / ("long" * 100), "cannot be read")


def test_random_damage_gives_sound_or_a_clear_error(tmp_path, capfd):
    rng = np.random.default_rng(0)
    for extension in FORMATS:
        path = write(tmp_path, extension, tone()[:8000])
        whole = np.fromfile(path, np.uint8)
        for reach in [60, len(whole)] * 10:
            damaged = whole.copy()
            damaged[rng.integers(0, reach, 3)] = rng.integers(0, 256, 3)
            damaged.tofile(path)
            try:
                assert np.abs(read_audio(path)).max(initial=0) <= 1
            except DictateError as error:
                assert str(path) in str(error)
    assert capfd.readouterr().err == ""


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    soundfile.write(tmp_path / "a.wav", [0.5, np.nan, np.inf, -0.5], SAMPLE_RATE, subtype="FLOAT")

    assert read_audio(tmp_path / "a.wav").tolist() == [0.5, 0, 0, -0.5]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read(tmp_path):
    content = write(tmp_path, "flac").read_bytes()
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[content])
    writer.start()

    np.testing.assert_allclose(read_audio(tmp_path / "pipe"), tone(), atol=1e-4)
    writer.join()


def test_a_long_file_is_never_held_whole(tmp_path):
    path = write(tmp_path, "wav", np.zeros(300 * SAMPLE_RATE, np.int16))

    tracemalloc.start()
    with AudioFile(path) as file:
        n_samples = sum(map(len, file.blocks()))
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert n_samples == 300 * SAMPLE_RATE
    assert peak_bytes < 3e6


def test_reading_and_cutting_import_nothing_heavy():
    program = "import sys, dictate.audio.files, dictate.audio.cutter; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert not {"scipy", "onnxruntime", "torch"} & set(modules)
