"""Brings an index level with the inputs that fed it, reading only what has changed."""

import glob
import os
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from termweight.documents.conditions import Filter
from termweight.documents.filters import Sieve
from termweight.errors import TermweightError
from termweight.output.table import Table
from termweight.reading.disguised import true_format
from termweight.reading.finding import NoMatchError, as_name, find_sources
from termweight.reading.options import ReadOptions
from termweight.reading.report import Report
from termweight.reading.sources import Source
from termweight.reading.stream import Stream
from termweight.reading.walking import is_hidden
from termweight.search.feeding import FaultyFilesError, drop_files, outside_the_index, read_files
from termweight.search.following import is_on_disk, mounts_of, within
from termweight.search.ledger import Input, Ledger, Record, digest_of, stamp_of
from termweight.search.writer import Writer


class Change(NamedTuple):
    change: str
    path: str
    documents: int | None
    earlier_path: str | None = None


class Survey:
    """What the inputs hold now.

    Attributes:
        files: By path, each with the latest input that has it.
        missing: The inputs and mounted drives that are not there.
        unread: The folders, links and zips that could not be looked into.
    """

    def __init__(self, ledger: Ledger, writer: Writer) -> None:
        self.files: dict[str, tuple[Source, Input]] = {}
        self.missing: list[str] = []
        self.unread: set[str] = set()
        for path, given in ledger.inputs.items():
            place = given.place(path)
            sources = outside_the_index(self._listed(place, given), writer)
            drives = [Path(place, mount) for mount in given.mounts]
            unplugged = [drive for drive in drives if _is_vacant(drive, writer.folder)]
            if not sources and _is_vacant(Path(place), writer.folder):
                self.missing.append(place)
                continue
            self.missing += map(str, unplugged)
            if sources and sources[0].path != place:
                mounts = within(place, [*unplugged, *mounts_of(sources)])
                ledger.inputs[path] = given._replace(mounts=mounts)
            self.files |= {source.path: (source, given) for source in sources}

    def lacks(self, path: str) -> bool:
        """Whether this file is no longer among the inputs, rather than only out of sight."""
        if path in self.files:
            return False
        places = {path, *map(str, Path(path).parents)}
        return places.isdisjoint(self.missing) and places.isdisjoint(self.unread)

    def _listed(self, place: str, given: Input) -> list[Source]:
        if not is_on_disk(place):
            return []
        report = Report()
        wanted = str(Path(glob.escape(place), given.pattern)) if given.pattern else place
        try:
            sources = find_sources(wanted, given.options.get("exclude", []), report)
        except NoMatchError:
            sources = []
        except TermweightError as error:
            sources = []
            report.give_up_on(place, str(error))
        self.unread |= report.unread
        base = given.base.rstrip(os.sep) + os.sep
        for source in sources:
            if source.path.startswith(base):
                source.name = as_name(source.path.removeprefix(base))
        return sources


def update(writer: Writer, threads: int | None, processes: bool) -> Table:
    ledger = Ledger(writer.folder, writer.files)
    if not ledger.inputs:
        raise TermweightError(
            f"The index {writer.folder} follows no folder or file. Give it one with `termweight "
            "index add` (add_files in Python); an index from release 0.1.0 needs that once more."
        )
    survey, earlier = Survey(ledger, writer), dict(ledger.files)
    for place in survey.missing:
        warnings.warn(
            f"{place} is missing or empty, so its documents were kept. If it is gone for good, "
            "`termweight index add` with --prune (prune=True in Python) deletes them.",
            stacklevel=3,
        )
    gone = [path for path, known in earlier.items() if known.rules and survey.lacks(path)]
    drop_files(writer, ledger, gone)
    read, unread = [], set(survey.unread)
    for given, sources in _outdated(survey, ledger):
        ledger.name_apart(sources)
        sieve = _surveyed(survey, given, threads)
        report = _read_sound_files(writer, ledger, sources, given, sieve, threads, processes)
        unread |= report.unread
        for source in sources:
            if source.shown in report.files:
                read.append(source.path)
            elif source.path not in unread and ledger.files[source.path].documents:
                unread.add(source.path)
    stored = ledger.stored()
    writer.is_idle, writer.files = stored == writer.files and not read, stored

    changes = list(_changes(read, gone, earlier, ledger.files))
    changes += [Change("unreadable", path, None) for path in sorted(unread)]
    changes += [Change("missing", path, None) for path in survey.missing]
    return Table({name: [getattr(row, name) for row in changes] for name in Change._fields})


