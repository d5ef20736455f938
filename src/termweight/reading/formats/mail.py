"""One e-mail: its subject and what a mail program shows as its body, without attachments."""

import binascii
import email
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import Header, decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import parsedate_to_datetime
from typing import Any, cast

from termweight import limits
from termweight.reading.inputfile import InputFile, with_plain_line_ends
from termweight.storage.decoding import codec_named, detect_encoding, is_utf8

_HEADER_CHARACTERS = 10_000
_SOFT_BREAK = re.compile(r"(?<!^--) \n", re.M)


class _Policy(Compat32):
    """The newer policy of `email` takes several times as long, and raises on some headers."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:_HEADER_CHARACTERS]  # Decoding one takes quadratic time.


def read(file: InputFile) -> tuple[str, dict[str, Any]]:
    cells = fields(file, file.whole(limits.DOCUMENT_BYTES))
    return f"{cells['subject']}\n\n{cells.pop('body')}".strip(), cells


def fields(file: InputFile, data: bytes) -> dict[str, Any]:
    message = email.message_from_bytes(
        data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=_Policy()
    )
    return {
        "subject": _header(file, message, "subject"),
        "sender": _header(file, message, "from"),
        "to": _header(file, message, "to"),
        "date": _date(str(message.get("date", ""))),
        "body": "\n\n".join(filter(None, map(str.strip, _shown(file, message)))),
    }


def _shown(file: InputFile, part: Message) -> Iterator[str]:
    kind = part.get_content_type()
    if part.is_multipart():
        inner = cast(list[Message], part.get_payload())
        if kind == "multipart/alternative":  # Each says the same, and the plainest is first.
            versions = ("\n\n".join(_shown(file, version)) for version in inner)
            yield next(filter(str.strip, versions), "")
            return
        # The later parts of a related one are its pictures and styles.
        for child in inner[:1] if kind == "multipart/related" else inner:
            if child.get_content_disposition() != "attachment" and not child.get_filename():
                yield from _shown(file, child)
    elif kind in ("text/plain", "text/html") or part.get_content_maintype() == "multipart":
        data = cast(bytes, part.get_payload(decode=True))
        text = with_plain_line_ends(_decoded(file, data, part.get_content_charset()))
        if kind == "text/html":
            from termweight.reading.formats.html import shown_text

            text = shown_text(file, text)
        elif str(part.get_param("delsp")).lower() == "yes":  # Flowed text, cut inside its words.
            text = _SOFT_BREAK.sub("", text)
        yield text


def _header(file: InputFile, message: Message, name: str) -> str:
    value: str | Header = message.get(name, "")
    if isinstance(value, Header):  # It has raw bytes, against the standard.
        raw = b"".join(data for data, _ in decode_header(value))
        value = _decoded(file, raw, next(filter(None, message.get_charsets()), None))
    text = " ".join(value.split())
    if "=?" in text and text.isascii():
        with suppress(HeaderParseError, binascii.Error):
            words = decode_header(text)
            return "".join(w if isinstance(w, str) else _decoded(file, w, c) for w, c in words)
    return text


def _decoded(file: InputFile, data: bytes, label: str | None) -> str:
    """One bad byte does not cost a whole mailbox."""
    codec = codec_named(label) or file.options.encoding
    if codec == "cp1252" and is_utf8(data):  # Programs give ASCII or Latin-1 when they do not know.
        codec = "utf-8"
    return data.decode(codec or detect_encoding(data).encoding or "utf-8", "replace")


def _date(header: str) -> datetime | None:
    """In UTC."""
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return None
