"""What Dictate has learned from the user, and ways to teach it more or take it back."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QProgressBar, QTreeWidgetItem, QWidget

from dictate.audio.microphone import AudioSource
from dictate.errors import DictateError
from dictate.gui.panels.chart import AccuracyChart, describe
from dictate.gui.panels.enrolling import EnrolmentPage
from dictate.gui.panels.pages import Page, PagedPanel
from dictate.gui.panels.panel import paragraph, table
from dictate.gui.theme import Theme
from dictate.gui.vocabulary.parts import button, row
from dictate.learning import phrases
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.correction import CORRECTIONS
from dictate.learning.erasing import erase_lessons, erase_voice
from dictate.profile import Profile
from dictate.units import size_text
from dictate.vocabulary.describing import ways_to_say
from dictate.vocabulary.progress import counted
from dictate.vocabulary.store import Listed, Vocabulary

if TYPE_CHECKING:
    from dictate.recognizer import Recognizer


class LearningWindow(PagedPanel):
    """`adapt_now` is that of the window's BackgroundAdapter. Pass on what that reports, on this
    thread, to `show_adapting` and `show_adapted`. Call `refresh` after a correction."""

    recording_changed = Signal(bool)  # While a prompt is read, dictation should write nothing.
    phrases_changed = Signal()  # Time for `BackgroundAdapter.phrase_added`.

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        profile: Profile,
        recognizer: Callable[[], "Recognizer | None"],
        microphone: Callable[[], AudioSource],
        adapt_now: Callable[[], object],
    ) -> None:
        super().__init__(parent, theme, "What Dictate has learned")
        self.profile = profile
        self.accuracy = _AccuracyPage(self, adapt_now)
        self.words, self.recordings = _WordsPage(self), _RecordingsPage(self)
        self.enrolment = EnrolmentPage(self, profile, recognizer, microphone)
        self.set_pages(self.accuracy, self.words, self.recordings, self.enrolment)
        self.enrolment.recording_changed.connect(self.recording_changed)
        self.enrolment.enrolled.connect(self.phrases_changed)

    def show_adapting(self, share: float) -> None:
        self.accuracy.set_progress(share)

    def show_adapted(self, result: Attempt | DictateError) -> None:
        self.accuracy.set_progress(None)
        if isinstance(result, DictateError):
            self.report(result)
        self.refresh()

    def erase_if_confirmed(
        self, question: str, detail: str, verb: str, erase: Callable[[Profile], object]
    ) -> None:
        def on_done(_: object) -> None:
            self.notice.tell("Erased.")
            self.refresh()
            self.phrases_changed.emit()

        work = partial(self.in_background, partial(erase, self.profile), on_done)
        self.confirm(question, f"{detail} This cannot be undone.", verb, work)


class _AccuracyPage(Page):
    def __init__(self, window: LearningWindow, adapt_now: Callable[[], object]) -> None:
        super().__init__(window, "Accuracy", "page-accuracy")
        self._window, self._adapt_now = window, adapt_now
        self.add_hint(
            "Dictate adapts to your voice from the phrases that you correct or enrol. It keeps an "
            "adaptation only if that does better on phrases that it did not learn from."
        )
        self.chart, self.summary = AccuracyChart(window.theme), paragraph()
        self.adapt = button("Adapt now", self._adapt, is_primary=True)
        self.status, self.progress = paragraph(style="hint"), QProgressBar()
        self.progress.setAccessibleName("Adapting")
        self.progress.setTextVisible(False)
        self.column.addSpacing(4)
        self.column.addWidget(self.chart, stretch=1)
        self.column.addWidget(self.summary)
        self.column.addSpacing(6)
        self.column.addLayout(
            row(self.adapt, self.status, self.progress, button("Reset…", self._reset))
        )
        self.progress.hide()

    def refresh(self) -> None:
        profile = self._window.profile
        attempts = Adaptations(profile).attempts()
        self.chart.show_attempts(attempts)
        self.summary.setText(describe(attempts[-1]) if attempts else "")
        obstacle = ""
        if phrases.is_private(profile):
            obstacle = "Nothing is learned in private mode."
        elif (missing := phrases.LEAST_PHRASES - len(phrases.PhraseStore(profile).listed())) > 0:
            obstacle = f"First correct or enrol {counted(missing, 'more phrase')}."
        self.adapt.setEnabled(not obstacle)
        if obstacle:
            self.progress.hide()
        busy = "" if self.progress.isHidden() else "Adapting. It waits while you dictate."
        self.status.setText(obstacle or busy)

    def set_progress(self, share: float | None) -> None:
        is_news = self.progress.isHidden() != (share is None)
        self.progress.setValue(round(100 * (share or 0)))
        self.progress.setVisible(share is not None)
        if is_news and self.isVisible():
            self.panel.refresh()

    def _adapt(self) -> None:
        if self.progress.isHidden():
            self.panel.notice.hide()
            self.set_progress(0)
            self._adapt_now()

    def _reset(self) -> None:
        self._window.erase_if_confirmed(
            "Forget all that was learned from your speech?",
            "Corrections, recordings and the adaptation are erased. Words that you typed or "
            "imported stay.",
            "Forget",
            erase_lessons,
        )


class _WordsPage(Page):
    def __init__(self, window: LearningWindow) -> None:
        super().__init__(window, "Words", "page-writing")
        self._vocabulary = Vocabulary(window.profile)
        self._rows: list[tuple[Listed, int]] = []  # With one of its sayings.
        self.count = paragraph(style="hint")
        self.table = table("Learned words", "Word", "Pronunciation")
        self._buttons = (
            button("Remove pronunciation", partial(self._remove, is_whole=False)),
            button("Remove word", partial(self._remove, is_whole=True)),
        )
        self.column.addWidget(self.count)
        self.column.addSpacing(4)
        self.column.addWidget(self.table, stretch=1)
        self.column.addLayout(row(None, *self._buttons))
        self.table.itemSelectionChanged.connect(self._on_selection)

    def refresh(self) -> None:
        exists = any(each.name == CORRECTIONS for each in self._vocabulary.dictionaries())
        entries = self._vocabulary.entries(CORRECTIONS) if exists else []
        rows = [(listed, at) for listed in entries for at in range(len(listed.sayings))]
        if rows != self._rows:
            self._rows = rows
            self.table.clear()
            for listed, at in rows:
                way = ways_to_say([listed.sayings[at]]) or "As written"
                self.table.addTopLevelItem(QTreeWidgetItem([listed.written, way]))
        self.count.setText(
            f"{counted(len(entries), 'word')} from your corrections."
            if entries
            else "None yet. Say “correct that” when a word comes out wrong."
        )
        self._on_selection()

    def _on_selection(self) -> None:
        for each in self._buttons:
            each.setEnabled(bool(self.table.selectedItems()))

    def _remove(self, is_whole: bool) -> None:
        listed, at = self._rows[self.table.indexOfTopLevelItem(self.table.selectedItems()[0])]
        others = () if is_whole else listed.sayings[:at] + listed.sayings[at + 1 :]

        def remove() -> None:
            if others:
                self._vocabulary.replace(listed, listed._replace(sayings=others).entry)
            else:
                self._vocabulary.remove([listed.written], CORRECTIONS)

        self.table.setFocus()
        self.panel.in_background(remove, lambda _: self.panel.refresh())


class _RecordingsPage(Page):
    def __init__(self, window: LearningWindow) -> None:
        super().__init__(window, "Recordings", "recording")
        self._window = window
        self.add_hint(
            "The phrases that you corrected or enrolled: the only audio that Dictate keeps. It "
            "stays on this computer, and the oldest makes room for the new."
        )
        self.table = table("Stored phrases", "Text", "Length")
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.total, self.fullness = paragraph(), QProgressBar()
        self.fullness.setAccessibleName("Space used")
        self.fullness.setTextVisible(False)
        self.fullness.setRange(0, phrases.MOST_BYTES)
        self._erase = button("Erase recordings…", self._ask)
        self.column.addSpacing(4)
        self.column.addWidget(self.table, stretch=1)
        self.column.addLayout(row(self.total, self._erase))
        self.column.addWidget(self.fullness)

    def refresh(self) -> None:
        stored = phrases.PhraseStore(self._window.profile).listed()
        self.table.clear()
        self.table.addTopLevelItems(
            [QTreeWidgetItem([each.text, f"{each.duration_s:.1f} s"]) for each in stored[::-1]]
        )
        size = sum(each.size_bytes for each in stored)
        minutes = sum(each.duration_s for each in stored) / 60
        self.total.setText(
            f"{counted(len(stored), 'phrase')}, {minutes:.1f} minutes: "
            f"{size / 1e6:.1f} MB of {size_text(phrases.MOST_BYTES)}"
        )
        self.fullness.setValue(min(size, phrases.MOST_BYTES))
        self._erase.setEnabled(bool(stored))

    def _ask(self) -> None:
        self._window.erase_if_confirmed(
            "Erase every recording?",
            "The adaptation that was made from them goes too. The words stay.",
            "Erase",
            erase_voice,
        )
