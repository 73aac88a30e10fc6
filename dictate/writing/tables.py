"""The tables in resources/writing."""

import csv
from configparser import ConfigParser
from functools import cache

from dictate.paths import RESOURCES

FOLDER = RESOURCES / "writing"


def rows(name: str) -> list[dict[str, str]]:
    with (FOLDER / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


@cache
def mapping(section: str) -> dict[str, str]:
    return dict(_words()[section])


@cache
def listed(name: str, section: str = "lists") -> frozenset[str]:
    return frozenset(mapping(section).get(name, "").split())


@cache
def _words() -> ConfigParser:
    parser = ConfigParser(interpolation=None)
    parser.read_string((FOLDER / "words.ini").read_text("utf-8"))
    return parser
