"""Start Qt and run the window."""

import os
import signal
from collections.abc import Callable

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from dictate.desktop.instance import Instance
from dictate.desktop.route import APPLICATION_ID
from dictate.gui.dictation import Backend
from dictate.gui.elsewhere import Elsewhere
from dictate.gui.window import MainWindow
from dictate.profile import Profile

_SMALLEST_POINT_SIZE = 10


def run_application(
    model: str | None,
    profile: Profile,
    instance: Instance,
    is_in_background: bool,
    on_no_display: Callable[[], None],
) -> int:
    """Qt cannot go on without a display, so the process exits after `on_no_display`."""

    def exit_if_fatal(kind: QtMsgType, _context: QMessageLogContext, _message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            on_no_display()
            os._exit(1)

    qInstallMessageHandler(exit_if_fatal)
    QApplication.setDesktopFileName(APPLICATION_ID)
    application = QApplication(["dictate"])
    qInstallMessageHandler(None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler never runs while Qt idles.

    application.setApplicationName("Dictate")
    application.setStyle("Fusion")
    font = application.font()
    font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINT_SIZE))
    application.setFont(font)

    window = MainWindow(model, Backend(), profile)
    application.setQuitOnLastWindowClosed(False)  # The window may be in the tray.
    window.closed.connect(application.exit)
    elsewhere = Elsewhere(window)
    instance.serve(elsewhere.on_request)
    elsewhere.tray.put_away() if is_in_background else window.show()
    if not (window.preferences.first_start_done or is_in_background):
        window.dialogs.show_welcome_once_placed()
    try:
        return application.exec()
    finally:
        window.shut_down()
