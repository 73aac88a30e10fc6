"""What the sender wrote in a message, or in each of a mailbox."""

import mailbox
import re
from collections.abc import Iterator
from contextlib import closing
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import EmailPolicy
from itertools import takewhile
from pathlib import Path
from typing import Any, cast

from dictate.errors import DictateError
from dictate.vocabulary.documents.markup import html_text
from dictate.vocabulary.documents.sentences import unquoted, unwrapped
from dictate.vocabulary.progress import counted

_END_OF_OWN_TEXT = re.compile(
    r"-- $|-{2,} ?(Original Message|Forwarded message)|Begin forwarded message|_{10,}$|From: ",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(r"^On .{0,200}\n?.{0,200}wrote:$", re.MULTILINE)
_LONGEST_HEADER = 600


class _Policy(EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        """Parsing takes the square of the length, and what we need comes early."""
        return super().header_fetch_parse(name, value[:_LONGEST_HEADER])


class PartlyRead(DictateError):
    """Raised after all that could be read."""


def message_text(path: Path) -> Iterator[str]:
    try:
        yield _own_text(path.read_bytes())
    except LookupError as error:
        raise DictateError(f"{path}: its character set is unknown; save it as text") from error


def mailbox_text(path: Path) -> Iterator[str]:
    n_unread = 0
    with closing(mailbox.mbox(path, create=False)) as box:
        for key in box.iterkeys():
            try:
                text = _own_text(box.get_bytes(key))
            except Exception:  # A malformed header makes the library raise almost anything.
                text, n_unread = "", n_unread + 1
            yield text
    if n_unread:
        unread = counted(n_unread, "message")
        raise PartlyRead(f"{path}: left out {unread} in an unknown character set, or malformed")


def _own_text(content: bytes) -> str:
    """Without attachments, quoted replies or the signature."""
    message = cast(EmailMessage, message_from_bytes(content, policy=_Policy()))
    if (body := message.get_body(("plain", "html"))) is None:
        return ""
    text = body.get_content()
    is_html = body.get_content_subtype() == "html"
    text = html_text(text, is_mail=True) if is_html else text.replace("\r\n", "\n")
    lines = _ATTRIBUTION.sub("", text).split("\n")
    own = unquoted(takewhile(lambda line: not _END_OF_OWN_TEXT.match(line), lines))
    return "\n".join(own) if is_html else unwrapped(own)
