"""Hardware that the virtual microphone of tests/system cannot imitate."""

import sys
from unittest.mock import Mock

import pytest

from dictate.audio.microphone import AudioFormat, Microphone, list_microphones
from dictate.audio.portaudio import output
from dictate.errors import DictateError


class PortAudioError(Exception):
    pass


@pytest.fixture
def portaudio(monkeypatch, tmp_path):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    portaudio = Mock(PortAudioError=PortAudioError)
    portaudio.default.device = (2, 0)
    portaudio.query_devices.return_value = [
        {"index": index, "name": name, "max_input_channels": inputs, "default_samplerate": 48000.0}
        for index, (name, inputs) in enumerate([("Speakers", 0), ("Mixer", 8), ("Headset", 1)])
    ]
    monkeypatch.setitem(sys.modules, "sounddevice", portaudio)
    return portaudio


@pytest.mark.parametrize(("name", "index", "channels"), [(None, 2, 1), ("Mixer", 1, 2)])
def test_a_device_that_refuses_our_rate_opens_at_its_own(portaudio, name, index, channels):
    portaudio.check_input_settings.side_effect = PortAudioError("Invalid sample rate")
    microphone = Microphone(name)
    form = microphone.open(print)
    microphone.close()

    assert form == AudioFormat(48000, channels)
    assert portaudio.InputStream.call_args.kwargs["device"] == index


def test_listing_inputs_does_not_end_an_open_stream(portaudio):
    microphone = Microphone()
    microphone.open(print)
    names = list_microphones()
    microphone.close()

    assert names == ["Mixer", "Headset"]
    portaudio._terminate.assert_not_called()


def test_listing_inputs_does_not_end_playback(portaudio):
    with output():
        list_microphones()
    portaudio._terminate.assert_not_called()
    list_microphones()
    portaudio._terminate.assert_called_once()


def test_a_loudspeaker_that_fails_is_explained_and_released(portaudio):
    stream = portaudio.OutputStream.return_value
    stream.write.side_effect = PortAudioError("Unanticipated host error")
    with pytest.raises(DictateError, match="loudspeakers"), output() as write:
        write([0.0])
    stream.close.assert_called_once()


def test_a_device_that_will_not_start_is_named_and_released(portaudio):
    stream = portaudio.InputStream.return_value
    stream.start.side_effect = PortAudioError("Device unavailable")

    with pytest.raises(DictateError, match=r"Headset.*Device unavailable"):
        Microphone().open(print)
    stream.close.assert_called_once()


def test_a_device_that_has_gone_is_not_replaced_silently(portaudio):
    with pytest.raises(DictateError, match="No microphone is called “USB”"):
        Microphone("USB").open(print)


def test_no_inputs_is_an_error(portaudio):
    del portaudio.query_devices.return_value[1:]

    with pytest.raises(DictateError, match="No microphone was found"):
        list_microphones()
