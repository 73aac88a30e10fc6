"""Installation, with a tiny stand-in for the model that a loopback server offers."""

import errno
import hashlib
import os
import random
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from dictate.acoustic import store
from dictate.acoustic.parakeet import conversion
from dictate.acoustic.parakeet.model import Parakeet
from dictate.acoustic.store import carrying, connecting, installation
from dictate.acoustic.store.source import REVISION, SourceFile
from dictate.cancellation import Cancellation
from dictate.errors import Cancelled, DictateError
from dictate.paths import models_home

WEIGHTS = random.Random(0).randbytes(300_000)
ORIGINAL = {"tokenizer.json": b"{}", "model.safetensors": WEIGHTS}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        host.requests.append((self.path, self.headers))
        name = self.path.rpartition("/")[2]
        if host.status:
            return self.send_error(host.status)
        if "/resolve/" in self.path:  # As the real host does.
            self.send_response(302)
            self.send_header("Location", f"/storage/{name}")
            return self.end_headers()

        body = host.files[name]
        start = int(self.headers["Range"][6:-1]) if host.obeys_ranges else 0
        self.send_response(206 if host.obeys_ranges else 200)
        self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start : host.breaks_at][: host.bytes_per_connection])
        if name == "model.safetensors":
            host.after_sending()

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def host(monkeypatch):
    def convert(original, pack, on_layers):
        shutil.copyfile(original / "model.safetensors", pack / "weights.bin")
        on_layers(installation.LAYERS)

    pinned = [SourceFile(n, len(b), hashlib.sha256(b).hexdigest()) for n, b in ORIGINAL.items()]
    monkeypatch.setattr(installation, "FILES", pinned)
    monkeypatch.setattr(installation, "INSTALLED_BYTES", len(WEIGHTS))
    monkeypatch.setattr(conversion, "convert", convert)
    monkeypatch.setattr(carrying, "STRUCTURE", ())
    monkeypatch.setattr(carrying, "STRUCTURE_SHA256", hashlib.sha256().hexdigest())
    monkeypatch.setattr(carrying, "WEIGHTS_BYTES", len(WEIGHTS))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.obeys_ranges = dict(ORIGINAL), [], True
        server.status = server.breaks_at = server.bytes_per_connection = None
        server.after_sending = lambda: None
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def users_folder(tmp_path):
    for name, content in ORIGINAL.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def folders():
    return [path for path in models_home().iterdir() if path.is_dir()]


def assert_installed_and_tidy():
    assert store.is_installed()
    assert (store.installed_folder() / "weights.bin").read_bytes() == WEIGHTS
    assert folders() == [store.installed_folder()]


def ranges_asked(host):
    return [h["Range"] for path, h in host.requests if path == "/storage/model.safetensors"]


def interrupt_download(host):
    host.breaks_at = 100_000
    with pytest.raises(store.Offline, match="keeps breaking"):
        store.install()
    assert not store.is_installed()
    host.breaks_at = None
    host.requests.clear()


