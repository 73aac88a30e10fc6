"""Offer the accurate model, and install it while the user dictates."""

from pathlib import Path
from threading import Thread

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog

from dictate import consent
from dictate.acoustic import store
from dictate.cancellation import Cancellation
from dictate.errors import Cancelled
from dictate.gui.background import Courier
from dictate.gui.banner import Banner
from dictate.session.faults import explain
from dictate.units import size_text

_MEANWHILE = "You can dictate with the built-in model meanwhile."
_SOURCES = "Model pack or files (*.zip pack.json model.safetensors);;All files (*)"


class ModelOffer(Banner):
    installed = Signal()

    def __init__(self, courier: Courier) -> None:
        super().__init__("Accurate model")
        self._courier = courier
        self._cancellation = Cancellation()
        self._installer: Thread | None = None

    def offer_unless_declined(self) -> None:
        if not store.is_installed() and not consent.download_was_declined():
            self.offer()

    def offer(self) -> None:
        if self._installer:
            return
        self.tell(
            "The accurate model makes far fewer errors, and adds punctuation. It is one download "
            f"of {size_text(store.DOWNLOAD_BYTES)}, and then works offline.",
            {"Download": self.install, "From a file…": self._choose, "No thanks": self._decline},
        )

    def install(self, source: Path | None = None) -> None:
        cancellation = self._cancellation = Cancellation()
        self.begin_task(f"Starting. {_MEANWHILE}", cancellation.request)
        shown: tuple[str, int] | None = None

        def report(stage: str, done: int, total: int) -> None:
            nonlocal shown
            step = stage, done * 1000 // max(total, 1)
            if step != shown:
                shown = step
                self._courier.post(self._show_progress, stage, done / max(total, 1))

        self._installer = self._courier.run(
            lambda: store.install(source, report, cancellation), self._on_success, self._on_failure
        )

    def shut_down(self) -> None:
        """A download that is cut off here resumes the next time."""
        self._cancellation.request()
        if self._installer:
            self._installer.join()

    def _choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Install the accurate model", "", _SOURCES)
        if name:
            self.install(Path(name))

    def _decline(self) -> None:
        consent.decline_download()
        self.hide()

    def _show_progress(self, stage: str, fraction: float) -> None:
        self.label.setText(f"{stage}: {fraction:.0%}. {_MEANWHILE}")
        self.set_progress(fraction)

    def _on_success(self, _: None) -> None:
        self._installer = None
        consent.forget_declined_download()
        self.tell("The accurate model is installed, and is used from your next phrase on.")
        self.installed.emit()

    def _on_failure(self, error: Exception) -> None:
        self._installer = None
        if isinstance(error, Cancelled):
            self.offer()
            return
        self.tell(
            f"{explain(error)}\nThe built-in model stays in use.",
            {"Download": self.install, "From a file…": self._choose, "Not now": self.hide},
            is_problem=True,
        )
