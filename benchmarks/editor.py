"""What a phrase costs the window in a long document, with its journal, layout and painting."""

import os
import random
import statistics
import tempfile
import time
from unittest.mock import patch

import numpy as np

from benchmarks.measuring import print_table
from dictate.audio import SAMPLE_RATE
from dictate.audio.phrase import Excerpt
from dictate.writing.field import Span
from dictate.writing.mimicry import mimicked

WORDS, PARAGRAPH_WORDS, ROUNDS = 100_000, 100, 30
EARLIER_PHRASES = 300
PHRASE = "the patient was seen on march third comma and takes twenty milligrams daily period"


def editor(setup):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from dictate.gui.dictation import Backend
    from dictate.gui.window import MainWindow

    application = QApplication.instance() or QApplication([])
    prose = " ".join(each.text.lower() for each in setup.recordings("read-clean")).split()
    words = random.Random(0).choices(prose, k=WORDS)
    paragraphs = (words[at : at + PARAGRAPH_WORDS] for at in range(0, WORDS, PARAGRAPH_WORDS))
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, DICTATE_HOME=home):
        window = MainWindow("classic", Backend(list_microphones=list))
        window.show()
        window.editor.set_text("Zanzibar 😀 " + ".\n\n".join(map(" ".join, paragraphs)) + ".")
        window.editor.document().size()  # Finishes the layout.
        while not window.dictation.model_name:
            application.processEvents()
            time.sleep(0.02)
        title = f"The window in {WORDS:,} words: CPU time on its thread, in ms"
        print_table(title, _rows(application, window))
        window.shut_down()


def _rows(application, window):
    from PySide6.QtTest import QTest

    editor, routing = window.editor, window.routing
    audio = Excerpt(0, np.zeros(5 * SAMPLE_RATE, np.float32))

    def say(phrase):
        routing.deliver(mimicked(phrase), audio)
        window.dictation.refresh()
        routing.expected()

    def row(name, share, deed):
        times_ms = []
        for number in range(ROUNDS):
            at = editor.text().find("\n", round(share * len(editor.text()))) % (
                len(editor.text()) + 1
            )
            routing.preview(())
            editor.select(Span(at, at))
            application.processEvents()
            started = time.thread_time()
            deed(number)
            application.processEvents()
            times_ms.append(1000 * (time.thread_time() - started))
        return {"": name, "Median": statistics.median(times_ms), "Slowest": max(times_ms)}

    for _ in range(EARLIER_PHRASES):
        routing.deliver(mimicked(f"new paragraph {PHRASE}"), audio)
    for place, share in (("end", 1), ("middle", 0.5), ("top", 0)):
        yield row(f"A phrase at the {place}", share, lambda _: say(PHRASE))
    yield row("Live text", 0.4, lambda _: routing.preview(mimicked(PHRASE)))
    yield row("A key", 0.4, lambda _: QTest.keyClicks(editor, "x"))
    yield row("Select, with nine matches", 0.6, lambda _: say("select the"))
    yield row("Select, at the other end", 1, lambda _: say("select zanzibar"))
    yield row("Select with no match", 0.7, lambda _: say("select purple xylophones"))
