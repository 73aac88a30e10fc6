"""`dictate toggle`."""

from argparse import Namespace

from dictate.desktop.instance import Request, send


def run(arguments: Namespace) -> int:
    send(Request[arguments.request.upper()], arguments.profile)
    return 0
