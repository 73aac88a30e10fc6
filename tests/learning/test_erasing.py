import os
import time

import numpy as np
import pytest

from dictate import paths
from dictate.cli.main import main
from dictate.language.pairs import PairCounts
from dictate.learning.adaptations import Adaptations
from dictate.learning.background import is_due
from dictate.learning.enrolment import enrol
from dictate.learning.erasing import erase
from dictate.learning.phrases import KnownPhrase, PhraseStore, is_private
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.store import LessonKind, Vocabulary

DAY_S = 24 * 3600


def teach(profile, word, days_ago):
    """A correction and a journal. Returns a piece of the stored audio."""
    samples = np.random.default_rng(days_ago).normal(0, 0.1, 16000).astype(np.float32)
    lesson = Vocabulary(profile).add(
        [Entry(word)],
        "Corrections",
        LessonKind.CORRECTION,
        pairs=PairCounts.of({("see", word): 1}),
        also=PhraseStore(profile).adding([KnownPhrase(samples, f"see {word}", f"{word}ish")]),
    )
    when = time.time() - days_ago * DAY_S
    journal = paths.home() / "journals" / profile.name / f"{days_ago}.journal"
    journal.parent.mkdir(parents=True, exist_ok=True)
    journal.write_text(f"I saw {word}.")
    os.utime(journal, (when, when))
    with profile.writing() as database:
        database.execute("UPDATE lessons SET made_at = ? WHERE id = ?", (when, lesson))
        query = "SELECT audio FROM phrases WHERE lesson = ?"
        return database.execute(query, (lesson,)).fetchone()[0][-40:-20]


def is_on_disk(trace):
    forms = [trace] if isinstance(trace, bytes) else [trace.encode(), trace.encode("utf-32-le")]
    files = [file.read_bytes() for file in paths.home().rglob("*") if file.is_file()]
    return any(form in content for form in forms for content in files)


@pytest.fixture
def traces(profile):
    Vocabulary(profile).add([Entry("typedword")])
    audio = {
        "olderword": teach(profile, "olderword", 10),
        "todayword": teach(profile, "todayword", 0),
    }
    Vocabulary(profile).remove(["nothing"])  # Compiles the lexicon, which holds the words too.
    assert all(map(is_on_disk, [*audio, *audio.values()]))
    return audio


def day(days_ago):
    return time.strftime("%Y-%m-%d", time.localtime(time.time() - days_ago * DAY_S))


@pytest.mark.parametrize(
    ("options", "gone"),
    [
        (["--today"], {"todayword"}),
        (["--since", f"{day(3)} 12:30"], {"todayword"}),
        (["--since", day(10), "--until", day(10)], {"olderword"}),
        (["--until", day(11)], set()),
        (["--all"], {"todayword", "olderword"}),
    ],
)
def test_the_span_leaves_the_disk_and_the_rest_stays(traces, options, gone):
    assert main(["forget", *options]) == 0

    for word, audio in traces.items():
        assert is_on_disk(word) == is_on_disk(audio) == (word not in gone)
    assert is_on_disk("typedword")


def test_a_lock_goes_with_its_journal_but_is_not_counted(traces, profile):
    folder = paths.home() / "journals" / profile.name
    (folder / "0.lock").touch()

    assert erase(profile).n_journals == 2
    assert not any(folder.iterdir())


def test_private_mode_is_switched_from_the_command_line(profile, capsys):
    for state in ("on", "off"):
        assert main(["profiles", "private", state]) == main(["profiles", "private"]) == 0

        assert capsys.readouterr().out.count(f"is {state} ") == 2
        assert is_private(profile) == (state == "on")


def test_the_voice_can_go_without_the_words(traces, profile):
    assert main(["forget", "--voice"]) == 0

    assert not any(map(is_on_disk, [*traces.values(), "todaywordish"]))
    assert len(Vocabulary(profile).entries()) == 3


@pytest.mark.parametrize(
    "options",
    [[], ["--since", "noon"], ["--all", "--until", day(1)], ["--since", day(0), "--until", day(5)]],
)
def test_an_unclear_span_erases_nothing(traces, options, capsys):
    assert main(["forget", *options]) == 1

    assert capsys.readouterr().err.count("\n") == 1
    assert all(map(is_on_disk, traces.values()))


def test_an_adaptation_goes_only_with_phrases_that_it_was_made_from(adapted, readings):
    with adapted.reading() as database:
        piece = database.execute("SELECT arrays FROM adaptations").fetchone()[0][20_000:20_020]
    since = time.time()
    enrol(adapted, readings[24:25])
    assert erase(adapted, since).unadapted == () and is_on_disk(piece)

    enrol(adapted, readings[24:30])
    assert erase(adapted, until=since).unadapted == ("classic",)

    assert not is_on_disk(piece) and Adaptations(adapted).attempts() == []
    assert is_due(adapted, "classic")
