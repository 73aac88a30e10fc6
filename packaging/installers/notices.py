"""The licence of everything that is bundled, and a refusal to bundle what is only under the GPL."""

import json
import re
import shutil
from importlib.metadata import Distribution, distributions
from pathlib import Path

from installers.project import ROOT, Refusal, template, write

FOLDER = "share/doc/dictate/licences"
_SUMMARY = "SUMMARY"  # In each part's folder: its row of the table.
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# Qt's wheels hold no licence text. The LGPL is a supplement to the GPL, so both must come along.
_QT = ("pyside6_essentials", "shiboken6")
_QT_TEXTS = [Path("/usr/share/common-licenses", name) for name in ("LGPL-3", "GPL-3")]


def is_only_gpl(licence: str) -> bool:
    """Of an SPDX expression, or a name in words."""
    gpl = r"\bA?GPL|(?<!Lesser )(?<!Library )General Public"
    return all(re.search(gpl, choice) for choice in licence.split(" OR "))


def collect_from_wheels(site: Path, folder: Path) -> None:
    for wheel in distributions(path=[str(site)]):
        names = [file for file in wheel.files or () if _LICENCE_FILE.search(str(file))]
        texts = {"-".join(name.parts[1:]): site / name for name in names if name.suffix != ".py"}
        if wheel.name.lower() in _QT:
            texts = {path.name: path for path in _QT_TEXTS}
        _add(folder, wheel.name, wheel.version, _licence_of(wheel), texts)


def collect_from_conda(environment: Path, taken: set[Path], folder: Path) -> None:
    """For each package that one of the files came from."""
    for record in (environment / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text("utf-8"))
        if any(environment / name in taken for name in package["files"]):
            source = Path(package["extracted_package_dir"], "info", "licenses")
            texts = {path.name: path for path in source.rglob("*") if path.is_file()}
            _add(folder, package["name"], package["version"], package["license"], texts)


def write_index(folder: Path, models: Path) -> None:
    """`models` is the folder of CMU's converted models."""
    for text in models.glob("LICENSE*"):
        write(folder / "CMU-Sphinx" / text.name, text.read_bytes())
    summaries = sorted(folder.glob(f"*/{_SUMMARY}"), key=lambda path: path.parent.name.lower())
    rows = "".join(summary.read_text("utf-8") for summary in summaries)
    for summary in summaries:
        summary.unlink()
    credits = (ROOT / "README.md").read_text("utf-8").split("## Licence and credits\n")[1]
    write(folder.parent / "NOTICES.md", template("NOTICES.md", CREDITS=credits.strip(), ROWS=rows))


def _licence_of(wheel: Distribution) -> str:
    fields = wheel.metadata.json
    classifiers = [c for c in fields.get("classifier", ()) if c.startswith("License ::")]
    named = fields.get("license_expression") or fields.get("license")
    return str(named or classifiers[0].rpartition(":: ")[2]).strip().splitlines()[0]


def _add(folder: Path, name: str, version: str, licence: str, texts: dict[str, Path]) -> None:
    if is_only_gpl(licence):
        raise Refusal(f"{name} is under {licence}; leave it out in unused.txt, or do without it.")
    if not texts and licence != "blessing":  # SQLite is in the public domain.
        raise Refusal(f"{name} comes with no licence text; supply one in notices.py.")
    write(folder / name / _SUMMARY, f"| [{name}](licences/{name}) | {version} | {licence} |\n")
    for file, source in texts.items():
        shutil.copyfile(source, folder / name / file.removeprefix("licenses-"))
