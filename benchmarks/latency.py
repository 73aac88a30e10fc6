"""Delays through the real session, with recordings played into it in real time."""

import threading
import time

import numpy as np

from benchmarks.measuring import print_table
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.audio.microphone import AudioFormat
from dictate.recognizer import Recognizer
from dictate.session import Session, events

BLOCK = 512  # As the microphone delivers.
RELEASE_S = 0.3
TRIALS = 20  # From each of two sets; every second one is hands-free.
IDLE_S = 20
RANKS = {"Median, ms": 50, "95th percentile": 95, "Worst": 100}


class Player:
    """An audio source. A block is delivered when its last sample would have been recorded."""

    def __init__(self, samples):
        self._samples = samples
        self.finished = threading.Event()

    def open(self, deliver):
        self.started_at = time.monotonic()
        threading.Thread(target=self._play, args=[deliver], daemon=True).start()
        return AudioFormat(SAMPLE_RATE, 1)

    def close(self):
        pass

    def _play(self, deliver):
        for start in range(0, len(self._samples), BLOCK):
            block = self._samples[start : start + BLOCK]
            due = self.started_at + (start + len(block)) / SAMPLE_RATE
            time.sleep(max(0, due - time.monotonic()))
            deliver(block[:, None])
        self.finished.set()


def room_tone(seconds):
    return np.random.default_rng(0).normal(0, 3e-4, round(seconds * SAMPLE_RATE)).astype(np.float32)


def play(recognizer, samples):
    """The session's events, each with its time since the recording began."""
    log, player = [], Player(samples)
    listener = lambda event: log.append((time.monotonic(), event))  # noqa: E731
    with Session(listener, load_recognizer=lambda _: recognizer) as session:
        session.start(player)
        player.finished.wait()
    return [(at - player.started_at, event) for at, event in log]


def text_lags(log, words):
    """How old the audio behind the newest text is, every 10 ms while words are being spoken."""
    shown = [
        (at, event.phrase.end_s)
        for at, event in log
        if isinstance(event, events.Partial | events.Final)
    ]
    starts = np.array([word.start_s for word in words])
    ends = np.array([word.end_s for word in words])
    for now in np.concatenate([np.arange(w.start_s, w.end_s, 0.01) for w in words]):
        covered = max((end for at, end in shown if at <= now), default=0.0)
        yield now - max(covered, starts[ends > covered][0])


def latency(setup):
    recognizer = Recognizer("accurate")
    recordings = []
    for name in ("read-other", "crowd"):
        everything = setup.recordings(name)
        recordings += everything[:: max(1, len(everything) // TRIALS)][:TRIALS]
    recordings += setup.recordings("notes")[:2]  # A minute each.

    released, hands_free, lags = [], [], []
    for index, recording in enumerate(recordings):
        words = recognizer.align(recording.audio, recording.text, strict=False)
        end_s, is_hands_free = words[-1].end_s, index % 2 == 1
        samples = np.concatenate((read_audio(recording.audio), room_tone(2)))
        stop_s = end_s + (1.5 if is_hands_free else RELEASE_S)
        log = play(recognizer, samples[: round(stop_s * SAMPLE_RATE)])
        final_at = max(at for at, e in log if isinstance(e, events.Final) and e.transcript.words)
        if is_hands_free:
            hands_free.append(final_at - end_s)
        else:
            released.append(max(0, final_at - stop_s))
        lags += text_lags(log, words)

    delays = {
        f"Key released to final text ({len(released)} trials)": released,
        f"End of speech to final text, hands-free ({len(hands_free)} trials)": hands_free,
        "Partial text behind the speech": lags,
    }
    rows = (
        {"Delay": name}
        | {title: round(1000 * np.percentile(seconds, rank)) for title, rank in RANKS.items()}
        for name, seconds in delays.items()
    )
    print_table("accurate: live delays", rows)

    started = time.process_time()
    play(recognizer, room_tone(IDLE_S))
    print(f"\nListening to silence: {(time.process_time() - started) / IDLE_S:.1%} of a core")
