"""Learn from corrections in the background, and adapt the model while nobody is speaking."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from dictate.errors import DictateError
from dictate.gui.background import Courier
from dictate.gui.user_profile import UserProfile
from dictate.learning.adaptations import Attempt
from dictate.learning.background import BackgroundAdapter
from dictate.session.dictated import Revision
from dictate.session.faults import explain
from dictate.session.teaching import Result, Teacher

if TYPE_CHECKING:
    from dictate.recognizer import Recognizer

_LULL_MS = 15_000  # A microphone may be on all day, so it is speech that adapting yields to.
_REWORDED = "That does not sound like what was said, so nothing was learned."


class Lessons(QObject):
    told = Signal(str)
    learned = Signal()
    adapting = Signal(float)
    adapted = Signal(object)  # An Attempt, or a DictateError.

    def __init__(
        self, profile: UserProfile, recognizer: Callable[[], "Recognizer | None"], courier: Courier
    ) -> None:
        super().__init__()
        self.adapter: BackgroundAdapter | None = None
        self.n_waiting = 0
        self._profile, self._recognizer, self._courier = profile, recognizer, courier
        self._teacher = Teacher()
        self._thread = ThreadPoolExecutor(1, "lessons")  # One, to keep them in order.
        self._lull = QTimer(self, singleShot=True, interval=_LULL_MS)
        self._lull.timeout.connect(lambda: self.adapter and self.adapter.set_live(False))

    def teach(self, revisions: Iterable[Revision], is_asked_for: bool = False) -> None:
        """Whoever used the correction list expects a lesson, and so is told if there is none."""
        recognizer = self._recognizer()
        if recognizer and self._profile.may_store:
            for revision in revisions:
                self.n_waiting += 1
                self._thread.submit(self._teach, recognizer, revision, is_asked_for)

    def use_model(self, name: str) -> None:
        self._close_adapter()
        if self._profile.usable:
            self.adapter = BackgroundAdapter(
                self._profile.usable,
                name,
                partial(self._courier.post, self._on_adapted),
                partial(self._courier.post, self.adapting.emit),
            )
            self.adapter.set_live(self._lull.isActive())
            self.adapter.phrase_added()

    def phrases_changed(self) -> None:
        if self.adapter:
            self.adapter.phrase_added()

    def adapt_now(self) -> None:
        if self.adapter:
            self.adapter.adapt_now()
        else:
            self.adapted.emit(DictateError("The model has not loaded yet. Try again in a moment."))

    def note_speech(self) -> None:
        if self.adapter and not self._lull.isActive():
            self.adapter.set_live(True)
        self._lull.start()

    def shut_down(self) -> None:
        """Waits for the lessons that are under way."""
        self._lull.stop()
        self._close_adapter()
        self._thread.shutdown()

    def _close_adapter(self) -> None:
        if self.adapter:
            self.adapter.close()
        self.adapter = None

    def _teach(self, recognizer: "Recognizer", revision: Revision, is_asked_for: bool) -> None:
        try:
            result = self._teacher.teach(recognizer, revision)
        except Exception as error:
            result = Result(f"Nothing was learned. {explain(error)}")
        if result.is_rewording and is_asked_for:
            result = Result(_REWORDED)
        self._courier.post(self._on_taught, result)

    def _on_taught(self, result: Result) -> None:
        self.n_waiting -= 1
        self.told.emit(result.notice)
        if result.changed_profile:
            self.phrases_changed()
            self.learned.emit()

    def _on_adapted(self, end: Attempt | DictateError) -> None:
        self.adapted.emit(end)
        if isinstance(end, DictateError):
            self.told.emit(str(end))
        elif end.is_kept:
            self.told.emit("Dictate has adapted to your voice.")
