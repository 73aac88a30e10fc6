"""What a dictionary holds."""

import re
import unicodedata
from dataclasses import dataclass

from dictate.errors import DictateError

Phones = tuple[str, ...]

PHONES = frozenset(
    """AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W
    Y Z ZH""".split()  # noqa: SIM905
)
LONGEST_WRITTEN = 20_000  # Characters, for a snippet.
LONGEST_SPOKEN = 120
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Entry:
    """A word, phrase, symbol or snippet. Raises DictateError if it cannot be one.

    With neither spoken forms nor phones, it is said as it is written. Otherwise it is said only in
    those ways, which may include the written form.
    """

    written: str
    spoken: tuple[str, ...] = ()  # In ordinary spelling: "A one C", or a sound-alike "show grin".
    phones: tuple[Phones, ...] = ()  # Each in ARPAbet: a tuple, or a string for `read_phones`.
    suppressed: bool = False  # The word is never to be written.

    def __post_init__(self) -> None:
        written = _tidy(self.written).replace("\r\n", "\n").strip()
        spoken = tuple(dict.fromkeys(" ".join(_tidy(s).split()) for s in _each(self.spoken)))
        phones = tuple(dict.fromkeys(map(read_phones, _each(self.phones))))
        if not written or "" in spoken:
            raise DictateError("A written or spoken form is empty.")
        if len(written) > LONGEST_WRITTEN:
            raise DictateError(f"A written form may have at most {LONGEST_WRITTEN:,} characters.")
        if any(map(_UNPRINTABLE.search, (written, *spoken))):
            raise DictateError(f"{written[:40]!r} holds a character that cannot be typed.")
        if self.suppressed and (spoken or phones or len(written.split()) > 1):
            raise DictateError("Only a single word, with no spoken form, can be suppressed.")
        if spoken == (written,) and not phones:
            spoken = ()
        for name, value in (("written", written), ("spoken", spoken), ("phones", phones)):
            object.__setattr__(self, name, value)

    @property
    def spellings(self) -> tuple[str, ...]:
        """The texts from which pronunciations are worked out."""
        return self.spoken or (() if self.phones or self.suppressed else (self.written,))


def read_phones(phones: str | Phones) -> Phones:
    """From ARPAbet in either case, with or without stress digits."""
    names = phones.split() if isinstance(phones, str) else phones
    plain = tuple(name.upper().rstrip("012") for name in names)
    if unknown := [name for name in plain if name not in PHONES]:
        raise DictateError(f"{unknown[0][:20]!r} is not a phone; use {' '.join(sorted(PHONES))}.")
    if not 0 < len(plain) <= LONGEST_SPOKEN:
        raise DictateError(f"A pronunciation has from 1 to {LONGEST_SPOKEN} phones.")
    return plain


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _each(forms: "str | tuple[str, ...] | tuple[Phones, ...]") -> tuple[str, ...]:
    """A lone string is one form, not a form for each of its letters."""
    each = [forms] if isinstance(forms, str) else forms
    return tuple(form if isinstance(form, str) else " ".join(form) for form in each)
