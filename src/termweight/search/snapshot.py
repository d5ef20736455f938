"""A snapshot: one whole generation of an index. Later commits never change it."""

from collections.abc import Hashable, Sequence
from dataclasses import fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termweight import arrow
from termweight.analysis.analyzer import Analyzer
from termweight.cells import column_text, require_column
from termweight.documents.ids import Ids
from termweight.documents.keep import Sheet
from termweight.engine.counts import Counts
from termweight.errors import TermweightError
from termweight.search.manifest import NAME, Listed, Manifest, no_index
from termweight.search.numbering import Alive, Numbering
from termweight.search.other_cells import without_cells
from termweight.search.postings import InvertedFile
from termweight.search.queries import QueryReader
from termweight.search.searcher import Searcher
from termweight.search.segment import COLUMN, SEARCHED, Segment, stored_paths
from termweight.search.wording import LiveWords, NoWordsError
from termweight.storage import arrayfile

_FEW_IDS = 256


class Part(NamedTuple):
    """A segment, and which of its rows are not deleted."""

    segment: Segment
    alive: Alive

    @classmethod
    def open(
        cls, folder: Path, listed: Listed, manifest: Manifest, known: Segment | None = None
    ) -> Self:
        segment, id_kind = known, manifest.settings.id_kind
        if segment is None and manifest.version == 1:
            from termweight.search.format_1 import FirstSegment

            segment = FirstSegment(folder / listed.name, listed.checksum, manifest.files)
        segment = segment or Segment(folder / listed.name, listed.checksum)
        if len(listed.deleted) != (segment.rows + 7) // 8 or segment.id_kind != id_kind:
            raise TermweightError(
                f"The index file {folder / NAME} is damaged: it does not fit {listed.name}. "
                "Restore it from a copy, or make it again."
            )
        return cls(segment, np.unpackbits(~listed.deleted, count=segment.rows).view(bool))

    @property
    def live(self) -> int:
        return int(np.count_nonzero(self.alive))

    def listed(self) -> Listed:
        return Listed(self.segment.path.name, self.segment.checksum, np.packbits(~self.alive))

    def only_live(self, rows: pa.Array | pa.Table) -> pa.Array | pa.Table:
        return rows if self.alive.all() else rows.filter(arrow.from_numpy(self.alive))


class StoredTexts:
    """The texts of the live documents, by number."""

    def __init__(self, parts: Sequence[Part], numbering: Numbering) -> None:
        self._parts, self._numbering = parts, numbering

    def __getitem__(self, number: int) -> str | None:
        part, row = self._numbering.row(number)
        segment = self._parts[part].segment
        return segment.text(row) if "text" in segment.fields else None

    def as_searched(self, number: int) -> str | None:
        part, row = self._numbering.row(number)
        segment, text = self._parts[part].segment, self[number]
        cells = SEARCHED in segment.fields and segment.field(SEARCHED)[row].as_py()
        return f"{cells}{text}" if cells and text is not None else text

    def take(self, numbers: NDArray[np.integer]) -> list[str | None]:
        return [self[number] for number in numbers.tolist()]