def _surveyed(survey: Survey, given: Input, threads: int | None) -> Sieve:
    """Whether 03/01/2024 is in a range may show only in a file that has not changed."""
    sieve = Sieve(Filter.restored(given.where))
    for source, other in survey.files.values() if sieve.filter.ranged_columns else ():
        may_spell = source.is_table or source.format.module == "markdown"
        if may_spell and other.where == given.where:
            with suppress(TermweightError), warnings.catch_warnings(action="ignore"):
                sieve.survey(_stream([source], given, threads, processes=False))
    return sieve


def _read_sound_files(
    writer: Writer,
    ledger: Ledger,
    sources: list[Source],
    given: Input,
    surveyed: Sieve,
    threads: int | None,
    processes: bool,
) -> Report:
    """If a fault shows midway, it starts again without that file, which keeps what it gave."""
    report = Report()
    while sound := [source for source in sources if source.path not in report.unread]:
        stream = _stream(sound, given, threads, processes)
        sieve = Sieve(surveyed.filter, surveyed.witnesses)
        try:
            with writer.attempt():
                read_files(writer, ledger, stream, sieve, given.rules, is_asked=False)
        except FaultyFilesError as error:
            if error.problems.keys().isdisjoint(source.path for source in sound):
                raise
            for path, problem in error.problems.items():
                report.give_up_on(path, problem)
        else:
            report.add(stream.report)
            break
    return report


def _stream(sources: list[Source], given: Input, threads: int | None, processes: bool) -> Stream:
    """A file that was named is taken for what it was then, but its faults now stop nothing."""
    for source in sources:
        if not source.in_folder:
            with suppress(TermweightError):  # Reading reports it.
                source.format = true_format(source, ReadOptions(**given.options), Report())
            source.in_folder = True
    return Stream((), found=sources, threads=threads, processes=processes, **given.options)


def _changes(
    read: list[str], gone: list[str], earlier: dict[str, Record], now: dict[str, Record]
) -> Iterator[Change]:
    """A new file with the bytes of one that has gone was renamed."""
    vanished = defaultdict(list)
    for path in gone:
        vanished[earlier[path].digest].append(path)
    for path in read:
        if path in earlier:
            yield Change("changed", path, now[path].documents)
        elif twins := vanished[now[path].digest]:
            yield Change("renamed", path, now[path].documents, twins.pop())
        else:
            yield Change("added", path, now[path].documents)
    for path in sorted(chain.from_iterable(vanished.values())):
        if earlier[path].documents:
            yield Change("deleted", path, earlier[path].documents)


def _outdated(survey: Survey, ledger: Ledger) -> list[tuple[Input, list[Source]]]:
    """The files to read, in groups that are read alike. One that was only touched is restamped."""
    groups: dict[str, tuple[Input, list[Source]]] = {}
    latest, rules = None, ""
    for source, given in survey.files.values():
        if given is not latest:
            latest, rules = given, given.rules
        known = ledger.files.get(source.path)
        if not known and ledger.is_erased(source):
            continue
        if known and known.rules == rules:
            stamp = stamp_of(source)
            if stamp and stamp == known.stamp:
                continue
            if known.digest and digest_of(source) == known.digest:
                ledger.files[source.path] = known._replace(stamp=stamp)
                continue
        groups.setdefault(rules, (given, []))[1].append(source)
    return list(groups.values())


def _is_vacant(place: Path, index: Path) -> bool:
    """An unplugged drive leaves nothing, or the empty folder that it was mounted on."""
    try:
        return all(is_hidden(entry.name) or entry == index for entry in place.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return not place.exists()
    except OSError:
        return True
