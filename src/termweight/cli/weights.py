from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from termweight.cli import options
from termweight.cli.console import summarise
from termweight.cli.destination import Output
from termweight.cli.paths import INPUT_FILE, will_write
from termweight.cli.plotting import plot_option
from termweight.cli.reader import Reader
from termweight.output.formats import MATRIX_FORMATS, label_paths

if TYPE_CHECKING:
    from termweight import Analyzer, Scheme


@click.command(
    epilog=options.example(
        "weights examples/pets.txt",
        "weights examples/pets.txt --scheme counts --wide --order first",
        "weights examples/reviews.csv --scheme sklearn -o weights.npz",
    )
)
@options.inputs_argument
@click.option("--wide", is_flag=True, help="A row for each document and a column for each term.")
@options.order_option("alpha")
@click.option(
    "--model", type=INPUT_FILE, metavar="FILE", help="Use the terms and idf that `fit` saved."
)
@plot_option("Draw a heat map")
@options.formula_options("textbook")
@options.input_options
@options.analysis_options
@options.pruning_options
@options.output_options(*MATRIX_FORMATS)
@options.threads_option
def command(
    inputs: tuple[str, ...],
    wide: bool,
    order: str,
    model: Path | None,
    plot: Path | None,
    scheme: Scheme | None,
    reader: Reader,
    analyzer: Analyzer,
    pruning: dict[str, Any],
    output: Output,
    threads: int | None,
) -> None:
    """The TF-IDF weight of each term in each document.

    INPUT is a file, a folder, a pattern, or - for standard input.
    """
    from termweight import Vectorizer

    if output.path and output.format == "mtx":
        for path in label_paths(output.path).values():
            will_write(path)
    vectorizer = None if model is None else Vectorizer.load(model)
    corpus = reader.corpus(inputs, analyzer, threads)
    weights = corpus.weights(scheme, order=order, model=vectorizer, **pruning)
    if plot:
        weights.plot(plot)
    if output.path and output.format in MATRIX_FORMATS:
        weights.save(output.path)
    else:
        output.write(weights.to_table(wide))
    used = corpus.analyzer_for("weights") if vectorizer is None else vectorizer.analyzer_
    summarise(used.describe(), f"scheme {weights.scheme}")
