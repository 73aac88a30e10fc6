"""An application to type into. Usage: qt_target.py FILE [password]

It keeps its state in FILE, as JSON.
"""

import json
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

file, is_password = Path(sys.argv[1]), "password" in sys.argv[2:]
application = QApplication(["target"])
application.setApplicationName("notes")
application.setDesktopFileName("notes")
field = QLineEdit(echoMode=QLineEdit.EchoMode.Password) if is_password else QPlainTextEdit()
saves = []


def report():
    state = {
        "text": field.text() if is_password else field.toPlainText(),
        "selected": "" if is_password else field.textCursor().selectedText(),
        "is_focused": field.hasFocus(),
        "saves": len(saves),
    }
    file.with_suffix(".new").write_text(json.dumps(state))
    file.with_suffix(".new").replace(file)


soon = QTimer(singleShot=True, interval=0, timeout=report)
for change in (field.textChanged, field.selectionChanged, application.focusChanged):
    change.connect(lambda *_: soon.start())
QShortcut(QKeySequence("Ctrl+S"), field, lambda: (saves.append(1), report()))
field.setWindowTitle(file.stem)
field.resize(400, 300)
field.show()
report()
application.exec()
