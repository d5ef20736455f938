"""`Corpus`: documents, with a method for each job. The jobs load when first used."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack, overload

from termweight.defaults import CONTEXT_WORDS, JOBS
from termweight.documents.collection import Collection, Cut, Roles
from termweight.documents.ids import Ids
from termweight.errors import TermweightError
from termweight.querying import Queryable

if TYPE_CHECKING:
    from termweight.analysis.analyzer import Analyzer
    from termweight.clusters import Clusters
    from termweight.documents.keep import Sheet
    from termweight.explain.explanation import Explanation
    from termweight.keywords.result import Keywords
    from termweight.matching.similar import Similarity
    from termweight.reading import Stream
    from termweight.reading.locations import Locations
    from termweight.reading.options import ReadingOptions, TableOptions
    from termweight.reading.sources import Inputs
    from termweight.search.searcher import Searcher
    from termweight.study.comparison import Comparison
    from termweight.study.concordance import Concordance
    from termweight.study.trends import Trends
    from termweight.vectorizing.terms import TermTable
    from termweight.vectorizing.vectorizer import Vectorizer
    from termweight.vectorizing.weights import Weights
    from termweight.weighting.scheme import Scheme


class _Pruning(TypedDict, total=False):
    min_df: float
    max_df: float
    max_features: int | None


class Corpus(Collection, Queryable):
    """Documents to weigh, explain, search, compare and group.

    Args:
        texts: Strings, in a list, any iterable, a NumPy or Arrow array, or a pandas or Polars
            Series; or lists of tokens. A missing value is an empty document.
        ids: Integers or strings, one for each text. By default, the positions from 0.
        analyzer: What the terms are. Each job has its own defaults for what this leaves open.
        columns: Other values for each text, by name, to group and filter by.
        threads: By default, TERMWEIGHT_THREADS or the usable cores.

    Attributes:
        summary: For a corpus from `read`, one line on what was read, guessed and skipped.
    """

    __module__ = "termweight"

    summary = ""

    @classmethod
    def read(
        cls,
        inputs: Inputs | Stream,
        text: str | Sequence[str] | None = None,
        *,
        analyzer: Analyzer | None = None,
        threads: int | None = None,
        **options: Unpack[ReadingOptions],
    ) -> Self:
        """Reads a file, a folder, a pattern such as "notes/*.md", or a list of these.

        Args:
            text: A table's column of text, or several to join. By default the one named "text",
                or the only one that holds prose.
            options: `id`, `split`, `chunk`, `overlap`, `encoding`, `delimiter`, `header`, `sheet`,
                `exclude` and `records`, as `ReadingOptions` has them.
        """
        from termweight.reading import read

        documents = read(inputs, text=text, threads=threads, **options)
        corpus = cls(
            documents.texts,
            Ids(documents.ids),
            analyzer,
            columns=documents.columns,
            threads=threads,
        )
        corpus.summary, corpus.locations = documents.summary, documents.locations
        corpus.is_numbered = documents.numbered and not documents.cuts
        if documents.cuts:
            corpus.cut = Cut(documents.cuts, corpus.ids.to_arrow(), documents.numbered)
        id_columns = [documents.id_column] if documents.id_column else []
        others, guesses = documents.columns.others, (documents.guessed, documents.tables)
        corpus.roles = Roles(
            id_columns, documents.text_columns, others, *guesses, documents.columns.searched
        )
        return corpus

    @classmethod
    def from_counts(
        cls,
        table: Any,
        *,
        documents: int | None = None,
        df: Any = None,
        analyzer: Analyzer | None = None,
        **options: Unpack[TableOptions],
    ) -> Self:
        """Documents from a table of counts, with a term to a row and a document to a column.

        Args:
            table: A path, a data frame, rows under a header, or a dict of columns.
            documents: N, where the table is part of a larger collection.
            df: A dict or list of each term's df, or its column. By default any column named "df".
            options: For a file, `encoding`, `delimiter`, `header` and `sheet`.
        """
        from termweight.vectorizing.count_table import count_table

        found = count_table(table, documents, df, dict(options))
        corpus = cls(found.tokens, found.ids, analyzer)
        corpus.stated = {"terms": found.terms, "df": found.df, "documents": found.documents}
        corpus.summary = found.describe()
        return corpus

    def where(self, conditions: Mapping[str, Any]) -> Self:
        """A Corpus of only the documents that meet all `conditions`, with their ids and columns.

        For "id" or a column, give a value, a list of values, or comparisons such as
        `{">=": 2020, "<": 2024}`, with `>`, `>=`, `<`, `<=` and `!=`.
        """
        from termweight.documents.filters import Selector, kept_note

        selector = self.cached("selector", lambda: Selector(self))
        kept = self.take(selector.mask(conditions).nonzero()[0])
        kept.summary = self.summary and f"{self.summary}; {kept_note(len(kept))}"
        return kept

    def chunks(self, size: int, *, overlap: int = 0) -> Self:
        """A Corpus of passages of at most `size` words, which end with a sentence where they can.

        Each begins with the last `overlap` words of the one before. Its id is its document's with
        `:1`, `:2` and so on, and it is the text from `start` to `end` of the document `source`.
        """
        from termweight.documents.chunks import chunks

        return chunks(self, size, overlap)

    @overload
    def terms(
        self, order: str = ..., *, scheme: Scheme | str = ..., **pruning: Unpack[_Pruning]
    ) -> TermTable: ...
    @overload
    def terms(
        self,
        order: str = ...,
        *,
        by: Any,
        bin: float | str | None = ...,
        term: str | Sequence[str] | None = ...,
        scheme: Scheme | str = ...,
        **pruning: Unpack[_Pruning],
    ) -> Trends: ...
    def terms(
        self,
        order: str = "count",
        *,
        by: Any = None,
        bin: float | str | None = None,
        term: str | Sequence[str] | None = None,
        scheme: Scheme | str = JOBS["weights"].scheme,
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
    ) -> TermTable | Trends:
        """The histogram: term, count, df, idf and class, in "count", "first" or "alpha" order.

        With `by`, as for `compare`, each group has its own counts and rates: of every term, or of
        the words and phrases in `term`. `bin` is a width such as 10, or "year", "month" or "day".
        """
        if any(option is not None for option in (by, bin, term)):
            from termweight.study.trends import trends

            return trends(self, by, bin, term, order, (min_df, max_df, max_features))
        from termweight.vectorizing.terms import term_table

        return term_table(self, order, scheme, (min_df, max_df, max_features))

    def weights(
        self,
        scheme: Scheme | str | None = None,
        *,
        order: str = "alpha",
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        model: Vectorizer | None = None,
        keep: bool = False,
    ) -> Weights:
        """The weight of each term in each document, by the `textbook` scheme unless told.

        With a fitted `model`, the terms, the analyzer and the statistics are that model's.
        """
        from termweight.vectorizing.weights import weigh

        return weigh(self, scheme, order, (min_df, max_df, max_features), model, keep)

    def explain(
        self,
        term: str | None = None,
        *,
        doc: int | str | None = None,
        other: int | str | None = None,
        query: str | None = None,
        scheme: Scheme | str = JOBS["weights"].scheme,
        compare: Scheme | str | None = None,
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
    ) -> Explanation:
        """The arithmetic behind `weights`, step by step. A large corpus is shown in part.

        `term` asks how relevant one word is to each document, and `query` how they rank. `doc` is
        the id of the only document to show, or with `other` asks for the cosine of the two.
        `compare` is a second scheme to set beside the first.
        """
        from termweight.explain.solution import Asked, explain

        asked = Asked(term, query, doc, other)
        return explain(self, asked, scheme, compare, (min_df, max_df, max_features))

    def keywords(
        self,
        top: int = JOBS["keywords"].top,
        *,
        by: Any = None,
        model: Vectorizer | None = None,
        keep: bool = False,
    ) -> Keywords:
        """The words and phrases that say most about each document, as they were written.

        With `by`, a column's name, a list of names or a value for each document, they are what
        sets each group apart from the rest. With a fitted `model`, words are as rare as they were
        in its corpus.
        """
        from termweight.keywords.extraction import keywords

        if keep and by is not None:
            raise TermweightError(
                "With by (--by) a row stands for a group, so there is no document to keep. "
                "Leave out one of the two."
            )
        found, sheet = keywords(self, top, by, model), self._sheet(keep)
        return found if sheet is None else sheet.beside(found, found.owners)

    def compare(
        self,
        by: Any,
        *,
        group: Any = None,
        against: Any = None,
        top: int = JOBS["compare"].top,
        bin: float | str | None = None,
    ) -> Comparison:
        """The terms that each group overuses or avoids, with counts, G², q and an example.

        `by` is a column's name, a list of names or a value for each document. `group` is the only
        group to show, and `against` the only one to compare it with. `bin` is as for `terms`.
        """
        from termweight.study.comparison import compare

        return compare(self, by, group, against, top, bin)

    def context(
        self, words: str, *, window: int = CONTEXT_WORDS, keep: bool = False
    ) -> Concordance:
        """Every occurrence of `words`, a word or phrase, with `window` words on each side."""
        from termweight.study.concordance import context

        return context(self, words, window, keep)

    def cluster(self, k: int | None = None, *, seed: int = 0, keep: bool = False) -> Clusters:
        """Sorts the documents into `k` named groups, or into a number that suits them.

        The same `seed` gives the same groups.
        """
        from termweight.clusters import cluster

        clusters, sheet = cluster(self, k, seed), self._sheet(keep)
        return clusters if sheet is None else sheet.with_result(clusters)

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        by: Any = None,
        k: int | None = None,
        title: str | None = None,
        scheme: Scheme | str = JOBS["weights"].scheme,
    ) -> None:
        """Writes one HTML file with the clusters, the words and each document's weights.

        `by` makes groups to compare, `k` is the number of clusters, and `title` is the heading.
        """
        from termweight.report.page import write_report

        write_report(self, path, title, by, k, scheme)

    def _sheet(self, keep: bool) -> Sheet | None:
        if not keep:
            return None
        from termweight.documents.keep import Sheet

        return Sheet.of(self)

    def _searching(
        self, keep: bool, locate: bool
    ) -> tuple[Searcher, Sheet | None, Locations | None]:
        from termweight.search.searcher import searcher_of

        if locate and self.locations is None:
            raise TermweightError("Only documents from Corpus.read have files to locate hits in.")
        return searcher_of(self), self._sheet(keep), self.locations if locate else None

    def _comparing(
        self, scheme: Scheme | str, where: Any, keep: bool
    ) -> tuple[Similarity, Sheet | None]:
        from termweight.matching.similar import of_corpus

        corpus = self if where is None else self.where(where)
        return of_corpus(corpus, scheme), corpus._sheet(keep)
