"""Hits as a TREC run file, which trec_eval and ir-measures read."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from termweight.output.table import Table

_ROWS_AT_ONCE = 1 << 14


def run_lines(hits: Table) -> Iterator[bytes]:
    """Lines of `query Q0 id rank score termweight`."""
    for part in hits.parts(_ROWS_AT_ONCE):
        rows = zip(part["query"], part["id"], part["rank"], part["score"], strict=True)
        yield "".join(
            f"{_field(query)} Q0 {_field(id)} {rank} {score!r} termweight\n"
            for query, id, rank, score in rows
        ).encode()


def _field(name: object) -> str:
    """The format splits at white space and has no quoting, so that is written as in a URL."""
    return re.sub(r"\s", lambda space: quote(space[0]), str(name)) or '""'
