"""Connect a session to the widgets."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from dictate.acoustic.catalog import EMBEDDED
from dictate.audio.microphone import AudioSource, Microphone, list_microphones
from dictate.cancellation import Cancellation
from dictate.gui.background import Courier
from dictate.gui.banner import Banner
from dictate.gui.editor import Editor
from dictate.gui.microphone_bar import MicrophoneBar
from dictate.session import Session, events
from dictate.session.events import State
from dictate.session.faults import explain

SHORTCUT = "F9"
_MUTED = "The microphone gives only silence. Unmute it, or choose another."
_STATUS = {
    State.OFF: ("Ready", f"Press {SHORTCUT} and speak"),
    State.OPENING: ("Opening the microphone…", "Wait a moment"),
    State.LISTENING: ("Listening", f"Press {SHORTCUT} to stop"),
    State.FINISHING: ("Finishing…", "The last words are on their way"),
}


@dataclass(frozen=True)
class Backend:
    """What lies outside the window, for tests to replace."""

    open_session: Callable[[events.Listener, str | None], Session] = Session
    microphone: Callable[[str | None], AudioSource] = Microphone
    list_microphones: Callable[[], list[str]] = list_microphones


class Dictation(QObject):
    """Lives on the window's thread, and knows only what the session's events have told it."""

    changed = Signal()

    def __init__(
        self,
        backend: Backend,
        model: str | None,
        courier: Courier,
        editor: Editor,
        bar: MicrophoneBar,
    ) -> None:
        super().__init__(editor)
        self.notice = Banner("Notice")
        self.file_banner = Banner("Transcription")
        self.state = State.OFF
        self.model_name: str | None = None
        self.is_broken = False  # Not even the embedded model loads.
        self._backend, self._courier, self._editor, self._bar = backend, courier, editor, bar
        self._wanted_model = model
        self._file: Cancellation | None = None
        self._file_has_text = False
        self._has_microphone = True
        self._is_muted = False
        self._microphone_problem = ""

        self._session = backend.open_session(lambda event: courier.post(self._on, event), model)
        bar.button.clicked.connect(self.toggle)
        bar.devices.activated.connect(self._on_device_chosen)
        bar.devices.about_to_open.connect(self._find_microphones)
        self._find_microphones()
        self._refresh()

    @property
    def is_idle(self) -> bool:
        """No text is on its way."""
        return self.is_broken or (self.state is State.OFF and not self.is_transcribing)

    @property
    def is_transcribing(self) -> bool:
        return self._file is not None

    @property
    def can_listen(self) -> bool:
        return not (self.is_transcribing or self.is_broken)

    def toggle(self) -> None:
        if self._session.is_on:
            self._session.stop()
        else:
            self._listen()

    def stop(self) -> None:
        self._session.stop()
        if self._file:
            self._file.request()

    def transcribe(self, path: Path) -> None:
        self.notice.hide()
        self._file, self._file_has_text = self._session.transcribe_file(path), False
        self.file_banner.begin_task(f"Transcribing {path.name}", self._file.request)
        self._refresh()

    def load_model(self, name: str) -> None:
        self._wanted_model = name
        self._session.load_model(name)

    def report(self, problem: str) -> None:
        self.notice.tell(problem, is_problem=True)

    def shut_down(self) -> None:
        self._session.close()

    def _listen(self) -> None:
        self._session.start(self._backend.microphone(self._bar.devices.device))
        self._on_state(State.OPENING)  # Its event comes later, and we are no longer idle.

    def _on(self, event: events.Event) -> None:
        match event:
            case events.Level(peak) if self.state is State.LISTENING:
                self._bar.meter.show_peak(peak)
            case events.Partial(transcript=transcript):
                self._editor.show_live(transcript.text)
            case events.Final(transcript=transcript):
                self._editor.settle(transcript.text)
            case events.StateChanged(state):
                self._on_state(state)
            case events.MuteChanged(muted, has_sounded):
                self._is_muted = muted
                self._set_microphone_problem(_MUTED if muted and not has_sounded else "")
                self._refresh()
            case events.MicrophoneFailed(message):
                self._set_microphone_problem(message)
                self._find_microphones()
            case events.RecognitionFailed(message):
                self.report(message)
            case events.ModelLoaded(name):
                self.model_name, self.is_broken = name, False
                self._refresh()
            case events.ModelFailed(message):
                self._on_model_failed(message)
            case events.FileProgress(fraction):
                self.file_banner.set_progress(fraction)
            case events.FileText(transcript) if transcript.words:
                self._editor.append_phrase(transcript.text, as_paragraph=not self._file_has_text)
                self._file_has_text = True
            case events.FileFinished():
                self._on_file_finished(event)

    def _on_state(self, state: State) -> None:
        self.state = state
        if state is State.LISTENING:
            self._has_microphone, self._is_muted = True, False
            self._set_microphone_problem("")
        elif state is State.OFF:
            self._editor.show_live("")
        self._refresh()

    def _on_model_failed(self, message: str) -> None:
        if self.model_name is None and self._wanted_model != EMBEDDED:
            self.load_model(EMBEDDED)
            message += "\nThe built-in model is used instead."
        elif self.model_name is None:
            self.is_broken = True
            self.stop()
        self.report(message)
        self._refresh()

    def _on_file_finished(self, event: events.FileFinished) -> None:
        self._file = None
        self.file_banner.hide()
        if event.error:
            self.report(event.error)
        elif not (self._file_has_text or event.cancelled):
            self.notice.tell(f"No speech was found in {event.path.name}.")
        self._refresh()

    def _on_device_chosen(self) -> None:
        if self._session.is_on:
            self._listen()

    def _find_microphones(self) -> None:
        self._courier.run(self._backend.list_microphones, self._on_found, self._on_none_found)

    def _on_found(self, names: list[str]) -> None:
        self._bar.devices.set_devices(names)
        if not self._has_microphone:
            self._has_microphone = True
            self._set_microphone_problem("")
            self._refresh()

    def _on_none_found(self, error: Exception) -> None:
        self._bar.devices.set_devices([])
        self._has_microphone = False
        self._set_microphone_problem(explain(error))
        self._refresh()

    def _set_microphone_problem(self, problem: str) -> None:
        if problem:
            self.report(problem)
        elif self.notice.label.text() == self._microphone_problem:
            self.notice.hide()
        self._microphone_problem = problem

    def _refresh(self) -> None:
        status, hint = _STATUS[self.state]
        if self.is_broken:
            status, hint = "No model", "Install Dictate again"
        elif self._file:
            status, hint = "Transcribing…", "Press Esc to cancel"
        elif self.state is State.OFF and not self._has_microphone:
            status, hint = "No microphone", "You can still transcribe a recording or the sample"
        elif self.state is State.LISTENING and self._is_muted:
            hint = "No sound is coming in. Is the microphone muted?"
        elif self.state is State.LISTENING and self.model_name is None:
            hint = "Go ahead: your words appear once the model has loaded"
        self._bar.show_state(self.state in (State.OPENING, State.LISTENING), status, hint)
        self._bar.button.setEnabled(self.can_listen)
        self.changed.emit()
