"""Bytes to text, for every file that a user brings."""

import codecs
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from termweight.errors import TermweightError

# What people save text in. Offered everything, chardet takes some plain mail for HZ or EBCDIC.
_ENCODINGS = frozenset(
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be "  # noqa: SIM905
    "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 iso8859-2 "
    "koi8-r koi8-u mac-roman gb18030 big5hkscs cp932 euc_jis_2004 iso2022_jp_2 cp949".split()
)

# Programs write these labels and mean the wider set, so browsers and mail readers do too.
_WIDENED = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}

_DECLARATION = re.compile(rb"(?:charset|encoding) *=", re.I)
# No more of a sample is looked at, and chardet allows for a character that is cut in two there.
SAMPLE_BYTES = 256 << 10
# Below this chardet is wrong about as often as right. It happens on files of a few words.
_LEAST_CONFIDENCE = 0.05


class Detected(NamedTuple):
    """A codec, or None if it is not text; whether that is sure; and the media type."""

    encoding: str | None
    sure: bool = True
    kind: str = "text/plain"


def detect_encoding(sample: bytes) -> Detected:
    """UTF-8 if it is that. Otherwise it is as chardet says, which reads what markup declares."""
    if is_utf8(sample):
        return Detected("utf-8")
    import chardet

    is_declared = bool(_DECLARATION.search(sample, 0, 4096))
    found = chardet.detect(
        sample,
        max_bytes=SAMPLE_BYTES,
        include_encodings=None if is_declared else _ENCODINGS,
        prefer_superset=is_declared,
        compat_names=False,
    )
    name = "utf-8" if found["encoding"] in ("ascii", "utf-8-sig") else found["encoding"]
    return Detected(name, found["confidence"] >= _LEAST_CONFIDENCE, found["mime_type"] or "binary")


def codec_named(label: str | None) -> str | None:
    """The codec that a label in a message means, if Python has it."""
    with suppress(LookupError, ValueError):
        "a".encode(label or "")  # Refuses what is no text encoding, such as base64.
        name = codecs.lookup(label or "").name
        return _WIDENED.get(name, name)
    return None


def is_utf8(sample: bytes) -> bool:
    """A stray byte in UTF-8 is a fault to report. Any other codec would garble all the rest."""
    if b"\0" in sample or b"\x1b$" in sample:  # UTF-16 and ISO 2022 can pass for ASCII.
        return False
    valid = sample.decode("utf-8", "ignore")
    return len(valid) - len(valid.encode("ascii", "ignore")) >= len(sample) - len(valid.encode())


def read_text(path: str | os.PathLike[str]) -> str:
    """A small text file, such as a list of words."""
    try:
        data = Path(path).read_bytes()
        encoding, sure, _ = detect_encoding(data)
        return data.decode(encoding if encoding and sure else "utf-8").lstrip("\ufeff")
    except OSError as error:
        raise TermweightError(f"{path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError:
        raise TermweightError(f"{path}: its encoding is unclear. Save it as UTF-8.") from None
