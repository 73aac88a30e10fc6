"""The process that a BackgroundAdapter starts. It reports in lines of JSON, and ends with its
input, and so with its parent."""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import asdict
from itertools import chain
from pathlib import Path


def main(profile_path: str, model: str, order: str) -> None:
    # Before NumPy loads: threads take their priority from the one that starts them.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent.
    with suppress(AttributeError, OSError):  # On Windows the parent sees to it.
        os.nice(19)

    from dictate.acoustic import catalog
    from dictate.errors import DictateError
    from dictate.learning.adapting import adapt
    from dictate.learning.background import GO
    from dictate.profile import Profile

    may_go, lock = threading.Event(), threading.Lock()

    def obey() -> None:
        for line in chain([order], sys.stdin):
            may_go.set() if line.strip() == GO else may_go.clear()
        os._exit(0)

    def report(**message: object) -> None:
        with lock, suppress(OSError):
            print(json.dumps(message), flush=True)

    def progress(share: float) -> None:
        # Unlike a signal, this never stops the process while it has the profile locked.
        may_go.wait()
        report(progress=share)

    threading.Thread(target=obey, daemon=True).start()
    try:
        progress(0.0)
        profile, language = Profile(Path(profile_path)), catalog.load_language(model)
        attempt = adapt(catalog.load(model), profile, progress, workers=1, shipped=language)
        report(attempt=asdict(attempt))
    except DictateError as error:
        report(error=str(error))
    os._exit(0)  # A thread that is reading the input would hold up an ordinary exit.


if __name__ == "__main__":
    main(*sys.argv[1:])
