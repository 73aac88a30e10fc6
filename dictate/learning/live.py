"""Keep an acoustic model in step with a profile's adaptation, whichever process changes it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from threading import Lock
from typing import TYPE_CHECKING

from dictate.acoustic.model import AcousticModel, Evidence, Follower
from dictate.arrays import Array, Floats, unpack_arrays
from dictate.cancellation import Cancellation
from dictate.errors import DictateError
from dictate.language.model import LanguageModel
from dictate.profile import Profile

if TYPE_CHECKING:
    from dictate.learning.rereading import Rereader

REREADS = "rereads"  # If an adaptation has an array of this name, doubtful drafts are reread,
BOLDLY = "boldly"  # and with this one too, the transducer is trusted less.


class LiveModel:
    """An AcousticModel that looks for a change before each window. Threads may share it."""

    def __init__(
        self, unadapted: AcousticModel, profile: Profile, language: Callable[[], LanguageModel]
    ) -> None:
        self.unadapted, self._profile, self._language = unadapted, profile, language
        self.name, self.topology, self.settings = (
            unadapted.name,
            unadapted.topology,
            unadapted.settings,
        )
        self.frame_s, self.context_s = unadapted.frame_s, unadapted.context_s
        self.most_windows = unadapted.most_windows
        self._lock = Lock()
        self._token: int | None = None
        self._current: tuple[AcousticModel, Rereader | None] = (unadapted, None)
        self._is_by_phrase = False
        self._refresh()  # One that cannot be used is reported now.

    def by_phrase(self) -> "LiveModel":
        """For one live stream: it changes only at `follow`, which is called between phrases."""
        model = copy(self)
        model._is_by_phrase = True
        return model

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        model, rereader = self._current if self._is_by_phrase else self._refreshed()
        evidence = model.hear(samples, earlier, cancellation)
        return rereader.revised(evidence, self._language(), cancellation) if rereader else evidence

    def follow(self, earlier: Floats) -> Follower | None:
        return self._refreshed()[0].follow(earlier)

    def adapted(self, arrays: Mapping[str, Array]) -> AcousticModel:
        return self.unadapted.adapted(arrays)

    def _refreshed(self) -> tuple[AcousticModel, "Rereader | None"]:
        with suppress(DictateError):  # A profile that fails in mid-dictation must cost no phrase.
            self._refresh()
        return self._current

    def _refresh(self) -> None:
        with self._lock:
            with self._profile.reading() as database:
                token, packed = database.execute(
                    "SELECT token, CASE WHEN token IS NOT ? THEN CAST(arrays AS BLOB) END"
                    " FROM adaptations WHERE model = ?",
                    (self._token, self.name),
                ).fetchone() or (None, b"")
            if token != self._token:
                self._current = (self.unadapted, None) if token is None else self._loaded(packed)
                self._token = token

    def _loaded(self, packed: bytes) -> tuple[AcousticModel, "Rereader | None"]:
        try:
            arrays = unpack_arrays(packed)
            model = self.unadapted.adapted(arrays)
        except (ValueError, MemoryError) as error:
            raise DictateError(
                f"The adaptation of the {self.name} model in the profile “{self._profile.name}” "
                f"is damaged ({error}); remove it with `dictate adapt --reset`."
            ) from error
        if REREADS not in arrays:
            return model, None
        from dictate.learning.rereading import Rereader

        return model, Rereader(model, BOLDLY in arrays)
