"""The built-in models beside PocketSphinx 5 with its defaults, and error against beam width."""

import time
from dataclasses import replace
from unittest.mock import patch

import pocketsphinx
import soundfile

from benchmarks.measuring import (
    ALL_SETS,
    BUILT_IN,
    duration_s,
    errors_of,
    percent,
    print_table,
    transcribe_all,
)
from dictate.acoustic.neural import NeuralModel
from dictate.recognizer import Recognizer

SETS = ("read-clean", "read-other", "crowd")
BEAMS_NATS = (9, 11, 13, 15, 17)
BEAM_SAMPLE = 4


def pocketsphinx_texts(decoder, files):
    """Each file as one whole utterance, which gives PocketSphinx its exact cepstral mean."""
    for file in files:
        decoder.start_utt()
        decoder.process_raw(soundfile.read(file, dtype="int16")[0].tobytes(), full_utt=True)
        decoder.end_utt()
        yield decoder.hyp().hypstr if decoder.hyp() else ""


def our_texts(recognizer, files):
    return [transcript.text for transcript in transcribe_all(recognizer, files)]


def measured(texts_of, engine, recordings):
    """The errors, and the milliseconds of CPU on all threads for each second of audio."""
    files = [recording.audio for recording in recordings]
    started = time.process_time()
    texts = list(texts_of(engine, files))
    cost = 1000 * (time.process_time() - started) / duration_s(files)
    return errors_of(recordings, texts), cost


def beside_pocketsphinx(setup):
    """PocketSphinx is slow, so it hears only three of the sets."""
    engines = {name: (our_texts, Recognizer(name)) for name in BUILT_IN}
    peer = {"PocketSphinx": (pocketsphinx_texts, pocketsphinx.Decoder(loglevel="FATAL"))}

    def rows():
        for name in ALL_SETS:
            recordings = setup.recordings(name)
            for engine, how in (engines | peer if name in SETS else engines).items():
                errors, cost = measured(*how, recordings)
                rates = setup.rates(name, recordings, errors)
                yield {"Set": name, "Engine": engine, **rates, "CPU ms/s": cost}

    print_table("The built-in models beside PocketSphinx", rows())


def beam_widths(setup):
    usual = NeuralModel.settings
    recordings = [r for name in SETS for r in setup.recordings(name, BEAM_SAMPLE)]

    def row(beam):
        word_beam = beam * usual.word_beam_nats / usual.beam_nats
        settings = replace(usual, beam_nats=beam, word_beam_nats=word_beam)
        with patch.object(NeuralModel, "settings", settings):
            errors, cost = measured(our_texts, Recognizer("compact"), recordings)
        return {"Beam, nats": beam, "WER": percent(errors), "CPU ms/s": cost}

    print_table(f"compact by beam width, one recording in {BEAM_SAMPLE}", map(row, BEAMS_NATS))
