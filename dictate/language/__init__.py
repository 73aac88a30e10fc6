"""Words, their pronunciations and their probabilities."""
