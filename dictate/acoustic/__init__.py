"""Acoustic models: audio to scores for tied triphone states."""