def test_install_fetches_the_pinned_revision_anonymously_and_reports(host, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    latest = {}

    store.install(progress=lambda stage, done, total: latest.update({stage: done / total}))

    assert_installed_and_tidy()
    assert latest == {"Downloading": 1, "Checking": 1, "Converting": 1}
    assert f"/resolve/{REVISION}/" in host.requests[0][0]
    assert "secret" not in "".join(f"{path}{headers}" for path, headers in host.requests)


@pytest.mark.parametrize("obeys_ranges", [True, False])
def test_a_later_run_resumes(host, obeys_ranges):
    interrupt_download(host)
    host.obeys_ranges = obeys_ranges

    store.install()

    assert ranges_asked(host) == ["bytes=100000-"]
    assert_installed_and_tidy()


def test_a_connection_that_keeps_dropping_is_enough_while_it_gains_ground(host):
    host.bytes_per_connection = 50_000

    store.install()

    assert len(ranges_asked(host)) == 6
    assert_installed_and_tidy()


def test_cancelling_breaks_into_a_stalled_download(host):
    cancellation, over = Cancellation(), threading.Event()
    host.breaks_at = 1000
    host.after_sending = lambda: (cancellation.request(), over.wait())

    with pytest.raises(Cancelled):
        store.install(cancellation=cancellation)

    over.set()
    assert not store.is_installed()


def test_a_damaged_download_is_discarded_so_that_the_next_try_works(host):
    host.files["model.safetensors"] = WEIGHTS[::-1]
    with pytest.raises(DictateError, match=r"model\.safetensors is damaged"):
        store.install()
    assert not store.is_installed()

    host.files = ORIGINAL
    store.install()

    assert_installed_and_tidy()


def test_a_sign_in_page_is_not_taken_for_the_model(host):
    interrupt_download(host)
    host.files["model.safetensors"], host.obeys_ranges = b"<html>Sign in</html>", False

    with pytest.raises(DictateError, match="sign in"):
        store.install()

    assert (folders()[0] / "model.safetensors").read_bytes() == WEIGHTS[:100_000]


def test_no_connection_is_offline_but_a_refusal_is_not(host, monkeypatch):
    host.status = 403
    with pytest.raises(DictateError, match="403 Forbidden") as refusal:
        store.install()
    assert not isinstance(refusal.value, store.Offline)

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(store.Offline, match="Cannot reach"):
            store.install()


@pytest.mark.parametrize("step", ["getaddrinfo", "create_connection"])
def test_a_network_that_never_answers_is_offline(step, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(connecting, "PATIENCE_S", 0.1)
    monkeypatch.setattr(socket, step, lambda *_: over.wait())

    with pytest.raises(store.Offline, match="no answer"):
        store.install()

    over.set()


def test_an_address_that_never_answers_does_not_hold_up_the_others(monkeypatch):
    over, connect, resolve = threading.Event(), socket.create_connection, socket.getaddrinfo
    silent = (socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))

    def resolve_both(host, port, *rest):
        return [silent] * (host == "mirror") + resolve("127.0.0.1", port, *rest)

    monkeypatch.setenv("HF_ENDPOINT", os.environ["HF_ENDPOINT"].replace("127.0.0.1", "mirror"))
    monkeypatch.setenv("no_proxy", "mirror")
    monkeypatch.setattr(socket, "getaddrinfo", resolve_both)
    monkeypatch.setattr(
        socket, "create_connection", lambda to, s: connect(to, s) if to[1] else over.wait()
    )

    store.install()

    over.set()
    assert_installed_and_tidy()


@pytest.mark.parametrize("endpoint", ["nonsense", "http://127.0.0.1:port", "http://["])
def test_a_malformed_endpoint_is_named(endpoint, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", endpoint)

    with pytest.raises(DictateError, match="HF_ENDPOINT"):
        store.install()


def test_lack_of_space_is_found_before_downloading(host, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=500_000))

    with pytest.raises(DictateError, match="make room"):
        store.install()

    assert host.requests == []


def test_a_disk_that_fills_is_named_and_the_download_is_not_repeated(host, monkeypatch):
    def fill_disk(original, pack, on_layers):
        (pack / "weights.bin").write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(DictateError, match="No space left"):
        patch.setattr(conversion, "convert", fill_disk)
        store.install()
    assert not store.is_installed()
    assert not list(models_home().rglob("weights.bin"))

    store.install()

    assert ranges_asked(host) == ["bytes=0-"]
    assert_installed_and_tidy()


def test_a_killed_installation_leaves_neither_a_lock_nor_half_a_model():
    script = (
        "import os\n"
        "from dictate.acoustic.store import installation\n"
        "def build(self, source, new):\n"
        "    new.mkdir(), (new / 'weights.bin').write_text('half'), os._exit(9)\n"
        "installation._Installation.build = build\n"
        "installation.install()\n"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert not store.is_installed()

    store.install()

    assert_installed_and_tidy()


def test_a_second_installation_waits_for_the_first_and_removal_is_refused(host):
    downloading, second_waits = threading.Event(), threading.Event()

    def hold_up_first(stage, done, total):
        downloading.set()
        second_waits.wait()

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(store.install, progress=hold_up_first)
        try:
            downloading.wait()
            with pytest.raises(DictateError, match="being installed"):
                store.remove()
            store.install(progress=lambda *report: second_waits.set())
        finally:
            second_waits.set()
        first.result()

    assert ranges_asked(host) == ["bytes=0-"]
    assert_installed_and_tidy()


def test_a_users_folder_is_converted_and_left_alone(host, users_folder):
    store.install(users_folder)

    assert_installed_and_tidy()
    assert {file.name: file.read_bytes() for file in users_folder.iterdir()} == ORIGINAL
    assert host.requests == []


def test_a_wrong_folder_is_explained_and_left_alone(users_folder):
    with pytest.raises(DictateError, match="There is no"):
        store.install(users_folder / "absent")

    (users_folder / "model.safetensors").write_bytes(b"another model")
    with pytest.raises(DictateError, match="damaged or from another model"):
        store.install(users_folder)

    assert (users_folder / "model.safetensors").exists()
    assert folders() == []


def test_a_model_from_another_computer_installs_without_the_network(host, tmp_path):
    store.install()
    carried = store.installed_folder().rename(tmp_path / "carried")
    host.status = 500

    store.install(carried)

    assert_installed_and_tidy()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("weights.bin", None),
        ("weights.bin", WEIGHTS[:-1]),
        ("weights.bin", WEIGHTS[:7] + bytes([WEIGHTS[7] ^ 1]) + WEIGHTS[8:]),
        ("pack.json", b"[]"),
        ("pack.json", b'{"format": 0}'),
    ],
    ids=["missing", "short", "one bit", "bad list", "old format"],
)
def test_a_damaged_model_names_a_remedy_that_works(name, content):
    store.install()
    file = store.installed_folder() / name
    file.write_bytes(content) if content else file.unlink()

    with pytest.raises(DictateError, match="dictate models install"):
        Parakeet(store.installed_folder())
    store.install()

    assert_installed_and_tidy()


def test_remove_takes_the_model_and_partial_downloads(host):
    store.remove()
    interrupt_download(host)
    store.remove()
    assert folders() == []

    store.install()
    store.remove()
    assert folders() == []
    assert not store.is_installed()


def test_importing_the_store_loads_nothing_heavy():
    script = "import sys, dictate.acoustic.store; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert not {"numpy", "onnx", "onnxruntime", "urllib.request"} & set(loaded)
