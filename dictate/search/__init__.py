"""State scores to words, by the beam search in native/."""
