"""The hotkey on Wayland, against a mock portal on a private bus."""

import pytest
from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_method_return,
    new_signal,
)

from dictate.desktop.bus import Bus
from dictate.errors import DictateError
from tests.desktop.helpers import eventually

PATH, PREFIX = "/org/freedesktop/portal/desktop", "org.freedesktop.portal"


class Portal:
    def __init__(self, address, status=0):
        self.calls, self.status, self.session = [], status, None
        self.bus = Bus(address, self._answer)
        self.bus.call(message_bus, "RequestName", "su", f"{PREFIX}.Desktop", 0)

    def emit(self, path, interface, signal, signature, *body):
        self.bus.send(
            new_signal(
                DBusAddress(path, interface=f"{PREFIX}.{interface}"), signal, signature, body
            )
        )

    def key(self, *signals, session=None):
        for signal in signals:
            body = session or self.session, "dictate", 0, {}
            self.emit(PATH, "GlobalShortcuts", signal, "osta{sv}", *body)

    def _answer(self, message):
        if message.header.message_type is not MessageType.method_call:
            return
        fields, options = message.header.fields, message.body[-1]
        method = fields[HeaderFields.member]
        self.calls.append((method, fields[HeaderFields.signature], message.body))
        if method == "Register":
            return self.bus.send(new_method_return(message))
        request = f"{PATH}/request/caller/{options['handle_token'][1]}"
        self.bus.send(new_method_return(message, "o", (request,)))
        if method == "CreateSession":
            self.session = f"{PATH}/session/caller/{options['session_handle_token'][1]}"
            status, results = 0, {"session_handle": ("s", self.session)}
        else:
            chosen = [("dictate", {"trigger_description": ("s", "Meta+D")})]
            status, results = self.status, {"shortcuts": ("a(sa{sv})", chosen)}
        self.emit(request, "Request", "Response", "ua{sv}", status, results)


@pytest.fixture
def desktop(environment, start_bus, open_desktop):
    start_bus()
    environment.update(WAYLAND_DISPLAY="none", IBUS_ADDRESS=f"unix:path={environment['HOME']}/none")
    return open_desktop()


@pytest.fixture
def start_portal(desktop, environment):
    portals = []

    def start_portal(**options):
        portals.append(Portal(environment["DBUS_SESSION_BUS_ADDRESS"], **options))
        return portals[-1]

    yield start_portal
    for portal in portals:
        portal.bus.close()


def test_press_and_release_come_once_each(desktop, start_portal):
    portal, changes = start_portal(), []
    desktop.bind_hotkey("super+ctrl+space", changes.append)
    portal.key("Activated", "Deactivated", session=f"{PATH}/session/other/one")
    portal.key("Activated", "Activated", "Deactivated")

    eventually(lambda: changes, [True, False])
    assert desktop.hotkey == "Meta+D"
    assert [call[:2] for call in portal.calls] == [
        ("Register", "sa{sv}"),
        ("CreateSession", "a{sv}"),
        ("BindShortcuts", "oa(sa{sv})sa{sv}"),
    ]
    assert portal.calls[-1][2][1][0][1]["preferred_trigger"] == ("s", "CTRL+LOGO+space")


@pytest.mark.parametrize("restarts", [False, True])
def test_it_is_released_and_bound_again_when_its_session_ends(desktop, start_portal, restarts):
    portal, changes = start_portal(), []
    desktop.bind_hotkey("F9", changes.append)
    portal.key("Activated")
    eventually(lambda: changes, [True])
    portal.calls.clear()
    if restarts:
        portal.bus.close()
        eventually(lambda: changes, [True, False])
        portal = start_portal()
    else:
        portal.emit(portal.session, "Session", "Closed", "a{sv}", {})
    eventually(lambda: len(portal.calls), 3)
    portal.key("Activated")

    eventually(lambda: changes, [True, False, True])


def test_a_refusal_and_a_missing_portal_both_advise_the_command(desktop, start_portal):
    with pytest.raises(DictateError, match=r"no global hotkey.*dictate toggle"):
        desktop.bind_hotkey("F9", print)
    start_portal(status=1)
    with pytest.raises(DictateError, match=r"did not grant.*dictate toggle"):
        desktop.bind_hotkey("F9", print)

    assert desktop.hotkey is None
    assert "needs IBus" in desktop.problem
