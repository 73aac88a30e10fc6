"""Learn from the user's documents: count their word pairs, and propose their unknown words."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b
from pathlib import Path

from dictate.errors import DictateError
from dictate.language.pairs import PairCounts
from dictate.vocabulary.arpa import is_arpa, read_arpa
from dictate.vocabulary.documents.files import find_documents, read_document
from dictate.vocabulary.documents.mail import PartlyRead
from dictate.vocabulary.documents.proposals import Proposal, propose
from dictate.vocabulary.documents.sentences import count_pairs, sentences_of
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.progress import Progress, counted, unwatched
from dictate.vocabulary.store import LessonKind, Vocabulary

FROM_DOCUMENTS = "From documents"  # The dictionary of accepted proposals.
MOST_WORDS = 20_000_000  # At one go.
_DIGEST_BYTES = 8


@dataclass(frozen=True)
class Learned:
    lesson: int | None  # None if nothing was new.
    n_documents: int
    n_words: int
    n_pairs: int  # Different ones, in what had not been counted before.
    problems: list[str]  # One for each file that could not be read.
    proposals: list[Proposal]  # The commonest first. None of them has been added.

    @property
    def summary(self) -> str:
        read = f"Read {counted(self.n_words, 'word')} in {counted(self.n_documents, 'document')}"
        if self.lesson is None:
            return f"{read}; there were no new word pairs."
        return f"{read}, and learned {counted(self.n_pairs, 'word pair')}."


@dataclass
class _Reading:
    problems: list[str]
    sentences: Counter[str] = field(default_factory=Counter)
    models: dict[bytes, PairCounts] = field(default_factory=dict)  # By digest.
    n_documents: int = 0
    n_words: int = 0

    def add(self, file: Path, tick: Callable[[], object]) -> None:
        """A file that cannot be read adds a problem, and nothing else."""
        try:
            if is_arpa(file):
                model = read_arpa(file, tick)
                self.models[_digest(model.spellings.tobytes() + model.counts.tobytes())] = model
            else:
                self._add_prose(file, tick)
            self.n_documents += 1
        except DictateError as error:
            self.problems.append(str(error))
        if self.n_words > MOST_WORDS:
            raise DictateError(f"That is over {MOST_WORDS:,} words; learn from a part at a time.")

    def _add_prose(self, file: Path, tick: Callable[[], object]) -> None:
        found: list[str] = []
        n_words = 0
        try:
            for text in read_document(file):
                tick()
                found += (sentences := sentences_of(text))
                n_words += sum(sentence.count(" ") + 1 for sentence in sentences)
                if self.n_words + n_words > MOST_WORDS:
                    break
        except PartlyRead as error:
            if not found:
                raise
            self.problems.append(str(error))
        if not found:
            raise DictateError(f"{file}: there is no text in it")
        self.sentences.update(found)
        self.n_words += n_words


def learn(vocabulary: Vocabulary, paths: Iterable[Path], progress: Progress = unwatched) -> Learned:
    """From documents, folders of them and ARPA models, as one lesson."""
    paths = list(paths)
    known = _counted_before(vocabulary)
    files, problems = find_documents(paths, lambda: progress(0))
    read = _Reading(problems)
    for index, file in enumerate(files):
        progress(share := 0.3 * index / len(files))
        read.add(file, partial(progress, share))

    fresh, digests = _not_yet_counted(read.sentences, known)
    new_models = {digest: model for digest, model in read.models.items() if digest not in known}
    counts = count_pairs(fresh, lambda share: progress(0.3 + 0.4 * share))
    pairs = PairCounts.merged([counts, *new_models.values()])
    proposals = propose(read.sentences, vocabulary, lambda share: progress(0.7 + 0.3 * share))

    def remember(database: sqlite3.Connection, lesson: int) -> None:
        row = (lesson, digests + b"".join(new_models))
        database.execute("INSERT INTO counted_sentences VALUES (?, ?)", row)

    lesson = None
    if pairs:
        name = paths[0].absolute().name + f" and {len(paths) - 1:,} more" * (len(paths) > 1)
        lesson = vocabulary.add(
            (), kind=LessonKind.DOCUMENTS, name=name, pairs=pairs, also=remember
        )
    return Learned(lesson, read.n_documents, read.n_words, len(pairs), read.problems, proposals)


def accept(vocabulary: Vocabulary, words: Iterable[str], dictionary: str = FROM_DOCUMENTS) -> int:
    """Returns the lesson, which is apart from that of the word pairs."""
    return vocabulary.add(map(Entry, words), dictionary, name="from documents")


def _counted_before(vocabulary: Vocabulary) -> Counter[bytes]:
    with vocabulary.profile.reading() as database:
        rows = database.execute("SELECT digests FROM counted_sentences").fetchall()
    return Counter(
        digests[at : at + _DIGEST_BYTES]
        for (digests,) in rows
        for at in range(0, len(digests), _DIGEST_BYTES)
    )


def _not_yet_counted(
    sentences: Mapping[str, int], known: Counter[bytes]
) -> tuple[dict[str, int], bytes]:
    """Going by sentences, a document that was moved or edited adds only what is new in it."""
    fresh, digests = {}, []
    for sentence, count in sentences.items():
        digest = _digest(sentence.encode(errors="replace"))
        if (more := count - known[digest]) > 0:
            fresh[sentence] = more
            digests.append(digest * more)
    return fresh, b"".join(digests)


def _digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=_DIGEST_BYTES).digest()
