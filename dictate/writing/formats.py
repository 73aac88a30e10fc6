"""A recording's transcript as a file, piece by piece, so that its length costs no memory."""

import html
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO

from dictate.transcript import Transcript, Word
from dictate.writing.subtitles import Cue, cues

_SPOOL_CHARACTERS = 1 << 16


@dataclass(frozen=True)
class Format:
    suffix: str
    render: Callable[[str, Iterable[Transcript]], Iterator[str]]  # Of a file's name and phrases.
    names_the_file: bool = False


def _text(_name: str, phrases: Iterable[Transcript]) -> Iterator[str]:
    texts = (phrase.text.replace("\n ", "\n") for phrase in phrases if phrase.words)
    return (text.removesuffix("\n") + "\n" for text in texts)


def _json(name: str, phrases: Iterable[Transcript]) -> Iterator[str]:
    """Nothing comes before the last phrase, so an interruption leaves no broken line."""
    with (
        SpooledTemporaryFile(_SPOOL_CHARACTERS, "w+") as text,
        SpooledTemporaryFile(_SPOOL_CHARACTERS, "w+") as words,
    ):
        space = ""
        for index, word in enumerate(word for phrase in phrases for word in phrase.words):
            text.write(space + json.dumps(word.text)[1:-1])
            space = "" if word.text[-1:].isspace() else " "
            words.write((", " if index else "") + json.dumps(_word_fields(word)))
        yield f'{{"file": {json.dumps(name)}, "text": "'
        yield from _replay(text)
        yield '", "words": ['
        yield from _replay(words)
        yield "]}\n"


def _word_fields(word: Word) -> dict[str, str | float]:
    return {
        "word": word.text.rstrip(),
        "start": round(float(word.start_s), 2),
        "end": round(float(word.end_s), 2),
        "confidence": round(float(word.confidence), 3),
    }


def _replay(spool: IO[str]) -> Iterator[str]:
    spool.seek(0)
    return iter(lambda: spool.read(_SPOOL_CHARACTERS), "")


def _srt(_name: str, phrases: Iterable[Transcript]) -> Iterator[str]:
    for number, cue in enumerate(cues(phrases), 1):
        # Players read angle brackets as tags, but many would show an escaped ampersand as it is.
        text = "\n".join(cue.lines).replace("<", "&lt;").replace(">", "&gt;")
        yield f"{number}\n{_span(cue, ',')}\n{text}\n\n"


def _vtt(_name: str, phrases: Iterable[Transcript]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in cues(phrases):
        text = html.escape("\n".join(cue.lines), quote=False)
        yield f"{_span(cue, '.')}\n{text}\n\n"


def _span(cue: Cue, decimal_mark: str) -> str:
    return f"{_clock(cue.start_s, decimal_mark)} --> {_clock(cue.end_s, decimal_mark)}"


def _clock(time_s: float, decimal_mark: str) -> str:
    seconds, milliseconds = divmod(round(time_s * 1000), 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02}:{minutes:02}:{seconds:02}{decimal_mark}{milliseconds:03}"


FORMATS = {
    "text": Format(".txt", _text),
    "json": Format(".json", _json, names_the_file=True),
    "srt": Format(".srt", _srt),
    "vtt": Format(".vtt", _vtt),
}
