import numpy as np
import pytest

from dictate.audio.detector import N_FEATURES, STEP_SAMPLES
from dictate.training.augmentation import Augmenter
from dictate.training.detector_scenes import SCENE_STEPS, UNSURE, label, scene
from dictate.training.signals import white


@pytest.fixture(scope="module")
def samples():
    """Loud in steps 10 to 40, but for a stop's closure, and in steps 60 to 65."""
    levels = np.full(70, 1e-4, np.float32)
    levels[10:24] = levels[26:40] = levels[60:65] = 0.1
    return np.repeat(levels, STEP_SAMPLES) * white(np.random.default_rng(0), 70 * STEP_SAMPLES)


def late_teacher():
    return np.repeat(np.float32([0, 1, 0]), [12, 33, 25])


def test_labels_have_the_edges_of_the_sound_that_the_teacher_heard(samples):
    labels = label(samples, late_teacher()).labels

    assert labels.tolist() == np.repeat([0, 1, 0, UNSURE, 0], [10, 30, 20, 5, 5]).tolist()


def test_an_utterance_that_the_teacher_missed_is_not_used(samples):
    assert label(samples, np.zeros(70, np.float32)) is None


def test_scenes_are_finite_and_some_hold_no_speech(samples):
    rng, augmenter = np.random.default_rng(0), Augmenter(variety=2)

    scenes = [scene([label(samples, late_teacher())], augmenter, rng) for _ in range(15)]

    for features, labels in scenes:
        assert features.shape == (len(labels), N_FEATURES) == (SCENE_STEPS, N_FEATURES)
        assert np.isfinite(features).all()
    assert {bool((labels == 1).any()) for _, labels in scenes} == {False, True}
