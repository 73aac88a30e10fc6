"""Model packs, with a tiny stand-in for the model."""

import json
import stat
import zipfile

import pytest

from dictate.acoustic import store
from dictate.acoustic.parakeet import pack
from dictate.acoustic.store import carrying, installation
from dictate.cli.main import main
from dictate.errors import DictateError
from dictate.paths import home, models_home
from tests.fuzz.mutation import mutated_zip, rounds, unzipped, zipped

MODEL = {name: name.encode() for name in carrying.STRUCTURE} | {"weights.bin": bytes(range(200))}


def sealed(folder, files):
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    pack.seal(folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def file(monkeypatch, tmp_path):
    """A pack, made by the command. The model is not installed."""
    sealed(store.installed_folder(), MODEL)
    digest = carrying.structure_digest(store.installed_folder())
    monkeypatch.setattr(carrying, "STRUCTURE_SHA256", digest)
    monkeypatch.setattr(carrying, "WEIGHTS_BYTES", len(MODEL["weights.bin"]))
    monkeypatch.setattr(installation, "INSTALLED_BYTES", 1000)
    monkeypatch.setattr(installation.os, "fsync", lambda descriptor: None)
    assert main(["models", "pack", str(tmp_path)]) == 0
    store.remove()
    return tmp_path / "dictate-accurate-model.zip"


def assert_only_the_model():
    found = [path for path in home().rglob("*") if not path.is_dir() and path.suffix != ".lock"]
    assert {path.parent for path in found} == {store.installed_folder()}
    assert not any(path.is_symlink() for path in found)
    assert {path.name: path.read_bytes() for path in found if path.name != "pack.json"} == MODEL


def assert_refused(source, reason):
    with pytest.raises(DictateError, match=reason):
        store.install(source)
    assert [path.suffix for path in models_home().iterdir()] == [".lock"]


def test_the_pinned_structure_is_that_of_the_real_model(parakeet_folder):
    assert carrying.structure_digest(parakeet_folder) == carrying.STRUCTURE_SHA256
    assert (parakeet_folder / "weights.bin").stat().st_size == carrying.WEIGHTS_BYTES


def test_a_pack_installs(file):
    assert main(["models", "install", str(file)]) == 0
    assert_only_the_model()


def test_a_pack_installs_unzipped(file, tmp_path):
    with zipfile.ZipFile(file) as archive:
        archive.extractall(tmp_path / "unzipped")
    store.install(tmp_path / "unzipped" / "pack.json")
    assert_only_the_model()


def test_names_in_a_pack_choose_no_place(file, tmp_path):
    members = {f"../../{name}": content for name, content in unzipped(file.read_bytes()).items()}
    members |= {"../extra.py": b"", str(tmp_path / "absolute"): b""}
    file.write_bytes(zipped(members, zipfile.ZIP_DEFLATED))

    store.install(file)

    assert_only_the_model()
    assert list(tmp_path.iterdir()) == [file]


def test_a_link_in_a_pack_is_not_followed(file, tmp_path):
    (tmp_path / "elsewhere").write_bytes(MODEL["weights.bin"])
    link = zipfile.ZipInfo("weights.bin")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = unzipped(file.read_bytes())
    del members["weights.bin"]
    file.write_bytes(zipped(members | {link: str(tmp_path / "elsewhere")}))
    assert_refused(file, "cut short")


@pytest.mark.parametrize("name", carrying.STRUCTURE)
def test_another_graph_or_index_is_refused_even_with_a_right_checksum(file, tmp_path, name):
    file.write_bytes(zipped(sealed(tmp_path / "altered", MODEL | {name: b"something else"})))
    assert_refused(file, "altered")
    assert_refused(tmp_path / "altered", "altered")


def test_a_list_that_leaves_the_weights_unchecked_is_refused(file):
    members = unzipped(file.read_bytes())
    file.write_bytes(zipped(members | {"pack.json": json.dumps({"format": 1, "checksums": {}})}))
    assert_refused(file, "damaged")


@pytest.mark.parametrize(
    ("method", "reason"), [(zipfile.ZIP_DEFLATED, "too large"), (zipfile.ZIP_BZIP2, "not a model")]
)
def test_a_member_that_unpacks_to_too_much_is_refused(file, method, reason):
    file.write_bytes(zipped(unzipped(file.read_bytes()) | {"joint.onnx": bytes(2**21)}, method))
    assert_refused(file, reason)


def test_a_damaged_pack_is_refused_or_gives_the_very_model(file):
    sound = file.read_bytes()
    n_refused = 0
    for rng in rounds(150):
        file.write_bytes(mutated_zip(rng, sound))
        try:
            store.install(file)
        except DictateError as error:
            assert str(file) in str(error) and not store.is_installed()
            n_refused += 1
        else:
            assert_only_the_model()
            store.remove()
    assert n_refused
