from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from termweight.cli import layout, options
from termweight.cli.console import summarise
from termweight.cli.destination import Output
from termweight.cli.plotting import only_option, plot_option
from termweight.cli.reader import Reader
from termweight.phrasing import counted

if TYPE_CHECKING:
    from termweight import Analyzer, Scheme
    from termweight.output.table import Table


@layout.command(
    "terms examples/pets.txt --order first",
    "terms examples/notes --stop-words -o terms.xlsx",
    'terms examples/reviews.csv --by year --term hotel --term "night train"',
)
@options.inputs_argument
@options.order_option("count")
@options.by_option
@options.bin_option
@click.option(
    "--term", metavar="WORDS", multiple=True, help="With --by, only this word or phrase. Repeat it."
)
@plot_option("Draw the histogram and the classes, or with --by lines")
@only_option
@options.formula_options("weights")
@options.input_options
@options.analysis_options
@options.pruning_options
@options.output_options()
@options.threads_option
@options.cluster_option
def command(
    inputs: tuple[str, ...],
    order: str,
    by: tuple[str, ...],
    bin: str | None,
    term: tuple[str, ...],
    plot: Path | None,
    only: tuple[str, ...] | None,
    scheme: Scheme,
    reader: Reader,
    analyzer: Analyzer,
    pruning: dict[str, Any],
    output: Output,
    threads: int | None,
    cluster: str | None,
) -> None:
    """The vocabulary: each term's count, document frequency, idf and class.

    The class is stop (in nearly every document, or on the language's stop list), rare (in few
    documents) or frequent. With --by, each group has its own counts, and rates for 10,000 words.
    INPUT is a file, a folder, a pattern, or - for standard input.
    """
    if by:
        from termweight.documents.groups import ColumnNames
        from termweight.study.trends import Trends

        if cluster is not None:
            raise click.UsageError("--by needs the documents in memory. Leave out --cluster.")
        corpus = reader.corpus(inputs, analyzer, threads)
        trends = corpus.terms(order, by=ColumnNames(by), bin=bin, term=term or None, **pruning)
        assert isinstance(trends, Trends)
        if plot:
            trends.plot(plot, only=only)
        output.write(trends)
        groups = f"{counted(len(trends.labels), 'group')} by {trends.by}"
        summarise(
            corpus.analyzer_for("weights").describe(), groups, _unused(trends) if term else ""
        )
        return
    if bin or term or only:
        raise click.UsageError(
            "--bin, --term and --only need groups. Add --by COLUMN, or see a word's uses with "
            "`termweight context`."
        )
    files = reader.files(inputs, cluster, threads)
    terms = files.terms(order, analyzer=analyzer, scheme=scheme, **pruning)
    if plot:
        terms.plot(plot)
    output.write(terms)
    summarise(terms.analyzer.describe(), f"scheme {scheme}")


def _unused(trends: Table) -> str:
    """A row of zeros may be a slip, such as two words given as one --term."""
    used = {row.term for row in trends if row.count}
    unused = ", ".join(repr(term) for term in dict.fromkeys(trends["term"]) if term not in used)
    return unused and f"no document has {unused} (give each word or phrase its own --term)"
