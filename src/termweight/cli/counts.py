"""The options --counts and --documents, for an exercise that gives a table in place of texts."""

from __future__ import annotations

import re
import warnings
from typing import TYPE_CHECKING

import click

from termweight.cli import console, layout, paths
from termweight.cli.options import Command

if TYPE_CHECKING:
    from termweight import Analyzer, Corpus
    from termweight.cli.reader import Reader

_HEADING = "A table of counts in place of texts"
_SAMPLE_ROWS = 20
_LABEL = re.compile(r"(?:[^\W\d]+ ?|\()?(\d+) ?[:=.)](?!\d)")
_ROW_OF_COUNTS = re.compile(r"\s*\S+(\s+[\d,]+){2,}\s*")


def counts_options(command: Command) -> Command:
    """Gives `counts` and `documents`."""
    command = layout.option(
        "--documents",
        type=click.IntRange(1),
        metavar="N",
        heading=_HEADING,
        help="With --counts, the size of the whole collection. Default: the table's documents.",
    )(command)
    return layout.option(
        "--counts",
        is_flag=True,
        heading=_HEADING,
        help="INPUT is a table of counts: a row a term, a column a document, perhaps one of df.",
    )(command)


def texts_or_counts(
    reader: Reader,
    inputs: tuple[str, ...],
    counts: bool,
    documents: int | None,
    analyzer: Analyzer,
    threads: int | None,
) -> Corpus:
    if not counts:
        if documents is not None:
            raise click.UsageError("--documents is the N of a table of counts. Add --counts.")
        corpus = reader.corpus(inputs, analyzer, threads)
        # The reader notices a table in a format that has columns, but not one in plain text.
        rows = [corpus.texts[row] for row in range(1, min(len(corpus), _SAMPLE_ROWS))]
        if len(rows) > 1 and all(map(_ROW_OF_COUNTS.fullmatch, rows)):
            warnings.warn("This looks like a table of counts. If so, add --counts.", stacklevel=1)
        labels = [_LABEL.match(text) for text in (corpus.texts[0], *rows)]
        if rows and all(label and label[1] == str(n) for n, label in enumerate(labels, 1)):
            warnings.warn(
                f"The texts begin with labels such as {labels[0] and labels[0][0]!r}, which are "
                "counted as words. Remove them: the documents are numbered anyway.",
                stacklevel=1,
            )
        return corpus
    if len(inputs) > 1 or reader.where or reader.options.keys() & {"text", "id", "split", "chunk"}:
        raise click.UsageError(
            "--counts takes one table, with no --text, --id, --split or --where."
        )
    from termweight.corpus import Corpus

    paths.will_read(inputs)
    corpus = Corpus.from_counts(inputs[0], documents=documents, analyzer=analyzer, **reader.options)
    console.mention(lambda: corpus.summary)
    return corpus
