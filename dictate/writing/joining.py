"""Fit a phrase into the text around the cursor."""

import re

CONTEXT_CHARACTERS = 80  # How much of the text on each side `fit` needs.

_AT_SENTENCE_START = re.compile(r"""(\A|\n|[.!?]["'”\u2019)\]]*)[\s"“\u2018(\[]*\Z""")
_AT_WORD_START = re.compile(r"""(\A|[\s(\[{“\u2018/—-]|(\A|[\s(\[{])["'])\Z""")
_AT_WORD_END = re.compile(r"""\Z|[\s.,;:!?)\]}”\u2019—]|["'](\Z|\W)""")


def fit(phrase: str, before: str, after: str) -> str:
    """The phrase with the spaces it needs, and with a capital if it begins a sentence."""
    if not phrase:
        return ""
    if _AT_SENTENCE_START.search(before) and phrase.split()[0].islower():
        phrase = phrase[0].upper() + phrase[1:]
    if not _AT_WORD_START.search(before):
        phrase = " " + phrase
    if not _AT_WORD_END.match(after):
        phrase += " "
    return phrase
