"""The window's share of `actions`: the CPU time of all threads, until they have come to rest."""

import os
import time
from functools import partial

_QUIET_S, _QUIET_CPU_S = 0.2, 0.006


def window_times(home, folder):
    os.environ.update(DICTATE_HOME=str(home), QT_QPA_PLATFORM="offscreen")
    return [(f"Window: {name}", seconds) for name, seconds in _times(folder)]


def _times(folder):
    started = time.process_time()
    from PySide6.QtWidgets import QApplication

    from dictate.gui.dictation import Backend
    from dictate.gui.window import MainWindow

    application = QApplication([])
    window = MainWindow("classic", Backend(list_microphones=list))
    window.dictation.model_loaded.disconnect()  # Or the stored phrases would set off adapting.
    window.show()
    while not window.dictation.model_name:
        _settle(application)
    yield "start, with the model", _settle(application) - started
    for name, deed in _deeds(window, folder):
        started = time.process_time()
        deed()
        yield name, _settle(application) - started
    started = time.process_time()
    window.shut_down()
    yield "quit", time.process_time() - started


def _settle(application):
    """Gives the process's CPU time as it was when it fell quiet."""
    while True:
        application.processEvents()
        before, until = time.process_time(), time.monotonic() + _QUIET_S
        while time.monotonic() < until:
            time.sleep(0.02)
            application.processEvents()
        if time.process_time() - before < _QUIET_CPU_S:
            return before


def _deeds(window, folder):
    from dictate.gui.vocabulary.reviews import HistoryDialog
    from dictate.writing.mimicry import mimicked

    document, editor, dialogs, do = window.document, window.editor, window.dialogs, window.commands

    def each_page(name):
        for title in dialogs.made[name].pages:
            dialogs.made[name].show_page(title)
            dialogs.made[name].repaint()

    def recover():
        document.journal.close()
        document.recover()

    yield "open docx", partial(document.open, folder / "document.docx")
    yield "open text", partial(document.open, folder / "document.txt")
    for kind in ("txt", "md", "docx"):
        yield f"save as {kind}", partial(document.save_to, folder / f"saved.{kind}")
    yield "copy all", do["copy"].trigger
    yield "paste it at the end", do["paste"].trigger
    yield "undo that", do["undo"].trigger
    yield "select all and cut", lambda: (editor.selectAll(), editor.cut())
    yield "undo the cut", do["undo"].trigger
    yield "a phrase", partial(window.routing.deliver, mimicked("give five milligrams period"))
    yield "recover after a crash", recover
    yield "larger type", do["larger"].trigger
    yield "dark colours", do["Dark"].trigger
    yield "resize", partial(window.resize, 800, 600)
    yield "transcribe the sample", do["sample"].trigger
    yield "correction list", window.page.correct
    window.correcting.close()
    for name in ("help", "settings", "learning", "vocabulary"):
        dialogs.close()
        yield name, do[name].trigger
        if name in ("settings", "learning"):
            yield f"every page of {name}", partial(each_page, name)
    vocabulary = dialogs.made["vocabulary"]
    yield "vocabulary history", vocabulary.show_history
    vocabulary.findChild(HistoryDialog).reject()
    yield "preview an import", partial(vocabulary.transfers.take, [folder / "contacts.vcf"])
    yield "light colours, with every dialog made", do["Light"].trigger
