"""`dictate profiles`."""

import sys
from argparse import Namespace
from pathlib import Path

from dictate.cli.terminal import can_ask, say
from dictate.errors import DictateError
from dictate.profile import Profile, managing


def run(arguments: Namespace) -> int:
    name = getattr(arguments, "name", None)
    name = arguments.profile if name is None else name
    if arguments.action == "create":
        managing.create_profile(name)
        say(f"Made the profile “{name}”. Choose it with --profile, or `dictate profiles use`.")
    elif arguments.action == "use":
        managing.choose_profile(name)
        say(f"The profile “{name}” now serves unless --profile names another.")
    elif arguments.action == "export":
        profile = Profile.named(name)
        managing.export_profile(profile, arguments.file)
        say(f"Copied the profile “{profile.name}” to {arguments.file}.")
    elif arguments.action == "import":
        _import(arguments.file, name or arguments.file.stem, arguments.allow_keys)
    elif arguments.action == "erase":
        return _erase(name, arguments.yes)
    elif arguments.action == "private":
        _private(Profile.named(name), arguments.state)
    else:
        print(*managing.profile_names(), sep="\n")
    return 0


def _import(file: Path, name: str, allows_keys: bool) -> None:
    pressing: list[str] = []

    def allows(commands: managing.KeyCommands) -> bool:
        pressing.extend(managing.describe_keys(commands))
        return allows_keys

    say(f"Imported the profile “{managing.import_profile(file, name, allows).name}”.")
    if pressing and not allows_keys:
        say("Its commands that press keys were left out, since keys can start any program:")
        say("\n".join(f"  {line}" for line in pressing))
        say("If you trust them, erase the profile and import it again with --allow-keys.")


def _private(profile: Profile, state: str | None) -> None:
    from dictate.learning.phrases import PRIVATE, is_private

    if state:
        profile.set_setting(PRIVATE, state == "on")
    print(f"Private mode is {'on' if is_private(profile) else 'off'} for “{profile.name}”.")
    if state == "on":
        say("What was stored earlier stays; `dictate forget` erases it.")


def _erase(name: str | None, is_agreed: bool) -> int:
    if name is None:
        raise DictateError("Name the profile to erase; `dictate profiles list` shows them.")
    if not is_agreed:
        Profile.named(name)
        if not can_ask():
            raise DictateError(f"Erasing “{name}” cannot be undone; add --yes to go ahead.")
        # Unlike `terminal.agrees`, Enter alone means no.
        print(f"Erase “{name}” and all that it has learned? [y/N] ", end="", file=sys.stderr)
        sys.stderr.flush()
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            say("Nothing was erased.")
            return 1
    managing.erase_profile(name)
    say(f"Erased the profile “{name}”.")
    return 0
