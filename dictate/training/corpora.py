"""List the utterances of speech corpora."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from dictate.errors import DictateError

LIBRISPEECH_TRAINING_PARTS = ("dev-clean", "dev-other", "train-clean-5")
ADULT_AGE = 18
_LEAST_HELD_OUT, _MANY_SPEAKERS = 40, 10

# The benchmark's `accented` set is made of these speechocean762 speakers.
_BENCHMARK_SPEAKERS = """
    0036 1027 1064 1336 1407 2059 2129 2208 2244 2380
    2430 2799 4005 9604 9609 9614 9619 9628 9639 9646
"""
BENCHMARK_SPEAKERS = frozenset(_BENCHMARK_SPEAKERS.split())

# ESC-10 is CC BY 3.0 as a whole, but the sources of these clips have a narrower licence.
_SAMPLING_PLUS_CLIPS = ("1-40730-A", "2-96460-A")


@dataclass(frozen=True)
class Utterance:
    audio: Path
    speaker: str  # Starts with the corpus's name, because corpora reuse each other's numbers.
    text: str  # As the corpus has it.


def held_out(utterances: Sequence[Utterance]) -> set[Utterance]:
    """Those to test on, not to learn from: whole speakers if there are many, else whole texts."""
    by_speaker, by_text = defaultdict(list), defaultdict(list)
    for utterance in utterances:
        by_speaker[utterance.speaker].append(utterance)
        by_text[utterance.text].append(utterance)
    most = max(1, len(utterances) // 10)
    wanted = min(most, max(_LEAST_HELD_OUT, len(utterances) // 40))
    small = {speaker: own for speaker, own in by_speaker.items() if len(own) <= most // 2}
    groups = small if len(small) >= _MANY_SPEAKERS else by_text
    chosen: list[Utterance] = []
    for name in sorted(groups, key=lambda name: zlib.crc32(name.encode())):
        if len(chosen) < wanted:
            chosen += groups[name][:most]
    return set(chosen)


def training_utterances(corpora: Path) -> list[Utterance]:
    """Sentences that shipped weights may learn from, given the folder that holds the corpora."""
    parts = (librispeech(corpora / "LibriSpeech" / part) for part in LIBRISPEECH_TRAINING_PARTS)
    read = [utterance for part in parts for utterance in part]
    return read + speechocean(corpora / "speechocean762", adults_only=True)


def noise_recordings(corpora: Path) -> list[Path]:
    """Five-second clips of sneezes, dogs, rain, engines and so on: ESC-10, by Karol Piczak.

    They lie in noise/ESC-10, as at commit 553c8f1 of github.com/karolpiczak/ESC-10.
    """
    root = corpora / "noise" / "ESC-10"
    clips = [clip for clip in sorted(root.glob("*/*.ogg")) if clip.stem not in _SAMPLING_PLUS_CLIPS]
    if not clips:
        raise DictateError(f"{root} holds no ESC-10 clips; unpack the corpus there.")
    return clips


def librispeech(part: Path) -> list[Utterance]:
    """`part` holds SPEAKER/CHAPTER folders, as dev-clean does."""
    transcripts = sorted(part.glob("*/*/*.trans.txt"))
    if not transcripts:
        raise DictateError(f"{part} holds no LibriSpeech transcripts; unpack the corpus there.")
    return [
        Utterance(file.with_name(f"{name}.flac"), f"librispeech-{name.partition('-')[0]}", text)
        for file in transcripts
        for name, text in _read_table(file).items()
    ]


def speechocean(
    root: Path, *, leave_out: Collection[str] = (), adults_only: bool = False
) -> list[Utterance]:
    """The train split, never with BENCHMARK_SPEAKERS. `leave_out` adds more speakers' numbers."""
    texts, files, speakers, ages = (
        _read_table(root / "train" / table) for table in ("text", "wav.scp", "utt2spk", "spk2age")
    )
    wanted = {speaker for speaker, age in ages.items() if int(age) >= ADULT_AGE or not adults_only}
    wanted -= {*BENCHMARK_SPEAKERS, *leave_out}
    return [
        Utterance(root / files[name], f"speechocean-{speakers[name]}", text)
        for name, text in sorted(texts.items())
        if speakers[name] in wanted
    ]


def an4(root: Path) -> list[Utterance]:
    """The train split of CMU's AN4: letters, numbers and one-word commands."""
    names = _read_table(root / "etc" / "an4_train.fileids")
    lines = _read_rows(root / "etc" / "an4_train.transcription")
    return [
        Utterance(
            root / "wav" / f"{name}.wav",
            f"an4-{Path(name).parent.name}",
            " ".join(word for word in line if word[0] not in "<("),
        )
        for name, line in zip(names, lines, strict=True)
    ]


def kathleen(root: Path) -> list[Utterance]:
    """One take of each prompt, so that a single voice does not weigh too much."""
    takes = {text.stem.rpartition("_")[0]: text for text in sorted(root.glob("data/*.txt"))}
    if not takes:
        raise DictateError(f"{root} holds no transcripts; unpack the Kathleen corpus there.")
    return [
        Utterance(text.with_suffix(".wav"), "kathleen", text.read_text(encoding="utf-8").strip())
        for text in takes.values()
    ]


def _read_table(path: Path) -> dict[str, str]:
    """Lines of a key, white space and a value."""
    return {row[0]: " ".join(row[1:]) for row in _read_rows(path)}


def _read_rows(path: Path) -> list[list[str]]:
    try:
        rows = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
    except OSError as error:
        raise DictateError(f"{path} cannot be read: {error.strerror}.") from None
    return [row for row in rows if row]
