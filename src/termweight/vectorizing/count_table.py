"""A table of counts, a term to a row and a document to a column, as exercises set them."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from termweight import limits
from termweight.cells import cell_text, folded, is_several, require_column
from termweight.errors import TermweightError, whole_number
from termweight.phrasing import counted, listed, quoted
from termweight.reading import read
from termweight.reading.asides import TOTAL_NAME
from termweight.reading.choosing import DOCUMENT_ID_NAMES, NUMBERED_DOCUMENT, TERM_NAMES

_WHOLE = re.compile(r"\d{1,15}(\.0{1,2})?|\d{1,3}([, ']\d{3}){1,4}", re.ASCII)
_NONE = ("", "-", "–", "—")
_DF_NAME = re.compile(r"df[_(]?[tix]?\)?|doc(ument|\.)?[ _]freq(uency|\.)?( \(df\))?")
_OTHER_FIGURE = re.compile(r"(tf\W?)?idf([\W_].*|t)?|inverse doc.*|log.*df.*|cf|collection freq.*")
_LENGTH_NAME = re.compile(r"(total|number of) (words|terms|tokens)|doc(ument)? length")
_RULED_LINE = re.compile(r"[-=|+:\s]*")
_SPACED_NAME = re.compile(r"(?i)doc\w* \d+|\S+")

Cells = dict[str, list[Any]]
Counts = dict[str, list[int]]


class CountTable(NamedTuple):
    """`tokens` has each document's terms, each as often as it is counted."""

    ids: list[str]
    tokens: list[list[str]]
    terms: list[str]
    df: list[int] | None
    documents: int

    def describe(self) -> str:
        counts = f"{counted(len(self.terms), 'term')} in {counted(len(self.ids), 'document')}"
        return f"Read the counts of {counts}; N = {self.documents:,}{', df given' * bool(self.df)}"


def count_table(table: Any, documents: int | None, df: Any, options: dict[str, Any]) -> CountTable:
    """See `Corpus.from_counts`."""
    is_file = isinstance(table, str | os.PathLike)
    columns = _of_file(table, options) if is_file else _of_memory(table)
    if len(set(map(len, columns.values()))) > 1:
        raise TermweightError("The table's rows or columns differ in length. Write 0 for no uses.")
    if is_file and options.get("header") is None:
        _check_header(list(columns))
    columns = _with_terms_in_rows(columns)
    terms = [cell_text(cell).strip() for cell in columns.pop(next(iter(columns), ""), [])]
    _check_terms(terms)
    stated = _df_cells(columns, terms, df)
    for name in (name for name in columns if _OTHER_FIGURE.fullmatch(folded(name))):
        raise TermweightError(
            f"{quoted(name)} does not seem to count a document's terms. Remove it, or "
            "rename it if it does. The idf is worked out from a column “df” and --documents."
        )
    if not columns or not terms:
        raise TermweightError(
            "A table of counts has the terms in its first column, and then a column for each "
            f"document. This has {counted(len(terms), 'term')} and {len(columns)} such columns."
        )
    counts = {name: _numbers(cells, terms, name) for name, cells in columns.items()}
    terms, counts = _without_totals(terms, counts)
    if sum(map(sum, counts.values())) > limits.TABLED_TOKENS:
        raise TermweightError(f"The counts add up to over the limit of {limits.TABLED_TOKENS:,}.")
    size = len(counts)
    total = size if documents is None else whole_number("documents (--documents)", documents, size)
    frequencies = None if stated is None else _numbers(stated[: len(terms)], terms, "df")
    if frequencies is not None:
        for term, frequency, *row in zip(terms, frequencies, *counts.values(), strict=True):
            _check_df(term, frequency, sum(map(bool, row)), total)
    tokens: list[list[str]] = [[] for _ in counts]
    for document, column in zip(tokens, counts.values(), strict=True):
        for term, count in zip(terms, column, strict=True):
            document += [term] * count
    return CountTable(list(counts), tokens, terms, frequencies, total)


