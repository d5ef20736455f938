"""Cuts one text into lines, paragraphs or sentences, so that it becomes a corpus."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termweight import arrow

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")
_LIST_ITEM = re.compile(r"(?:[-*+•#>]+|\d{1,3}[.)])\s")
# A shorter line was ended on purpose, and not by wrapping.
_WRAPPED_WIDTH = 50
# This keyword brings in ICU's abbreviations, so that "Mr. Darcy" ends no sentence.
_SENTENCE_LOCALE = "en@ss=standard"
# What ICU's list lacks: some titles, initials, and the number of an item in a list.
_BEFORE_A_NAME = re.compile(r"(?:\b(?:Dr|Dra|St|Sra?|Mme|Mlle|Hr|Fr|[A-HJ-ZА-ЮЁ])|^\d{1,3})\.\s*$")
# After "vitamin C." or "Main St.", these start a sentence and no name.
_OPENER = re.compile(r"(?:A|An|The|This|That|There|Then|It|I|We|You|He|She|They|But|In)[ ,'’]")
_FIRST_LETTER = re.compile(r"\b[a-zà-öø-þа-яё]")


def split_text(text: str, unit: str) -> list[str]:
    """The parts that are not blank, without the spaces around them."""
    if unit == "line":
        return split_lines(text.encode("utf-8", "replace")).to_pylist()
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    parts = _sentences(text) if unit == "sentence" else _BLANK_LINE.split(text)
    return list(filter(None, map(str.strip, parts)))


def split_lines(utf8: bytes) -> pa.Array:
    codes = np.frombuffer(utf8, np.uint8)
    ends = codes == ord("\n")
    if b"\r" in utf8:
        ends |= codes == ord("\r")
    offsets = np.concatenate([[0], np.flatnonzero(ends), [len(utf8)]], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(utf8)]
    lines = pc.utf8_trim_whitespace(pa.Array.from_buffers(arrow.TEXT, len(offsets) - 1, buffers))
    # A blank line holds no bytes now, so dropping its offset drops it without a copy.
    _, trimmed_offsets, data = lines.buffers()
    edges = np.frombuffer(trimmed_offsets, np.int64, len(lines) + 1)
    edges = edges[np.append(True, edges[1:] > edges[:-1])]
    return pa.Array.from_buffers(arrow.TEXT, len(edges) - 1, [None, pa.py_buffer(edges), data])


def _sentences(text: str) -> list[str]:
    from icu4py.breakers import SentenceBreaker

    # A full stop counts only before a capital, so a text typed without any is lent some.
    uncapitalised = text.islower()
    if uncapitalised:
        text = _FIRST_LETTER.sub(lambda letter: letter[0].upper(), text)
    runs = (run for paragraph in _BLANK_LINE.split(text) for run in _unwrapped(paragraph))
    parts = [part for run in runs for part in _rejoined(SentenceBreaker(run, _SENTENCE_LOCALE))]
    return [part.lower() for part in parts] if uncapitalised else parts


def _rejoined(pieces: Iterable[str]) -> list[str]:
    sentences: list[list[str]] = []
    for piece in pieces:
        if not sentences or not _continues(sentences[-1][-1][-12:], piece):
            sentences.append([])
        sentences[-1].append(piece)
    return ["".join(sentence) for sentence in sentences]


def _continues(ending: str, piece: str) -> bool:
    if piece[0].isdigit() and ending.rstrip().endswith(" No."):
        return True
    is_item = ending[0].isdigit() and len(ending.split()) == 1
    return bool(_BEFORE_A_NAME.search(ending)) and (is_item or not _OPENER.match(piece))


def _unwrapped(paragraph: str) -> list[str]:
    """ICU ends a sentence at every line end, so the lines of wrapped prose are joined first."""
    runs: list[list[str]] = []
    previous = ""
    for line in filter(None, map(str.strip, paragraph.split("\n"))):
        wrapped = len(previous) >= _WRAPPED_WIDTH or line[0].islower() or previous.endswith(",")
        if runs and wrapped and not previous.startswith("#") and not _LIST_ITEM.match(line):
            runs[-1].append(line)
        else:
            runs.append([line])
        previous = line
    return [" ".join(run) for run in runs]
