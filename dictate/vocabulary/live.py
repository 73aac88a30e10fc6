"""Keep a language model in step with a profile, whichever process changes it."""

from collections.abc import Iterable
from contextlib import suppress
from threading import Lock

from dictate.errors import DictateError
from dictate.language.lexicon import shipped_lexicon
from dictate.language.model import LanguageModel
from dictate.language.pairs import PairCounts
from dictate.language.user_bigram import UserBigram
from dictate.language.user_lexicon import UserLexicon, UserWord
from dictate.profile import Profile
from dictate.vocabulary import compiled
from dictate.vocabulary.foreign import ForeignWords


class LiveLanguage:
    """Call it for the language model of the moment. Threads may share it."""

    def __init__(self, shipped: LanguageModel, profile: Profile | None) -> None:
        self._shipped = self._language = shipped
        self._profile = profile
        self._foreign = ForeignWords(shipped.lexicon)
        self._lock = Lock()
        self._application = ""
        self._words: list[UserWord] = []
        self._suppressed: list[str] = []
        self._pairs = PairCounts.of({})
        self._revision: int | None = None
        self._bigram: UserBigram | None = None
        self._bigram_lessons: list[tuple[int, float]] | None = None
        if profile:
            self._follow(profile)  # One that cannot be used is reported now.

    def set_extras(
        self, words: Iterable[UserWord], suppressed: Iterable[str], pairs: PairCounts
    ) -> None:
        """To use beside the profile's, without storing them."""
        with self._lock:
            self._words, self._suppressed, self._pairs = list(words), list(suppressed), pairs
            self._revision = self._bigram_lessons = None

    def set_application(self, application: str) -> None:
        with self._lock:
            if application != self._application:
                self._application, self._revision = application, None

    def __call__(self) -> LanguageModel:
        with self._lock:
            if self._profile:
                with suppress(DictateError):  # If it fails in mid-dictation, no phrase is lost.
                    self._follow(self._profile)
            elif self._revision is None:
                self._bigram = self._shipped.bigram_of(self._pairs)
                self._revision = 0
                self._build(UserLexicon.empty(), [])
            return self._language

    def _follow(self, profile: Profile) -> None:
        lexicon, words, spellings = self._shipped.lexicon, UserLexicon.empty(), []
        with profile.reading() as database:
            revision = compiled.revision(database)
            if revision == self._revision:
                return
            if lexicon.is_english:
                words = compiled.active_words(database, self._application)
            else:
                spellings = compiled.active_spellings(database, self._application)
            suppressed = compiled.suppressed_words(database, self._application)
            lessons = compiled.lessons_with_pairs(database)
            pairs = compiled.stored_pairs(database) if lessons != self._bigram_lessons else None
        if not lexicon.is_english:
            words = self._foreign.compiled(spellings)
        elif lexicon is not shipped_lexicon():
            words = words.numbered_by(lexicon)
        if pairs is not None:
            self._bigram = self._shipped.bigram_of(PairCounts.merged([pairs, self._pairs]))
        self._revision, self._bigram_lessons = revision, lessons
        self._build(words, suppressed)

    def _build(self, words: UserLexicon, suppressed: list[str]) -> None:
        self._language = self._shipped.with_user(
            words.extended(self._words, self._shipped.lexicon),
            self._bigram,
            [*suppressed, *self._suppressed],
        )
