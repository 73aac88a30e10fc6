"""Recognised words to written text."""
