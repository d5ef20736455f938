"""`dedupe`: put near-duplicates in groups."""

import os
from typing import Any, Literal, Unpack, overload

import numpy as np

from termweight.analysis.analyzer import Analyzer
from termweight.matching.blocking import BlockBy, Rows, block_keys
from termweight.matching.comparison import Comparison, Fitted
from termweight.matching.decisions import Decisions
from termweight.matching.grouping import group
from termweight.matching.join import checked_score
from termweight.matching.linked import Linked
from termweight.matching.lists import Listed
from termweight.matching.options import DedupeOptions
from termweight.matching.pairing import stacked
from termweight.output.rows import Grouped
from termweight.weighting.scheme import Scheme


@overload
def dedupe(
    texts: Any,
    *,
    merge: Literal[False] = ...,
    keep: Literal[False] = ...,
    **options: Unpack[DedupeOptions],
) -> Linked[Grouped]: ...
@overload
def dedupe(
    texts: Any, *, merge: bool = ..., keep: bool = ..., **options: Unpack[DedupeOptions]
) -> Linked: ...
def dedupe(
    texts: Any,
    *,
    min_score: float | None = None,
    block: BlockBy | None = None,
    decisions: Any = None,
    review: str | os.PathLike[str] | None = None,
    analyzer: Analyzer | None = None,
    scheme: Scheme | str | None = None,
    unique: bool = False,
    merge: bool = False,
    why: bool = False,
    keep: bool = False,
    threads: int | None = None,
) -> Linked:
    """A group for every row: id, group, text. A group is named by the id of its representative.

    Two groups merge only if the mean score between their rows reaches `min_score`, so a chain of
    small differences does not join its ends. The representative is the most typical member.

    Args:
        texts: Names or documents; or a Corpus or a data frame, whose ids the result then has.
        min_score: By default it is chosen from the scores. Above 0.5, names that differ in a number
            or a word stay apart, whatever they score.
        unique: Give only the representatives: the list without its duplicates.
        merge: Give one row a group, with its commonest value that is not blank in each column.
        why: Add the columns `representative` (its text), `score` (against it) and `shared`.
        keep: Give the list's own table, with these columns after it.

    `block`, `review`, `decisions` and the rest are as for `match`.
    """
    least = None if min_score is None else checked_score(min_score)
    listed = stacked(Listed.of(texts, analyzer, threads))
    comparison = Comparison(Fitted(listed, scheme, block_keys(listed.collection, block), "dedupe"))
    decided = Decisions()
    if decisions is not None:
        from termweight.matching.answers import read_decisions

        decided = read_decisions(decisions, comparison, in_groups=True)
    grouping = group(comparison, least, decided)
    table = _table(comparison, grouping.representatives, unique, merge, why, keep)
    outcome = f"groups: {np.count_nonzero(np.bincount(grouping.representatives)):,}"
    if review is not None:
        from termweight.matching.review import write_review

        outcome += write_review(review, comparison, grouping.doubtful(comparison), decided)
    table._row = Grouped
    return table.described(comparison.fitted, grouping.min_score, least is None, outcome)


def _table(
    comparison: Comparison, groups: Rows, unique: bool, merge: bool, why: bool, keep: bool
) -> Linked:
    collection, texts = comparison.left.collection, comparison.left.texts
    rows = np.arange(len(groups), dtype=np.int32)
    if unique or merge:
        rows = rows[groups == rows]
    heads = groups[rows]
    columns = {
        "id": collection.ids.take(rows),
        "group": collection.ids.take(heads),
        "text": lambda: texts.take(rows),
    }
    if merge:
        columns["rows"] = np.bincount(groups)[rows]
    if why:
        columns["representative"] = lambda: texts.take(heads)
        columns["score"] = lambda: comparison.scores(rows, heads)
        columns["shared"] = lambda: comparison.explained(rows, heads)
    if not (keep or merge):
        return Linked(columns)
    from termweight.documents.keep import Sheet
    from termweight.matching.merging import merged

    del columns["text"]  # The user's table has it.
    sheet = Sheet.of(collection)
    return (merged(sheet, groups) if merge else sheet).with_result(Linked(columns), rows)
