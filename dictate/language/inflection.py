"""English plurals and possessives, which sound alike."""

import re

from dictate.language.lexicon import Pronunciation

_HISSING = {"S", "Z", "SH", "ZH", "CH", "JH"}
_VOICELESS = {"P", "T", "K", "F", "TH"}
_MOST_WORDS = 4  # More is a snippet, not a name.


def can_inflect(written: str) -> bool:
    is_name = "\n" not in written and len(written.split()) <= _MOST_WORDS
    return is_name and written[-1].isalnum() and not re.search("['\u2019]s$", written)


def with_s(sound: Pronunciation) -> Pronunciation:
    if sound[-1] in _HISSING:
        return (*sound, "IH", "Z")
    return (*sound, "S" if sound[-1] in _VOICELESS else "Z")


def inflected(written: str, is_possessive: bool) -> str:
    if is_possessive:
        return written + "'s"
    if written.islower() and re.search("[^aeiou]y$", written):
        return written[:-1] + "ies"
    return written + ("es" if re.search("(s|x|z|ch|sh)$", written) else "s")
