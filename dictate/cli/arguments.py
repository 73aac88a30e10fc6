"""Every command and option. Each command has a module of its name, with a `run` function."""

import argparse
from functools import partial
from pathlib import Path

from dictate.acoustic.catalog import DEFAULT, EMBEDDED, MODELS
from dictate.cli.learning_arguments import add_adapt_options, add_forget_options
from dictate.cli.train_arguments import add_train_options
from dictate.cli.vocabulary_arguments import add_profile_actions, add_word_actions, add_words_option
from dictate.cli.writing_arguments import add_command_actions, add_mimic_options


class _PrintVersion(argparse.Action):
    """Looks the version up only when asked, because doing so is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("dictate", version("dictate"))
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dictate", description="Offline dictation. With no command, opens the window."
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version")
    _add_common_options(parser, default=None)
    parser.add_argument("--background", action="store_true", help="start in the tray, or minimised")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def add_command(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        _add_common_options(command, default=argparse.SUPPRESS)  # Keeps any given before `name`.
        return command

    listen = add_command("listen", "print what the microphone hears, a line for each phrase")
    listen.add_argument("--device", metavar="NAME", help="the microphone (default: the system's)")
    listen.add_argument("--list-devices", action="store_true", help="name the microphones")

    transcribe = add_command("transcribe", "turn recordings into text or subtitles")
    kinds = "WAV, FLAC, MP3, Ogg or Opus; with the media extra, also m4a and video"
    transcribe.add_argument("files", nargs="+", metavar="FILE", help=kinds)
    transcribe.add_argument(
        "--format", choices=["text", "json", "srt", "vtt"], default="text", help="default: text"
    )
    transcribe.add_argument(
        "--output-dir", type=Path, metavar="FOLDER", help="write a file for each recording there"
    )
    transcribe.add_argument(
        "--overwrite", action="store_true", help="replace files that --output-dir already holds"
    )
    transcribe.add_argument(
        "--verbatim", action="store_true", help="obey no spoken punctuation and no format rules"
    )

    evaluate = add_command("evaluate", "measure word error rate and speed")
    evaluate.add_argument(
        "manifest", type=Path, metavar="MANIFEST", help="a table with audio, speaker and text"
    )

    for command in (transcribe, evaluate):
        add_words_option(command)

    align = add_command("align", "find the times of known words and their phones")
    align.add_argument("file", type=Path, metavar="FILE", help="a recording")
    align.add_argument("text", metavar="TEXT", help="what is said in it")
    align.add_argument("--anyway", action="store_true", help="even if it does not sound like TEXT")
    align.add_argument("--format", choices=["text", "json"], default="text", help="default: text")

    correct = add_command("correct", "teach what a short recording really says")
    correct.add_argument("file", type=Path, metavar="FILE", help="a recording of up to 45 seconds")
    correct.add_argument("text", metavar="TEXT", help="all that is said in it")

    toggle = add_command("toggle", "start or stop dictation in the running Dictate")
    toggle.set_defaults(request="toggle")
    edge = toggle.add_mutually_exclusive_group()
    for name in ("press", "release"):
        about = f"act as a {name} of the hotkey"
        edge.add_argument(f"--{name}", action="store_const", dest="request", const=name, help=about)

    doctor = add_command("doctor", "check the microphone, model, hotkey, typing and profile")
    doctor.add_argument("--device", metavar="NAME", help="the microphone (default: the window's)")
    doctor.add_argument("--hotkey", metavar="KEYS", help="the one to try, such as Ctrl+Alt+D")

    add_adapt_options(add_command("adapt", "fit the model to your voice"))
    add_train_options(add_command("train", "make a model from recordings and their text"))
    add_forget_options(add_command("forget", "erase corrections, recordings and journals"))

    add_common = partial(_add_common_options, default=argparse.SUPPRESS)
    add_word_actions(add_command("words", "add, import and learn your own words"), add_common)
    add_profile_actions(add_command("profiles", "create, move and erase profiles"), add_common)
    add_command_actions(add_command("commands", "show what can be said, and change it"), add_common)
    add_mimic_options(add_command("mimic", "treat each argument as a spoken phrase"))
    _add_model_actions(commands.add_parser("models", help="list, install, pack or remove models"))
    return parser


def _add_common_options(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--profile", metavar="NAME", default=default, help="whose words and settings to use"
    )
    parser.add_argument(
        "--model",
        metavar="MODEL",
        default=default,
        help=f"{', '.join(MODELS)} or a trained model's folder "
        f"(default: {DEFAULT}, or {EMBEDDED} until that is installed)",
    )


def _add_model_actions(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", title="actions", metavar="ACTION")
    list_ = actions.add_parser("list", help="show the models and which are ready")
    install = actions.add_parser("install", help=f"download and prepare the {DEFAULT} model")
    install.add_argument(
        "pack",
        nargs="?",
        type=lambda text: None if text == DEFAULT else Path(text),
        metavar="FILE",
        help="a model pack to install, in place of a download",
    )
    pack = actions.add_parser("pack", help="make a model pack, for a computer that is never online")
    pack.add_argument(
        "file",
        nargs="?",
        type=Path,
        default=Path(),
        metavar="FILE",
        help="or a folder to put it in",
    )
    for action in (install, pack):
        action.add_argument(
            "--from", dest="source", type=Path, metavar="FOLDER", help="use a copy made earlier"
        )
    remove = actions.add_parser("remove", help=f"delete the {DEFAULT} model")
    remove.add_argument("name", nargs="?", choices=[DEFAULT], help="may be left out")
    for each in (parser, list_, install, pack, remove):  # All profiles share the models.
        each.add_argument("--profile", default=argparse.SUPPRESS, help=argparse.SUPPRESS)
