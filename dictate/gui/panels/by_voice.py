"""Work any dialog by voice: say a label, "press KEY", or the text for the focused field.

A control is worked only if its label is the whole phrase, so dictation never presses one.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

from dictate.errors import DictateError
from dictate.gui.key_events import key_event
from dictate.language.expected import Expected
from dictate.language.spoken_forms import letters_of
from dictate.transcript import Word
from dictate.writing.commands import commands, phrases_of
from dictate.writing.field import Key, MemoryField
from dictate.writing.keys import likely_key_names, said_key
from dictate.writing.settings import Punctuation, WritingSettings, spoken_phrase
from dictate.writing.writer import Writer

IS_RECORDING = "isRecording"  # A dialog with this property set takes all speech for itself.
_MOST_ITEMS = 40  # Of one list.
_FOR_THE_CALLER = {"sleep", "wake", "microphone_off", "help"}
_STANDARD = QDialogButtonBox.StandardButton
_ALSO_CALLED = {  # Their labels differ between desktops.
    _STANDARD.Ok: ("okay", "ok"),
    _STANDARD.Discard: ("discard", "don't save"),
}
_EDITING_KEYS = {"scratch that": "z", "undo that": "z", "select all": "a"}  # With Ctrl.

_Field = QLineEdit | QTextEdit | QPlainTextEdit


@dataclass(frozen=True)
class _Target:
    label: str
    widget: QWidget
    work: Callable[[], object]
    is_button: bool = False  # The label of anything else is text, if a text field has the focus.


def active_dialog() -> QDialog | None:
    window = QApplication.activeModalWidget() or QApplication.activeWindow()
    return window if isinstance(window, QDialog) else None


def expected_in(dialog: QWidget) -> Expected:
    """It changes with the dialog's page and state, so ask again before each phrase."""
    labels = [phrase for target in _targets(dialog) if (phrase := _spoken(target.label))]
    phrases = [*labels, *(f"click {label}" for label in labels), "close", "cancel"]
    phrases += [f"press {name}" for name in likely_key_names()]
    phrases += [*_callers_phrases(), *(_EDITING_KEYS if _focused_field(dialog) else ())]
    return Expected(tuple(dict.fromkeys(phrases)))


def obey(dialog: QWidget, words: Sequence[Word], settings: WritingSettings | None = None) -> bool:
    """Whether the phrase was used. Those that work the microphone or ask for help never are.

    A press may open another dialog and wait for it, so it comes just after this has returned.
    """
    if dialog.property(IS_RECORDING):
        return True
    said = " ".join(word.spoken for word in words).split()
    phrase, field = " ".join(said), _focused_field(dialog)
    if not said or phrase in _callers_phrases():
        return False
    targets = list(_targets(dialog))
    found = _named([each for each in targets if each.is_button or not field], words)
    if not found and said[0] in ("click", "press"):
        found = _named(targets, words[1:])
    if said[0] == "press" and said[1:] and (key := said_key(said[1:])):
        _press(dialog, key)
    elif found:
        _work(found)
    elif phrase.removeprefix("click ") in ("close", "cancel"):
        QTimer.singleShot(0, dialog, dialog.close)
    elif field and phrase in _EDITING_KEYS:
        _press(dialog, Key(_EDITING_KEYS[phrase], frozenset({"ctrl"})))
    elif field:
        is_escaped = said[0] == "type" and bool(_named(targets, words[1:]))
        _type(field, words[is_escaped:], settings or WritingSettings())
    else:
        return False
    return True


def _callers_phrases() -> list[str]:
    return [p for each in commands() if each.action in _FOR_THE_CALLER for p in phrases_of(each)]


def _spoken(label: str) -> str:
    try:
        return spoken_phrase(label)
    except DictateError:
        return ""


def _named(targets: Sequence[_Target], words: Sequence[Word]) -> list[_Target]:
    """Buttons, if any of those with this label is one."""
    heard = {letters_of("".join(word.spoken for word in words))}
    heard |= {letters_of("".join(word.written for word in words))}
    heard -= {""}
    found = [t for t in targets if heard & {letters_of(t.label), letters_of(_spoken(t.label))}]
    return [target for target in found if target.is_button] or found


