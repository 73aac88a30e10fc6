"""Adapt in a child process of low priority, whenever enough phrases are new."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dictate import paths
from dictate.acoustic import catalog
from dictate.errors import DictateError
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.phrases import LEAST_PHRASES, PhraseStore, is_private
from dictate.profile import Profile

WAIT, GO = "wait", "go"  # What the child is told, a line at a time.
_LEAST_NEW_SHARE = 0.2  # Each attempt hears the old phrases again, so they grow rarer.
_MOST_NEW_PHRASES = 40
_CHILD = (sys.executable, "-m", "dictate.learning.child")


def is_due(profile: Profile, model: str) -> bool:
    phrases, last = PhraseStore(profile).listed(), Adaptations(profile).last_phrase_tried(model)
    n_new = sum(phrase.id > last for phrase in phrases)
    enough = min(max(LEAST_PHRASES, _LEAST_NEW_SHARE * len(phrases)), _MOST_NEW_PHRASES)
    return n_new >= enough and not is_private(profile)


class BackgroundAdapter:
    """Any thread may use any method, and none waits for adapting or for the profile.

    The callbacks come on a thread of its own. Each run that is not cancelled ends in one
    `on_result`. Recognizers pick a kept adaptation up by themselves.
    """

    def __init__(
        self,
        profile: Profile,
        model: str,
        on_result: Callable[[Attempt | DictateError], None],
        on_progress: Callable[[float], None] = lambda share: None,
    ) -> None:
        """`model` is as `catalog.resolve` gives it."""
        self._profile, self._model = profile, model
        self._on_result, self._on_progress = on_result, on_progress
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._child: subprocess.Popen[str] | None = None
        self._is_asked = self._is_forced = self._is_live = self._is_closed = False
        self._cancellations = 0

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def phrase_added(self) -> None:
        """Adapts if that is due. Also call it at start-up, and after erasing."""
        self._ask(is_forced=False)

    def adapt_now(self) -> None:
        self._ask(is_forced=True)

    def set_live(self, is_live: bool) -> None:
        """While this is on, no run starts, and one that has started stops at its next step."""
        with self._lock:
            self._is_live = is_live
            if self._child and self._child.stdin:
                with suppress(OSError, ValueError):  # It has just ended.
                    print(WAIT if is_live else GO, file=self._child.stdin, flush=True)
            self._wake()

    def cancel(self) -> None:
        """The profile stays as it was, unless the run was already complete."""
        with self._lock:
            self._is_asked = self._is_forced = False
            self._cancellations += 1
            if self._child:
                self._child.kill()

    def close(self) -> None:
        """Cancels, and waits for the child to be gone."""
        self._is_closed = True
        self.cancel()
        if (thread := self._thread) and thread is not threading.current_thread():
            thread.join()

    def _ask(self, is_forced: bool) -> None:
        with self._lock:
            self._is_asked = True
            self._is_forced |= is_forced
            self._wake()

    @property
    def _may_start(self) -> bool:
        return self._is_asked and not self._is_live and not self._is_closed

    def _wake(self) -> None:
        if self._may_start and not self._thread:
            self._thread = threading.Thread(target=self._serve, name="adapt", daemon=True)
            self._thread.start()

    def _serve(self) -> None:
        while True:
            with self._lock:
                if not self._may_start:
                    self._thread = None
                    return
                is_forced, cancellations = self._is_forced, self._cancellations
                self._is_asked = self._is_forced = False
            result: Attempt | DictateError | None = None
            try:
                if is_forced or is_due(self._profile, catalog.stored_name(self._model)):
                    result = self._run(cancellations)
            except DictateError as error:
                result = error
            except OSError as error:
                result = DictateError(f"Adapting could not start: {error.strerror}.")
            if result and cancellations == self._cancellations:
                self._on_result(result)

    def _run(self, cancellations: int) -> Attempt | DictateError | None:
        with self._lock:
            if cancellations != self._cancellations:
                return None
            child = self._child = subprocess.Popen(
                [
                    *_CHILD,
                    str(self._profile.path.absolute()),
                    self._model,
                    WAIT if self._is_live else GO,
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                # Python looks for modules there, so it must not be a folder of the user's.
                cwd=Path(paths.__file__).parent.parent,
                env=os.environ | {"DICTATE_MODELS": str(paths.models_home().absolute())},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0)
                | getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
            )
        result: Attempt | DictateError = DictateError(
            "Adapting stopped unexpectedly, and nothing was changed; try `dictate adapt`."
        )
        try:
            for line in child.stdout or ():
                match json.loads(line):
                    case {"progress": share}:
                        self._on_progress(share)
                    case {"attempt": fields}:
                        result = Attempt(**fields)
                    case {"error": message}:
                        result = DictateError(message)
        finally:
            with self._lock:
                self._child = None
            child.communicate()  # Closes its input, which ends it.
        return result
