"""`Searcher`: from queries as text to a table of hits, for a corpus and an index alike."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termweight import progress
from termweight.analysis.recipes import adds_forms
from termweight.documents.collection import Collection
from termweight.documents.ids import Ids
from termweight.documents.tokens import as_tokens
from termweight.engine.counting import Counter
from termweight.engine.intake import as_texts
from termweight.engine.texts import Texts
from termweight.errors import TermweightError, whole_number
from termweight.kernels.arrays import CountRows
from termweight.parallel import parallel_map, thread_count
from termweight.search.file_names import file_names, with_file_names, with_parts
from termweight.search.hit_table import HitTable
from termweight.search.numbering import Numbering
from termweight.search.operators import Interpreter, Wish
from termweight.search.other_cells import after_cells, in_rows, worded_in
from termweight.search.postings import InvertedFile, Postings
from termweight.search.queries import QueryReader, count_terms, each_unshouted, unshouted
from termweight.search.ranker import EVERY_DOCUMENT, Hits, Ranker, joined_rows
from termweight.search.request import Request, Where
from termweight.search.syntax import clauses, plain_clauses
from termweight.search.terms import telling, term_recipe
from termweight.search.unspaced import has_unspaced, whole_words
from termweight.search.why import term_lines
from termweight.search.wording import LiveWords, Wording
from termweight.weighting.scheme import Scheme

if TYPE_CHECKING:
    from termweight.documents.filters import Selector
    from termweight.reading.locations import Locations

# A thread's share of a batch: large enough to hide the calls, small enough to end level.
_QUERIES_AT_ONCE = 256
_HITS_AT_ONCE = 1 << 18
_RANKERS_KEPT = 4


class Documents(Protocol):
    @property
    def ids(self) -> Ids: ...
    @property
    def columns(self) -> Iterable[str]: ...
    def column(self, name: str) -> pa.Array: ...


class Searcher:
    """Searches documents that do not change. Threads may share one."""

    def __init__(
        self,
        documents: Documents,
        take_ids: Callable[[NDArray[np.int32]], Any],
        text_of: Callable[[int], str | None],
        inverted: InvertedFile,
        words: Callable[[], tuple[LiveWords, list[str]]],
        reader: QueryReader,
        tokenized: bool,
    ) -> None:
        """`words` gives the documents' words, and the paths of their files.

        `text_of` gives a document as it was searched, or None where an index keeps no texts.
        """
        self._documents, self._take_ids, self._text_of = documents, take_ids, text_of
        self._inverted, self._read_words = inverted, words
        self._reader, self._analyzer, self._tokenized = reader, reader.analyzer, tokenized
        self._rankers: dict[Any, Ranker] = {}

    def search(self, query: str | Sequence[str], request: Request) -> HitTable:
        top, scheme, where, _, operators, typos, *_ = request
        if self._tokenized or not isinstance(query, str):
            return self.search_many([self._checked(query)], request, 1)
        if type(top) is not int or top < 1:
            top = whole_number("top", top)
        ranker, allowed, text = self._ranker(scheme), self._allowed(where), unshouted(query)
        if operators or typos:
            return self._search_typed([query], [text], ranker, top, allowed, request)
        counted = count_terms(telling(self._reader.terms.of(text)), ranker)
        hits = ranker.rank(counted, top, allowed)
        if has_unspaced(text):
            hits = self._of_whole_words([text], hits, ranker, top, allowed)
        return self._table([query], [text], counted, hits, ranker, request)

    def search_many(self, queries: Any, request: Request, threads: int | None) -> HitTable:
        top, threads = whole_number("top", request.top), thread_count(threads)
        given = as_texts(queries.values() if isinstance(queries, Mapping) else queries)
        names = list(queries) if isinstance(queries, Mapping) else given
        ranker, allowed = self._ranker(request.scheme), self._allowed(request.where)
        texts = given if given.tokenized else as_texts(each_unshouted(given.tolist()))
        if (request.operators or request.typos) and not given.tokenized:
            return self._search_typed(names, texts, ranker, top, allowed, request)

        texts = self._as_tokens(texts) if self._tokenized else texts
        step = max(min(_QUERIES_AT_ONCE, _HITS_AT_ONCE // top, len(texts) // (4 * threads)), 1)
        counted: list[CountRows] = []

        def shares() -> Iterator[CountRows]:
            """A batch is counted when it is needed, while other threads still rank the last."""
            for batch in texts.batches():
                counted.append(rows := self._reader.count_many(batch, ranker))
                for start in range(0, len(batch), step):
                    indptr = rows.indptr[start : start + step + 1]
                    entries = slice(indptr[0], indptr[-1])
                    yield CountRows(indptr - indptr[0], rows.indices[entries], rows.counts[entries])

        def rank(share: CountRows) -> Hits:
            hits = ranker.rank(share, top, allowed)
            advance(len(share.indptr) - 1)
            return hits

        with progress.task("Searching", len(texts)) as advance:
            hits = Hits.join(parallel_map(rank, shares(), threads))
        if not given.tokenized:
            hits = self._of_whole_words(texts.tolist(), hits, ranker, top, allowed)
        return self._table(names, texts, joined_rows(counted), hits, ranker, request)

    def _of_whole_words(
        self, queries: list[str], hits: Hits, ranker: Ranker, top: int, allowed: NDArray[np.bool_]
    ) -> Hits:
        """Where a hit has only pieces of words, the query is answered again as a typed one is."""
        if self._tokenized or not any(are_unspaced := list(map(has_unspaced, queries))):
            return hits
        whole = adds_forms(self._analyzer) and whole_words(self._analyzer)
        unspaced = [query if own else "" for query, own in zip(queries, are_unspaced, strict=True)]
        if not whole or not (rows := whole.with_strays(unspaced, hits, ranker)):
            return hits
        interpreter = Interpreter(self._reader, ranker, lambda: self._words, None, False)
        again = [interpreter.answer(plain_clauses(queries[row]), top, allowed)[2] for row in rows]
        order = np.arange(len(queries))
        order[rows] = len(queries) + np.arange(len(rows))
        return Hits.join([hits, *again]).take(order)

    def _search_typed(
        self,
        names: Texts | list[Any],
        queries: Iterable[str],
        ranker: Ranker,
        top: int,
        allowed: NDArray[np.bool_],
        request: Request,
    ) -> HitTable:
        prepare = self._as_tokens if self._tokenized else None
        interpreter = Interpreter(self._reader, ranker, lambda: self._words, prepare, request.typos)
        read = clauses if request.operators else plain_clauses
        wishes, rows, hits = [], [], []
        corrections: dict[str, list[str]] = {}
        for query in queries:
            wish, counted, own = interpreter.answer(read(query), top, allowed)
            wishes.append(wish)
            rows.append(counted)
            hits.append(own)
            corrections |= wish.corrections
        table = self._table(names, wishes, joined_rows(rows), Hits.join(hits), ranker, request)
        table.corrections = corrections
        return table

    def _checked(self, query: Any) -> Any:
        """No word of plain text has a space, so a list with one is meant as several queries."""
        is_list = isinstance(query, list | tuple | np.ndarray)
        if isinstance(query, str) or (
            is_list and (self._tokenized or not any(" " in str(token) for token in query))
        ):
            return query
        raise TermweightError(
            f"A query is one string or a list of its tokens, not {query!r:.60}. "
            "For several, use search_many."
        )

    def _table(
        self,
        names: Texts | list[Any],
        asked: Texts | Sequence[Wish | str],
        counted: CountRows,
        hits: Hits,
        ranker: Ranker,
        request: Request,
    ) -> HitTable:
        query_column = partial(_query_of_each_hit, names, hits)

        def snippet_column() -> Any:
            from termweight.search.snippets import Snippets

            pairs = np.column_stack([hits.queries(), hits.documents])
            return Snippets(self._analyzer, asked.__getitem__, self._text_of, pairs)

        documents = hits.documents
        owners: Any = slice(None)
        if request.why:
            owners, lines = term_lines(ranker, counted, hits)
            named, documents = query_column(), documents[owners]
            columns = {
                "query": [named[owner] for owner in owners.tolist()],
                "rank": hits.ranks()[owners],
                "id": self._take_ids(documents),
                "score": hits.scores[owners],
                **lines,
            }
        else:
            columns = {
                "query": query_column,
                "rank": hits.ranks,
                "id": lambda: self._take_ids(documents),
                "score": hits.scores,
                "snippet": snippet_column,
            }
        if request.locations:
            columns |= _located(request.locations.take(documents), snippet_column()[owners])
        table = HitTable(columns)
        return table if request.sheet is None else request.sheet.beside(table, documents)

    def _ranker(self, scheme: Scheme | str) -> Ranker:
        key = scheme if type(scheme) is str else Scheme.of(scheme)
        if (ranker := self._rankers.get(key)) is None:
            if len(self._rankers) >= _RANKERS_KEPT:  # Each can grow large.
                self._rankers.clear()
            ranker = self._rankers[key] = Ranker(self._inverted, Scheme.of(scheme))
        return ranker

    def _allowed(self, where: Where) -> NDArray[np.bool_]:
        if where is None:
            return EVERY_DOCUMENT
        return self._selector.mask(where)

    def _as_tokens(self, queries: Texts) -> Texts:
        return as_tokens(queries, self._analyzer, self._counter)

    @cached_property
    def _words(self) -> LiveWords:
        (words, paths), ids = self._read_words(), self._documents.ids.to_arrow()
        if self._tokenized or (names := file_names(ids, paths, self._analyzer)) is None:
            return words
        return words.with_names(Wording.of_texts(with_parts(names), self._analyzer, 1))

    @cached_property
    def _counter(self) -> Counter:
        return Counter(term_recipe(self._analyzer), self._inverted.vocabulary.terms)

    @cached_property
    def _selector(self) -> "Selector":
        from termweight.documents.filters import Selector

        return Selector(self._documents)


def _located(starts: "Locations", snippets: Any) -> dict[str, list[Any]]:
    found = starts.lower_by(list(snippets.lines_before_matches()))
    paths = [found.paths[file] for file in found.files.tolist()]
    lines = zip(paths, found.lines.tolist(), strict=True)
    return {"path": paths, "line": [line if path and line else None for path, line in lines]}


def _query_of_each_hit(names: Texts | list[Any], hits: Hits) -> list[Any]:
    return np.fromiter(names, object, len(names))[hits.queries()].tolist()


def searcher_of(collection: Collection) -> Searcher:
    def make() -> Searcher:
        texts = as_texts(after_cells(in_rows(worded_in(collection)), collection.texts))
        analyzer = collection.analyzer_for("search")
        numbering = Numbering([np.ones(len(texts), bool)])
        ids, locations = collection.ids, collection.locations
        paths = list(filter(None, locations.paths)) if locations else []
        names = file_names(ids.to_arrow(), paths, analyzer) if ids.are_strings else None
        named = with_file_names(texts, names)
        inverted = InvertedFile([Postings.of_texts(named, analyzer, collection.threads)], numbering)

        def words() -> tuple[LiveWords, list[str]]:
            wording = Wording.of_texts(texts, analyzer, collection.threads)
            return LiveWords([wording], numbering), paths

        reader, lookups = QueryReader(analyzer), (ids.take, texts.__getitem__)
        return Searcher(collection, *lookups, inverted, words, reader, texts.tokenized)

    return collection.cached("searcher", make)
