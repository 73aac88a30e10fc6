"""The classic model beside PocketSphinx 5 with its defaults, and error against beam width."""

import time
from dataclasses import replace
from unittest.mock import patch

import pocketsphinx
import soundfile

from benchmarks.measuring import duration_s, errors_of, percent, print_table, transcribe_all
from dictate.acoustic.classic import ClassicModel
from dictate.recognizer import Recognizer

SETS = ("read-clean", "read-other", "crowd")
BEAMS_NATS = (7, 9, 11, 13, 16)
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
    ours, theirs = Recognizer("classic"), pocketsphinx.Decoder(loglevel="FATAL")

    def row(name):
        recordings, held_out = setup.recordings(name), setup.held_out(name)
        our_errors, our_cost = measured(our_texts, ours, recordings)
        their_errors, their_cost = measured(pocketsphinx_texts, theirs, recordings)

        def rates(errors):
            unseen = [e for e, r in zip(errors, recordings, strict=True) if r.speaker in held_out]
            return f"{percent(errors):.1f} ({percent(unseen):.1f})"

        return {
            "Set": name,
            "WER, Dictate (held-out speakers)": rates(our_errors),
            "WER, PocketSphinx": rates(their_errors),
            "CPU ms/s, Dictate": our_cost,
            "CPU ms/s, PocketSphinx": their_cost,
            "Times faster": their_cost / our_cost,
        }

    print_table("classic beside PocketSphinx", map(row, SETS))


def beam_widths(setup):
    usual = ClassicModel.settings
    recordings = [r for name in SETS for r in setup.recordings(name, BEAM_SAMPLE)]

    def row(beam):
        word_beam = beam * usual.word_beam_nats / usual.beam_nats
        settings = replace(usual, beam_nats=beam, word_beam_nats=word_beam)
        with patch.object(ClassicModel, "settings", settings):
            errors, cost = measured(our_texts, Recognizer("classic"), recordings)
        return {"Beam, nats": beam, "WER": percent(errors), "CPU ms/s": cost}

    print_table(f"classic by beam width, one recording in {BEAM_SAMPLE}", map(row, BEAMS_NATS))
