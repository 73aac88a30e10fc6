"""The parts of packaging/installers that need no download."""

import shutil
import subprocess

import pytest

pytest.importorskip("tomllib", reason="building the packages needs Python 3.11")

from dictate.cli.arguments import build_parser
from installers import manual, notices
from installers.binaries import by_name, libraries_in, reached
from installers.project import Refusal, template, write
from installers.system_libraries import Requirements


@pytest.fixture
def parser():
    parser = build_parser()
    commands = next(action for action in parser._actions if action.dest == "command")
    novel = commands.add_parser("novel", help="a command of the future")
    novel.add_argument("--novelty", help=".csv, 100%% or C:\\new")
    return parser


def test_the_man_page_has_each_command_and_keeps_text_from_roff(parser):
    page = manual.man_page(parser)

    assert ".SS \\&dictate words dictionaries rename\n" in page
    assert "A command of the future.\n" in page
    assert ".B \\&\\-\\-novelty NOVELTY\n\\&.csv, 100% or C:\\enew\n" in page


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("nov", "novel"),
        ("novel --n", "--novelty"),
        ("words im", "import"),
        ("listen --model acc", "accurate"),
        ("transcribe t", "t.wav"),
    ],
)
def test_bash_completes(parser, tmp_path, typed, offered):
    (tmp_path / "t.wav").touch()
    script = f"""{manual.completion(parser, "bash")}
        COMP_WORDS=(dictate {typed}) COMP_CWORD={len(typed.split())}
        _shtab_dictate; echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash"], input=script, cwd=tmp_path, capture_output=True, text=True)

    assert done.stdout.split() == [offered]


@pytest.fixture
def library(tmp_path):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")

    def library(name, *needed):
        flags = ["-shared", "-fPIC", f"-Wl,--no-as-needed,-soname,{name}", "-o", tmp_path / name]
        source = b"int puts(const char *); int f(void) { return puts(0); }"
        subprocess.run(["cc", *flags, *needed, "-xc", "-"], input=source, check=True)
        return tmp_path / name

    return library


def test_libraries_are_followed_through_each_other(library, tmp_path):
    deep, _ = library("libdeep.so.1"), library("libunused.so.1")
    near = library("libnear.so.1", deep)

    assert reached([library("module.so", near)], by_name(libraries_in(tmp_path))) == {near, deep}


def test_a_package_depends_on_what_it_links_to_and_does_not_hold(library, tmp_path):
    system = library("libxcb-sync.so.1")
    library("module.so", system, library("libbundled.so.1"))
    system.unlink()
    needed = Requirements.of(tmp_path)

    assert needed.for_deb().split(", ")[1:] == ["libpulse0", "libxcb-sync1", "libxkbcommon0"]
    assert needed.for_deb().startswith("libc6 (>= 2.")
    assert "libxcb-sync.so.1()(64bit)" in needed.for_rpm()
    (tmp_path / "libbundled.so.1").unlink()
    with pytest.raises(Refusal, match="libbundled"):
        Requirements.of(tmp_path)


@pytest.mark.parametrize(
    ("field", "is_refused"),
    [
        ("License-Expression: MIT", False),
        ("License-Expression: LGPL-3.0-only OR GPL-3.0-only", False),
        ("Classifier: License :: OSI Approved :: GNU Lesser General Public License v2", False),
        ("License-Expression: MIT AND GPL-2.0-or-later", True),
        ("License: GPLv3+", True),
        ("Classifier: License :: OSI Approved :: GNU General Public License v3", True),
    ],
)
def test_licences_are_collected_and_the_gpl_is_refused(tmp_path, field, is_refused):
    about = tmp_path / "site" / "part-1.dist-info"
    write(about / "METADATA", f"Metadata-Version: 2.4\nName: part\nVersion: 1\n{field}\n")
    write(about / "RECORD", "part-1.dist-info/licenses/COPYING,,\n")
    write(about / "licenses" / "COPYING", "The terms.")
    licences = tmp_path / "licences"

    if is_refused:
        with pytest.raises(Refusal, match="part is under"):
            notices.collect_from_wheels(about.parent, licences)
    else:
        notices.collect_from_wheels(about.parent, licences)
        notices.write_index(licences, tmp_path)
        index = (tmp_path / "NOTICES.md").read_text()
        assert (licences / "part" / "COPYING").read_text() == "The terms."
        assert "| [part](licences/part) | 1 |" in index
        assert "NVIDIA" in index


@pytest.mark.parametrize(
    ("glibc", "has_another", "complaint"),
    [("99.0", False, "glibc 99.0"), ("2.9", True, "another installation")],
)
def test_add_to_menu_refuses_and_changes_nothing(tmp_path, glibc, has_another, complaint):
    script = write(tmp_path / "add-to-menu", template("add-to-menu", GLIBC=glibc, LIBRARIES=""))
    if has_another:
        write(tmp_path / ".local" / "bin" / "dictate", "pipx's")
    before = sorted(tmp_path.rglob("*"))
    variables = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
    done = subprocess.run([script], env=variables, capture_output=True, text=True)

    assert (done.returncode, sorted(tmp_path.rglob("*"))) == (1, before)
    assert complaint in done.stderr
