"""Whether each thing that dictation needs works, and how to mend it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

import numpy as np

from dictate.acoustic import catalog, store
from dictate.arrays import Floats
from dictate.audio.microphone import Microphone
from dictate.desktop import DEFAULT_HOTKEY, Desktop, instance
from dictate.desktop.route import NoHotkeys
from dictate.errors import DictateError
from dictate.profile import Profile

_LISTEN_S = 1.0
_MICROPHONE_PATIENCE_S = 7.0


class Verdict(Enum):
    GOOD = "ok"
    LIMITED = "note"  # Dictation works, but could work better.
    BROKEN = "FAILED"


@dataclass(frozen=True)
class Check:
    name: str
    verdict: Verdict
    message: str  # Plain text. Unless all is good, it says what to do.


_Finding = tuple[Verdict, str]


def run_checks(
    desktop: Desktop,
    *,
    profile: str | None = None,
    model: str | None = None,
    microphone: str | None = None,
    hotkey: str = DEFAULT_HOTKEY,
) -> Iterator[Check]:
    """Each as it is finished; together they take a few seconds. Nothing is typed or stored."""
    checks: dict[str, Callable[[], _Finding]] = {
        "Microphone": lambda: _check_microphone(microphone),
        "Model": lambda: _check_model(model),
        "Hotkey": lambda: _check_hotkey(desktop, hotkey),
        "Typing": lambda: _check_typing(desktop),
        "Profile": lambda: _check_profile(profile),
    }
    for name, check in checks.items():
        try:
            yield Check(name, *check())
        except DictateError as error:
            yield Check(name, Verdict.BROKEN, str(error))


def _check_microphone(name: str | None) -> _Finding:
    outcome: SimpleQueue[_Finding] = SimpleQueue()
    # A driver that hangs must not take the other checks with it.
    Thread(target=lambda: outcome.put(_listen(name)), daemon=True).start()
    try:
        return outcome.get(timeout=_MICROPHONE_PATIENCE_S)
    except Empty:
        return Verdict.BROKEN, "The microphone does not answer. Plug it in again."


def _listen(name: str | None) -> _Finding:
    microphone, blocks = Microphone(name), SimpleQueue[Floats | Exception]()
    try:
        form = microphone.open(blocks.put)
        frames, peak, deadline = 0, 0.0, monotonic() + _MICROPHONE_PATIENCE_S - 1
        while frames < form.rate * _LISTEN_S:
            block = blocks.get(timeout=max(deadline - monotonic(), 0))
            if isinstance(block, Exception):
                raise block
            frames, peak = frames + len(block), max(peak, float(np.abs(block).max()))
    except Empty:
        return Verdict.BROKEN, f"“{form.device}” is not sending sound. Check its connection."
    except DictateError as error:
        return Verdict.BROKEN, str(error)
    finally:
        microphone.close()
    if not peak:
        return Verdict.BROKEN, f"“{form.device}” gives only silence. Unmute it, or choose another."
    return Verdict.GOOD, f"“{form.device}” is sending sound."


def _check_model(name: str | None) -> _Finding:
    model = catalog.load(name)
    model.topology.with_phones_first(catalog.load_language(name).lexicon.phone_names)
    if name is None and not store.is_installed():
        return Verdict.LIMITED, (
            f"Only the {model.name} model is here, and it makes many errors. "
            f"Get the {catalog.DEFAULT} one with: dictate models install"
        )
    return Verdict.GOOD, f"The {name or model.name} model loads."


def _check_hotkey(desktop: Desktop, hotkey: str) -> _Finding:
    if desktop.hotkey:
        return Verdict.GOOD, f"{desktop.hotkey} starts dictation."
    if not hotkey:
        return Verdict.LIMITED, "No hotkey is set."
    if instance.runs_elsewhere():
        return Verdict.LIMITED, "Not tried, because Dictate is running. Check it in the settings."
    try:
        desktop.bind_hotkey(hotkey, lambda _: None)
    except NoHotkeys as advice:
        return Verdict.LIMITED, str(advice)
    description = desktop.hotkey
    desktop.bind_hotkey(None, lambda _: None)
    return Verdict.GOOD, f"{description} is free."


def _check_typing(desktop: Desktop) -> _Finding:
    if desktop.problem:
        return Verdict.BROKEN, desktop.problem
    return Verdict.GOOD, f"Text goes to other applications by {desktop.route}."


def _check_profile(name: str | None) -> _Finding:
    profile = Profile.named(name)
    profile.check()
    state = "is sound" if profile.path.exists() else "is empty so far"
    return Verdict.GOOD, f"The profile “{profile.name}” {state}."
