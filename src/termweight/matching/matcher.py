"""`match` and `Matcher`: link the rows of two lists, or find the pairs within one."""

import os
from typing import Any, Literal, Unpack, overload

from termweight.analysis.analyzer import Analyzer
from termweight.defaults import JOBS
from termweight.documents.collection import Collection
from termweight.errors import TermweightError, whole_number
from termweight.matching.blocking import BlockBy, block_keys
from termweight.matching.choice import Settings, choose_matches
from termweight.matching.comparison import Comparison, Fitted
from termweight.matching.decisions import Decisions
from termweight.matching.linked import Linked
from termweight.matching.lists import Listed
from termweight.matching.options import MatcherOptions, MatchOptions
from termweight.matching.pair_table import pair_table
from termweight.matching.pairing import paired
from termweight.output.rows import Pair
from termweight.weighting.scheme import Scheme


class Matcher:
    """A list to match against: fit once, ask often, from any number of threads.

    Weights come from this list alone, so a pair's score does not depend on what else is asked.

    Args:
        right: Texts; or a Corpus or a data frame, whose ids the results then have.
        analyzer: By default the terms are character 3-grams, or words if the texts are documents.
        scheme: Its tf and idf are used. The score of two texts is always a cosine.
        block: A value for each row, or the name of a column. Rows with different values are not
            compared, and a blank one rules nothing out.
        threads: By default, TERMWEIGHT_THREADS or the usable cores.
    """

    __module__ = "termweight"

    def __init__(
        self,
        right: Any,
        *,
        analyzer: Analyzer | None = None,
        scheme: Scheme | str | None = None,
        block: BlockBy | None = None,
        threads: int | None = None,
    ) -> None:
        self._right = Listed.of(right, analyzer, threads)
        self._scheme, self._block_column = scheme, block if isinstance(block, str) else None
        self._keys = block_keys(self._right.collection, block)
        self._fits: dict[tuple[str, ...], Fitted] = {}
        self._fitted(self._right)

    def __getstate__(self) -> dict[str, Any]:
        """What it was given. The fit is made again on first use."""
        right = self._right
        parts = right.collection.__getstate__(), list(right.columns), right.is_whole
        return vars(self) | {"_right": parts, "_fits": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_join" in state:
            from termweight.matching.released import matcher_state

            vars(self).update(matcher_state(state), _fits={})
            return
        (stored, columns, is_whole), collection = state["_right"], Collection([])
        collection.__setstate__(stored)
        read_as = collection.roles.text if collection.roles and columns else []
        right = Listed(collection, read_as, collection.texts, is_whole).on(columns)
        vars(self).update(state, _right=right)

    def __repr__(self) -> str:
        return f"<Matcher of {len(self._keys):,} rows: {self._fitted(self._right).description}>"

    @overload
    def match(
        self, left: Any, *, keep: Literal[False] = ..., **options: Unpack[MatcherOptions]
    ) -> Linked[Pair]: ...
    @overload
    def match(self, left: Any, *, keep: bool, **options: Unpack[MatcherOptions]) -> Linked: ...
    def match(
        self,
        left: Any,
        *,
        top: int = JOBS["match"].top,
        min_score: float | None = None,
        block: BlockBy | None = None,
        one_to_one: bool = False,
        why: bool = False,
        keep: bool = False,
    ) -> Linked:
        """Each row of `left` with its `top` best matches, in the columns of `match`.

        `one_to_one` uses no row twice. `block` gives the left rows' values, by default those
        of the column of the same name.
        """
        settings = Settings(whole_number("top", top), min_score, one_to_one).checked()
        left, right = paired(Listed.of(left, self._right.collection.analyzer), self._right)
        keys = block_keys(left.collection, self._block_column if block is None else block)
        return _matched(Comparison(self._fitted(right), left, keys), settings, why, keep)

    def _fitted(self, right: Listed) -> Fitted:
        """A left list may have only some of the columns."""
        if (columns := tuple(right.columns)) not in self._fits:
            self._fits[columns] = Fitted(right, self._scheme, self._keys, "match")
        return self._fits[columns]


@overload
def match(
    left: Any, right: Any = ..., *, keep: Literal[False] = ..., **options: Unpack[MatchOptions]
) -> Linked[Pair]: ...
@overload
def match(
    left: Any, right: Any = ..., *, keep: bool, **options: Unpack[MatchOptions]
) -> Linked: ...
def match(
    left: Any,
    right: Any = None,
    *,
    top: int | None = None,
    min_score: float | None = None,
    one_to_one: bool = False,
    block: BlockBy | None = None,
    right_block: BlockBy | None = None,
    decisions: Any = None,
    review: str | os.PathLike[str] | None = None,
    analyzer: Analyzer | None = None,
    scheme: Scheme | str | None = None,
    why: bool = False,
    keep: bool = False,
    threads: int | None = None,
) -> Linked:
    """Each left row's best right rows: left_id, right_id, score, left_text, right_text, runner_up.

    A left row with no match comes once, with None on the right. With no `right`, each pair within
    `left` comes once, under its earlier row. Rows of several columns are compared as records.

    Args:
        left, right: Texts; or a Corpus or a data frame, whose ids the result then has.
        top: The most matches for a row. By default 1, or within one list no limit.
        min_score: The lowest score to keep. By default it is chosen from the scores, and names that
            differ in a number or a word are not matched.
        one_to_one: Use no row of either list twice.
        block: A value for each left row, or the name of a column that both have. Rows with
            different values are not compared.
        right_block: The right rows' values, or their column if its name is another.
        review: A file to write the doubtful pairs to, with an empty column `same`.
        decisions: That file filled in, a table like it, or (left id, right id, same) triples.
        why: Add the column `shared`: the terms or columns that make up each score.
        keep: Add the columns of both rows, with left_ and right_ before their names.

    The other arguments are those of `Matcher`.
    """
    top = whole_number("top", top) if top is not None else right is not None and JOBS["match"].top
    settings = Settings(
        top or None, min_score, one_to_one, review is not None, learn=True
    ).checked()
    lefts = Listed.of(left, analyzer, threads)
    keys = block_keys(lefts.collection, block)
    if right is None:
        if right_block is not None or one_to_one:
            raise TermweightError("right_block and one_to_one need a right-hand list.")
        comparison = Comparison(Fitted(lefts, scheme, keys, "match"))
    else:
        if not hasattr(right, "analyzer"):
            analyzer, threads = lefts.collection.analyzer, lefts.collection.threads
        lefts, rights = paired(
            lefts, lefts if right is left else Listed.of(right, analyzer, threads)
        )
        if right_block is None and isinstance(block, str):
            right_block = block
        fitted = Fitted(rights, scheme, block_keys(rights.collection, right_block), "match")
        comparison = Comparison(fitted, lefts, keys)
    return _matched(comparison, settings, why, keep, decisions, review)


def _matched(
    comparison: Comparison,
    settings: Settings,
    why: bool,
    keep: bool,
    decisions: Any = None,
    review: str | os.PathLike[str] | None = None,
) -> Linked:
    decided = Decisions()
    if decisions is not None:
        from termweight.matching.answers import read_decisions

        decided = read_decisions(decisions, comparison, one_to_one=settings.one_to_one)
    choice = choose_matches(comparison, settings, decided)
    table = pair_table(comparison, choice, why, keep)
    if review is not None:
        from termweight.matching.review import write_review

        table.summary += write_review(
            review, comparison, choice.doubtful(comparison.is_within), decided
        )
    return table