def _of_file(source: Any, options: dict[str, Any]) -> Cells:
    found = read(source, **{"header": True, "records": True, "id": False} | options)
    if found.columns.own:
        columns = enumerate(((n, found.columns[n].to_pylist()) for n in found.columns.own), 1)
        # One with no name goes by its number. If it is blank too, it is only a margin.
        return {
            name.strip(): cells
            for number, (name, cells) in columns
            if name != str(number) or any(cell_text(cell).strip() for cell in cells)
        }
    # Plain text, as when a table is copied from a page.
    lines = "\n".join(found.texts.to_pylist()).splitlines()
    top, *body = [line.strip("| ") for line in lines if not _RULED_LINE.fullmatch(line)] or [""]
    mark = next((mark for mark in "|\t;," if mark in top), None)
    rows = [top.split(mark) if mark else _SPACED_NAME.findall(top)]
    rows += [line.split(mark) for line in body]
    return _of_rows([list(map(str.strip, row)) for row in rows])


def _of_memory(table: Any) -> Cells:
    """The terms come first, whichever way the table holds them."""
    if hasattr(table, "reset_index") and not isinstance(next(iter(table.index), 0), int):
        table = table.reset_index()  # A data frame with the terms as its index.
    if hasattr(table, "column_names"):
        return table.to_pydict()
    if hasattr(table, "columns"):
        return {str(name): list(table[name]) for name in table.columns}
    parts = (
        list(table.values() if isinstance(table, Mapping) else table) if is_several(table) else []
    )
    if not parts or not all(map(is_several, parts)):
        raise TermweightError(
            "A table of counts is a path, a data frame, a list of rows under a header, or a dict "
            'such as {"term": ["car", "auto"], "Doc1": [27, 3]}.'
        )
    are_mappings = all(isinstance(part, Mapping) for part in parts)
    if not isinstance(table, Mapping):
        if are_mappings:
            return {str(name): [row.get(name) for row in parts] for name in _keys(parts)}
        return _of_rows(list(map(list, parts)))
    if are_mappings:
        return {"": (terms := _keys(parts))} | {
            str(name): list(map(column.get, terms)) for name, column in table.items()
        }
    if any(isinstance(cell, str) for cell in parts[0]):
        return {str(name): list(cells) for name, cells in table.items()}
    return _of_rows([list(range(len(parts[0]))), *([term, *row] for term, row in table.items())])


def _keys(mappings: list[Mapping[Any, Any]]) -> list[Any]:
    return list(dict.fromkeys(key for mapping in mappings for key in mapping))


def _of_rows(rows: list[list[Any]]) -> Cells:
    """The header need not name the column of terms."""
    header, *body = rows or [[]]
    if body and len(header) == len(body[0]) - 1:
        header = ["", *header]
    for row in body:
        if len(row) != len(header):
            raise TermweightError(
                f"The row {quoted(' '.join(map(cell_text, row)))} has {counted(len(row), 'cell')} "
                f"under a header of {len(header)}. Write 0 for no uses, and no spaces in a name."
            )
    columns = {cell_text(name): [row[at] for row in body] for at, name in enumerate(header)}
    if len(columns) < len(header):
        raise TermweightError("Two columns of the table have one name. Give each its own.")
    return columns


def _check_header(names: list[str]) -> None:
    """A first row such as "car,1,2" may number the documents, or be a term's counts."""
    first, *others = [name.partition(" (")[0] for name in names] or [""]
    is_word = first[:1].isalpha() and folded(first) not in TERM_NAMES
    if is_word and others and all(map(_WHOLE.fullmatch, others)):
        raise TermweightError(
            f"The first row, of {quoted(first)}, seems to hold counts. Put a header such as "
            "term,D1,D2 above it. If it is the header, give --header (header=True in Python)."
        )


