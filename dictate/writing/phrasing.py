"""From a phrase's words to its finished tokens, before any thought of spaces and capitals."""

from collections.abc import Sequence

from dictate.transcript import Word
from dictate.writing.context import last_sentence
from dictate.writing.marks import Hearing, with_marks
from dictate.writing.prose import plain_words
from dictate.writing.rules import apply_rules
from dictate.writing.settings import Punctuation, WritingSettings
from dictate.writing.tokens import Kind, Token, tokens_of, without_fillers

_LEAD_WORDS = 8


def heard_tokens(words: Sequence[Word], settings: WritingSettings) -> list[Token]:
    tokens = tokens_of(words)
    return tokens if "fillers" in settings.rules_off else without_fillers(tokens)


def formatted_tokens(
    words: Sequence[Word], before: str, settings: WritingSettings, wary: bool = False
) -> list[Token]:
    sentence = last_sentence(before)
    hearing = Hearing(settings.punctuation is not Punctuation.AUTOMATIC, wary=wary)
    tokens = with_marks(heard_tokens(words, settings), sentence, hearing)
    lead = plain_words(sentence)[-_LEAD_WORDS:] if sentence.rstrip()[-1:].isalnum() else []
    if sentence.rstrip().endswith(("$", "§")):
        lead = ["section"]  # The sign labels a number as this word does.
    tokens = apply_rules(tokens, words, lead, settings.rules_off)
    if settings.punctuation is Punctuation.SPOKEN:
        # Only now, because the model's commas keep numbers apart.
        return [token for token in tokens if token.kind is not Kind.AUTOMATIC]
    return tokens
