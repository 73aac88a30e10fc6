"""A profile from elsewhere is refused, or is then as usable as one of our own."""

import io
import os
import sqlite3
from contextlib import closing, suppress

import numpy as np
import pytest

from dictate.arrays import pack_arrays, unpack_arrays
from dictate.cli.main import main
from dictate.errors import DictateError
from dictate.language.pairs import PairCounts
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.phrases import KnownPhrase, PhraseStore
from dictate.profile import Profile, managing
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.live import LiveLanguage
from dictate.vocabulary.store import LessonKind, Vocabulary
from dictate.writing.keys import read_keys
from dictate.writing.settings import OwnCommand, WritingSettings
from tests.fuzz.mutation import mutated, mutated_zip, rounds

COMMANDS = OwnCommand("sign off", "Yours"), OwnCommand("okay", keys=read_keys("alt+f2 enter"))
ODD_VALUES = [None, 0, 1, 2, -1, 2**29, 2**62, 0.5, 1e300, "", "x", "[]", "{}", "AH,", b"", b"x"]


@pytest.fixture
def file(tmp_path):
    """An export with a row in nearly every table."""
    profile = Profile.named()
    store, phrases = Vocabulary(profile), PhraseStore(profile)
    entries = [
        Entry("nginx", "engine x"),
        Entry("Z", phones="Z EH D"),
        Entry("um", suppressed=True),
    ]
    store.add(entries, pairs=PairCounts.of({("run", "nginx"): 2, ("<s>", "run"): 1}))
    adding = phrases.adding([KnownPhrase(np.zeros(1600, np.float32), "hello")])
    store.add((), kind=LessonKind.ENROLMENT, also=adding)
    attempt = Attempt("classic", 1.8e9, 1, 0, 0.1, 9, 2, 1, True)
    Adaptations(profile).record(attempt, phrases.listed(), {"bias": np.ones(3)})
    WritingSettings(commands=COMMANDS).save(profile)
    managing.export_profile(profile, tmp_path / "copy")
    return tmp_path / "copy"


def use(profile, language):
    store, phrases = Vocabulary(profile), PhraseStore(profile)
    LiveLanguage(language, profile)().grammar()
    assert all(listed.entry for listed in store.entries())
    for phrase in phrases.listed():
        phrases.samples(phrase)
    Adaptations(profile).attempts()
    WritingSettings.load(profile)
    store.undo([store.add([Entry("new", phones="N UW")])])


def imports(file, language):
    try:
        profile = managing.import_profile(file, "moved")
    except DictateError as error:
        assert str(file) in str(error) and managing.profile_names() == ["default"]
        return False
    use(profile, language)
    managing.erase_profile("moved")
    return True


def with_a_changed_value(rng, database):
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    cells = [
        (table, column, row[0], value)
        for (table,) in tables
        for rows in [database.execute(f"SELECT rowid, * FROM {table}")]
        for row in rows.fetchall()
        for (column, *_), value in list(zip(rows.description, row, strict=True))[1:]
    ]
    rich = [cell for cell in cells if cell[1] in ("pairs", "value", "sounds", "written", "audio")]
    table, column, row, value = rng.choice(rng.choice([cells, rich]))
    if isinstance(value, bytes):
        value = (mutated_zip if value.startswith(b"PK") else mutated)(rng, value)
    elif isinstance(value, str) and rng.random() < 0.8:
        value = mutated(rng, value.encode()).decode(errors="replace")
    else:
        value = rng.choice(ODD_VALUES)
    with suppress(sqlite3.IntegrityError), database:
        database.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (value, row))


@pytest.mark.native
def test_changed_values(file, language):
    sound, outcomes = file.read_bytes(), set()
    for rng in rounds(30):
        file.write_bytes(sound)
        with closing(sqlite3.connect(file)) as database:
            with_a_changed_value(rng, database)
        outcomes.add(imports(file, language))
    assert outcomes == {True, False}


def test_changed_bytes(file, language):
    sound, outcomes = file.read_bytes(), {imports(file, language)}
    used = [at for at, byte in enumerate(sound) if byte]
    for rng in rounds(20):
        damaged = bytearray(sound)
        for at in rng.sample(used, rng.randint(1, 3)):
            damaged[at] = rng.randrange(256)
        file.write_bytes(damaged)
        outcomes.add(imports(file, language))
    assert outcomes == {True, False}


def test_damaged_arrays_are_refused_or_small():
    sound = pack_arrays({"a": np.ones((2, 3), np.float32), "b": np.array([b"x"])})
    for rng in rounds(300):
        with suppress(ValueError):
            packed = mutated_zip(rng, sound)
            assert sum(array.nbytes for array in unpack_arrays(packed).values()) <= len(packed)


@pytest.mark.parametrize(
    ("save", "array"), [(np.savez_compressed, np.zeros(10**5)), (np.savez, np.array([print]))]
)
def test_arrays_are_neither_inflated_nor_unpickled(save, array):
    save(packed := io.BytesIO(), a=array)
    with pytest.raises(ValueError, match="damaged"):
        unpack_arrays(packed.getvalue())


def test_commands_that_press_keys_come_only_if_allowed(file, capsys):
    assert main(["profiles", "import", str(file), "wary"]) == 0
    assert "“okay” presses alt+f2 enter" in capsys.readouterr().err
    assert WritingSettings.load(Profile.named("wary")).commands == COMMANDS[:1]

    assert main(["profiles", "import", str(file), "trusting", "--allow-keys"]) == 0
    assert WritingSettings.load(Profile.named("trusting")).commands == COMMANDS


def test_rows_that_share_one_long_value_are_refused(file):
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DROP TABLE settings; CREATE TABLE settings (name TEXT)")
        database.executemany("INSERT INTO settings VALUES (?)", ((n,) for n in range(100)))
        database.execute(f"ALTER TABLE settings ADD value TEXT DEFAULT '\"{'a' * 10**5}\"'")
        database.commit()
    with pytest.raises(DictateError, match="more than its size"):
        managing.import_profile(file, "moved")


def test_importing_touches_nothing_beside_the_file(file):
    (journal := file.with_name("copy-journal")).write_bytes(b"SQLite would act on this")
    managing.import_profile(file, "moved")
    assert sorted(file.parent.iterdir()) == [file, journal]


def test_profiles_need_no_hard_links(file, monkeypatch):
    monkeypatch.delattr(os, "link")
    managing.create_profile("made")
    managing.import_profile(file, "moved")
    assert managing.profile_names() == ["default", "made", "moved"]
