"""`similar`: the documents of a corpus or an index that are most like one another."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from termweight.analysis.analyzer import Analyzer
from termweight.documents.collection import Collection
from termweight.documents.ids import Ids
from termweight.documents.tokens import as_tokens
from termweight.engine.counting import Counter
from termweight.engine.counts import Counts
from termweight.engine.intake import as_texts
from termweight.errors import TermweightError, whole_number
from termweight.matching.basis import Basis
from termweight.matching.join import Join, checked_score
from termweight.matching.space import Space
from termweight.output.rows import Neighbour
from termweight.output.table import Table
from termweight.weighting.scheme import Scheme

if TYPE_CHECKING:
    from termweight.documents.keep import Sheet


class Similarity:
    """The vectors of some documents."""

    def __init__(
        self,
        counts: Counts,
        ids: Ids,
        analyzer: Analyzer,
        scheme: Scheme,
        threads: int | None,
        tokenized: bool,
    ) -> None:
        # To tell which pieces of a new text are tokens of these documents.
        self._tokens = Counter(analyzer.recipe, counts.terms) if tokenized else None
        self._ids = ids
        self._threads = threads
        basis = replace(Basis.plain(analyzer, scheme), keeps_placeholders=True)
        self._space, self._vectors = Space.fit(basis, counts)

    def similar(
        self,
        doc: int | str | None,
        text: str | None,
        top: int,
        min_score: float,
        why: bool,
        sheet: "Sheet | None",
    ) -> Table:
        """The neighbours of the document with the id `doc`, of a new `text`, or of every one."""
        top, least = whole_number("top", top), checked_score(min_score)
        if doc is not None and text is not None:
            raise TermweightError("Give the id of a document or a new text, not both.")
        queries = self._vectors
        if text is not None:
            asked = as_texts([text])
            if self._tokens is not None:
                asked = as_tokens(asked, self._space.basis.analyzer, self._tokens)
            queries = self._space.vectors(asked, self._threads)
            found = self._join.neighbours(queries, top, least)
            owners = found.owners()
        elif doc is not None:
            row = self._ids.position(doc)
            found = self._join.neighbours(queries.part(row, row + 1), top + 1, least)
            found = found.where(found.rows != row).best(top)
            owners = np.full(len(found.rows), row, np.int32)
        else:
            found = Join.within(queries, self._space.width, top, least, self._threads)
            owners = found.owners()

        columns = {
            "id": self._ids.take(owners) if text is None else [None] * len(owners),
            "rank": found.ranks() + 1,
            "other_id": self._ids.take(found.rows),
            "score": found.scores,
        }
        if why:
            columns["shared"] = self._space.shared_terms(queries, owners, self._vectors, found.rows)
        table = Table(columns)
        table._row = Neighbour
        return table if sheet is None else sheet.beside(table, found.rows, key="other_id")

    @cached_property
    def _join(self) -> Join:
        return Join(self._vectors, self._space.width, self._threads)


def of_corpus(corpus: Collection, scheme: Scheme | str) -> Similarity:
    chosen = Scheme.of(scheme)
    counts, analyzer = corpus.counts("similar"), corpus.analyzer_for("similar")
    make = partial(
        Similarity, counts, corpus.ids, analyzer, chosen, corpus.threads, corpus.texts.tokenized
    )
    return corpus.cached(("similarity", chosen), make)
