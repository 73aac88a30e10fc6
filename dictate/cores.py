"""How many threads are worth running."""

import os

MOST_WORKERS = 4  # Leaves a large machine to other programs, and bounds memory.


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def worker_count() -> int:
    return min(usable_cores(), MOST_WORKERS)
