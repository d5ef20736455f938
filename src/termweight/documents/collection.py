"""Documents with their ids and other columns, and the counts that the jobs share."""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.detection import OPENING_DOCUMENTS, detect_language, opening
from termweight.defaults import JOBS
from termweight.documents.ids import Ids, as_ids
from termweight.engine.counting import count
from termweight.engine.counts import Counts
from termweight.engine.intake import as_texts
from termweight.engine.texts import ListTexts
from termweight.errors import TermweightError
from termweight.parallel import thread_count

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray

    from termweight.reading.locations import Locations

Value = TypeVar("Value")


class Roles(NamedTuple):
    """The columns of a file that gave the ids, those that are the texts, and the others.

    `tables` has the columns of each of several that differ in them, with its guessed text first.
    A search looks in those that are `searched` as well as in the texts.
    """

    id: Sequence[str]
    text: Sequence[str]
    others: Sequence[str]
    text_is_guessed: bool = False
    tables: Sequence[Sequence[str]] = ()
    searched: Sequence[str] = ()


class Cut(NamedTuple):
    """How documents were cut into parts, each with `depth` numbers after its document's id."""

    depth: int
    ids: "pa.Array"  # Of all the parts, though only some may since have been taken.
    is_numbered: bool  # As the documents were.


class Collection:
    """What every job works on. It never changes, so whatever is derived from it is kept."""

    # Whether the ids only count the documents off, and so name nothing outside this collection.
    is_numbered = False
    roles: Roles | None = None
    cut: Cut | None = None
    locations: "Locations | None" = None  # For documents that were read from files.
    # For a table of counts: its "terms", their "df" if it has them, and N as "documents".
    stated: Mapping[str, Any] | None = None

    def __init__(
        self,
        texts: Any,
        ids: Any = None,
        analyzer: Analyzer | None = None,
        *,
        columns: Mapping[str, Any] | None = None,
        threads: int | None = None,
    ) -> None:
        self.is_numbered = ids is None
        if isinstance(texts, Collection):
            self.locations, self.stated = texts.locations, texts.stated
            if ids is None:
                ids, self.is_numbered, self.cut = texts.ids, texts.is_numbered, texts.cut
            analyzer = texts.analyzer if analyzer is None else analyzer
            if columns is None:
                columns, self.roles = texts.columns, texts.roles
            threads = texts.threads if threads is None else threads
        # A copy, as some results read their texts later, when the caller may have changed the list.
        self.texts = as_texts(list(texts) if isinstance(texts, list) else texts)
        self.ids: Ids = as_ids(ids, len(self.texts))
        self.analyzer: Analyzer = Analyzer.of(analyzer)
        self.columns: Mapping[str, Any] = _by_name(columns)
        self.threads: int | None = None if threads is None else thread_count(threads)
        self._cache: dict[Hashable, Any] = {}

    @staticmethod
    def of(texts: Any, **given: Any) -> "Collection":
        """The door for input: any texts, or a Corpus, whose settings fill in those not given."""
        if isinstance(texts, Collection) and all(value is None for value in given.values()):
            return texts
        return Collection(texts, **given)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} documents>"

    def __getstate__(self) -> dict[str, Any]:
        texts = self.texts
        return vars(self) | {
            "texts": texts.items if isinstance(texts, ListTexts) else texts.to_arrow(),
            "ids": self.ids.to_arrow(),
            "columns": dict(self.columns),
            "roles": self.roles and tuple(self.roles),
            "cut": self.cut and tuple(self.cut),
            "locations": None,
            "_cache": {},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        ids, roles, cut = state["ids"], state.get("roles"), state.get("cut")
        vars(self).update(state, texts=as_texts(state["texts"]), roles=roles and Roles(*roles))
        self.ids = ids if isinstance(ids, Ids) else Ids(ids)
        self.cut = cut and Cut(*cut)

    def column(self, name: str) -> "pa.Array":
        """One of the other columns. Letter case and stray spaces in its `name` do not matter."""
        from termweight.cells import require_column
        from termweight.documents.columns import as_column

        if not self.columns:
            raise TermweightError(
                f"There is no column {name!r}: these documents have only text. Read a table, or "
                f"pass columns={{{name!r}: values}}."
            )
        found = require_column(str(name), self.columns)
        return as_column(self.columns[found], len(self), f"The column {name!r}")

    def take(self, rows: "NDArray[np.integer]") -> Self:
        """The documents at these positions, with their ids, columns and settings."""
        from termweight import arrow
        from termweight.documents.columns import TakenColumns

        taken = copy(self)
        taken.texts, taken._cache = self.texts.take(rows), {}
        taken.ids = Ids(self.ids.to_arrow().take(arrow.from_numpy(rows)))
        taken.columns = TakenColumns(self.columns, len(self), rows)
        taken.locations = self.locations and self.locations.take(rows)
        if self.stated and not self._is_part_of_more:
            taken.stated = {**self.stated, "documents": len(taken)}
        return taken

    @property
    def _is_part_of_more(self) -> bool:
        """Whether it is a table of counts whose N or df are those of a larger collection."""
        return bool(self.stated and (self.stated["df"] or self.stated["documents"] != len(self)))

    @property
    def language(self) -> str:
        """The analyzer's language, or else that of the texts, found once for all jobs."""
        return self.analyzer.language or self.cached(
            "language", lambda: detect_language(self.texts)
        )

    def language_for(self, job: str) -> str:
        """A job that can also run on a stream goes by the first texts, as it must there."""
        if self.analyzer.language or not JOBS[job].streams or len(self) <= OPENING_DOCUMENTS:
            return self.language
        return self.cached("opening language", lambda: detect_language(opening(self.texts)))

    def analyzer_for(self, job: str) -> Analyzer:
        """The analyzer, settled by the language of the texts and a `job`, such as "search"."""
        settle = partial(self.analyzer.settle_with, job, partial(self.language_for, job))
        return self.cached(("analyzer", job), settle)

    def counts(self, job: str) -> Counts:
        if self._is_part_of_more:
            warnings.warn("Only weights, terms and explain use a given N and df.", stacklevel=2)
        analyzer = self.analyzer_for(job)
        key = ("counts", id(analyzer))  # Equal settled analyzers are one object.
        return self.cached(key, lambda: count(self.texts, analyzer.recipe, self.threads))

    def cached(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if key not in self._cache:
            self._cache.setdefault(key, make())
        return self._cache[key]


def _by_name(columns: Any) -> Mapping[str, Any]:
    """Also takes a data frame or an Arrow table."""
    if columns is None:
        return {}
    if isinstance(columns, Mapping):
        if all(isinstance(name, str) for name in columns):
            return columns
        names = columns
    elif hasattr(columns, "columns"):
        names = columns.column_names if hasattr(type(columns), "column_names") else columns.columns
    else:
        raise TermweightError('columns must map names to values, as in {"year": [2020, 2021]}.')
    return {str(name): columns[name] for name in names}
