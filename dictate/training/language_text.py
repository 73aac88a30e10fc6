"""From transcripts and documents to the word numbers that an n-gram is counted on."""

import re
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from dictate.arrays import Array
from dictate.errors import DictateError
from dictate.language.lexicon import PHRASE_END, PHRASE_START, Lexicon, Pronunciation
from dictate.language.stored import LONGEST_WORD, can_write
from dictate.language.text_graph import SpokenWord, read_token_by
from dictate.training.kneser_ney import GAP
from dictate.vocabulary.documents.files import find_documents, read_document
from dictate.vocabulary.documents.sentences import sentences_of

MOST_TEXT_WORDS = 20_000_000  # Each takes up to about 260 bytes of memory.
MOST_NEW_WORDS = 200_000  # The commonest are taken.
_MOST_GUESSES = 2
_OTHER_STOPS = re.compile("[\u0589\u061f\u06d4\u0964\u0965\u1362\u3002]")
_ADDRESS = re.compile(r"://|\w@\w|^www\.")


@dataclass(frozen=True)
class Text:
    spellings: list[str]
    words: Array  # Places in `spellings`, and GAPs. Each sentence is between its two marks.
    is_held_out: Array  # [word]: true throughout about one sentence in ten.
    new_words: dict[str, list[Pronunciation]]  # By letter-to-sound.
    unsayable: list[str]  # The commonest first.
    n_unsayable: int  # How often they occur.

    def numbered_by(self, lexicon: Lexicon) -> Array:
        return np.array([*(lexicon[word] for word in self.spellings), GAP])[self.words]


def documents_in(paths: Sequence[Path]) -> list[Path]:
    files, problems = find_documents(paths, lambda: None)
    if problems:
        raise DictateError(problems[0])
    return files


def read_sentences(transcripts: Iterable[str], documents: Sequence[Path]) -> list[str]:
    """A prompt counts once, however many speakers read it."""
    sentences = [each for text in dict.fromkeys(transcripts) for each in _sentences(text)]
    n_words = 0
    for path in documents:
        n_before = len(sentences)
        for text in read_document(path):
            sentences += (found := list(_sentences(text)))
            n_words += sum(sentence.count(" ") + 1 for sentence in found)
            if n_words > MOST_TEXT_WORDS:
                raise DictateError(f"{path}: over {MOST_TEXT_WORDS:,} words in all; use less text")
        if len(sentences) == n_before:
            raise DictateError(f"{path}: there is no text in it")
    return sentences


def spell_out(sentences: Sequence[str], lexicon: Lexicon) -> Text:
    """Each token counts as the words of its likeliest spoken form."""
    counts = Counter(token for sentence in sentences for token in sentence.split(" "))
    numbers = {PHRASE_START: 0, PHRASE_END: 1}
    new_words: dict[str, list[Pronunciation]] = {}
    unsayable: Counter[str] = Counter()

    def look_up(spelling: str) -> list[Pronunciation]:
        return new_words.get(spelling) or lexicon.pronunciations(spelling)

    def number(word: SpokenWord) -> int:
        spelling = word.spelling
        if spelling not in numbers and not lexicon.pronunciations(spelling):
            sounds = [sound for sound in word.pronunciations if len(sound) <= LONGEST_WORD]
            if lexicon.pronunciations(f"{spelling}."):
                spelling += "."
            elif sounds and can_write(spelling) and len(new_words) < MOST_NEW_WORDS:
                # The last is the word spelled out, if it may be an acronym.
                new_words[spelling] = sounds[:_MOST_GUESSES] + sounds[3:]
            else:
                return GAP
        return numbers.setdefault(spelling, len(numbers))

    said: dict[str, list[int]] = {}
    for text, count in tqdm(counts.most_common(), "Words", disable=None, leave=False, delay=1):
        if _ADDRESS.search(text):
            said[text] = [GAP]
        elif (token := read_token_by(text, lexicon, look_up)).forms:
            said[text] = [number(word) for word in token.forms[0]]
        elif any(map(str.isalnum, text)):
            said[text] = [GAP]
            unsayable[token.written] += count
        else:
            said[text] = []

    words, lengths, is_held_out = array("i"), [], []
    for sentence in sentences:
        own = [word for token in sentence.split(" ") for word in said[token]]
        if max(own, default=GAP) != GAP:
            words.extend((0, *own, 1))
            lengths.append(len(own) + 2)
            is_held_out.append(zlib.crc32(sentence.encode(errors="replace")) % 10 == 0)
    held_out = np.repeat(np.array(is_held_out, bool), np.array(lengths, int))
    return Text([*numbers], np.array(words), held_out, new_words, [*unsayable], unsayable.total())


def _sentences(text: str) -> Iterator[str]:
    """Capitals throughout are a corpus's habit, and no sign of acronyms."""
    for sentence in sentences_of(_OTHER_STOPS.sub("\n", text)):
        yield sentence.lower() if sentence.isupper() and sentence.isascii() else sentence
