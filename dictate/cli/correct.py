"""`dictate correct`."""

from argparse import Namespace

from dictate.cli.batch import load_recognizer
from dictate.cli.terminal import say
from dictate.errors import DictateError
from dictate.hearing import short_recording
from dictate.learning.correction import correct


def run(arguments: Namespace) -> int:
    samples = short_recording(arguments.file)
    correction = correct(
        load_recognizer(arguments, [arguments.file]), samples, None, arguments.text
    )
    if not correction.fits:
        raise DictateError(
            f"The text does not fit {arguments.file}, so nothing was learned. Give all that is "
            "said in it; for a word that is not said as spelled, use `dictate words add --audio`."
        )
    if correction.lesson is None:
        say("Private mode is on, so nothing was stored.")
        return 0
    for entry in correction.entries:
        print(entry.written, *map(" ".join, entry.phones), sep="\t")
    say(
        f"New words: {len(correction.entries)}. Word pairs: {len(correction.pairs)}. The recording "
        "is kept in your profile for `dictate adapt`; `dictate forget` erases it."
    )
    return 0
