"""What a user brings, made up at a given scale: word lists, contacts, letters and recordings."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.measuring import Setup
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.export import as_docx
from dictate.language.lexicon import shipped_lexicon
from recipes.prose import read_sentences

# At scale 1.
ENTRIES, CONTACTS, LETTERS, PHRASES, COMMANDS = 5000, 800, 50, 20, 20
DOCUMENT_WORDS, READINGS = 3000, 2
_LETTER_SENTENCES = 20
_MADE_UP_SHARE = 0.2  # These need letter-to-sound.


@dataclass(frozen=True)
class Belongings:
    scale: int
    folder: Path  # With dragon.txt, contacts.vcf, letters/, document.txt, readings.wav and .tsv.
    sentences: list[str]
    read_text: str  # Of readings.wav.


def make_belongings(setup: Setup, folder: Path, scale: int) -> Belongings:
    draw = random.Random(0)
    known = [word.decode() for word in shipped_lexicon().spellings.tolist() if word.isalpha()]

    def word():
        is_made_up = draw.random() < _MADE_UP_SHARE
        return (
            draw.choice(known)[:5] + draw.choice(known)[-4:] if is_made_up else draw.choice(known)
        )

    def entry():
        return rf"{word().title()}\\{word()} {word()}" if draw.random() < 0.1 else word()

    def card():
        last, first = word().title(), word().title()
        return f"BEGIN:VCARD\nVERSION:3.0\nN:{last};{first};;;\nFN:{first} {last}\nEND:VCARD\n"

    (folder / "letters").mkdir(parents=True)
    entries = ("@Version=Plato-UTF8", *(entry() for _ in range(scale * ENTRIES)))
    (folder / "dragon.txt").write_text("\n".join(entries), "utf-8")
    (folder / "contacts.vcf").write_text("".join(card() for _ in range(scale * CONTACTS)), "utf-8")

    sentences = read_sentences(setup.speech.parent / "text" / "oanc-biomed.txt.xz")
    paragraphs = [" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5)]
    for number in range(scale * LETTERS):
        own = paragraphs[number * _LETTER_SENTENCES // 5 :][: _LETTER_SENTENCES // 5]
        (folder / "letters" / f"{number}.txt").write_text("\n\n".join(own), "utf-8")
    text = " ".join("\n\n".join(paragraphs).split(" ")[: scale * DOCUMENT_WORDS])
    (folder / "document.txt").write_text(text, "utf-8")
    (folder / "document.docx").write_bytes(as_docx(text))

    readings = setup.recordings("read-clean")[: scale * READINGS]
    samples = np.concatenate([read_audio(each.audio) for each in readings])
    soundfile.write(folder / "readings.wav", samples, SAMPLE_RATE)
    rows = (f"{each.audio.resolve()}\t{each.speaker}\t{each.text}" for each in readings)
    (folder / "readings.tsv").write_text("\n".join(("audio\tspeaker\ttext", *rows)), "utf-8")
    return Belongings(scale, folder, sentences, " ".join(each.text for each in readings))
