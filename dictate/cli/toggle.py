"""`dictate toggle`."""

from argparse import Namespace

from dictate.desktop.instance import Request, send


def run(arguments: Namespace) -> int:
    send(Request[arguments.request.upper()])
    return 0
