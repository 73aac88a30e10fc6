"""`dictate doctor`."""

from argparse import Namespace

from dictate.desktop import DEFAULT_HOTKEY, Desktop
from dictate.desktop.checks import Verdict, run_checks


def run(arguments: Namespace) -> int:
    status = 0
    with Desktop() as desktop:
        for check in run_checks(
            desktop,
            profile=arguments.profile,
            model=arguments.model,
            microphone=arguments.device,
            hotkey=arguments.hotkey or DEFAULT_HOTKEY,
        ):
            print(f"{check.name:<12}{check.verdict.value:<8}{check.message}", flush=True)
            status |= check.verdict is Verdict.BROKEN
    return status
