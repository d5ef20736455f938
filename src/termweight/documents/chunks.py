"""A collection's passages, as documents of their own."""

from typing import TypeVar

from termweight.documents.collection import Collection, Cut, Roles
from termweight.documents.columns import TakenColumns
from termweight.documents.ids import Ids
from termweight.documents.keep import other_columns
from termweight.errors import TermweightError, whole_number
from termweight.reading.passages import check_sizes, passages

Documents = TypeVar("Documents", bound=Collection)


def chunks(whole: Documents, size: int, overlap: int) -> Documents:
    """Each has its document's columns, but not those that hold the whole text or the id."""
    check_sizes(whole_number("size", size), overlap)
    if whole.texts.tokenized:
        raise TermweightError("Lists of tokens have no text to cut passages from. Give strings.")
    others = other_columns(whole)
    shared = {name: whole.columns[name] for name in whole.columns if name in others}
    cut = passages(whole.texts, whole.ids.to_arrow(), size, overlap, shared, whole.threads)
    columns = {**TakenColumns(shared, len(whole), cut.owners), **cut.columns}
    parts = type(whole)(
        cut.texts, Ids(cut.ids), whole.analyzer, columns=columns, threads=whole.threads
    )
    parts.roles = Roles([], [], list(columns), searched=whole.roles.searched if whole.roles else ())
    parts.cut = Cut(1, cut.ids, whole.is_numbered or bool(whole.cut and whole.cut.is_numbered))
    if whole.locations:
        parts.locations = whole.locations.take(cut.owners).lower_by(cut.lines_before)
    return parts
