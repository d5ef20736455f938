"""Reads a file of queries, in the forms that test collections and people write them."""

import re
from collections import Counter
from contextlib import suppress

from termweight.errors import TermweightError
from termweight.reading import Documents, Stream, read

_TEXT_NAMES = ("query", "text", "question")
_ID_NAMES = ("id", "qid", "query_id", "_id")
_LIKE_AN_ID = re.compile(r"[^\s\d]*\d\S*")


def read_queries(path: str) -> dict[str, str]:
    """Each query by its id. A table gives one a row, and any other file one a line."""
    stream = Stream(path, split="line")
    if stream.sources and stream.sources[0].is_table:
        return _by_id(_from_table(path))
    queries = _by_id(read(stream))
    labelled = [line.partition("\t") for line in queries.values()]
    if not all(tab and _LIKE_AN_ID.fullmatch(id) for id, tab, _ in labelled):
        return queries
    if repeated := [id for id, times in Counter(id for id, _, _ in labelled).items() if times > 1]:
        raise TermweightError(
            f"{stream.sources[0].shown}: the query id {repeated[0]!r} is repeated. Give each query "
            "an id of its own."
        )
    return {id: query for id, _, query in labelled}


def _by_id(queries: Documents) -> dict[str, str]:
    return dict(zip(queries.ids.to_pylist(), queries.texts.to_pylist(), strict=True))


def _from_table(path: str) -> Documents:
    with suppress(TermweightError):
        cells = read(path, header=False, text="1").columns
        # The usual form has no header, only an id such as 301 or q1, and then the query.
        if list(cells) == ["1", "2"] and _LIKE_AN_ID.fullmatch(cells["1"][0].as_py() or ""):
            return read(path, header=False, text="2", id="1")
    for text in _TEXT_NAMES:
        with suppress(TermweightError):
            columns = read(path, text=text, id=False).columns
            break
    else:
        try:
            return read(path)  # It finds the column of prose, or says what is wrong with the file.
        except TermweightError as error:
            if "--text" not in str(error):
                raise
            # That option is for the documents, so it is no remedy here.
            raise TermweightError(
                f"{path}: which column holds the queries? Name it query in a header row."
            ) from None
    return read(path, text=text, id=next((name for name in _ID_NAMES if name in columns), None))
