"""Decode the same audio under many vocabularies, but run the acoustic model only once."""

from dictate.batch import recognize_files
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.recognizer import Recognizer
from dictate.transcript import Transcript


class RememberingModel:
    """Keeps the evidence for the latest few windows."""

    def __init__(self, model, most_windows=64):
        self._model, self._most, self._heard = model, most_windows, {}

    def __getattr__(self, name):
        return getattr(self._model, name)

    def hear(self, samples, earlier, cancellation):
        key = hash(samples.tobytes()), len(earlier)
        if (evidence := self._heard.get(key)) is None:
            evidence = self._heard[key] = self._model.hear(samples, earlier, cancellation)
            for old in list(self._heard)[: -self._most]:
                self._heard.pop(old, None)
        return evidence


class Listener:
    """The path of `dictate transcribe`, with any language model."""

    def __init__(self, model: str):
        loaded = Recognizer(model).decoder
        self.shipped = self._language = loaded.language
        self.decoder = Decoder(RememberingModel(loaded.model), lambda: self._language)

    def transcribe(self, file, language=None) -> Transcript:
        self._language = language or self.shipped
        results = recognize_files(self.decoder, [file], 1, lambda seconds: None, Cancellation())
        return Transcript(tuple(w for each in results for part in each.phrases for w in part.words))
