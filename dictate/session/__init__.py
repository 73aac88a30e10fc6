"""Live dictation, free of any interface. The window and `dictate listen` drive the same one."""

from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

from dictate.audio.microphone import AudioSource
from dictate.audio.phrase import Phrase, Stage
from dictate.cancellation import Cancellation
from dictate.language.expected import Expected
from dictate.profile import Profile
from dictate.session.capture import Capture, Cutter
from dictate.session.events import Listener, State, StateChanged
from dictate.session.worker import Rewrite, Worker

if TYPE_CHECKING:
    from dictate.desktop import Focus
    from dictate.recognizer import Recognizer


# These two import on the session's threads, so that the microphone and window need not wait.
def _load_recognizer(model: str | None, profile: Profile | None) -> "Recognizer":
    from dictate.recognizer import Recognizer

    return Recognizer(model, profile)


def _make_cutter() -> Cutter:
    from dictate.audio.cutter import PhraseCutter

    return PhraseCutter()


class Session:
    """Starts loading `model` at once. Speech that comes before it is ready is kept.

    Any thread may use any method, and only `close` blocks. `listener` is called from several
    threads: it should pass the event on, and must not block, raise or call `close`.
    """

    def __init__(
        self,
        listener: Listener,
        model: str | None = None,
        profile: Profile | None = None,
        *,
        load_recognizer: Callable[[str | None], "Recognizer"] | None = None,
        make_cutter: Callable[[], Cutter] = _make_cutter,
    ) -> None:
        self.profile = profile  # A change counts from the next `load_model`.
        # Asked as each phrase begins, on the thread that detects speech. None is our own window.
        self.look_at_focus: Callable[[], Focus | None] = lambda: None
        self._focus: Focus | None = None
        self._is_in_phrase = False
        self._emit = listener
        self._make_cutter = make_cutter
        self._lock = RLock()  # Guards the state, and keeps its announcements in order.
        self._state = State.OFF
        self._capture: Capture | None = None  # The latest, whether open or not.
        self._worker = Worker(
            load_recognizer or (lambda name: _load_recognizer(name, self.profile)), listener
        )
        self._worker.load_model(model)

    @property
    def state(self) -> State:
        return self._state

    @property
    def is_on(self) -> bool:
        return self._state in (State.OPENING, State.LISTENING)

    @property
    def recognizer(self) -> "Recognizer | None":
        """The one in use, once a model has loaded. Other threads may use it too."""
        return self._worker.recognizer

    def expect(self, expected: Expected) -> None:
        """Listen for these commands and words from the next pass on."""
        self._worker.expected = expected

    def start(self, source: AudioSource, on_turn: Callable[[], None] | None = None) -> None:
        """Listen to `source`, in place of any other. Its samples are counted from zero.

        If it gives sound, `on_turn` is called between the last text of the others and its first.
        """
        with self._lock:
            previous = self._capture
            if previous:
                previous.stop()
            self._capture = Capture(
                source,
                self._make_cutter,
                self._emit,
                on_first_block=lambda capture: self._on_first_block(capture, on_turn),
                on_phrase=self._on_phrase,
                on_end=self._on_capture_end,
            )
            self._enter(State.OPENING)
            self._capture.start(previous)

    def stop(self) -> None:
        """Close the microphone. The state is OFF once the last of the text has been delivered."""
        with self._lock:
            if self._capture and self.is_on:
                self._capture.stop()
                self._enter(State.FINISHING)

    def load_model(self, model: str | None) -> None:
        """Change the model as soon as no phrase is under way."""
        self._worker.load_model(model)

    def transcribe_file(self, path: Path, rewrite: Rewrite = iter) -> Cancellation:
        """Speech that comes meanwhile is recognised after the file, whose phrases go through
        `rewrite` on the session's thread."""
        cancellation = Cancellation()
        self._worker.transcribe_file(path, cancellation, rewrite)
        return cancellation

    def close(self) -> None:
        """Stop, wait for the text of all that was said, and end the threads."""
        self.stop()
        if self._capture:
            self._capture.wait()
        self._worker.close()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _on_phrase(self, phrase: Phrase) -> None:
        if not self._is_in_phrase:
            self._focus = self.look_at_focus()
        self._is_in_phrase = phrase.stage is not Stage.ENDED  # After a cut, the speech goes on.
        self._worker.recognize(phrase, self._focus)

    def _on_first_block(self, capture: Capture, on_turn: Callable[[], None] | None) -> None:
        self._is_in_phrase = False
        if on_turn:
            self._worker.end_stream(on_turn)
        self._advance(capture, State.OPENING, State.LISTENING)

    def _on_capture_end(self, capture: Capture) -> None:
        with self._lock:
            if capture is self._capture:
                self.stop()
        self._worker.end_stream(lambda: self._advance(capture, State.FINISHING, State.OFF))

    def _advance(self, capture: Capture, before: State, after: State) -> None:
        with self._lock:
            if capture is self._capture and self._state is before:
                self._enter(after)

    def _enter(self, state: State) -> None:
        self._state = state
        self._emit(StateChanged(state))
