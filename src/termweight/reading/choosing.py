"""Chooses the columns of a table that hold the text and the ids."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from termweight.errors import unknown_choice
from termweight.reading.cells import find_column, folded, rough_word_count
from termweight.reading.names import TEXT_NAMES
from termweight.reading.options import ReadOptions
from termweight.reading.sources import Source

_PROSE_WORDS = 4
_MOST_LISTED = 40

Sample = Mapping[str, list[str]]


@dataclass(frozen=True)
class Choice:
    text: list[str]
    id: str | None

    @property
    def names(self) -> list[str]:
        return self.text if self.id is None else [*self.text, self.id]

    @property
    def notes(self) -> list[str]:
        ids = [f"ids from {self.id!r}"] if self.id else []
        return [f"text from {' + '.join(map(repr, self.text))}", *ids]


def choose_columns(source: Source, sample: Sample, options: ReadOptions) -> Choice:
    if not any(sample.values()):
        raise source.error("it is empty, with no rows. Check that it was exported in full.")
    if options.id:
        id_column: str | None = _named(source, options.id, sample)
    else:
        id_column = None if options.id is False else find_column("id", sample)
    text = [_named(source, name, sample) for name in options.text_columns]
    return Choice(text or [_text_column(source, sample, id_column)], id_column)


def _named(source: Source, name: str, sample: Sample) -> str:
    found = find_column(name, sample)
    if found is None:
        raise source.error(str(unknown_choice("column", name, [n[:80] for n in sample][:200])))
    return found


def _text_column(source: Source, sample: Sample, id_column: str | None) -> str:
    if (named := find_column("text", sample)) is not None:
        return named
    words = {
        name: _mean_words(cells)
        for name, cells in sample.items()
        if name != id_column and folded(name) != "id"
    }
    wordy = sorted((name for name in words if words[name]), key=words.__getitem__, reverse=True)
    prose = [name for name in wordy if words[name] >= _PROSE_WORDS]
    if len(prose) == 1 or len(wordy) == 1:
        return wordy[0]
    if not prose and len(likely := [name for name in wordy if folded(name) in TEXT_NAMES]) == 1:
        return likely[0]
    if not prose and wordy and words[wordy[0]] >= 2 * words[wordy[1]]:
        return wordy[0]
    if len(words) == 1:
        return next(iter(words))
    listed = [repr(name[:80]) for name in sample][:_MOST_LISTED]
    more = f" and {len(sample) - len(listed):,} more" if len(sample) > len(listed) else ""
    raise source.error(
        "which column holds the text? Name it with --text (text= in Python). "
        f"The columns are {', '.join(listed)}{more}."
    )


def _mean_words(cells: list[str]) -> float:
    counts = [rough_word_count(cell) for cell in cells if cell.strip()]
    return fmean(counts) if counts else 0.0
