"""`dictate words import`, `export` and `learn`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dictate.cli.terminal import ProgressBar, complain, say
from dictate.errors import DictateError
from dictate.language.spoken_forms import fold
from dictate.vocabulary import arpa
from dictate.vocabulary.describing import ways_to_say
from dictate.vocabulary.progress import Progress, counted
from dictate.vocabulary.store import Vocabulary

_STEPS = 200


def import_files(vocabulary: Vocabulary, arguments: Namespace) -> int:
    failures = 0
    for path in arguments.files:
        try:
            if arpa.is_arpa(path):
                _import_model(vocabulary, path, arguments.preview)
            else:
                _import_words(vocabulary, path, arguments.dictionary, arguments.preview)
        except DictateError as error:
            complain(str(error))
            failures += 1
    return 1 if failures else 0


def _import_words(vocabulary: Vocabulary, path: Path, name: str | None, is_preview: bool) -> None:
    from dictate.vocabulary.importing import preview_import

    with _progress_bar() as progress:
        preview = preview_import(path, vocabulary, name, progress)
    for skipped in preview.skipped:
        complain(f"{path}, {skipped}")
    if not (preview.new or preview.present):
        raise DictateError(f"{path}: no word in it could be imported")
    say(f"{path}: {preview.summary}")
    if is_preview:
        for state, entries in (("new", preview.new), ("already there", preview.present)):
            for each in entries:
                print(one_line(each.entry.written), ways_to_say(each.sayings), state, sep="\t")
    elif preview.new:
        preview.apply(vocabulary)
        say(f"Added to {preview.destination}. `dictate words undo` takes it back.")
        warn_if_off(vocabulary, *preview.dictionaries)


def _import_model(vocabulary: Vocabulary, path: Path, is_preview: bool) -> None:
    from dictate.vocabulary import documents

    if is_preview:
        say(f"{path}: ARPA model with {counted(len(arpa.read_arpa(path)), 'word pair')}.")
        return
    learned = documents.learn(vocabulary, [path])
    if learned.problems:
        raise DictateError(learned.problems[0])
    say(f"{path}: ARPA model with {counted(learned.n_pairs, 'new word pair')}.")


def export(vocabulary: Vocabulary, arguments: Namespace) -> None:
    from dictate.vocabulary import exporting

    say(exporting.export(vocabulary, arguments.file, arguments.dictionary, arguments.format))


def learn(vocabulary: Vocabulary, arguments: Namespace) -> int:
    from dictate.vocabulary import documents

    with _progress_bar() as progress:
        learned = documents.learn(vocabulary, arguments.files, progress)
    for problem in learned.problems:
        complain(problem)
    if not learned.n_documents:
        return 1
    say(learned.summary)
    shown = learned.proposals[: max(arguments.most, 0) or None]
    proposed = {fold(each.written): each.written for each in learned.proposals}
    unproposed = [word for word in arguments.accept if fold(word) not in proposed]
    for word in unproposed:
        complain(f"“{word}” was not proposed; `dictate words add` adds any word.")
    accepted = [proposed[fold(word)] for word in arguments.accept if fold(word) in proposed]
    accepted += [each.written for each in shown if arguments.accept_all]
    if accepted := list(dict.fromkeys(accepted)):
        dictionary = arguments.dictionary or documents.FROM_DOCUMENTS
        documents.accept(vocabulary, accepted, dictionary)
        say(f"Added {counted(len(accepted), 'word')} to the dictionary “{dictionary}”.")
        warn_if_off(vocabulary, dictionary)
    elif shown:
        for each in shown:
            if arguments.format == "json":
                fields = {"written": each.written, "count": each.count, "context": each.context}
                print(json.dumps(fields, ensure_ascii=False))
            else:
                print(each.written, each.count, each.context, sep="\t")
        say(
            f"Showing {len(shown):,} of {counted(len(learned.proposals), 'proposed word')}; none "
            "was added. Run this again with --accept WORD or --accept-all."
        )
    return 1 if learned.problems or unproposed else 0


def warn_if_off(vocabulary: Vocabulary, *names: str) -> None:
    wanted = {name.lower() for name in names}
    for each in vocabulary.dictionaries():
        if each.name.lower() in wanted and not each.is_on:
            say(f"“{each.name}” is switched off; see `dictate words dictionaries`.")


def one_line(text: str) -> str:
    """With line breaks, tabs and control characters as escapes."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    )


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    bar, drawn = ProgressBar(_STEPS), 0

    def report(share: float) -> None:
        nonlocal drawn
        if (step := int(share * _STEPS)) > drawn:
            bar.advance(step - drawn)
            drawn = step

    try:
        yield report
    finally:
        bar.close()
