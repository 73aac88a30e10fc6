"""Rewrite the end of the last phrase, where a format rule bridges the pause after it."""

from collections.abc import Sequence
from dataclasses import replace

from dictate.transcript import Word
from dictate.writing import context
from dictate.writing.bridging import REACH_WORDS, bridge
from dictate.writing.composing import Composition, Ending, Surroundings, Thread, compose
from dictate.writing.settings import Punctuation, WritingSettings
from dictate.writing.tokens import PUNCTUATION, Token


def bridged(
    made: Composition,
    words: Sequence[Word],
    around: Surroundings,
    thread: Thread,
    settings: WritingSettings,
) -> Composition:
    """`made`, the composition of `words` alone, or one that also rewrites the end of the last."""
    earlier = thread.last_words
    if earlier and made.placed and around.may_revise and not around.selected:
        has_guess = thread.ending in (Ending.GUESSED, Ending.FIRMED)
        before = around.before[: len(around.before) - has_guess]
        seam = around.before[: len(around.before) - made.erased_before]
        seam += made.text[: made.placed[0].span.start]
        found = bridge(earlier, words, seam.rstrip()[-1:] in PUNCTUATION, settings)
        kept = before[: -len(found.old)] if found else ""
        is_as_left = found and before[len(kept) :].lower() == found.old.lower()
        if found and is_as_left and not context.takes_space_after(kept):
            made = compose(
                [_counted_from(len(earlier), token) for token in found.tokens],
                replace(around, before=kept),
                replace(thread, ending=Ending.PLAIN),
                settings.punctuation is not Punctuation.SPOKEN,
            )
            erased = made.erased_before + len(around.before) - len(kept)
            made, words = replace(made, erased_before=erased), found.words
    return replace(made, thread=replace(made.thread, last_words=tuple(words[-REACH_WORDS:])))


def _counted_from(first: int, token: Token) -> Token:
    return replace(token, words=range(max(token.words.start - first, 0), token.words.stop - first))
