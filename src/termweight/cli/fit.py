from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from termweight.cli import layout, options
from termweight.cli.console import summarise
from termweight.cli.paths import OUTPUT_FILE
from termweight.cli.reader import Reader
from termweight.errors import TermweightError

if TYPE_CHECKING:
    from termweight import Analyzer, Scheme


@layout.command(
    "fit examples/reviews.csv --min-df 2 -o reviews.model",
    "weights examples/notes --model reviews.model",
)
@options.inputs_argument
@click.option(
    "-o", "--output", type=OUTPUT_FILE, metavar="MODEL", required=True, help="The file to write."
)
@options.formula_options("features")
@options.input_options
@options.analysis_options
@options.pruning_options
@options.threads_option
@options.cluster_option
def command(
    inputs: tuple[str, ...],
    output: Path,
    scheme: Scheme,
    reader: Reader,
    analyzer: Analyzer,
    pruning: dict[str, Any],
    threads: int | None,
    cluster: str | None,
) -> None:
    """Learn a vocabulary and its idf, and save them as a model.

    `weights --model` and Vectorizer.load read it. INPUT is a file, a folder, a pattern, or - for
    standard input. It can be larger than memory.
    """
    from termweight import Vectorizer

    if str(output) == "-":
        raise TermweightError("A model cannot go to standard output. Name a file: -o news.model.")
    vectorizer = Vectorizer(analyzer, scheme, threads=threads, **pruning)
    vectorizer.fit(reader.files(inputs, cluster, threads)).save(output)
    summarise(
        vectorizer.analyzer_.describe(),
        f"scheme {vectorizer.scheme}",
        f"saved {len(vectorizer.idf_):,} terms in {output}",
    )
