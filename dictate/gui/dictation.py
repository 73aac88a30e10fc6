"""Keep the microphone bar in step with a session, and pass on what it hears."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from dictate.acoustic.catalog import EMBEDDED
from dictate.audio.microphone import AudioSource, Microphone, list_microphones
from dictate.audio.playback import Hushed, Output, loudspeaker
from dictate.gui.background import Courier
from dictate.gui.banner import Banner
from dictate.gui.microphone_bar import MicrophoneBar
from dictate.gui.playing import Playing
from dictate.gui.user_profile import UserProfile
from dictate.profile import Profile
from dictate.session import Session, events
from dictate.session.events import State
from dictate.session.faults import explain
from dictate.writing.outcome import Mode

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

    open_session: Callable[[events.Listener, str | None, Profile | None], Session] = Session
    microphone: Callable[[str | None], AudioSource] = Microphone
    list_microphones: Callable[[], list[str]] = list_microphones
    loudspeaker: Output = loudspeaker


class Dictation(QObject):
    """Lives on the window's thread, and knows only what the session's events have told it."""

    changed = Signal()
    partial = Signal(events.Partial)
    final = Signal(events.Final)
    file_event = Signal(object)
    model_loaded = Signal(str)
    reported = Signal(str)

    def __init__(
        self,
        backend: Backend,
        model: str | None,
        profile: UserProfile,
        courier: Courier,
        bar: MicrophoneBar,
        playing: Playing,
    ) -> None:
        super().__init__(bar)
        self.notice = Banner("Notice")
        self.state = State.OFF
        self.model_name: str | None = None
        self.is_broken = False  # Not even the embedded model loads.
        self.is_transcribing = self.is_delivering = False  # The second, to another application.
        self.is_for_anywhere = False  # It was started from outside the window.
        self.hotkey = ""  # The global one, if it is bound.
        self.manner = profile.manner
        # Does a job once the phrases that came before it have been dealt with.
        self.in_turn: Callable[[Callable[[], None]], None] = lambda job: job()
        self._device = bar.devices.device
        self._is_hushed = False
        self._backend, self._courier, self._bar = backend, courier, bar
        self._profile, self._playing = profile, playing
        self._first_model = self._wanted_model = model
        self._has_microphone = True
        self._is_muted = self._is_lost = False
        self._microphone_problem = ""

        self.session = backend.open_session(
            lambda event: courier.post(self._on, event), model, profile.usable
        )
        bar.button.clicked.connect(self.toggle)
        bar.devices.about_to_open.connect(self._find_microphones)
        bar.devices.currentIndexChanged.connect(self._note_device)
        playing.changed.connect(self.refresh)
        self._find_microphones()
        self.refresh()

    @property
    def is_idle(self) -> bool:
        """No text is on its way."""
        is_busy = self.is_transcribing or self.is_delivering
        return self.is_broken or (self.state is State.OFF and not is_busy)

    @property
    def is_hearing(self) -> bool:
        return self.state is State.LISTENING and not self._is_lost

    @property
    def is_muted(self) -> bool:
        return self._is_muted

    @property
    def can_listen(self) -> bool:
        return not (self.is_transcribing or self.is_broken)

    def toggle(self) -> None:
        if self.session.is_on:
            self.session.stop()
        else:
            self.start(is_for_anywhere=False)
            self._catch_up()

    def start(self, is_for_anywhere: bool) -> None:
        """Be listening and awake. Any thread may call this."""
        if not self.can_listen:
            return
        self.is_for_anywhere = is_for_anywhere
        if self.manner.is_asleep and not (self.session.state is self.state is State.OFF):
            self.listen_anew(is_asleep=False)
        elif not self.session.is_on:
            self.manner.is_asleep = False
            self.session.start(self._source())

    def listen_anew(self, is_asleep: bool) -> None:
        """Sleep or wake for what is said from now on, and only that. Any thread may call this."""

        def turn() -> None:
            self.manner.is_asleep = is_asleep
            self.refresh()

        self.session.start(self._source(), lambda: self._courier.post(self.in_turn, turn))

    def listen(self) -> None:
        self.session.start(self._source())
        self._catch_up()

    def hush(self, is_hushed: bool) -> None:
        """Hear nothing while something else records the user."""
        self._is_hushed = is_hushed

    def load_model(self, name: str | None) -> None:
        self._wanted_model = name
        self.session.load_model(name)

    def report(self, problem: str) -> None:
        self.notice.tell(problem, is_problem=True)
        self.reported.emit(problem)

    def refresh(self) -> None:
        manner, is_listening = self._profile.manner, self.state is State.LISTENING
        status, hint = _STATUS[self.state]
        if self.is_broken:
            status, hint = "No model", "Install Dictate again"
        elif self.is_transcribing:
            status, hint = "Transcribing…", "Press Esc to cancel"
        elif self._playing.is_on:
            status, hint = "Playing…", "Speak when it has finished" * is_listening
        elif self.state is State.OFF and not self._has_microphone:
            status, hint = "No microphone", "You can still transcribe a recording or the sample"
        elif is_listening and self._is_lost:
            status, hint = "Waiting for the microphone", "Dictation goes on when it is back"
        elif is_listening and manner.is_asleep:
            status, hint = "Asleep", "Say “wake up”"
        elif is_listening and self._is_muted:
            hint = "No sound is coming in. Is the microphone muted?"
        elif is_listening and self.model_name is None:
            hint = "Go ahead: your words appear once the model has loaded"
        elif manner.mode is not Mode.NORMAL:
            status = f"{status} in {manner.mode.value} mode"
            hint = "Say “normal mode” to leave it" if is_listening else hint
        elif self.state is State.OFF and self.hotkey:
            hint += f", or {self.hotkey} in any application"
        is_on = self.state in (State.OPENING, State.LISTENING)
        self._bar.show_state(is_on, status, hint, is_on and manner.is_asleep)
        self._bar.button.setEnabled(self.can_listen)
        self.changed.emit()

    def _source(self) -> AudioSource:
        microphone, player = self._backend.microphone(self._device), self._playing.player
        return Hushed(microphone, lambda: player.is_audible or self._is_hushed)

    def _note_device(self) -> None:
        self._device = self._bar.devices.device

    def _catch_up(self) -> None:
        if self.session.is_on:
            self._on_state(State.OPENING)  # Its event comes later, and we are no longer idle.

    def _on(self, event: events.Event) -> None:
        match event:
            case events.Level(peak) if self.state is State.LISTENING:
                self._bar.meter.show_peak(peak)
            case events.Partial():
                self.partial.emit(event)
            case events.Final():
                self.final.emit(event)
                self.refresh()
            case events.StateChanged(state):
                self._on_state(state)
            case events.MuteChanged(muted, has_sounded):
                self._is_muted = muted and not (self._playing.is_on or self._is_hushed)
                self._set_microphone_problem(_MUTED if self._is_muted and not has_sounded else "")
            case events.MicrophoneFailed(message) | events.MicrophoneLost(message):
                self._is_lost = True
                self._set_microphone_problem(message)
                self._find_microphones()
            case events.MicrophoneRestored(device, is_another):
                self._on_state(self.state)
                if is_another:
                    self.notice.tell(news := f"The microphone is now “{device}”.")
                    self.reported.emit(news)
            case events.RecognitionFailed(message):
                self.report(message)
            case events.ModelLoaded(name):
                self.model_name, self.is_broken = name, False
                self.model_loaded.emit(name)
                self.refresh()
            case events.ModelFailed(message):
                self._on_model_failed(message)
            case events.FileProgress() | events.FileText() | events.FileFinished():
                self.file_event.emit(event)

    def _on_state(self, state: State) -> None:
        self.state = state
        if state is State.LISTENING:
            self._has_microphone, self._is_muted, self._is_lost = True, False, False
            self._set_microphone_problem("")
        self.refresh()

    def _on_model_failed(self, message: str) -> None:
        """If even the embedded model fails, the fault may be the profile's."""
        if self.model_name is None and self._wanted_model != EMBEDDED:
            self.load_model(EMBEDDED)
            message += "\nThe built-in model is used instead."
        elif self.model_name is None and self.session.profile:
            self.session.profile = None
            self._profile.give_up(message)
            self.load_model(self._first_model)
            message = self._profile.problem
        elif self.model_name is None:
            self.is_broken = True
            self.session.stop()
        self.report(message)
        self.refresh()

    def _find_microphones(self) -> None:
        self._courier.run(self._backend.list_microphones, self._on_found, self._on_none_found)

    def _on_found(self, names: list[str]) -> None:
        self._bar.devices.set_devices(names)
        if not self._has_microphone:
            self._has_microphone = True
            self._set_microphone_problem("")

    def _on_none_found(self, error: Exception) -> None:
        self._bar.devices.set_devices([])
        self._has_microphone = False
        if self.notice.isHidden():  # It must not hide news of a recovery or a damaged profile.
            self._set_microphone_problem(explain(error))
        self.refresh()

    def _set_microphone_problem(self, problem: str) -> None:
        if problem:
            self.report(problem)
        elif self.notice.label.text() == self._microphone_problem:
            self.notice.hide()
        self._microphone_problem = problem
        self.refresh()
