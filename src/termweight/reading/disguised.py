"""Tables with no extension to show it: what comes down a pipe, and sheets saved as .txt."""

import re
import warnings
from contextlib import suppress
from dataclasses import replace

from termweight.errors import TermweightError
from termweight.reading import tables, unpacking
from termweight.reading.cells import folded
from termweight.reading.names import is_usual_name
from termweight.reading.options import ReadOptions
from termweight.reading.report import Report
from termweight.reading.sources import Source

_START_BYTES = 4096
_JSON_ROWS = re.compile(r'(?:\[\s*)?\{\s*"')


def as_table_if_it_is(source: Source, options: ReadOptions, report: Report) -> Source:
    """A named column makes it a table. A broken one stays a table, so that its fault is told."""
    apparent = _apparent_format(source, options)
    if not options.columns:
        if apparent:
            warnings.warn(
                f"{source.shown} looks like a table, but is read as plain text. "
                "To read its rows, name the column with --text (text= in Python).",
                stacklevel=2,
            )
        return source
    if apparent:
        return replace(source, format=apparent)
    for kind in ("delimited", "json"):
        with suppress(TermweightError):
            tables.open_table(table := replace(source, format=kind), options, Report())
            return table
    report.note("plain text with no such column")
    return source


def _apparent_format(source: Source, options: ReadOptions) -> str | None:
    data = next(unpacking.chunks(source, _START_BYTES), b"")
    start = data.decode("utf-8-sig", "replace").lstrip()
    if _JSON_ROWS.match(start):
        return "json"
    first_line = re.split("[\r\n]", start, maxsplit=1)[0]
    # A comma and then a space is how prose goes on.
    cells = [folded(cell.strip('"')) for cell in re.split(r"[;\t|]|,(?! )", first_line)]
    named = any(map(is_usual_name, cells)) or any(folded(n) in cells for n in options.columns)
    return "delimited" if len(cells) > 1 and named else None
