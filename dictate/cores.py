"""How many threads are worth running."""

import os

MOST_WORKERS = 4  # Leaves a large machine to other programs, and bounds memory.


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)
