"""A picture above all windows, which takes neither the focus nor the pointer.

Wayland has no such window that every desktop offers, but they all let Xwayland show one.
"""

from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from io import StringIO

from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError, XauthError
from Xlib.ext import shape

from dictate.errors import DictateError

_REQUEST_BYTES = 200_000  # The protocol allows a little more.


class Pane:
    """For one thread. Raises DictateError if there is no X server; if that ends, it closes."""

    def __init__(self) -> None:
        try:
            with redirect_stdout(StringIO()):  # python-xlib prints its warnings.
                self._display = display = Display()
        except (DisplayError, XauthError, ConnectionClosedError, OSError, OverflowError) as error:
            raise DictateError("There is no Xwayland to show the overlay.") from error
        self.is_open = True
        display.set_error_handler(lambda *_: None)
        self._screen = screen = display.screen()
        self._window = window = screen.root.create_window(
            0, 0, 1, 1, 0, screen.root_depth, override_redirect=True
        )
        kind = display.get_atom("_NET_WM_WINDOW_TYPE_NOTIFICATION")
        window.change_property(display.get_atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM, 32, [kind])
        window.set_wm_name("Dictate overlay")
        window.shape_rectangles(shape.SO.Set, shape.SK.Input, 0, 0, 0, [])
        self._find_monitor()

    def show(self, pixels: bytes, width: int, above_the_edge: int) -> None:
        """Rows of 32-bit 0xRRGGBB, at the foot of the main monitor."""
        row, window, depth = 4 * width, self._window, self._screen.root_depth
        height, step = len(pixels) // row, _REQUEST_BYTES // row
        with self._connected():
            picture = window.create_pixmap(width, height, depth)
            pen = picture.create_gc()
            for top in range(0, height, step):
                rows = pixels[top * row : (top + step) * row]
                picture.put_image(pen, 0, top, width, len(rows) // row, X.ZPixmap, depth, 0, rows)
            window.change_attributes(background_pixmap=picture)  # The server then repaints it.
            x, y = self._middle - width // 2, self._bottom - above_the_edge - height
            window.configure(x=x, y=y, width=width, height=height, stack_mode=X.Above)
            window.clear_area()
            window.map()
            pen.free()
            picture.free()

    def hide(self) -> None:
        with self._connected():
            self._window.unmap()
            self._find_monitor()

    def close(self) -> None:
        self.is_open = False
        with suppress(ConnectionClosedError, OSError):
            self._display.close()

    def _find_monitor(self) -> None:
        monitors = self._screen.root.xrandr_get_monitors().monitors
        main = max(monitors, key=lambda monitor: monitor.primary, default=None)
        size = main or self._screen
        self.screen_width: int = size.width_in_pixels
        self._middle = (main.x if main else 0) + self.screen_width // 2
        self._bottom = (main.y if main else 0) + size.height_in_pixels

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
            self._display.flush()
        except (ConnectionClosedError, OSError):
            self.close()
