"""How one user wants things written."""

from dataclasses import dataclass, replace
from enum import Enum

from dictate.errors import DictateError
from dictate.language.spoken_forms import fold, split_marks, spoken_forms
from dictate.profile import DamagedProfile, Profile
from dictate.vocabulary.entry import LONGEST_SPOKEN, Entry
from dictate.writing.commands import built_in_phrases
from dictate.writing.field import Key
from dictate.writing.keys import read_keys

_SETTING = "writing"


class Punctuation(Enum):
    AUTOMATIC = "automatic"  # The model's marks. "Period" and "comma" are words.
    SPOKEN = "spoken"
    BOTH = "both"


@dataclass(frozen=True)
class OwnCommand:
    """A whole phrase that writes a text or presses keys. Raises DictateError if it cannot."""

    phrase: str  # Kept as lower-case spoken words.
    text: str = ""
    keys: tuple[Key, ...] = ()

    def __post_init__(self) -> None:
        phrase = spoken_phrase(self.phrase)
        if bool(self.text.strip()) == bool(self.keys):
            raise DictateError(f"The command “{phrase}” needs either a text or keys.")
        object.__setattr__(self, "phrase", phrase)
        if self.text:
            object.__setattr__(self, "text", Entry(self.text).written)


def spoken_phrase(phrase: str) -> str:
    words = [split_marks(word)[1] for word in fold(phrase).split()]
    forms = [spoken_forms(word) for word in words if word] if len(phrase) <= LONGEST_SPOKEN else []
    if not forms or not all(forms):
        raise DictateError(
            f"“{phrase[:40]}” cannot be a command; use up to {LONGEST_SPOKEN} letters and digits."
        )
    return " ".join(word for form in forms for word in form[0])


@dataclass(frozen=True)
class WritingSettings:
    punctuation: Punctuation = Punctuation.BOTH
    rules_off: frozenset[str] = frozenset()  # Names in rules.RULES.
    commands: tuple[OwnCommand, ...] = ()

    @classmethod
    def load(cls, profile: Profile) -> "WritingSettings":
        stored = profile.setting(_SETTING, {})
        try:
            return cls(
                Punctuation(stored.get("punctuation", cls.punctuation.value)),
                frozenset(stored.get("rules_off", ())),
                tuple(
                    OwnCommand(own["phrase"], own["text"], read_keys(own["keys"]))
                    for own in stored.get("commands", ())
                ),
            )
        except (AttributeError, KeyError, TypeError, ValueError, DictateError) as error:
            raise DamagedProfile(profile.path, f"the setting {_SETTING} makes no sense") from error

    def save(self, profile: Profile) -> None:
        commands = [
            {"phrase": own.phrase, "text": own.text, "keys": " ".join(map(str, own.keys))}
            for own in self.commands
        ]
        stored = {"punctuation": self.punctuation.value, "rules_off": sorted(self.rules_off)}
        profile.set_setting(_SETTING, stored | {"commands": commands})

    def with_command(self, command: OwnCommand) -> "WritingSettings":
        """In place of any of the user's with the same phrase."""
        if command.phrase in built_in_phrases():
            raise DictateError(f"“{command.phrase}” is a built-in command; choose another phrase.")
        others = (own for own in self.commands if own.phrase != command.phrase)
        return replace(self, commands=(*others, command))

    def without_command(self, phrase: str) -> "WritingSettings":
        others = tuple(own for own in self.commands if own.phrase != spoken_phrase(phrase))
        if others == self.commands:
            raise DictateError(f"You have no command “{phrase}”. See `dictate commands`.")
        return replace(self, commands=others)
