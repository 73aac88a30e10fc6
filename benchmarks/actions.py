"""What each command and window action costs at a usual size, and at ten times that.

Other parts have long recordings, adapting, dictating into a long document, and typing.
"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks import belongings
from benchmarks.belongings import Belongings, make_belongings
from benchmarks.measuring import Setup, print_table
from benchmarks.vocabulary_files import cpu_s, profile_in
from benchmarks.window_actions import window_times
from dictate.audio.files import read_audio
from dictate.learning.enrolment import enrol
from dictate.learning.phrases import KnownPhrase
from dictate.writing.settings import OwnCommand, WritingSettings

SCALES = (1, 10)
_TITLE = (
    f"CPU seconds, with `classic`. Usual is {belongings.ENTRIES:,} entries, "
    f"{belongings.CONTACTS} contacts, {belongings.LETTERS} letters, {belongings.PHRASES} stored "
    f"phrases, {belongings.COMMANDS} own commands and a document of "
    f"{belongings.DOCUMENT_WORDS:,} words"
)


def actions(setup: Setup):
    with tempfile.TemporaryDirectory() as scratch:
        usual, large = (dict(_times(setup, Path(scratch, str(n)), n)) for n in SCALES)
    rows = ({"Action": name, "Usual": usual[name], "Ten times": large[name]} for name in usual)
    print_table(_TITLE, rows)


def _times(setup, folder, scale):
    """A command's time is from start to exit, on a profile that holds all of the belongings."""
    made, home = make_belongings(setup, folder, scale), folder / "home"

    def timed(commands):
        for name, *arguments in commands:
            words = name.split("`")[1].split()
            yield name, cpu_s(home, "--model", "classic", *words, *arguments)

    yield from timed(_moving_in(folder))
    _add_phrases_and_commands(setup, profile_in(home), made)
    yield from timed(_daily(setup, made))
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # So that imports count.
        yield from fresh.submit(window_times, home, folder).result()
    yield from timed(_moving_out(folder))


def _add_phrases_and_commands(setup, profile, made: Belongings):
    recordings = setup.recordings("read-clean")[: made.scale * belongings.PHRASES]
    enrol(profile, [KnownPhrase(read_audio(each.audio), each.text) for each in recordings])
    names = dict.fromkeys(w for text in made.sentences[:400] for w in text.split() if w.isalpha())
    names = [name for name in names if name.islower()][: made.scale * belongings.COMMANDS]
    own = (OwnCommand(f"insert {name} paragraph", "The examination was normal.") for name in names)
    WritingSettings(commands=tuple(own)).save(profile)


def _moving_in(folder):
    return [
        ("`--help`",),
        ("`models list`",),
        ("`words import --preview`, Dragon", folder / "dragon.txt"),
        ("`words import`, Dragon", folder / "dragon.txt"),
        ("`words import`, contacts", folder / "contacts.vcf"),
        ("`words learn`", folder / "letters"),
    ]


def _daily(setup, made: Belongings):
    folder, short = made.folder, min(setup.recordings("read-clean")[:20], key=lambda r: len(r.text))
    return [
        ("`transcribe`, one short recording", short.audio),
        ("`transcribe --words`, with the contacts", folder / "contacts.vcf", short.audio),
        (f"`evaluate`, {belongings.READINGS} recordings", folder / "readings.tsv"),
        ("`align`, the same joined", folder / "readings.wav", made.read_text),
        ("`correct`", short.audio, short.text.lower()),
        (
            f"`mimic`, {belongings.PHRASES} phrases",
            *made.sentences[: made.scale * belongings.PHRASES],
        ),
        ("`commands list`",),
        ("`commands add`", "sign off", "--text", "Yours sincerely"),
        ("`words add`", "Zorvexa"),
        ("`words test`", short.audio),
        ("`words list`",),
        ("`words list`, searching", "zorv"),
        ("`words suppress`", "Catherine"),
        ("`words remove`", "Zorvexa"),
        ("`words history`",),
        ("`words dictionaries off`", "contacts"),
        ("`words dictionaries on`", "contacts"),
    ]


def _moving_out(folder):
    return [
        *((f"`words export`, {kind}", folder / f"out.{kind}") for kind in ("csv", "dict", "arpa")),
        ("`profiles export`", folder / "moved.sqlite"),
        ("`profiles import`", folder / "moved.sqlite"),
        ("`profiles private on`",),
        ("`forget --today`",),
        ("`words undo`, the Dragon import", "1"),
        ("`words dictionaries remove`", "contacts"),
        ("`profiles erase`", "moved", "--yes"),
    ]