def _with_terms_in_rows(columns: Cells) -> Cells:
    """Turns a table round if its first column holds D1, D2 and so on, or is named for documents."""
    first, *others = list(map(folded, columns)) or [""]
    labels = [folded(cell_text(cell)) for cell in next(iter(columns.values()), [])]
    if len(others) == 2 and len(set(labels)) < len(labels) and TERM_NAMES & set(others):
        raise TermweightError(
            "This table has a row for each document and term. Pivot it, so that each term has one "
            "row and each document a column."
        )
    numbered = [name for name in labels if NUMBERED_DOCUMENT.fullmatch(name) and name[0].isalpha()]
    are_numbered = 2 * len(numbered) > len(labels) and first not in TERM_NAMES
    is_named = first.replace("_", " ") in DOCUMENT_ID_NAMES
    if are_numbered or (is_named and not all(name[-1:].isdigit() for name in others)):
        return _of_rows([[name, *cells] for name, cells in columns.items()])
    return columns


def _without_totals(terms: list[str], counts: Counts) -> tuple[list[str], Counts]:
    """A last row or column that is named so, and does add the others up."""
    label, spare = folded(terms[-1]), [2 * column[-1] - sum(column) for column in counts.values()]
    if terms[1:] and (TOTAL_NAME.fullmatch(label) or _LENGTH_NAME.fullmatch(label)):
        if not any(spare):
            terms, counts = terms[:-1], {name: column[:-1] for name, column in counts.items()}
        elif min(spare) >= 0:
            raise TermweightError(
                f"The row {quoted(terms[-1])} seems to give the documents' lengths. In its place, "
                f"put a term “other” with their other words: {listed(list(map(str, spare)))}. "
                "If it is a term, move it up."
            )
    *names, last = counts
    add_up = (2 * row[-1] == sum(row) for row in zip(*counts.values(), strict=True))
    if names and TOTAL_NAME.fullmatch(folded(last)) and all(add_up):
        counts = {name: counts[name] for name in names}
    return terms, counts


def _check_terms(terms: list[str]) -> None:
    seen = set()
    for row, term in enumerate(terms, 1):
        if not term or term in seen:
            cause = (
                f"repeats the term {quoted(term)}" if term else "has no term in its first column"
            )
            raise TermweightError(f"Row {row} below the header {cause}. Give each term one row.")
        seen.add(term)


def _df_cells(columns: Cells, terms: list[str], df: Any) -> Sequence[Any] | None:
    """The given document frequencies. A column of them is taken out of `columns`."""
    if isinstance(df, str):
        return columns.pop(require_column(df, columns))
    named = [name for name in columns if _DF_NAME.fullmatch(folded(name))]
    own = columns.pop(named[0]) if named else None
    if df is None:
        return own
    if hasattr(df, "keys") and all(isinstance(term, str) for term in df.keys()):  # noqa: SIM118
        return [df.get(term) for term in terms]
    if not is_several(df) or len(df := list(df)) != len(terms):
        raise TermweightError(f"df must map terms to numbers, or list {len(terms)}: one a term.")
    return df


def _numbers(cells: Sequence[Any], terms: list[str], column: str) -> list[int]:
    numbers = []
    for term, cell in zip(terms, cells, strict=True):
        text = folded(cell_text(cell))
        if text not in _NONE and not _WHOLE.fullmatch(text):
            raise TermweightError(
                f"The cell for {quoted(term)} under {quoted(column)} is {quoted(text)}, which is "
                "not a count. Write a whole number of 0 or more, or remove that column."
            )
        numbers.append(int(re.sub(r"\D", "", text.partition(".")[0]) or 0))
    return numbers


def _check_df(term: str, df: int, having: int, documents: int) -> None:
    if df > documents:
        raise TermweightError(
            f"The df of {quoted(term)} is {df:,}, which is more than N = {documents:,}. Give the "
            "size of the whole collection with --documents (documents= in Python)."
        )
    if df < having:
        raise TermweightError(
            f"The df of {quoted(term)} is {f'{df:,}' if df else '0 or missing'}, but the table has "
            f"it in {counted(having, 'document')}. Correct that cell."
        )
