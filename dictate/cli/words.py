"""`dictate words`: entries, dictionaries and undoing. Those with files are in word_files.py."""

import json
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path

from dictate.acoustic import catalog
from dictate.cli import word_files
from dictate.cli.terminal import complain, say
from dictate.errors import DictateError
from dictate.language.spoken_forms import fold
from dictate.profile import Profile
from dictate.vocabulary.describing import (
    LONGEST_QUOTE,
    was_heard,
    ways_to_say,
    what_was_taught,
    when,
)
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.progress import counted
from dictate.vocabulary.pronouncing import listened_for
from dictate.vocabulary.store import MY_WORDS, LessonKind, Vocabulary

_OWN_KINDS = (LessonKind.ADDED, LessonKind.IMPORT, LessonKind.DOCUMENTS)


def run(arguments: Namespace) -> int:
    profile = Profile.named(arguments.profile)
    profile.check()
    lexicon = cache(lambda: catalog.load_language(arguments.model).lexicon)
    return _ACTIONS[arguments.action or "list"](Vocabulary(profile, lexicon), arguments) or 0


def _add(vocabulary: Vocabulary, arguments: Namespace) -> None:
    entry = Entry(arguments.written, tuple(arguments.spoken), tuple(arguments.phones))
    if recordings := [Path(name) for name in arguments.audio]:
        from dictate.cli.batch import load_recognizer

        entry = load_recognizer(arguments, recordings).sounds_of(entry, recordings)
    dictionary = arguments.dictionary or MY_WORDS
    lesson = vocabulary.add([entry], dictionary)
    (listed,) = vocabulary.entries(dictionary, entry.written)
    quote = f"“{word_files.one_line(entry.written)[:LONGEST_QUOTE]}”"
    is_news = any(each.id == lesson for each in vocabulary.lessons())
    news = f"Added {quote} to" if is_news else f"{quote} is already in"
    sounds = listened_for(listed.entry, vocabulary.lexicon())
    say(f"{news} {listed.dictionary}: {', '.join(map(' '.join, sounds))}")
    word_files.warn_if_off(vocabulary, listed.dictionary)


def _suppress(vocabulary: Vocabulary, arguments: Namespace) -> None:
    entries = [Entry(written, suppressed=True) for written in arguments.written]
    names = ", ".join(entry.written for entry in entries)
    vocabulary.add(entries, arguments.dictionary or MY_WORDS)
    say(f"Never writing: {names}")
    word_files.warn_if_off(vocabulary, arguments.dictionary or MY_WORDS)


def _list(vocabulary: Vocabulary, arguments: Namespace) -> None:
    wanted = fold(arguments.search)
    for listed in vocabulary.entries(arguments.dictionary):
        texts = (listed.written, *(said for _, said, _ in listed.sayings))
        if wanted and not any(wanted in fold(text) for text in texts):
            continue
        if arguments.format == "json":
            entry = listed.entry
            fields = {
                "written": entry.written,
                "spoken": entry.spoken,
                "phones": [" ".join(phones) for phones in entry.phones],
                "pronunciations": [" ".join(sound) for sound in listed.sounds],
                "suppressed": entry.suppressed,
                "dictionary": listed.dictionary,
            }
            print(json.dumps(fields, ensure_ascii=False))
        else:
            written = word_files.one_line(listed.written)
            print(written, ways_to_say(listed.sayings), listed.dictionary, sep="\t")


def _remove(vocabulary: Vocabulary, arguments: Namespace) -> int:
    forms = list(dict.fromkeys(Entry(written).written for written in arguments.written))
    missing = [form for form in forms if not vocabulary.entries(arguments.dictionary, form)]
    for form in missing:
        complain(f"“{form}” is not there. Capitals count; `dictate words list TEXT` searches.")
    if present := [form for form in forms if form not in missing]:
        say(f"Removed {counted(vocabulary.remove(present, arguments.dictionary), 'word')}.")
    return 1 if missing else 0


def _history(vocabulary: Vocabulary, arguments: Namespace) -> None:
    for lesson in vocabulary.lessons():
        if lesson.is_about_words:
            print(lesson.id, when(lesson), word_files.one_line(what_was_taught(lesson)), sep="\t")


def _undo(vocabulary: Vocabulary, arguments: Namespace) -> None:
    lessons = {lesson.id: lesson for lesson in vocabulary.lessons()}
    if unknown := [number for number in arguments.lessons if number not in lessons]:
        raise DictateError(f"Nothing has the number {unknown[0]}; see `dictate words history`.")
    own = (n for n, it in lessons.items() if it.kind in _OWN_KINDS)
    if not (numbers := arguments.lessons or [*own][:1]):
        raise DictateError("There is nothing to undo.")
    vocabulary.undo(numbers)
    for number in dict.fromkeys(numbers):
        say(f"Undid: {word_files.one_line(what_was_taught(lessons[number]))}")


def _test(vocabulary: Vocabulary, arguments: Namespace) -> int:
    from dictate.cli.batch import load_recognizer

    trial = load_recognizer(arguments, [arguments.file]).try_word(arguments.file)
    print(f"words\t{word_files.one_line(trial.transcript.text)}")
    print(f"phones\t{' '.join(phone.phone for phone in trial.phones)}")
    if arguments.written and not was_heard(arguments.written, trial.transcript):
        complain(f"“{arguments.written}” was not recognised. Teach it with `words add --audio`.")
        return 1
    return 0


def _dictionaries(vocabulary: Vocabulary, arguments: Namespace) -> None:
    if arguments.change == "remove":
        vocabulary.remove_dictionary(arguments.name)
    elif arguments.change == "rename":
        vocabulary.change_dictionary(arguments.name, new_name=arguments.new_name)
    elif arguments.change == "tie":
        vocabulary.change_dictionary(arguments.name, application=arguments.application)
    elif arguments.change in ("on", "off"):
        vocabulary.change_dictionary(arguments.name, is_on=arguments.change == "on")
    for each in vocabulary.dictionaries():
        place = f"only in {each.application}" if each.application else "everywhere"
        size = counted(each.n_entries, "entry", "entries")
        print(each.name, "on" if each.is_on else "off", size, word_files.one_line(place), sep="\t")


_ACTIONS: dict[str, Callable[[Vocabulary, Namespace], int | None]] = {
    "add": _add,
    "suppress": _suppress,
    "list": _list,
    "remove": _remove,
    "import": word_files.import_files,
    "export": word_files.export,
    "learn": word_files.learn,
    "history": _history,
    "undo": _undo,
    "test": _test,
    "dictionaries": _dictionaries,
}
