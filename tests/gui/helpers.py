from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt

from dictate.audio import SAMPLE_RATE
from dictate.audio.phrase import Excerpt
from dictate.writing.mimicry import mimicked


def say(window, *phrases, doubted=()):
    """Each word lasts a second, and its sound is a level of a tenth of its place in the phrase."""
    for phrase in phrases:
        words = [replace(w, confidence=0.2) if w.spoken in doubted else w for w in mimicked(phrase)]
        levels = np.arange(1, len(words) + 1, dtype=np.float32) / 10
        window.routing.deliver(words, Excerpt(0, np.repeat(levels, SAMPLE_RATE)))
        window.dictation.refresh()


def notice(window):
    banner = window.dictation.notice
    return banner.label.text() if banner.isVisible() else ""


def click_word(qtbot, window, word):
    editor = window.editor
    point = editor.rect_at(editor.text().index(word) + 1).center() + QPoint(1, 0)
    qtbot.mouseClick(editor.viewport(), Qt.MouseButton.LeftButton, pos=point)
