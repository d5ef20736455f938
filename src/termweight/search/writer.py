"""`Writer`: adds, deletes and merges in a generation that nobody else can see yet."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.analysis.analyzer import Analyzer
from termweight.analysis.detection import detect_language
from termweight.analysis.languages import NAMES, NO_LANGUAGE
from termweight.cells import folded
from termweight.documents.columns import as_column
from termweight.documents.ids import Ids
from termweight.engine.intake import as_texts
from termweight.engine.texts import Texts
from termweight.errors import TermweightError
from termweight.parallel import thread_count
from termweight.search.file_names import file_names, with_file_names
from termweight.search.manifest import Manifest, segment_name
from termweight.search.merging import merge_runs
from termweight.search.other_cells import after_cells
from termweight.search.postings import Postings
from termweight.search.segment import COLUMN, SEARCHED, VERSION, Segment, stored_paths
from termweight.search.snapshot import LiveDocuments, Part
from termweight.search.wording import NoWordsError, Wording
from termweight.search.written import Written

# How much text becomes one new segment. This bounds the memory that adding needs.
SEGMENT_BYTES = 64 << 20
_ROW_BYTES = 32
# An index that has shown no language by this size is taken to have none.
_RECOUNTED_BYTES = 2 << 20
# Less text than this is too little to question an index's language.
_TELLING_BYTES = 10_000
_LARGEST_ID = 2**63 - 1


class Writer:
    """`files` is the manifest's record of the files that were read, for `feeding` to change."""

    def __init__(
        self, folder: Path, manifest: Manifest, parts: Sequence[Part], threads: int | None
    ) -> None:
        self.folder = folder
        self.settings = replace(manifest.settings)
        self.files = manifest.files
        self.is_idle = False  # Set by an edit that found nothing to do, and so needs no commit.
        self.parts = list(parts)
        self._inherited = len(parts)
        self._threads = thread_count(threads)

    def __len__(self) -> int:
        return len(LiveDocuments(self.parts))

    def next_manifest(self) -> Manifest:
        settings = replace(self.settings, generation=self.settings.generation + 1)
        return Manifest(settings, [part.listed() for part in self.parts], self.files)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Forgets what the block added and deleted, if it fails."""
        parts, settings = list(self.parts), replace(self.settings)
        try:
            yield
        except TermweightError:
            self.parts = parts
            self.settings = replace(settings, next_segment=self.settings.next_segment)
            raise

    def add(
        self,
        texts: Texts,
        ids: Ids | None,
        columns: Mapping[str, Any],
        origins: Mapping[str, pa.Array],
        searched: pa.Array | None,
    ) -> Ids:
        """Appends documents, in place of any with the same ids, and returns their ids."""
        if not len(texts):
            return ids or Ids(np.empty(0, np.int64))
        if is_first := not self.settings.id_kind:
            self._settle_analyzer(texts)
            self.settings.id_kind = "string" if ids and ids.are_strings else "integer"
        if ids is None:
            ids = self._unused_ids(len(texts))
        else:
            self._reserve(ids)
            self.delete(partial(pc.is_in, value_set=ids.to_arrow()))

        fields = {"id": ids.to_arrow(), "text": texts.to_arrow()}
        for name, stored in self._stored_names(list(columns)).items():
            fields[COLUMN + stored] = as_column(columns[name], len(texts), f"The column {name!r}")
        fields |= origins
        if searched is not None:
            fields[SEARCHED] = searched
        documents = pa.Table.from_arrays(list(fields.values()), list(fields))
        if texts.tokenized:
            self.settings.tokenized = True
            self.settings.requested = {}  # Stored text cannot give the tokens back for a recount.
        if self.settings.requested and not is_first:
            self._review_language(documents["text"])
        for start, end in _segment_rows(documents["text"]):
            rows = documents[start:end]
            source = texts.take(np.arange(start, end)) if texts.tokenized else rows["text"]
            self.parts.append(self._write_texts(rows, source))
        return ids

    def delete(self, chosen: Callable[[pa.Array], pa.Array]) -> int:
        """Deletes documents of earlier commits, as `chosen` marks their ids; returns how many."""
        return self.delete_rows(lambda segment: chosen(segment.field("id")))

    def delete_rows(self, chosen: Callable[[Segment], pa.Array]) -> int:
        before = len(self)
        for position, (segment, alive) in enumerate(self.parts[: self._inherited]):
            self.parts[position] = Part(segment, alive & ~arrow.to_numpy(chosen(segment)))
        return before - len(self)

    def delete_ids(self, names: list[str], missing_ok: bool) -> int:
        marks = np.zeros(len(self), bool)
        marks[LiveDocuments(self.parts).numbers_of(names, missing_ok)] = True
        return self._delete_marked(marks)

    def delete_where(self, conditions: Any) -> int:
        from termweight.documents.filters import Selector

        return self._delete_marked(Selector(LiveDocuments(self.parts)).mask(conditions))

    def already_added(self, ids: pa.Array) -> Iterator[pa.Array]:
        """Those of `ids` that each new segment has."""
        for segment, _ in self.parts[self._inherited :]:
            yield segment.field("id").filter(pc.is_in(segment.field("id"), value_set=ids))

    def merge(self, compact: bool = False) -> None:
        """Joins small segments, and rewrites those mostly deleted; if `compact`, those with any.

        It leaves none in an older format.
        """
        parts = [self._converted(part) for part in self.parts if part.live]
        sizes = [part.segment.bulk * part.live // part.segment.rows for part in parts]
        self.parts = []
        for run in merge_runs(sizes, eager=compact):
            first = parts[run.start]
            least_live = first.segment.rows if compact else first.segment.rows / 2
            if len(run) == 1 and first.live >= least_live:
                self.parts.append(first)
                continue
            self.parts.append(self._write_merged(LiveDocuments(parts[run.start : run.stop])))

    def _delete_marked(self, marks: NDArray[np.bool_]) -> int:
        self.parts = LiveDocuments(self.parts).keeping(~marks)
        return int(marks.sum())

    def _converted(self, part: Part) -> Part:
        segment, analyzer = part.segment, self._analyzer
        if segment.version == VERSION:
            return part

        def postings() -> Postings:
            """Counted again, for lists of stop words, unless the texts now give other terms."""
            old = segment.postings
            if "text" not in segment.fields:
                return old
            new = Postings.of_texts(segment.field("text"), analyzer, self._threads)
            return new if new.adds_only_stop_words_to(old) else old

        written = self._write(segment.documents(), postings, partial(segment.wording, analyzer))
        return Part(written.segment, part.alive)

    def _stored_names(self, names: list[str]) -> dict[str, str]:
        """A column joins the one of a like name that the index has, unless that is in doubt."""
        known = LiveDocuments(self.parts).columns
        stored = {}
        for name in names:
            alike = [other for other in {*known, *names} - {name} if folded(other) == folded(name)]
            joins = name not in known and len(alike) == 1 and alike[0] not in names
            stored[name] = alike[0] if joins else name
        return stored

    def _settle_analyzer(self, texts: Texts) -> None:
        requested = Analyzer.from_dict(self.settings.analyzer)
        if requested.language is None:
            self.settings.requested = self.settings.analyzer
        self.settings.analyzer = requested.settle("search", texts).to_dict()

    def _review_language(self, added: pa.ChunkedArray) -> None:
        """A few first words must not leave an index without stems and stop words for good."""
        requested = Analyzer.from_dict(self.settings.requested)
        settled = Analyzer.from_dict(self.settings.analyzer)
        own = settled.language
        is_unsure = own == NO_LANGUAGE or (requested.stop_words is None and not settled.stop_words)
        size = sum(part.segment.bulk for part in self.parts)
        if is_unsure and self.settings.store_text and size <= _RECOUNTED_BYTES:
            earlier = [part.only_live(part.segment.field("text")) for part in self.parts]
            analyzer = _in_language_of(requested, pa.chunked_array([*earlier, *added.chunks]))
            if analyzer and analyzer != settled:
                self._recount(analyzer)
        elif len(self.parts) == self._inherited and added.nbytes > max(size, _TELLING_BYTES):
            analyzer = _in_language_of(requested, added)
            if analyzer and analyzer.language != own:
                warnings.warn(
                    f"The new documents are in {NAMES[str(analyzer.language)]}, but the first ones "
                    f"fixed the language of the index {self.folder} as "
                    f"{NAMES.get(str(own), own)}, so stems and stop words will not fit. Add them "
                    f"all to a new index with --language {analyzer.language} "
                    f"(Analyzer(language={analyzer.language!r}) in Python).",
                    stacklevel=4,
                )

    def _recount(self, analyzer: Analyzer) -> None:
        self.settings.analyzer = analyzer.to_dict()
        for position, (segment, alive) in enumerate(self.parts):
            written = self._write_texts(segment.documents(), segment.field("text"))
            self.parts[position] = Part(written.segment, alive)

    def _unused_ids(self, count: int) -> Ids:
        """Numbers that no document of this index has ever had."""
        first = self.settings.next_id
        if first + count > _LARGEST_ID:
            raise TermweightError("No numbers are left above this index's largest id. Give ids.")
        self.settings.next_id += count
        numbers = arrow.from_numpy(np.arange(first, first + count, dtype=np.int64))
        return Ids(numbers.cast(arrow.TEXT) if self.settings.id_kind == "string" else numbers)

    def _reserve(self, ids: Ids) -> None:
        """Checks the kind of these ids, and keeps later numbering clear of them."""
        given, kind = "string" if ids.are_strings else "integer", self.settings.id_kind
        if given != kind:
            raise TermweightError(
                f"The index {self.folder} has {kind} ids, but these are {given}s. An index has one "
                "kind: convert them, or use another index."
            )
        numbers = ids.to_arrow()
        if ids.are_strings:
            digits = numbers.filter(pc.ascii_is_decimal(numbers))
            fits = arrow.to_numpy(pc.binary_length(digits)) < len(str(_LARGEST_ID))
            numbers = digits.filter(arrow.from_numpy(fits)).cast(pa.int64())
        if len(numbers):
            self.settings.next_id = max(self.settings.next_id, pc.max(numbers).as_py() + 1)

    @property
    def _analyzer(self) -> Analyzer:
        return Analyzer.from_dict(self.settings.analyzer).settle("search")

    def _write_texts(self, documents: pa.Table, texts: Any) -> Part:
        analyzer, threads = self._analyzer, (self._threads + 1) // 2
        fields = documents.column_names
        texts = after_cells(documents[SEARCHED] if SEARCHED in fields else None, texts)
        if not self.settings.store_text:
            documents = documents.drop_columns("text")
        paths = stored_paths(fields, documents.column)
        names = file_names(documents["id"], paths, analyzer)
        if names is None and Written.suits(texts, analyzer):
            shared = Written(texts, analyzer, self._threads), analyzer, threads
            lists = partial(Postings.of_written, *shared)
            return self._write(documents, lists, partial(Wording.of_written, *shared))
        postings = partial(Postings.of_texts, with_file_names(texts, names), analyzer, threads)
        return self._write(documents, postings, partial(Wording.of_texts, texts, analyzer, threads))

    def _write_merged(self, documents: LiveDocuments) -> Part:
        def wording() -> Wording | None:
            with suppress(NoWordsError):
                return documents.words(self._analyzer).merged()
            return None

        return self._write(documents.table(), documents.inverted.merged, wording)

    def _write(
        self,
        documents: pa.Table,
        postings: Callable[[], Postings],
        wording: Callable[[], Wording | None],
    ) -> Part:
        path = self.folder / segment_name(self.settings.next_segment)
        self.settings.next_segment += 1
        segment = Segment.write(path, documents, postings, wording, self._threads)
        return Part(segment, np.ones(len(documents), bool))


def _in_language_of(requested: Analyzer, texts: pa.ChunkedArray) -> Analyzer | None:
    """`requested`, settled; or None if the texts show no language or it has no use for one."""
    language = detect_language(as_texts(texts))
    if language == NO_LANGUAGE:
        return None
    analyzer = requested.settle_with("search", lambda: language)
    return analyzer if analyzer.language == language else None


def _segment_rows(texts: pa.ChunkedArray) -> Iterator[tuple[int, int]]:
    """Runs of rows with about SEGMENT_BYTES of text."""
    ends = (arrow.to_numpy(pc.binary_length(texts)) + _ROW_BYTES).cumsum()
    pieces = max(round(ends[-1] / SEGMENT_BYTES), 1)
    cuts = ends.searchsorted(np.arange(1, pieces) * (ends[-1] / pieces), "right")
    return pairwise(sorted({0, *cuts.tolist(), len(texts)}))
