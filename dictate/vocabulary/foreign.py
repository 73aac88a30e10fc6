"""The user's words for a model with phones of its own.

A profile keeps only CMUdict's phones, so these words are pronounced from their spelling each time
that such a model is loaded.
"""

from collections.abc import Iterable
from contextlib import suppress

from dictate.errors import DictateError
from dictate.language.lexicon import Lexicon, Pronunciation
from dictate.language.text_graph import read_token_by, sounds_of
from dictate.language.user_lexicon import UserLexicon, UserWord
from dictate.vocabulary.entry import LONGEST_SPOKEN


def pronounce_by(text: str, lexicon: Lexicon) -> tuple[Pronunciation, ...]:
    words = text.split() if len(text) <= LONGEST_SPOKEN else []
    tokens = [read_token_by(word, lexicon, lexicon.pronunciations) for word in words]
    said = [token for token in tokens if any(map(str.isalnum, token.written))]
    if not said or not all(token.forms for token in said):
        raise DictateError(
            f"Cannot tell how {text[:40]!r} is said; give it a short spoken form in the model's "
            "language, without digits."
        )
    return tuple(sounds_of([word for token in said for word in token.forms[0]]))


class ForeignWords:
    """Remembers how the latest words were said, so that a change costs only its own."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._sounds: dict[str, tuple[Pronunciation, ...]] = {}

    def compiled(self, spellings: Iterable[tuple[int, str, str]]) -> UserLexicon:
        """Each is a dictionary, a written form and a spoken one. Those that cannot be said in
        this language are left out."""
        known, self._sounds, words = self._sounds, {}, []
        for dictionary, written, spoken in spellings:
            with suppress(DictateError):
                sounds = known.get(spoken) or pronounce_by(spoken, self._lexicon)
                self._sounds[spoken] = sounds
                words.append(UserWord(written, sounds, spoken, group=dictionary))
        return UserLexicon.empty().extended(words, self._lexicon)
