"""`dictate listen`."""

import shutil
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from dictate.audio.microphone import Microphone, list_microphones
from dictate.cli.models import choose_model
from dictate.cli.terminal import complain, say, shows_progress
from dictate.errors import DictateError
from dictate.profile import Profile
from dictate.session import Session, events
from dictate.session.events import State
from dictate.writing.field import AppendOnlyField
from dictate.writing.outcome import Request
from dictate.writing.settings import WritingSettings
from dictate.writing.writer import Writer

_ERASE_LINE, _DIM, _NORMAL = "\r\x1b[K", "\x1b[2m", "\x1b[0m"


def run(arguments: Namespace) -> int:
    microphones = list_microphones()  # With none, fails before a model is fetched.
    if arguments.list_devices:
        print("\n".join(microphones))
        return 0
    if arguments.device not in (None, *microphones):
        raise DictateError(
            f"No microphone is called “{arguments.device}”. See: dictate listen --list-devices"
        )

    profile = Profile.named(arguments.profile)
    field = AppendOnlyField(lambda text: print(as_lines(text), end="", flush=True))
    writer = Writer(field, WritingSettings.load(profile), serves={Request.MICROPHONE_OFF})
    model = choose_model(arguments.model)
    inbox: SimpleQueue[events.Event | None] = SimpleQueue()
    with (
        _on_first_interrupt(lambda: inbox.put(None)),
        Session(inbox.put, model, profile) as session,
    ):
        session.expect(writer.expected())
        session.start(Microphone(arguments.device, recovers=True))
        return _print_until_off(inbox, session, writer)


def as_lines(text: str) -> str:
    """Each phrase ends its line, which stands for one spoken line break on either side of that."""
    text = text.strip(" ").removeprefix("\n")
    return text if not text or text.endswith("\n") else text + "\n"


def _print_until_off(
    inbox: "SimpleQueue[events.Event | None]", session: Session, writer: Writer
) -> int:
    status, has_warned = 0, False
    while True:
        event = inbox.get()
        if not isinstance(event, events.Level):
            words = event.transcript.words if isinstance(event, events.Partial) else ()
            _show_live_text(" ".join(writer.preview(words).split()))
        match event:
            case None:
                session.stop()
            case events.Final(transcript=transcript) if transcript.words:
                outcome = writer.write(transcript.words)
                session.expect(writer.expected())
                if outcome.notice:
                    say(outcome.notice)
                if outcome.request is Request.MICROPHONE_OFF:
                    session.stop()
            case events.StateChanged(State.LISTENING):
                say("Listening. Ctrl+C stops.")
            case events.StateChanged(State.OFF):
                return status
            case events.MuteChanged(muted=True) if not has_warned:
                has_warned = True  # A noise gate would bring this up at every pause.
                complain("The microphone gives only silence. Is it muted?")
            case events.MicrophoneLost(message):
                complain(f"{message} Waiting for it to come back.")
            case events.MicrophoneRestored(device):
                say(f"Listening to “{device}”.")
            case events.MicrophoneFailed(message) | events.RecognitionFailed(message):
                complain(message)
                status = 1
            case events.ModelFailed(message):
                raise DictateError(message)


def _show_live_text(text: str) -> None:
    """Only its end is shown, because a line that wraps cannot be erased."""
    if shows_progress():
        room = max(shutil.get_terminal_size().columns - 3, 1)
        print(_ERASE_LINE + _DIM + text[-room:] + _NORMAL, end="", file=sys.stderr, flush=True)


@contextmanager
def _on_first_interrupt(action: Callable[[], None]) -> Iterator[None]:
    """Ctrl+C or SIGTERM asks for a stop that keeps the last phrase. A second one kills."""
    stop_signals = (signal.SIGINT, signal.SIGTERM)

    def handle(*_: object) -> None:
        for number in stop_signals:
            signal.signal(number, signal.SIG_DFL)
        action()

    originals = {number: signal.signal(number, handle) for number in stop_signals}
    try:
        yield
    finally:
        for number, original in originals.items():
            signal.signal(number, original)
