"""Keep the profile's lessons in step with the text: at most one lesson for each phrase."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from dictate.session.dictated import Revision
from dictate.session.utterance import Utterance

if TYPE_CHECKING:
    from dictate.recognizer import Recognizer


@dataclass
class _Taught:
    changes: dict[range, str] = field(default_factory=dict)  # Those that fit the audio.
    judged: dict[tuple[range, str], bool] = field(default_factory=dict)
    lesson: int | None = None
    made_at: float = 0.0


@dataclass(frozen=True)
class Result:
    notice: str = ""
    changed_profile: bool = False
    is_rewording: bool = False


class Teacher:
    """Slow, and for one thread at a time."""

    def __init__(self) -> None:
        self._taught: WeakKeyDictionary[Utterance, _Taught] = WeakKeyDictionary()

    def teach(self, recognizer: "Recognizer", revision: Revision) -> Result:
        """A rewording teaches nothing, and leaves an earlier correction of those words standing."""
        utterance = revision.utterance
        if utterance not in self._taught and not any(revision.texts.values()):
            return Result()
        from dictate.learning.correction import correct
        from dictate.learning.phrases import is_private
        from dictate.vocabulary.store import Vocabulary

        if not recognizer.profile or utterance.audio is None or is_private(recognizer.profile):
            return Result()
        taught = self._taught.setdefault(utterance, _Taught())
        changes = self._fitting(recognizer, revision, taught)
        if changes == taught.changes:
            fits = (taught.judged[words, text] for words, text in revision.texts.items() if text)
            return Result(is_rewording=not all(fits))

        # The user may have erased our lesson since, and another may have taken its number.
        vocabulary, own = Vocabulary(recognizer.profile), (taught.lesson, taught.made_at)
        taken_back = [each.id for each in vocabulary.lessons() if (each.id, each.made_at) == own]
        if taken_back:
            vocabulary.undo(taken_back)
        taught.changes, taught.lesson = {}, None
        if not changes:
            return Result("The correction was taken back." * bool(taken_back), bool(taken_back))
        excerpt = utterance.excerpt()
        heard = utterance.words_within(excerpt)
        correction = correct(recognizer, excerpt.samples, heard, utterance.text_with(changes))
        if correction.lesson is None:
            return Result("", bool(taken_back))
        taught.changes, taught.lesson = changes, correction.lesson
        made = {each.id: each.made_at for each in vocabulary.lessons()}
        taught.made_at = made.get(correction.lesson, 0.0)
        words = ", ".join(f"“{entry.written}”" for entry in correction.entries)
        learned = f"Learned {words}." if words else "Learned from your correction."
        return Result(f"{learned} The phrase's audio is kept on this computer.", True)

    def _fitting(
        self, recognizer: "Recognizer", revision: Revision, taught: _Taught
    ) -> dict[range, str]:
        """Each change is judged alone, so that a good one cannot carry a rewording with it."""
        from dictate.hearing import Hearing, short_recording
        from dictate.learning.correction import examine

        utterance, changes = revision.utterance, dict(taught.changes)
        new = [(w, text) for w, text in revision.texts.items() if text]
        if unjudged := [each for each in new if each not in taught.judged]:
            excerpt = utterance.excerpt()
            hearing = Hearing(recognizer.decoder, short_recording(excerpt.samples))
            heard = utterance.words_within(excerpt)
            for words, text in unjudged:
                whole = utterance.text_with({words: text})
                taught.judged[words, text] = examine(hearing, heard, whole).fits
        for words, wanted in revision.texts.items():
            if wanted is None or taught.judged[words, wanted]:
                changes = {w: text for w, text in changes.items() if not set(w) & set(words)}
                changes |= {words: wanted} if wanted else {}
        return changes
