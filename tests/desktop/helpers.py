import json
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

from dictate import paths
from dictate.audio.microphone import Microphone
from dictate.session import Session, events
from dictate.writing.field import Span
from dictate.writing.mimicry import mimicked
from tests.fakes import PATIENCE_S, Log

_SENTENCES = (
    "The Quick brown fox Jumps over the lazy Dog, 1234567890 times! Émile's café — ñandú, Straße;\n"
    'it cost €5 @ {x^2} `a` ~b~ [c|d] <e> #f $g %h &i *j (k) _l_ +m =n /o\\ "p"? Привет, 世界 😀\n'
)
HARD_TEXT = (_SENTENCES * 3)[:500]
MANY_SYMBOLS = "".join(map(chr, random.Random(0).sample(range(0x4E00, 0x9000), 250)))
QT_TARGET = [sys.executable, str(Path(__file__).with_name("qt_target.py"))]


def eventually(read, expected=True):
    """Waits for another process, and fails with the difference."""
    deadline = time.monotonic() + PATIENCE_S / 6
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.01)
    assert found == expected, f"{found!r} is not {expected!r}"


class Target:
    """What an application says of itself in a file."""

    def __init__(self, file, process=None):
        self.file, self.process = file, process

    def __getitem__(self, name):
        with suppress(FileNotFoundError, PermissionError):  # On Windows, while it is replaced.
            return json.loads(self.file.read_text())[name]

    def shows(self, expected, name="text"):
        eventually(lambda: self[name], expected)


def set_preferences(**values):
    lines = (f"{name}={value}\n" for name, value in {"first_start_done": "true", **values}.items())
    (paths.home() / "window.ini").write_text("[General]\n" + "".join(lines))


def write(desktop, text, focus=None):
    with desktop.aimed_at(focus or desktop.focus()) as field:
        field.replace(field.selection(), text)


def span_of(field, words):
    start = field.text().index(words)
    return Span(start, start + len(words))


def revise_a_sentence(desktop, target):
    """Deletes, moves and replaces across an accent and an emoji of several code points each."""
    write(desktop, "one cafe\u0301 👍🏽 two three")
    with desktop.aimed_at(desktop.focus()) as field:
        field.replace(span_of(field, " three"), "")
        field.select(span_of(field, "one"))
    write(desktop, "1")
    target.shows("1 cafe\u0301 👍🏽 two")
    with desktop.aimed_at(desktop.focus()) as field:
        field.replace(span_of(field, "cafe\u0301 👍🏽"), "and")
    target.shows("1 and two")


def say(desktop, writer, *phrases):
    """Returns the last phrase's notice."""
    for phrase in phrases:
        with desktop.aimed_at(desktop.focus()):
            outcome = writer.write(mimicked(phrase))
    return outcome.notice


def dictate_the_sample(desktop, microphone):
    """As the application does it, with the classic model. Returns what was recognised."""
    log, focus_of_phrase = Log(), {}

    def listen(event):
        if isinstance(event, events.Partial | events.Final):
            focus = focus_of_phrase.setdefault(event.phrase.number, desktop.focus())
            if isinstance(event, events.Final):
                write(desktop, event.transcript.text + " ", focus)
        log(event)

    desktop.begin()
    with Session(listen, "classic") as session:
        session.start(Microphone(recovers=True))
        log.wait_for(events.Level)
        microphone.play_sample()
    desktop.end()
    return "".join(text + " " for text in log.texts(events.Final))