def _work(found: Sequence[_Target]) -> None:
    """Of several controls with one label, none is worked: each saying moves to the next."""
    widgets = list(dict.fromkeys(target.widget for target in found))
    dialog = widgets[0].window()
    focused = dialog.focusWidget()
    widget = widgets[(widgets.index(focused) + 1) % len(widgets) if focused in widgets else 0]
    if widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
        widget.setFocus(Qt.FocusReason.TabFocusReason)
    if len(widgets) == 1:
        # Of a dialog that Qt made, the controls' wrappers last only while its own is held.
        QTimer.singleShot(0, widget, lambda _dialog=dialog: found[0].work())


def _targets(dialog: QWidget) -> Iterator[_Target]:
    for widget in dialog.findChildren(QWidget):
        if widget.window() is dialog.window() and widget.isVisible() and widget.isEnabled():
            yield from _targets_in(widget)


def _targets_in(widget: QWidget) -> Iterator[_Target]:
    if isinstance(widget, QAbstractButton):
        box = widget.parent()
        standard = box.standardButton(widget) if isinstance(box, QDialogButtonBox) else None
        others = _ALSO_CALLED.get(standard or _STANDARD.NoButton, ())
        for label in (_unmarked(widget.text()), widget.accessibleName(), *others):
            yield _Target(label, widget, widget.click, is_button=True)
        return
    if isinstance(widget, QTabBar):
        for at in range(widget.count()):
            if widget.isTabEnabled(at) and widget.isTabVisible(at):
                show = partial(widget.setCurrentIndex, at)
                yield _Target(_unmarked(widget.tabText(at)), widget, show, is_button=True)
    elif isinstance(widget, QComboBox):
        for at in range(min(widget.count(), _MOST_ITEMS)):
            yield _Target(widget.itemText(at), widget, partial(_choose, widget, at))
    elif isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView):
        is_pages = widget.objectName() == "pages"
        for index in _rows_in_view(widget):
            select = partial(_select, widget, index.row(), str(index.data() or ""))
            yield _Target(str(index.data() or ""), widget, select, is_button=is_pages)
    if widget.accessibleName() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield _Target(widget.accessibleName(), widget, widget.setFocus)


def _unmarked(text: str) -> str:
    return text.replace("&&", " and ").replace("&", "")


def _rows_in_view(view: QAbstractItemView) -> list[QModelIndex]:
    model, root = view.model(), view.rootIndex()
    if model is None:
        return []
    first = max(view.indexAt(QPoint(2, 2)).row(), 0)
    rows = (model.index(row, 0, root) for row in range(first, first + _MOST_ITEMS))
    return [index for index in rows if index.isValid()]


def _select(view: QAbstractItemView, row: int, label: str) -> None:
    index = view.model().index(row, 0, view.rootIndex())
    if str(index.data()) == label:  # The list may have changed meanwhile.
        view.setCurrentIndex(index)


def _choose(box: QComboBox, at: int) -> None:
    box.hidePopup()
    box.setCurrentIndex(at)
    box.activated.emit(at)


def _press(dialog: QWidget, key: Key) -> None:
    top = QApplication.activePopupWidget() or dialog
    for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
        QApplication.postEvent(top.focusWidget() or top, key_event(key, kind))


def _focused_field(dialog: QWidget) -> _Field | None:
    widget: QWidget | None = dialog.focusWidget()
    if isinstance(widget, QComboBox | QAbstractSpinBox):
        widget = widget.findChild(QLineEdit)
    if isinstance(widget, _Field) and widget.isVisible() and widget.isEnabled():
        return None if widget.isReadOnly() else widget
    return None


def _type(field: _Field, words: Sequence[Word], settings: WritingSettings) -> None:
    if not isinstance(field, QLineEdit):
        cursor = field.textCursor()
        cursor.setPosition(cursor.selectionStart())
        cursor.setPosition(0, cursor.MoveMode.KeepAnchor)
        before = cursor.selection().toPlainText()
        field.insertPlainText(Writer(MemoryField(before), settings).preview(words))
        return
    at = field.selectionStart() if field.hasSelectedText() else field.cursorPosition()
    before = field.text()[:at]
    # One line holds a name or a search, and so gets no opening capital and no closing stop.
    writer = Writer(MemoryField(before or "and"), replace(settings, punctuation=Punctuation.SPOKEN))
    text = writer.preview(words).replace("\n", " ")
    if not field.hasSelectedText():  # A move of the cursor begins a new step of undo.
        field.setCursorPosition(0)
        field.setCursorPosition(at)
    field.insert(text if before else text.lstrip())
