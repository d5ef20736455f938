"""`Index`: documents on disk, to search and to edit."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from termweight.analysis.analyzer import Analyzer
from termweight.cells import one_or_several
from termweight.documents.collection import Collection
from termweight.documents.ids import Ids
from termweight.documents.keep import other_columns
from termweight.errors import TermweightError
from termweight.output.table import Table
from termweight.parallel import thread_count
from termweight.querying import Queryable
from termweight.search.checking import check_index
from termweight.search.manifest import NAME, Settings
from termweight.search.snapshot import Snapshot
from termweight.search.terms import unmarked_count
from termweight.storage.arrayfile import Watch
from termweight.weighting.scheme import Scheme

if TYPE_CHECKING:
    from termweight.documents.keep import Sheet
    from termweight.matching.similar import Similarity
    from termweight.reading.locations import Locations
    from termweight.reading.options import ReadingOptions
    from termweight.reading.sources import Inputs
    from termweight.search.searcher import Searcher
    from termweight.search.writer import Writer

Location = str | os.PathLike[str]
Columns = Mapping[str, Any] | None


class Index(Queryable):
    """A folder of documents, counts and the analyzer that made them. See `create` and `open`.

    Each edit is one atomic commit. Each call sees the latest commit of any process, and hits and
    scores are always those of a fresh build. Threads may share one Index.
    """

    __module__ = "termweight"

    def __init__(self, path: Location, threads: int | None = None) -> None:
        self.path = absolute(path)
        self.threads = None if threads is None else thread_count(threads)
        self._manifest = Watch(self.path / NAME)
        self._snapshot = Snapshot.read(self.path)

    @classmethod
    def create(
        cls,
        path: Location,
        texts: Any = (),
        ids: Any = None,
        analyzer: Analyzer | None = None,
        *,
        columns: Columns = None,
        store_text: bool = True,
        overwrite: bool = False,
        threads: int | None = None,
    ) -> Self:
        """Makes an index in a new or empty folder.

        Args:
            texts: Texts, or a Corpus, whose ids, analyzer and columns are the defaults.
            ids: Integers or strings, one for each text. By default, numbers from 0.
            analyzer: A language that it leaves open is fixed by the first documents that show one.
            columns: Other values for each text, by name, for `where` to filter on.
            store_text: Keep the texts, which snippets need.
            overwrite: Replace an index that is there. Nothing else is ever replaced.
        """
        from termweight.search.transaction import creating

        added = Collection.of(texts, ids=ids, analyzer=analyzer, columns=columns)
        settings = Settings(added.analyzer.to_dict(), bool(store_text))
        with creating(absolute(path), settings, overwrite, threads) as writer:
            _add(writer, added, added.ids, columns)
        return cls(path, threads)

    @classmethod
    def open(cls, path: Location, *, threads: int | None = None) -> Self:
        """The index that is in this folder."""
        return cls(path, threads)

    def add(self, texts: Any, ids: Any = None, *, columns: Columns = None) -> Ids:
        """Adds documents after the others, and returns their ids.

        A document replaces any that has its id. Without `ids`, it gets a number never used before.
        A Corpus brings its columns and any ids of its own. Its analyzer must suit the index.
        """
        added = Collection.of(texts, ids=ids, columns=columns)
        self.snapshot().require_analysis(added.analyzer)
        with self._editing() as writer:
            return _add(writer, added, None if added.is_numbered else added.ids, columns)

    def add_files(
        self,
        inputs: Inputs,
        *,
        text: str | Sequence[str] | None = None,
        prune: bool = False,
        where: Any = None,
        threads: int | None = None,
        **options: Unpack[ReadingOptions],
    ) -> int:
        """Adds files, read as `Corpus.read` does, and returns the number of documents read.

        A file that was added before replaces its earlier self. With `prune`, the documents of
        files that no longer exist are deleted. With `where`, as for `Corpus.where`, only the
        documents that meet it are added. The inputs and options are remembered, for `update`.
        """
        from termweight.reading import Stream
        from termweight.search.feeding import feed

        with self._editing() as writer:
            stream = Stream(inputs, indexed=True, text=text, threads=threads, **options)
            return feed(writer, stream, prune, where)[0]

    def update(self, *, processes: bool = False) -> Table:
        """Brings the index level with the inputs of `add_files`, reading only what has changed.

        It gives a row for each file that was added, changed, renamed or deleted. What is missing
        as a whole or unreadable keeps its documents, and has a row and a warning. `processes`
        share the reading, for which the main module must be safe to import.
        """
        from termweight.search.updating import update

        with self._editing() as writer:
            return update(writer, self.threads, processes)

    def get(self, ids: Any, *, missing_ok: bool = False) -> Table:
        """The id, text and columns of these documents, in the order asked.

        An id that no document has is an error, unless `missing_ok`.
        """
        state = self.snapshot()
        rows = state.documents.numbers_of(_as_names(ids), missing_ok)
        return state.sheet.beside(Table({"id": state.ids.take(rows)}), rows)

    def delete(self, ids: Any = None, *, where: Any = None, missing_ok: bool = False) -> int:
        """Deletes the documents with these ids, or all that meet `where`, and returns their number.

        An id that no document has is an error, and nothing is deleted, unless `missing_ok`.
        """
        if (ids is None) != bool(where):
            raise TermweightError("Give either ids to delete, or where (--where) with a condition.")
        with self._editing() as writer:
            if where:
                return writer.delete_where(where)
            return writer.delete_ids(_as_names(ids), missing_ok)

    def compact(self) -> None:
        """Rewrites the index in few segments, with no trace of deleted or replaced documents."""
        from termweight.search.feeding import forget_unused_files

        with self._editing() as writer:
            writer.merge(compact=True)
            forget_unused_files(writer)

    def check(self) -> None:
        """Reads every file afresh, and raises an error that names each damaged one."""
        check_index(self.path)

    def info(self) -> Table:
        """The index's sizes and settings, as a property and a value a row."""
        snapshot = self.snapshot()
        documents, settings = snapshot.documents, snapshot.manifest.settings
        facts = {
            "documents": len(documents),
            "deleted": sum(part.segment.rows - part.live for part in documents.parts),
            "terms": unmarked_count(documents.inverted.vocabulary.terms),
            "segments": len(documents.parts),
            "bytes": sum(part.segment.size for part in documents.parts),
            "commits": settings.generation,
            "ids": settings.id_kind or "not settled",
            "analyzer": snapshot.analyzer.describe() if settings.id_kind else "not settled",
            "text": "stored" if settings.store_text else "not stored",
            "columns": ", ".join(documents.columns) or "none",
        }
        return Table({"property": list(facts), "value": list(map(str, facts.values()))})

    def snapshot(self) -> Snapshot:
        """The latest commit, which later ones leave as it is: `.ids`, `.counts` and `.analyzer`."""
        snapshot = self._snapshot
        if self._manifest.checksum() != snapshot.manifest.checksum:
            snapshot = self._snapshot = Snapshot.read(self.path, snapshot)
        return snapshot

    @property
    def ids(self) -> Ids:
        """In the order in which the documents were last added."""
        return self.snapshot().ids

    @property
    def analyzer(self) -> Analyzer:
        """The analyzer that made its terms."""
        return self.snapshot().analyzer

    def __len__(self) -> int:
        return len(self.snapshot().documents)

    def __contains__(self, id: object) -> bool:
        """Whether a document has this id. As in `delete`, 7 and "7" are the same."""
        return bool(len(self.snapshot().documents.numbers_of([str(id)], missing_ok=True)))

    def __repr__(self) -> str:
        return f"<Index of {len(self._snapshot.documents):,} documents at {self.path}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.threads)

    def _searching(
        self, keep: bool, locate: bool
    ) -> tuple[Searcher, Sheet | None, Locations | None]:
        state = self.snapshot()
        if locate and "locations" not in state.derived:
            from termweight.search.origins import stored_locations

            state.derived["locations"] = stored_locations(state, self.path)
        locations = state.derived["locations"] if locate else None
        return state.searcher, state.sheet if keep else None, locations

    def _comparing(
        self, scheme: Scheme | str, where: Any, keep: bool
    ) -> tuple[Similarity, Sheet | None]:
        from termweight.matching.similar import Similarity

        state, chosen = self.snapshot(), Scheme.of(scheme)
        state = state if where is None else state.where(where)
        if chosen not in state.derived:
            # An index settles its analyzer with its first documents.
            analyzer = state.analyzer if len(state.ids) else Analyzer().settle("features")
            tokenized = state.manifest.settings.tokenized
            state.derived[chosen] = Similarity(
                state.counts, state.ids, analyzer, chosen, self.threads, tokenized
            )
        return state.derived[chosen], state.sheet if keep else None

    def _editing(self) -> AbstractContextManager[Writer]:
        from termweight.search.transaction import editing

        return editing(self.path, self._snapshot, self.threads)


def absolute(path: Location) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise TermweightError(
            f"An index's first argument is the path of its folder, not {type(path).__name__} "
            f"{str(path)[:40]!r}. Write, for example, Index.create('notes.idx', texts)."
        )
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (links stay as named)


def _add(writer: Writer, added: Collection, ids: Ids | None, given: Columns) -> Ids:
    """A Corpus's columns may hold its texts again, which are stored once or not at all."""
    from termweight.search.origins import given_fields
    from termweight.search.other_cells import in_rows, worded_in

    names = other_columns(added) if given is None and added.columns else added.columns
    columns = {name: added.columns[name] for name in names}
    if ids and (cut := added.cut):
        from termweight.search.parts import drop_stale_parts, renumbered

        if cut.is_numbered:
            ids, columns = renumbered(writer, ids, columns)
        else:
            drop_stale_parts(writer, ids, cut)
    origins = given_fields(added.locations, writer.folder)
    return writer.add(added.texts, ids, columns, origins, in_rows(worded_in(added)))


def _as_names(ids: Any) -> list[str]:
    """One id or several. As on a command line, 7 and "7" are the same."""
    return list(map(str, one_or_several(ids)))
