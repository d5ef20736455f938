"""Makes the edits of one writer a single commit, whatever goes wrong and whenever.

New segments are written under names that no manifest lists, and then the manifest is replaced.
Files that it does not list are leftovers, which any writer may sweep away.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from termweight.analysis.analyzer import Analyzer
from termweight.errors import TermweightError
from termweight.search.manifest import NAME, SEGMENT_SUFFIX, Manifest, Settings, is_index
from termweight.search.snapshot import Snapshot
from termweight.search.writer import Writer
from termweight.storage.atomic import sync_folder
from termweight.storage.temporaries import TEMPORARY_SUFFIX
from termweight.unfinished import tidying

WAIT_SECONDS = 30.0

_LOCK = ".lock"
_SEGMENT = rf"\d{{8,}}{re.escape(SEGMENT_SUFFIX)}"
_TEMPORARY = re.compile(rf"\.({NAME}|{_SEGMENT})\.\w+{re.escape(TEMPORARY_SUFFIX)}")


@contextmanager
def editing(folder: Path, earlier: Snapshot | None, threads: int | None) -> Iterator[Writer]:
    """A writer on the latest generation. It commits if the block succeeds."""
    with _locked(folder):
        snapshot = Snapshot.read(folder, earlier)
        writer = Writer(folder, snapshot.manifest, snapshot.documents.parts, threads)
        with _committing(writer):
            yield writer


@contextmanager
def creating(
    folder: Path, settings: Settings, overwrite: bool, threads: int | None
) -> Iterator[Writer]:
    """A writer on an empty index. If the block fails, the folder is left as it was."""
    with (
        tidying(folder.rmdir) if _make_room(folder) else nullcontext(),  # Only if it is empty.
        _locked(folder),
        tidying(partial(_unmark, folder), always=False),
    ):
        if (folder / NAME).exists():
            earlier = Manifest.read(folder).settings
            if earlier.generation and not overwrite:
                raise _IndexExistsError(
                    f"There is already an index at {folder}. Open it with Index.open, or pass "
                    "overwrite=True to replace it."
                )
            settings.generation, settings.next_segment = earlier.generation, earlier.next_segment
        else:
            # Marks the folder as ours, so that a later attempt may clear up after a crash.
            Manifest(settings, []).write(folder)
        with _committing(Writer(folder, Manifest(settings, []), [], threads)) as writer:
            yield writer


@contextmanager
def creating_or_editing(
    folder: Path, analyzer: Analyzer, store_text: bool, threads: int | None
) -> Iterator[Writer]:
    """Only the writer that holds the lock can tell whether the index exists yet."""
    with ExitStack() as stack:
        try:
            settings = Settings(analyzer.to_dict(), store_text)
            writer = stack.enter_context(creating(folder, settings, False, threads))
        except _IndexExistsError:
            snapshot = Snapshot.read(folder)
            snapshot.require_analysis(analyzer)
            if snapshot.manifest.settings.store_text and not store_text:
                raise TermweightError(
                    f"The index {folder} stores its texts. Make a new index for one that does not."
                ) from None
            writer = stack.enter_context(editing(folder, snapshot, threads))
        yield writer


class _IndexExistsError(TermweightError):
    """The folder already holds an index."""


def _make_room(folder: Path) -> bool:
    """Makes sure that `folder` is empty or ours, and says whether it had to be made."""
    try:
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            sync_folder(folder.parent)
            return True
        if folder.is_dir():
            names = [path.name for path in folder.iterdir()]
            empty = all(name == _LOCK or _TEMPORARY.fullmatch(name) for name in names)
            if empty or (NAME in names and is_index(folder)):
                return False
    except OSError as error:
        raise TermweightError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another path."
        ) from error
    raise TermweightError(
        f"Cannot create an index at {folder}: something else is there. Name a new or empty folder."
    )


def _unmark(folder: Path) -> None:
    """Empties a folder in which nothing has been committed."""
    with suppress(TermweightError):
        if not (folder / NAME).exists() or not Manifest.read(folder).settings.generation:
            (folder / NAME).unlink(missing_ok=True)
            (folder / _LOCK).unlink()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The operating system's lock, which ends with its process however that ends."""
    lock = FileLock(folder / _LOCK, timeout=WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise TermweightError(
            f"Another writer has held the index {folder} for {WAIT_SECONDS:g} seconds. Nothing was "
            "changed; try again when it has finished."
        ) from None
    except OSError as error:
        raise TermweightError(
            f"Cannot write to the index {folder}: {error.strerror}. Check that it is writable."
        ) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _committing(writer: Writer) -> Iterator[Writer]:
    folder = writer.folder
    before = _listed_files(folder)
    _sweep(folder, before)

    def undo() -> None:
        # The end may have come just after the rename, so only the disk knows what is listed.
        with suppress(TermweightError):
            _sweep(folder, before | _listed_files(folder))

    with tidying(undo, always=False):
        yield writer
        if not writer.is_idle:
            writer.merge()
            writer.next_manifest().write(folder)
    _sweep(folder, {part.segment.path.name for part in writer.parts})


def _listed_files(folder: Path) -> set[str]:
    return {segment.name for segment in Manifest.read(folder).segments}


def _sweep(folder: Path, kept: set[str]) -> None:
    with suppress(OSError):
        for path in list(folder.iterdir()):
            ours = re.fullmatch(_SEGMENT, path.name) or _TEMPORARY.fullmatch(path.name)
            if ours and path.name not in kept:
                with suppress(OSError):  # Windows keeps a file while a reader has it mapped.
                    path.unlink()
