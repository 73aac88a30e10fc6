"""What importing, adding and learning cost, and what learning gains."""

import lzma
import math
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from benchmarks.measuring import Setup, print_table
from dictate.language.lexicon import PHRASE_END, PHRASE_START, shipped_lexicon
from dictate.language.model import LanguageModel
from dictate.paths import EN_US, RESOURCES
from dictate.profile import Profile
from dictate.vocabulary.documents.sentences import sentences_of, words_of
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.live import LiveLanguage
from dictate.vocabulary.store import Vocabulary


def vocabulary_files(setup: Setup):
    with tempfile.TemporaryDirectory() as scratch:
        homes = {size: Path(scratch, str(size)) for size in (0, 20_000, 100_000)}
        print_table("Dictionaries (CPU time)", (_costs(home, size) for size, home in homes.items()))
        print_table("The window at 100,000 entries", _stalls(profile_in(homes[100_000])))
        print_table("Learning", _learning(Path(scratch, "learning"), setup.speech.parent / "text"))


def profile_in(home):
    return Profile(home / "profiles" / "default.sqlite")


def cpu_s(home, *arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "dictate", *map(str, arguments)]
    environment = os.environ | {"DICTATE_HOME": str(home)}
    subprocess.run(command, env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _costs(home, size):
    """The first 20,000 words are made up, so they need letter-to-sound; the rest are CMUdict's."""
    known = [w.decode() for w in shipped_lexicon().spellings.tolist() if w.isalpha()]
    draw, words = random.Random(0), {}
    while len(words) < min(size, 20_000):
        words[draw.choice(known)[:5] + draw.choice(known)[-4:]] = None
    home.mkdir()
    listed = [*words, *draw.sample(sorted(set(known) - words.keys()), size - len(words))]
    (home / "words.txt").write_text("\n".join(listed))
    import_s = cpu_s(home, "words", "import", home / "words.txt") if size else "-"
    command = ("transcribe", "--model", "classic", RESOURCES / "sample.opus")
    transcribe_s = cpu_s(home, *command)

    vocabulary = Vocabulary(profile_in(home))
    started = time.process_time()
    language = LiveLanguage(LanguageModel.load(EN_US), vocabulary.profile)
    language().grammar()
    load_ms, times_ms = 1000 * (time.process_time() - started), []
    for letter in "bcdfghj":
        started = time.process_time()
        vocabulary.add([Entry(f"zor{letter}axin")])
        language().grammar()
        times_ms.append(1000 * (time.process_time() - started))
    return {
        "words": size,
        "`words import`, s": import_s,
        "`transcribe` the sample, classic, s": transcribe_s,
        "loading them, ms": load_ms,
        "one more word live, median ms": statistics.median(times_ms),
    }


def _stalls(profile):
    """A stall is one turn of the event loop. Its wall time includes waits for Python's lock."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication, QWidget

    from dictate.gui.theme import Theme
    from dictate.gui.vocabulary import VocabularyWindow

    application = QApplication.instance() or QApplication([])
    parent = QWidget()
    window = VocabularyWindow(profile, Theme(parent), lambda: None, lambda: None, parent)
    table = window.table
    for name, action, is_done in [
        ("open", window.show, lambda: table.catalogue),
        ("search", lambda: window.search.setText("an"), lambda: True),
        ("clear the search", window.search.clear, lambda: True),
        ("sort", lambda: table.sort_by(2), lambda: True),
        ("select all", table.selectAll, lambda: True),
        (
            "remove one",
            lambda: (table.selectRow(3), window.remove_words()),
            window.banner.isVisible,
        ),
    ]:
        started, wall_s, own_s, step = time.perf_counter(), 0.0, 0.0, action
        while step is action or not (is_done() and table.is_settled):
            turn, turn_cpu = time.perf_counter(), time.thread_time()
            step()
            application.processEvents()
            wall_s = max(wall_s, time.perf_counter() - turn)
            own_s, step = max(own_s, time.thread_time() - turn_cpu), lambda: time.sleep(0.001)
        yield {
            "action": name,
            "done in, s": time.perf_counter() - started,
            "longest stall, ms": 1000 * wall_s,
            "in CPU time, ms": 1000 * own_s,
        }
    window.shut_down()


def _learning(home, texts):
    def lines(name):
        with lzma.open(texts / f"{name}.txt.xz", "rt", encoding="utf-8") as file:
            return file.readlines()

    source, learned, n_words = iter(lines("oanc-biomed")), [], 0
    while n_words < 1_000_000:
        learned.append(next(source))
        n_words += len(learned[-1].split())
    home.mkdir()
    (home / "learned.txt").write_text("".join(learned), "utf-8")
    learn_s = cpu_s(home, "words", "learn", home / "learned.txt")
    before = LanguageModel.load(EN_US)
    after = LiveLanguage(before, profile_in(home))()
    others = {name: lines(name) for name in ("oanc-government", "self-dialogue")}
    for name, text in {"oanc-biomed, the rest": list(source), **others}.items():
        pairs = _known_pairs("".join(random.Random(0).sample(text, 600)), before)
        yield {
            "a million words of oanc-biomed, CPU s": learn_s,
            "tested on": name,
            "pairs": len(pairs),
            "perplexity before": _perplexity(before, pairs),
            "after": _perplexity(after, pairs),
        }


def _known_pairs(text, shipped):
    """Both models are judged on the same words: those that the shipped one gives a probability."""
    sentences = (
        [PHRASE_START, *(w.lower() for t in sentence.split() for w in words_of(t)), PHRASE_END]
        for sentence in sentences_of(text)
    )
    pairs = (pair for sentence in sentences for pair in pairwise(sentence))
    return [pair for pair in pairs if all(pair) and shipped.probability(*pair) > 0]


def _perplexity(language, pairs):
    return math.exp(-statistics.fmean(math.log(language.probability(*pair)) for pair in pairs))
