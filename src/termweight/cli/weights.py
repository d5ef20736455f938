from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import termweight
from termweight.cli import layout, options
from termweight.cli.console import summarise
from termweight.cli.counts import counts_options, texts_or_counts
from termweight.cli.destination import Output
from termweight.cli.paths import INPUT_FILE, will_write
from termweight.cli.plotting import only_option, plot_option
from termweight.cli.reader import Reader
from termweight.errors import TermweightError
from termweight.output.formats import MATRIX_FORMATS, label_paths

if TYPE_CHECKING:
    from termweight import Analyzer, Scheme


@layout.command(
    "weights examples/pets.txt",
    "weights examples/pets.txt --scheme counts --wide --order first",
    "weights examples/reviews.csv --scheme sklearn -o weights.npz",
    "weights examples/reviews.csv -o parts/",
    "weights --counts examples/counts.csv --documents 806791 --scheme ntn --wide",
)
@options.inputs_argument
@click.option("--wide", is_flag=True, help="A row for each document and a column for each term.")
@options.order_option("alpha")
@layout.option(
    "--model",
    type=INPUT_FILE,
    metavar="FILE",
    heading=layout.FORMULA,
    help="Use the terms and idf that `fit` saved.",
)
@options.keep_option
@plot_option("Draw a heat map")
@only_option
@options.formula_options("weights", optional=True)
@counts_options
@options.input_options
@options.analysis_options
@options.pruning_options
@options.output_options(*MATRIX_FORMATS, "folder")
@options.threads_option
@options.cluster_option
def command(
    inputs: tuple[str, ...],
    wide: bool,
    order: str,
    model: Path | None,
    keep: bool,
    plot: Path | None,
    only: tuple[str, ...] | None,
    scheme: Scheme | None,
    counts: bool,
    documents: int | None,
    reader: Reader,
    analyzer: Analyzer,
    pruning: dict[str, Any],
    output: Output,
    threads: int | None,
    cluster: str | None,
) -> None:
    """The TF-IDF weight of each term in each document.

    INPUT is a file, a folder, a pattern, or - for standard input. With -o FOLDER/ it can be
    larger than memory, and the weights are written as Parquet parts.
    """
    if keep and output.format in (*MATRIX_FORMATS, "folder"):
        raise click.UsageError("--keep needs one table. Write a file such as -o weights.parquet.")
    if output.path and output.format == "mtx":
        for path in label_paths(output.path).values():
            will_write(path)
    vectorizer = None if model is None else termweight.Vectorizer.load(model)
    if output.path and output.format == "folder":
        if plot or counts or documents:
            raise TermweightError("--plot and --counts work in memory. Leave out -o FOLDER/.")
        files = reader.files(inputs, cluster, threads)
        written = files.write_weights(
            output.path,
            scheme,
            analyzer=analyzer,
            wide=wide,
            order=order,
            model=vectorizer,
            **pruning,
        )
        summarise(
            written.analyzer.describe(), f"scheme {written.scheme}", f"parts in {output.path}"
        )
        return
    if cluster is not None:
        raise TermweightError("The workers of a cluster write Parquet parts. Add -o FOLDER/.")
    corpus = texts_or_counts(reader, inputs, counts, documents, analyzer, threads)
    weights = corpus.weights(scheme, order=order, model=vectorizer, keep=keep, **pruning)
    if plot:
        weights.plot(plot, only=only)
    if output.path and output.format in MATRIX_FORMATS:
        weights.save(output.path)
    else:
        output.write(weights.to_table(wide))
    used = corpus.analyzer_for("weights") if vectorizer is None else vectorizer.analyzer_
    summarise(used.describe(), f"scheme {weights.scheme}")
