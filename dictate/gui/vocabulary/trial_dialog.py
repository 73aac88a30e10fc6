"""Say a word, and see what was heard."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from dictate.arrays import Array, Floats
from dictate.gui.theme import Theme
from dictate.gui.vocabulary.parts import Sheet, button, label
from dictate.gui.vocabulary.recording import Ears, RecordButton
from dictate.gui.vocabulary.spectrogram import Spectrogram, loudness
from dictate.vocabulary.describing import was_heard
from dictate.vocabulary.store import Dictionary, Listed

if TYPE_CHECKING:
    from dictate.vocabulary.by_voice import Trial

_LONGEST_QUOTE = 80


class TrialDialog(Sheet):
    def __init__(
        self, parent: QWidget, theme: Theme, ears: Ears, listed: Listed, dictionary: Dictionary
    ) -> None:
        super().__init__(parent, "Test word", 640)
        self._ears, self._entry, self._dictionary = ears, listed.entry, dictionary
        said = (*self._entry.spellings, listed.written)[0][:_LONGEST_QUOTE]
        self.verdict = label(f"Press Record, and say “{said}”.", "verdict")
        self.advice = label(name="hint")
        self.spectrogram = Spectrogram(theme)
        self.record = RecordButton(self, ears, "Record")
        self.record.setProperty("primary", True)
        self.body.addWidget(self.verdict)
        self.body.addWidget(self.advice)
        self.body.addWidget(self.spectrogram, stretch=1)
        if sounds := listed.sounds:
            self.advice.setText(f"Listening for {' '.join(sounds[0])}")
        self.add_buttons(None, button("Close", self.reject), self.record)
        self.record.setFocus()
        prompt = self.verdict.text()
        self.record.listening.connect(lambda: self.verdict.setText(f"Listening. Say “{said}”."))
        self.record.ended.connect(lambda: self.verdict.setText(prompt))
        self.record.recorded.connect(self._try)

    def _try(self, samples: Floats) -> None:
        if recognizer := self._ears.recognizer():
            self.courier.run(
                lambda: (recognizer.try_word(samples), loudness(samples)), self._show, self.complain
            )

    def _show(self, result: tuple["Trial", Array]) -> None:
        trial, levels = result
        heard = " ".join(word.written for word in trial.transcript.words)[:_LONGEST_QUOTE]
        is_heard = was_heard(self._entry.written, trial.transcript)
        self.spectrogram.show_take(levels, trial.phones)
        verdict = "Recognised" if is_heard else "Not recognised"
        self.verdict.setText(f"{verdict}: heard “{heard}”." if heard else "No word was heard.")
        self.advice.setText("" if is_heard else self._advice())

    def _advice(self) -> str:
        if self._entry.suppressed:
            return "That is as it should be: the word is suppressed."
        if not self._dictionary.is_on:
            return f"Its dictionary, “{self._dictionary.name}”, is switched off."
        if self._dictionary.application:
            return f"Its dictionary is used only in {self._dictionary.application}."
        return "Edit the word and record it there, to teach Dictate how you say it."
