"""Word error rate, counted as published results count it."""

from dataclasses import dataclass
from functools import cache

import jiwer
import regex
from whisper_normalizer.english import EnglishTextNormalizer

from dictate.language.foreign import lower_case

_LATIN, _OTHER_SCRIPT = regex.compile(r"\p{Latin}"), regex.compile(r"[^\p{Latin}\P{L}]")
_NOT_IN_WORDS = regex.compile(r"[\p{P}\p{S}]")


@dataclass(frozen=True)
class ErrorCounts:
    """Add these to pool recordings: `sum(counts, ErrorCounts())`, or just `sum(counts)`."""

    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0
    reference_words: int = 0

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def rate(self) -> float:
        """Errors for each reference word. With no reference words, the number of errors."""
        return self.errors / max(self.reference_words, 1)

    def __add__(self, other: "ErrorCounts") -> "ErrorCounts":
        return ErrorCounts(
            self.substitutions + other.substitutions,
            self.deletions + other.deletions,
            self.insertions + other.insertions,
            self.reference_words + other.reference_words,
        )

    def __radd__(self, zero: int) -> "ErrorCounts":
        return self if zero == 0 else NotImplemented


@cache
def _normalizer() -> EnglishTextNormalizer:
    return EnglishTextNormalizer()


def normalize(text: str, reference: str | None = None) -> str:
    """Remove the differences that are not errors: case, marks, spelling, how numbers look."""
    sample = reference or text
    if len(_OTHER_SCRIPT.findall(sample)) > len(_LATIN.findall(sample)):  # Its marks may be vowels.
        return " ".join(_NOT_IN_WORDS.sub(" ", lower_case(text)).split())
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")  # Or contractions would split.
    return " ".join(_normalizer()(text).split())


def count_errors(reference: str, hypothesis: str) -> ErrorCounts:
    """Both texts are normalised first. Either may be empty."""
    reference, hypothesis = normalize(reference), normalize(hypothesis, reference)
    found = jiwer.process_words(reference, hypothesis)
    return ErrorCounts(
        found.substitutions, found.deletions, found.insertions, len(reference.split())
    )
