"""`dictate forget`."""

import math
from argparse import Namespace
from datetime import date, datetime, time, timedelta

from dictate.errors import DictateError
from dictate.learning.erasing import erase, erase_voice
from dictate.profile import Profile


def run(arguments: Namespace) -> int:
    has_bound = arguments.since is not None or arguments.until is not None
    if has_bound == (arguments.today or arguments.all or arguments.voice):
        raise DictateError("Say what to erase: --today, --all, --voice, or --since and --until.")
    since = date.today().isoformat() if arguments.today else arguments.since
    start = -math.inf if since is None else _moment(since, is_end=False)
    end = math.inf if arguments.until is None else _moment(arguments.until, is_end=True)
    if start >= end:
        raise DictateError("--since is not before --until, so nothing was erased.")

    profile = Profile.named(arguments.profile)
    erased = erase_voice(profile) if arguments.voice else erase(profile, start, end)
    print(
        f"Erased from the profile “{profile.name}”: corrections {erased.n_corrections}, "
        f"recordings {erased.n_recordings}, journals {erased.n_journals}."
    )
    for model in erased.unadapted:
        print(f"The adaptation of {model} was made from them, and is gone too.")
    return 0


def _moment(text: str, is_end: bool) -> float:
    """In local time, unless it says otherwise."""
    try:
        try:
            day = date.fromisoformat(text) + timedelta(days=is_end)
        except ValueError:
            return datetime.fromisoformat(text).timestamp()
        return datetime.combine(day, time()).timestamp()
    except (ValueError, OverflowError, OSError):
        raise DictateError(
            f"{text!r} is not a time; write 2027-03-01 or '2027-03-01 14:30'."
        ) from None
