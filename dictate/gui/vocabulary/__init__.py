"""The vocabulary window and its dialogs."""

from dictate.gui.vocabulary.window import VocabularyWindow

__all__ = ["VocabularyWindow"]
