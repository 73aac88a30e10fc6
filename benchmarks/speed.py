"""The accurate model's speed beside its peers, on the same cores and files, loading aside."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.int8_peak import ENCODER_MULTIPLY_ADDS, peak_multiply_adds
from benchmarks.measuring import duration_s, print_table, transcribe_all
from benchmarks.parakeet_peers import UsualInt8Parakeet, WhisperSmall, download_original
from dictate.audio.cutter import PhraseCutter
from dictate.audio.files import read_audio
from dictate.batch import LONGEST_PHRASE_S, PAUSE_S
from dictate.cores import worker_count
from dictate.recognizer import Recognizer

SHORT_SETS = ("read-other", "crowd", "accented")
SHORT_SAMPLE = 25
LONG_MINUTES = 6
WHISPER_SAMPLE = 5  # It is so slow that it gets only this share of the audio.


def peer_windows(file):
    """The peers cannot take a long file whole, so they get our phrases, ready cut."""
    cutter = PhraseCutter(PAUSE_S, LONGEST_PHRASE_S)
    phrases = cutter.push(read_audio(file)) + cutter.finish()
    return [phrase.samples for phrase in phrases if phrase.is_complete]


def seconds_for(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def speed(setup):
    cores, original = worker_count(), download_original(setup.cache)
    short = [r.audio for name in SHORT_SETS for r in setup.recordings(name, SHORT_SAMPLE)]
    long = setup.long_recording(LONG_MINUTES)
    windows = peer_windows(long)
    audio_s = (duration_s(short), duration_s([long]))

    def peer(engine, threads, share=1):
        """Times faster than real time. Files are read within the time, as ours are."""
        engine.transcribe(windows[0][:16000])
        with ThreadPoolExecutor(threads) as pool:
            times = (
                seconds_for(
                    lambda: [*pool.map(lambda f: engine.transcribe(read_audio(f)), short[::share])]
                ),
                seconds_for(lambda: [*pool.map(engine.transcribe, windows[::share])]),
            )
        long_share = sum(map(len, windows[::share])) / sum(map(len, windows))
        return duration_s(short[::share]) / times[0], audio_s[1] * long_share / times[1]

    recognizer = Recognizer("accurate")
    recognizer.transcribe(short[0])
    ours = [
        seconds / seconds_for(transcribe_all, recognizer, files)
        for seconds, files in zip(audio_s, (short, [long]), strict=True)
    ]

    def rates():
        yield "Dictate, search included", ours
        yield "Usual int8 export", peer(UsualInt8Parakeet(original, setup.cache, cores), 1)
        one_each = UsualInt8Parakeet(original, setup.cache, 1)
        yield "The same, with a window on each core", peer(one_each, cores)
        yield (
            "faster-whisper small, int8",
            peer(WhisperSmall(setup.cache, cores), 1, WHISPER_SAMPLE),
        )

    rows = (
        {
            "Engine": name,
            f"{len(short)} short files, times real time": rate[0],
            "Dictate is faster by": ours[0] / rate[0],
            f"One file of {LONG_MINUTES} minutes": rate[1],
            "Dictate is faster by ": ours[1] / rate[1],
        }
        for name, rate in rates()
    )
    print_table(f"accurate: speed on {cores} cores", rows)
    if peak := peak_multiply_adds():
        share = ours[1] * ENCODER_MULTIPLY_ADDS / (cores * peak)
        print(f"\nOn the long file: {share:.0%} of the int8 peak of {peak / 1e9:.0f} G/s a core")
