import re
import shutil
from dataclasses import replace
from itertools import pairwise

import pytest

from dictate.acoustic.trained import ACOUSTIC_FILE, load_model
from dictate.cli.main import main
from dictate.errors import DictateError
from dictate.evaluation import count_errors
from dictate.features.kinds import MFCC
from dictate.learning.adaptations import Adaptations
from dictate.profile import Profile
from dictate.recognizer import Recognizer
from dictate.training.corpora import Utterance, held_out
from dictate.training.pipeline import GAUSSIAN_STAGES, Options, stage_folder, train
from dictate.training.recordings import Recordings


def figures(lines, pattern):
    return [float(found[1]) for line in lines if (found := re.search(pattern, line))]


def test_likelihood_rises_at_each_pass(tiny):
    likelihoods = figures(tiny.lines, r"log-likelihood (\S+)")

    assert len(likelihoods) == 10
    assert all(earlier < later for earlier, later in pairwise(likelihoods))


def test_it_recognises_held_out_phrases(tiny):
    recognizer = Recognizer(str(tiny.out))

    errors = sum(count_errors(u.text, recognizer.transcribe(u.audio).text) for u in tiny.tested)

    assert errors.reference_words > 25
    assert errors.rate < 0.35


def test_it_adapts_in_its_own_language(tiny, tmp_path):
    own = [u for u in tiny.utterances if u.speaker == tiny.utterances[0].speaker][:8]
    rows = "".join(f"{each.audio}\t{each.speaker}\t{each.text}\n" for each in own)
    (tmp_path / "own.tsv").write_text(f"audio\tspeaker\ttext\n{rows}")

    assert main(["adapt", "--model", str(tiny.out), str(tmp_path / "own.tsv")]) == 0

    (attempt,) = Adaptations(Profile.named()).attempts(load_model(tiny.out).name)
    assert attempt.n_phrases >= 6
    assert attempt.errors_before < attempt.n_words / 3


def test_a_recording_with_a_word_that_cannot_be_said_is_left_out(tiny):
    odd, source = (
        replace(tiny.utterances[0], text="one 中 two"),
        Recordings(tiny.language, MFCC, map),
    )

    assert source.read([odd]) == []
    assert "中" in source.left_out[odd]


def test_every_stage_reports_its_error(tiny):
    rates = figures(tiny.lines, r"([\d.]+)% of held-out words")

    assert len(rates) == len(GAUSSIAN_STAGES)
    assert rates[-1] < rates[0] / 2


def test_recordings_that_do_not_match_or_cannot_be_read_are_listed(tiny):
    listed = (tiny.out / "left-out.txt").read_text()

    assert all(str(each.audio) in listed for each in tiny.spoiled)
    assert len(listed.splitlines()) <= len(tiny.spoiled) + 3


def test_a_second_run_does_only_what_is_missing_and_ends_alike(tiny, tmp_path):
    out, lines = shutil.copytree(tiny.out, tmp_path / "copy"), []
    shutil.rmtree(stage_folder(out, GAUSSIAN_STAGES[-1]))
    (out / ACOUSTIC_FILE).unlink()

    train(tiny.utterances, tiny.language, out, Options(epochs=0), lines.append)

    assert [line for line in lines if line.endswith("...")] == [f"{GAUSSIAN_STAGES[-1]}..."]
    assert (out / ACOUSTIC_FILE).read_bytes() == (tiny.out / ACOUSTIC_FILE).read_bytes()


def test_other_recordings_start_it_anew(tiny, tmp_path):
    out = shutil.copytree(tiny.out, tmp_path / "copy")
    missing = [Utterance(tmp_path / f"{n}.wav", "someone", f"one {n}") for n in range(20)]

    with pytest.raises(DictateError, match=r"No recording can be used\. The first, .*\.wav"):
        train(missing, tiny.language, out, Options(epochs=0), lambda line: None)

    assert (out / ACOUSTIC_FILE).read_bytes() == (tiny.out / ACOUSTIC_FILE).read_bytes()


@pytest.mark.parametrize("n_speakers", [1, 3, 50])
def test_what_is_held_out_shares_no_speaker_or_else_no_text(tmp_path, n_speakers):
    utterances = [
        Utterance(tmp_path / f"{n}.wav", str(n % n_speakers), f"text {n // 2}") for n in range(500)
    ]

    tested = held_out(utterances)

    trait = "speaker" if n_speakers == 50 else "text"
    taught = {getattr(each, trait) for each in utterances if each not in tested}
    assert 40 <= len(tested) <= 50
    assert not taught & {getattr(each, trait) for each in tested}
