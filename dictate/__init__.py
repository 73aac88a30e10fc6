"""Offline dictation."""