class LiveDocuments:
    """The documents of some parts that are not deleted, numbered in order from 0."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self._ids_taken = 0

    def __len__(self) -> int:
        return sum(part.live for part in self.parts)

    @cached_property
    def ids(self) -> Ids:
        return Ids(self.field("id") if self.parts else np.empty(0, np.int64))

    def take_ids(self, numbers: NDArray[np.int32]) -> Any:
        """As `ids.take`. The first few are looked up one by one, which spares joining them all."""
        self._ids_taken += len(numbers)
        if self._ids_taken > _FEW_IDS or not len(numbers):
            return self.ids.take(numbers)
        places = map(self.numbering.row, numbers.tolist())
        return [self.parts[part].segment.field("id")[row].as_py() for part, row in places]

    def numbers_of(self, names: list[str], missing_ok: bool) -> NDArray[np.int32]:
        """The numbers of the documents with these ids, written as strings."""
        import pyarrow.compute as pc

        ids, wanted = self.ids.to_arrow().cast(arrow.TEXT), arrow.from_strings(names)
        # A table of the few that are wanted is quicker to make than one of all the ids.
        rows = np.flatnonzero(arrow.to_numpy(pc.is_in(ids, value_set=wanted))).astype(np.int32)
        places = pc.index_in(wanted, value_set=ids.take(arrow.from_numpy(rows)))
        if places.null_count and not missing_ok:
            missing = wanted.filter(places.is_null())[0].as_py()
            raise TermweightError(
                f"The index has no document with the id {missing!r}, so nothing was done. Check "
                "the id, or allow this with missing_ok (--missing-ok)."
            )
        return rows[arrow.to_numpy(places.drop_null())]

    def keeping(self, marks: NDArray[np.bool_]) -> list[Part]:
        """The parts, with only the marked documents alive."""
        parts = []
        for part in self.parts:
            alive = part.alive.copy()
            alive[part.alive], marks = marks[: part.live], marks[part.live :]
            parts.append(Part(part.segment, alive))
        return parts

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering([part.alive for part in self.parts])

    @cached_property
    def texts(self) -> StoredTexts:
        return StoredTexts(self.parts, self.numbering)

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(field for part in self.parts for field in part.segment.fields))

    @property
    def columns(self) -> list[str]:
        return [field.removeprefix(COLUMN) for field in self.fields if field.startswith(COLUMN)]

    def column(self, name: str) -> pa.Array:
        return self.field(COLUMN + require_column(name, self.columns))

    def table(self) -> pa.Table:
        """Every field, as a segment stores them."""
        return pa.Table.from_arrays(list(map(self.field, self.fields)), self.fields)

    @cached_property
    def inverted(self) -> InvertedFile:
        return InvertedFile([part.segment.postings for part in self.parts], self.numbering)

    def words(self, analyzer: Analyzer) -> LiveWords:
        wordings = [part.segment.wording(analyzer) for part in self.parts]
        if not all(wordings):
            raise NoWordsError(
                "This index was made by termweight 0.1.0 without its texts, so it does not know "
                "their words, which phrases, prefixes and typos need. Make it again, or search "
                "with --plain (operators=False, typos=False)."
            )
        return LiveWords(list(filter(None, wordings)), self.numbering)

    def field_as_text(self, name: str) -> pa.Array:
        """With "" for a blank."""
        return column_text(self.field(name))

    def field(self, name: str) -> pa.Array:
        chunks = [part.only_live(part.segment.field(name)) for part in self.parts]
        if len({chunk.type for chunk in chunks}) > 1:
            from termweight.search.stored_cells import joined

            return joined(chunks)
        return arrow.contiguous(pa.chunked_array(chunks or [arrow.from_strings([])]))


class Snapshot:
    """Its segments stay mapped, so it outlives their removal by a later commit."""

    def __init__(self, manifest: Manifest, parts: list[Part]) -> None:
        self.manifest = manifest
        self.documents = LiveDocuments(parts)
        # What other jobs have worked out for these documents, kept for as long as they are current.
        self.derived: dict[Hashable, Any] = {}

    @classmethod
    def read(cls, folder: Path, earlier: "Snapshot | None" = None) -> Self:
        """The latest generation. It shares what still holds of the work of an `earlier` one."""
        parts = earlier.documents.parts if earlier else ()
        known = {(segment.path.name, segment.checksum): segment for segment, _ in parts}
        while True:
            manifest = Manifest.read(folder)
            if not manifest.settings.generation:
                raise no_index(folder)
            try:
                parts = [
                    Part.open(folder, s, manifest, known.get(s[:2])) for s in manifest.segments
                ]
            except TermweightError:
                # A writer may have committed, and removed a segment, since the manifest was read.
                if arrayfile.peek_checksum(folder / NAME) == manifest.checksum:
                    raise
            else:
                snapshot = cls(manifest, parts)
                if earlier and _analysis(earlier.manifest) == _analysis(manifest):
                    kept = vars(earlier).keys() & {"analyzer", "_reader"}
                    vars(snapshot).update({name: vars(earlier)[name] for name in kept})
                return snapshot

    @cached_property
    def analyzer(self) -> Analyzer:
        """It is settled by the first documents; its language by the first that show one."""
        settings = self.manifest.settings
        analyzer = Analyzer.from_dict(settings.analyzer)
        return analyzer.settle("search") if settings.id_kind else analyzer

    def require_analysis(self, asked: Analyzer) -> None:
        """Refuses options that differ from the index's own, which its counts cannot follow."""
        own, requested = self.analyzer, Analyzer.from_dict(self.manifest.settings.requested)
        for field in fields(asked):
            accepted = None, getattr(own, field.name), getattr(requested, field.name)
            if getattr(asked, field.name) not in accepted:
                raise TermweightError(
                    f"The index has its own analysis ({own.describe()}), so {field.name} cannot be "
                    "changed. Leave that option out, or make a new index with it."
                )

    @property
    def ids(self) -> Ids:
        return self.documents.ids

    def where(self, conditions: Any) -> "Snapshot":
        """As it would be with every document deleted that does not meet them."""
        from termweight.documents.filters import Selector

        parts = self.documents.keeping(Selector(self.documents).mask(conditions))
        return Snapshot(self.manifest, [part for part in parts if part.live])

    @cached_property
    def sheet(self) -> Sheet:
        """What `keep` gives back: the stored texts and columns."""
        documents = self.documents
        texts = documents.texts.take if self.manifest.settings.store_text else None
        return Sheet(documents.columns, cache(documents.column), texts, {"id": [], "text": []})

    @cached_property
    def counts(self) -> Counts:
        """What counting the live texts afresh would give, a row for each of `ids`."""
        counts = self.documents.inverted.to_counts()
        if SEARCHED not in self.documents.fields:
            return counts
        return without_cells(counts, self.documents.field(SEARCHED), self.analyzer)

    @cached_property
    def searcher(self) -> Searcher:
        documents, reader = self.documents, self._reader
        tokenized = self.manifest.settings.tokenized

        def words() -> tuple[LiveWords, list[str]]:
            paths = stored_paths(documents.fields, documents.field)
            return documents.words(reader.analyzer), paths

        lookups = documents.take_ids, documents.texts.as_searched
        return Searcher(documents, *lookups, documents.inverted, words, reader, tokenized)

    @cached_property
    def _reader(self) -> QueryReader:
        is_settled = self.manifest.settings.id_kind
        return QueryReader(self.analyzer if is_settled else Analyzer().settle("features"))


def _analysis(manifest: Manifest) -> tuple[Any, ...]:
    return manifest.settings.analyzer, manifest.settings.id_kind
