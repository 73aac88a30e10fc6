"""What holds for every model, on real speech."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile

from dictate import DictateError, Entry, Recognizer
from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.files import read_audio
from dictate.audio.phrase import Phrase, Stage
from dictate.cancellation import Cancellation
from dictate.errors import Cancelled
from dictate.evaluation import count_errors
from dictate.manifest import read_manifest
from dictate.transcript import Origin

NELLY = "read-clean/1089-134686-0004.opus"  # "Number ten, fresh Nelly is waiting on you. ..."
MOST_ERRORS = {"classic": 0.35, "compact": 0.25, "accurate": 0.06}


@pytest.fixture(
    scope="module",
    params=[
        *(pytest.param(n, marks=pytest.mark.native) for n in ("classic", "compact")),
        "accurate",
    ],
)
def loaded(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "accurate":
            patch.setenv("DICTATE_MODELS", str(request.getfixturevalue("parakeet_folder").parent))
        return Recognizer(request.param)


@pytest.fixture
def recognizer(loaded):
    yield loaded
    loaded.set_vocabulary([])


@pytest.fixture(scope="module")
def reading(speech):
    """Over half a minute of one reader, and its text."""
    recordings = read_manifest(speech / "read-clean" / "manifest.tsv")[:5]
    samples = np.concatenate([read_audio(recording.audio) for recording in recordings])
    return samples, " ".join(recording.text for recording in recordings)


def saved(samples, folder):
    soundfile.write(folder / "speech.wav", samples, SAMPLE_RATE, "FLOAT")
    return folder / "speech.wav"


def snapshot(samples, stage, number=0, start=0):
    return Phrase(start, samples, number, stage, start + len(samples))


def test_a_long_file_has_its_words_in_order_with_times_and_confidence(
    recognizer, reading, tmp_path
):
    samples, text = reading

    transcript = recognizer.transcribe(saved(samples, tmp_path))

    assert count_errors(text, transcript.text).rate < MOST_ERRORS[recognizer.model_name]
    times = [time for word in transcript.words for time in (word.start_s, word.end_s)]
    assert (np.diff([0, *times, len(samples) / SAMPLE_RATE]) > -0.05).all()
    assert all(0 < word.confidence < 1 for word in transcript.words)


def test_final_text_is_the_same_in_any_chunks(recognizer, speech):
    samples = read_audio(speech / NELLY)

    def finals(size):
        cutter, stream = PhraseCutter(), recognizer.stream()
        chunks = np.split(samples, range(size, len(samples), size))
        phrases = [phrase for chunk in chunks for phrase in cutter.push(chunk)] + cutter.finish()
        return [stream.recognize(phrase) for phrase in phrases if phrase.is_complete]

    assert finals(173) == finals(4000) == finals(len(samples))
    assert "waiting on you" in " ".join(final.text for final in finals(4000))


def test_speech_cut_in_mid_word_loses_and_doubles_nothing(recognizer, reading):
    """Partials move the window along as well, where the model hears whole windows."""
    samples, text = reading
    stream, words, partials = recognizer.stream(), [], []
    pieces = np.array_split(samples, 3)
    for number, piece in enumerate(pieces):
        start = sum(map(len, pieces[:number]))
        for end in range(3 * SAMPLE_RATE, len(piece), 3 * SAMPLE_RATE):
            partials.append(stream.recognize(snapshot(piece[:end], Stage.SPEAKING, number, start)))
        stage = Stage.ENDED if piece is pieces[-1] else Stage.CUT
        words += stream.recognize(snapshot(piece, stage, number, start)).words

    errors = count_errors(text, " ".join(word.text for word in words))
    assert errors.rate < MOST_ERRORS[recognizer.model_name]
    assert (np.diff([(word.start_s + word.end_s) / 2 for word in words]) > 0.02).all()
    assert 0 < len(partials[0].words) < len(partials[1].words) < len(partials[2].words)


def test_the_pass_at_a_pause_serves_as_the_final_one(recognizer, speech):
    samples, stream, cancelled = read_audio(speech / NELLY), recognizer.stream(), Cancellation()
    cancelled.request()
    with pytest.raises(Cancelled):
        stream.recognize(snapshot(samples, Stage.PAUSED), cancelled)

    early = stream.recognize(snapshot(samples, Stage.PAUSED))

    # Any further work would notice the cancellation.
    assert stream.recognize(snapshot(samples, Stage.ENDED), cancelled) == early
    assert "waiting on you" in early.text


def test_an_added_word_is_recognised_in_the_next_phrase(recognizer, speech):
    def said():
        return {word.written: word.origin for word in recognizer.transcribe(speech / NELLY).words}

    assert "Nehlee" not in said()
    pronounced = Entry("Nehlee", phones=["N EH L IY"])
    recognizer.set_vocabulary([pronounced], {("fresh", "Nehlee"): 10})

    assert said()["Nehlee"] is Origin.USER


def test_alternatives_are_other_words_that_sound_like_it(recognizer, speech):
    word = next(w for w in recognizer.transcribe(speech / NELLY).words if w.written == "waiting")

    alternatives = recognizer.alternatives(speech / NELLY, [word], count=8)

    assert "weighting" in alternatives
    assert not any("waiting" in text.split() for text in alternatives)
    assert 4 < len(set(alternatives)) == len(alternatives) <= 8


def test_a_users_word_that_was_heard_in_pieces_is_offered(recognizer, speech):
    words = recognizer.transcribe(speech / NELLY).words
    at = [word.written for word in words].index("waiting")
    phrase = [replace(w, confidence=1 - (w is words[at]) / 2) for w in words[at - 2 : at + 3]]
    recognizer.set_vocabulary([Entry("Qoxtel", ("is waiting",))])

    offered = recognizer.alternatives(speech / NELLY, phrase, count=3)

    assert [phrase[0].text, "Qoxtel", phrase[3].text] in [text.split()[:3] for text in offered]


def test_alignment_times_words_and_phones_across_windows(recognizer, reading, tmp_path):
    samples, text = reading
    file = saved(samples, tmp_path)
    text = text.replace("TEN FRESH NELLY", "10, fresh — Nehllie")

    aligned = recognizer.align(file, text)

    assert [word.written for word in aligned] == text.replace(",", "").replace("—", "").split()
    assert [phone.phone for phone in aligned[1].phones] == ["T", "EH", "N"]
    heard = recognizer.transcribe(file).words[-1]
    assert aligned[-1].start_s == pytest.approx(heard.start_s, abs=0.1)


@pytest.mark.parametrize(
    ("text", "reason"), [(" ... ", "no words"), ("привет", "how"), ("many words " * 200, "not fit")]
)
def test_text_that_cannot_be_aligned_is_refused(recognizer, speech, text, reason):
    with pytest.raises(DictateError, match=reason):
        recognizer.align(speech / NELLY, text)


@pytest.mark.parametrize("noise", ["rain", "running_tap", "doing_the_dishes", None])
def test_noise_and_digital_silence_give_no_words(recognizer, speech, tmp_path, noise):
    length = 20 * SAMPLE_RATE
    samples = read_audio(speech / "noise" / f"{noise}.opus") if noise else np.zeros(length)

    assert recognizer.transcribe(saved(samples[:length], tmp_path)).words == ()


@pytest.mark.parametrize("read_later", [False, True])
def test_a_bad_file_leaves_the_others_to_be_done(recognizer, speech, tmp_path, read_later):
    seconds = []
    results = recognizer.transcribe_files([tmp_path / "no.wav", speech / NELLY], seconds.append)
    results = iter(list(results)) if read_later else results

    with pytest.raises(DictateError, match="does not exist"):
        list(next(results).phrases)
    assert "waiting on you" in " ".join(phrase.text for phrase in next(results).phrases)
    assert sum(seconds) == pytest.approx(soundfile.info(speech / NELLY).duration, abs=0.01)
