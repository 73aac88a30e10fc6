"""As qt_target.py, for the system's Python."""

import json
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

file, is_password = Path(sys.argv[1]), "password" in sys.argv[2:]
GLib.set_prgname("notes")
window = Gtk.Window(title=file.stem, default_width=400, default_height=300)
if is_password:
    field = Gtk.Entry(visibility=False, input_purpose=Gtk.InputPurpose.PASSWORD)
else:
    field = Gtk.TextView()


def report(*_):
    state = {"text": field.get_buffer().props.text, "is_focused": field.has_focus()}
    file.with_suffix(".new").write_text(json.dumps(state))
    file.with_suffix(".new").replace(file)


(field if is_password else field.get_buffer()).connect("changed", report)
field.connect("notify::has-focus", report)
window.add(field)
window.show_all()
Gtk.main()
