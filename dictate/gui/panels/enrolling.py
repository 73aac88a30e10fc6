"""The page on which the user gives speech to learn from."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent

from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.microphone import AudioSource
from dictate.audio.phrase import Phrase
from dictate.cancellation import Cancellation
from dictate.errors import DictateError
from dictate.gui.microphone_bar import LevelMeter
from dictate.gui.panels.by_voice import IS_RECORDING
from dictate.gui.panels.listening import Tap
from dictate.gui.panels.pages import Page, PagedPanel
from dictate.gui.panels.panel import paragraph
from dictate.gui.vocabulary.parts import button, row
from dictate.learning.enrolment import enrol, enrol_manifest, prompts, unread_prompts
from dictate.learning.phrases import KnownPhrase, is_private, require_learning
from dictate.profile import Profile
from dictate.session import events
from dictate.vocabulary.progress import counted

if TYPE_CHECKING:
    from dictate.recognizer import Recognizer

_PAUSE_S = 1.2  # Ends a take. A reader's pause at a comma is shorter.
_PATIENCE_MS = 15_000  # For the reading to begin.
_KEPT_HERE = (
    "Optional: a few minutes of your speech help Dictate to learn your voice. The audio and its "
    "text are kept in your profile, on this computer only, until you erase them."
)
_PRIVATE = "Private mode is on, so no speech can be stored. Turn it off in the privacy settings."


class EnrolmentPage(Page):
    """A take ends by itself at a pause, so that no hand is needed, and is stored only if kept."""

    recording_changed = Signal(bool)
    enrolled = Signal()

    def __init__(
        self,
        panel: PagedPanel,
        profile: Profile,
        recognizer: Callable[[], "Recognizer | None"],
        microphone: Callable[[], AudioSource],
    ) -> None:
        super().__init__(panel, "Enrolment", "microphone")
        self._profile, self._recognizer, self._microphone = profile, recognizer, microphone
        self._tap = Tap(panel, lambda: PhraseCutter(_PAUSE_S))
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._is_recording = False
        self._take: Phrase | None = None
        self._skipped: set[str] = set()
        self._reading: Cancellation | None = None  # Of a manifest.

        self.about, self.place = paragraph(style="hint"), paragraph(style="heading")
        self.prompt, self.status = paragraph(style="prompt"), paragraph(style="hint")
        self.prompt.setMinimumHeight(130)
        self.meter = LevelMeter(panel.theme)
        self.record = button("Record", self._record, is_primary=True)
        self.keep = button("Keep", self._keep, is_primary=True)
        self.redo, self.stop = button("Redo", self._record), button("Stop", self._tap.finish)
        self.skip = button("Skip", self._skip)
        self.choose = button("Choose a list…", self._choose)
        for widget in (self.about, self.place, self.prompt, self.status):
            self.column.addWidget(widget)
        self.column.addLayout(
            row(self.record, self.keep, self.redo, self.stop, self.skip, None, self.meter)
        )
        self.column.addSpacing(10)
        self.add_heading("Or use recordings that you have")
        self.add_hint("Their list is a table with the columns audio, speaker and text.")
        self.column.addLayout(row(self.choose, None))
        self.column.addStretch()

        self._patience.timeout.connect(self._tap.finish)
        self._tap.happened.connect(self._on)
        self._tap.heard.connect(self._on_phrase)
        self._tap.ended.connect(self._on_end)

    def refresh(self) -> None:
        is_allowed, unread = not is_private(self._profile), unread_prompts(self._profile)
        if not is_allowed:
            self._abandon()
        if self._skipped.issuperset(unread):
            self._skipped.clear()
        if not (self._is_recording or self._take):
            left = (prompt for prompt in unread if prompt not in self._skipped)
            self.prompt.setText(next(left, "You have read them all. Thank you."))
        self.about.setText(_KEPT_HERE if is_allowed else _PRIVATE)
        self.place.setText(f"Read aloud ({len(prompts()) - len(unread)} of {len(prompts())} done)")
        take = None if self._is_recording else self._take
        if take:
            seconds = len(take.samples) / SAMPLE_RATE
            self.status.setText(f"Recorded {seconds:.0f} s. Keep it if you read it as written.")
        elif not self._is_recording:
            self.status.setText("Stop whenever you like: what you have kept stays.")
        self.record.setVisible(not (take or self._is_recording))
        self.stop.setVisible(self._is_recording)
        for each in (self.keep, self.redo):
            each.setVisible(bool(take))
        for widget in (self.record, self.skip, self.prompt):
            widget.setEnabled(is_allowed and bool(unread))
        self.choose.setEnabled(is_allowed and not self._reading)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._abandon()

    def enrol_from(self, manifest: Path) -> None:
        if (recognizer := self._recognizer()) is None:
            self.panel.report(DictateError("The speech model is still loading; try again soon."))
            return
        reading = self._reading = Cancellation()
        panel, profile = self.panel, self._profile
        panel.notice.begin_task(f"Reading {manifest.name}", reading.request)
        panel.refresh()

        def progress(share: float) -> None:
            reading.check()
            panel.courier.post(panel.notice.set_progress, share)

        panel.courier.run(
            lambda: enrol_manifest(recognizer.decoder, profile, manifest, progress)[0],
            self._on_manifest,
            self._on_manifest,
        )

    def _choose(self) -> None:
        self.panel.choose_file("List of recordings", "Tables (*.tsv *.csv *.txt)", self.enrol_from)

    def _on_manifest(self, outcome: int | Exception) -> None:
        self._reading = None
        if isinstance(outcome, Exception):
            self.panel.report(outcome)
        else:
            self.panel.notice.tell(f"Stored {counted(outcome, 'phrase')}, with their audio.")
            self.enrolled.emit()
        self.panel.refresh()

    def _record(self) -> None:
        if self.apply(lambda: require_learning(self._profile)):
            self._take = None
            self._set_recording(True)
            self.status.setText("Opening the microphone…")
            self._tap.start(self._microphone())
            self._patience.start()
            self.panel.refresh()
            self.stop.setFocus()

    def _on(self, event: events.Event) -> None:
        match event:
            case events.Level(peak):
                self.meter.show_peak(peak)
                self.status.setText("Listening. Read the sentence, then pause.")
            case events.MicrophoneFailed(message) | events.MicrophoneLost(message):
                self._abandon()  # Half a sentence would not match its text.
                self.panel.report(DictateError(message))
                self.panel.refresh()

    def _on_phrase(self, phrase: Phrase) -> None:
        self._patience.stop()
        if phrase.is_complete and self._take is None:
            self._take = phrase
            self._tap.finish()

    def _on_end(self) -> None:
        self._set_recording(False)
        if self._take is None:
            self.panel.report(DictateError("No speech was heard. Try nearer to the microphone."))
        self.panel.refresh()
        (self.keep if self._take else self.record).setFocus()

    def _keep(self) -> None:
        if self._take is None:
            return
        phrase = KnownPhrase(self._take.samples, self.prompt.text())
        if self.panel.attempt(lambda: enrol(self._profile, [phrase], "prompts")):
            self._take = None
            self.enrolled.emit()
            self.panel.refresh()
            self.record.setFocus()

    def _skip(self) -> None:
        self._skipped.add(self.prompt.text())
        self._abandon()
        self.panel.refresh()

    def _abandon(self) -> None:
        self._tap.abandon()
        self._take = None
        self._set_recording(False)

    def _set_recording(self, is_on: bool) -> None:
        if is_on != self._is_recording:
            self._is_recording = is_on
            self._patience.stop()
            self.meter.setValue(0)
            self.panel.setProperty(IS_RECORDING, is_on)
            self.recording_changed.emit(is_on)
