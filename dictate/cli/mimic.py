"""`dictate mimic`."""

from argparse import Namespace

from dictate.cli.terminal import complain
from dictate.language.spoken_forms import fold
from dictate.profile import Profile
from dictate.vocabulary.sayings import SPELLED
from dictate.vocabulary.store import Vocabulary
from dictate.writing.field import MemoryField
from dictate.writing.mimicry import mimicked
from dictate.writing.settings import WritingSettings
from dictate.writing.writer import Writer


def run(arguments: Namespace) -> int:
    profile = Profile.named(arguments.profile)
    field = MemoryField()
    writer = Writer(field, WritingSettings.load(profile))
    vocabulary = _written_by_spoken(Vocabulary(profile))
    for phrase in arguments.phrases:
        if notice := writer.write(mimicked(phrase, vocabulary)).notice:
            complain(notice)
    print(field.text())
    return 0


def _written_by_spoken(vocabulary: Vocabulary) -> dict[str, str]:
    in_use = {d.name for d in vocabulary.dictionaries() if d.is_on and not d.application}
    return {
        fold(said or listed.written): listed.written
        for listed in vocabulary.entries()
        if listed.dictionary in in_use
        for kind, said, _ in listed.sayings
        if kind == SPELLED
    }
