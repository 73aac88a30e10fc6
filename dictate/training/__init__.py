"""Corpus to model. Needs the `train` extra."""
