from dataclasses import replace
from types import SimpleNamespace

import pytest

from dictate.manifest import read_manifest
from dictate.training.corpora import Utterance, held_out
from dictate.training.language import prepare_language
from dictate.training.pipeline import Options, train


@pytest.fixture(scope="session")
def tiny(speech, language, tmp_path_factory):
    """A GMM from a flat start, on five minutes of real letters, numbers and commands.

    Two recordings have each other's text, and one is missing. Its phones are CMUdict's under other
    names, so it has only its own words.
    """
    folder, listed = tmp_path_factory.mktemp("tiny"), read_manifest(speech / "spelled/manifest.tsv")
    utterances = [Utterance(each.audio, each.speaker, each.text) for each in listed]
    taught = [each for each in utterances if each not in held_out(utterances)]
    first, second = [each for each in taught if len(each.text.split()) == 7][:2]
    spoiled = [replace(first, text=second.text), replace(second, text=first.text)]
    spoiled.append(replace(first, audio=folder / "missing.wav"))
    utterances = [each for each in utterances if each not in (first, second)] + spoiled

    words = sorted({word for each in utterances for word in each.text.lower().split()})
    sounds = ((w, sound) for w in words for sound in language.pronunciations(w))
    rows = (f"{word}\t{' '.join(f'{phone}_' for phone in sound)}\n" for word, sound in sounds)
    (folder / "lexicon.tsv").write_text("".join(rows))
    tested, out, lines = held_out(utterances), folder / "model", []
    (out / "work").mkdir(parents=True)
    texts = [each.text for each in utterances if each not in tested]
    own = prepare_language(texts, folder / "lexicon.tsv", [], out, lines.append)
    train(utterances, own, out, Options(epochs=0), lines.append)
    return SimpleNamespace(
        utterances=utterances, spoiled=spoiled, tested=tested, language=own, out=out, lines=lines
    )
