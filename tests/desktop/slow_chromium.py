"""A text area in Chromium, under Xvfb and a window manager."""

import json
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.desktop.helpers import HARD_TEXT, MANY_SYMBOLS, Target, revise_a_sentence, write
from tests.system.conftest import need

PAGE = b"""<!doctype html><meta charset=utf-8><title>letter</title>
<textarea autofocus style="width: 90vw; height: 90vh"></textarea>
<script>
const area = document.querySelector("textarea");
(async () => {
  for (;;) {
    const state = {text: area.value, is_focused: area.matches(":focus") && document.hasFocus()};
    await fetch("/", {method: "POST", body: JSON.stringify(state)});
    await new Promise(resolve => setTimeout(resolve, 100));
  }
})();
</script>"""


@pytest.fixture
def text_area(user, start, focus_on, tmp_path):
    need("chromium", "openbox")
    start("openbox", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    file = tmp_path / "state.json"

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(PAGE)

        def do_POST(self):
            state = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            file.with_suffix(".new").write_text(json.dumps(state))
            file.with_suffix(".new").replace(file)
            self.do_GET()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Page) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = start(
            *("chromium", "--no-sandbox", "--no-first-run", "--disable-gpu", "--no-proxy-server"),
            *("--disable-background-networking", "--disable-component-update"),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--user-data-dir={tmp_path}/browser",
            f"--app=http://127.0.0.1:{server.server_port}/",
            stderr=subprocess.DEVNULL,
        )
        focus_on("letter")
        area = Target(file)
        area.shows(True, "is_focused")
        yield area
        browser.terminate()
        browser.wait()
        server.shutdown()


def test_text_is_exact_under_each_layout_and_can_be_revised(desktop, text_area, user, output_of):
    revise_a_sentence(desktop, text_area)
    assert desktop.focus().application == "chromium"
    user.tap("end")
    expected = "1 and two"
    for layout, text in [
        *((each, HARD_TEXT) for each in ("us", "de", "fr", "ru")),
        ("us", MANY_SYMBOLS),
    ]:
        output_of("setxkbmap", layout)
        write(desktop, text)
        expected += text
        text_area.shows(expected)
