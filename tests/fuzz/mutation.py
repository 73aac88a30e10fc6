"""Seeded damage to files. FUZZ_ROUNDS multiplies the rounds, and FUZZ_SEED gives other ones."""

import io
import os
import random
import zipfile

_NUMBERS = [0, 1, 0x7F, 0xFF, 0x7FFF, 0xFFFF, 2**31 - 1, 2**31, 2**32 - 1]
_SYNTAX = [
    *(bytes([byte]) for byte in b"\0\n\r\t ,;:|\"'\\/<>=&#*-()[]{}@"),
    *(text.encode() for text in ("\ufeff", "é", "İ", "ß", "²", "\u2028", "\u0663", "😀", "\x85")),
    *(b"\xff", b"\xed\xa0\x80", b"nan", b"inf", b"-1", b"1e999", b"9" * 5000, b"a" * 5000),
]


def rounds(count):
    """A generator of random numbers for each round. A failure prints its seed."""
    first = int(os.environ.get("FUZZ_SEED", 0)) * 10**9
    for seed in range(first, first + count * int(os.environ.get("FUZZ_ROUNDS", 1))):
        print(f"\rseed {seed}", end="")
        yield random.Random(seed)


def mutated(rng, content, head=None):
    """With a few changes, all in its first `head` bytes if that is given."""
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(min(len(content), head or len(content)) + 1)
        length = rng.choice([1, 2, 4, 30])
        match rng.randrange(7):
            case 0 | 1:
                content[at : at + 1] = rng.randbytes(1)
            case 2:
                number = rng.choice(_NUMBERS).to_bytes(4, rng.choice(["little", "big"]))
                content[at : at + 4] = number
            case 3 | 4:
                content[at : at + rng.randrange(2)] = rng.choice(_SYNTAX)
            case 5:
                content[at : at + length] = content[at : at + length] * rng.choice([0, 2, 50])
            case 6:
                del content[at : at + rng.choice([length, len(content)])]
    return bytes(content)


def zipped(members, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def mutated_zip(rng, content):
    """Damaged as a whole, or sound but with a damaged member."""
    if rng.random() < 0.5:
        return mutated(rng, content)
    members = unzipped(content)
    name = rng.choice(sorted(members))
    return zipped(members | {name: mutated(rng, members[name], rng.choice([128, None]))})
