"""How well confidence foretells errors."""

from itertools import pairwise

import jiwer
import numpy as np

from benchmarks.measuring import BUILT_IN, print_table, transcribe_all
from dictate.evaluation import normalize
from dictate.recognizer import Recognizer

BOUNDS = (0, 0.5, 0.7, 0.9, 0.97, 1)


def which_are_right(reference, texts):
    """For each text of a transcript, whether it is among the words that align with the reference.

    A number is judged as a whole, with the words that the normaliser joins to it.
    """
    whole = normalize(" ".join(texts))
    aligned = jiwer.process_words(normalize(reference), whole).alignments[0]
    right = np.zeros(len(whole.split()), bool)
    for chunk in aligned:
        right[chunk.hyp_start_idx : chunk.hyp_end_idx] = chunk.type == "equal"

    pieces = [(index, piece) for index, t in enumerate(texts) for piece in normalize(t).split()]
    verdicts = np.ones(len(texts), bool)
    for chunk in jiwer.process_words(whole, " ".join(p for _, p in pieces)).alignments[0]:
        for offset, (index, _) in enumerate(pieces[chunk.hyp_start_idx : chunk.hyp_end_idx]):
            if len(right):
                verdicts[index] &= right[min(chunk.ref_start_idx + offset, chunk.ref_end_idx - 1)]
    return verdicts


def print_calibration(model, judged):
    """judged: pairs of a recording and its transcript."""
    right = np.concatenate([which_are_right(r.text, [w.text for w in t.words]) for r, t in judged])
    confidence = np.array([word.confidence for _, t in judged for word in t.words])
    groups = {
        f"{low} to {high}": (low <= confidence) & (confidence < high)
        for low, high in pairwise(BOUNDS)
    }
    groups["least confident tenth"] = confidence <= np.quantile(confidence, 0.1)
    rows = (
        {
            "Confidence": name,
            "Words": members.sum(),
            "Mean confidence": float(confidence[members].mean()),
            "Share right": float(right[members].mean()),
            "Share of all wrong words": float((~right[members]).sum() / (~right).sum()),
        }
        for name, members in groups.items()
        if members.any()
    )
    print_table(f"{model}: confidence, on held-out speakers", rows)


def built_in_calibration(setup):
    recordings = [
        recording
        for name in ("read-clean", "read-other", "crowd")
        for recording in setup.recordings(name, every=3)
        if recording.speaker in setup.held_out(name)
    ]
    for model in BUILT_IN:
        transcripts = transcribe_all(Recognizer(model), [r.audio for r in recordings])
        print_calibration(model, list(zip(recordings, transcripts, strict=True)))
