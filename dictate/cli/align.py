"""`dictate align`."""

import json
from argparse import Namespace

from dictate.cli.batch import load_recognizer
from dictate.errors import DictateError
from dictate.transcript import AlignedPhone, AlignedWord


def run(arguments: Namespace) -> int:
    if not arguments.text.strip():
        raise DictateError("TEXT is empty; give the words that are said in the recording")
    recognizer = load_recognizer(arguments, [arguments.file])
    words = recognizer.align(arguments.file, arguments.text, strict=not arguments.anyway)
    if arguments.format == "json":
        print(json.dumps({"file": str(arguments.file), "words": [_fields(w) for w in words]}))
        return 0
    for word in words:
        print(f"{word.start_s:.2f}\t{word.end_s:.2f}\t{word.written}")
        for phone in word.phones:
            print(f"{phone.start_s:.2f}\t{phone.end_s:.2f}\t\t{phone.phone}")
    return 0


def _fields(word: AlignedWord) -> dict[str, object]:
    phones = [{"phone": phone.phone, **_times(phone)} for phone in word.phones]
    return {"word": word.written, **_times(word), "phones": phones}


def _times(span: AlignedWord | AlignedPhone) -> dict[str, float]:
    return {"start": round(float(span.start_s), 2), "end": round(float(span.end_s), 2)}
