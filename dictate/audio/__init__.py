"""Sound in. Past this package, all audio is mono float32 in [-1, 1] at SAMPLE_RATE."""

SAMPLE_RATE = 16_000
