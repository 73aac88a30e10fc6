"""The original model's files, pinned by revision and digest."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dictate.errors import DictateError

REPOSITORY = "nvidia/parakeet-tdt-0.6b-v3"
REVISION = "541d1f99c6b0c3cd0b11a95167540bb8edefd82b"
_CHUNK_BYTES = 1 << 22

Progress = Callable[[str, int, int], None]  # A stage's label, and its bytes done and in all.


class Offline(DictateError):
    """The model's host could not be reached."""


@dataclass(frozen=True)
class SourceFile:
    name: str
    size_bytes: int
    sha256: str

    @property
    def url(self) -> str:
        endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        return f"{endpoint.rstrip('/')}/{REPOSITORY}/resolve/{REVISION}/{self.name}"

    def matches(self, file: Path, on_bytes: Callable[[int], None]) -> bool:
        """`on_bytes` is told how much of the file has been read."""
        if file.stat().st_size != self.size_bytes:
            return False
        digest = hashlib.sha256()
        with file.open("rb") as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                digest.update(chunk)
                on_bytes(stream.tell())
        return digest.hexdigest() == self.sha256


FILES = (
    SourceFile(
        "tokenizer.json",
        1_159_960,
        "bd321b096832a3f270bd3b2a88823957920f1a5c5ada71114a26ea729d0cbe91",
    ),
    SourceFile(
        "model.safetensors",
        2_508_311_120,
        "3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11",
    ),
)
DOWNLOAD_BYTES = sum(file.size_bytes for file in FILES)
