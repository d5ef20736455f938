"""termweight similar"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from termweight.cli.console import summarise
from termweight.cli.destination import Output
from termweight.cli.options import (
    analysis_options,
    example,
    formula_options,
    input_options,
    output_options,
    threads_option,
)
from termweight.cli.reader import Reader
from termweight.cli.search import open_source

if TYPE_CHECKING:
    from termweight.analysis.analyzer import Analyzer
    from termweight.weighting.scheme import Scheme


@click.command(
    epilog=example(
        "similar examples/notes --doc trip.md --why",
        'similar examples/notes --like "What to take on a night train"',
        "similar examples/reviews.csv --top 3 -o neighbours.csv",
    )
)
@click.argument("source")
@click.option("--doc", metavar="ID", help="The document to compare. Default: each in turn.")
@click.option("--like", metavar="TEXT", help="A new text to compare, in place of a document.")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=10,
    metavar="N",
    help="Neighbours of each. Default: 10.",
)
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="X",
    help="The lowest score to keep. Default: 0.",
)
@click.option("--why", is_flag=True, help="Show the terms that each pair shares.")
@input_options
@analysis_options
@formula_options("cosine")
@output_options()
@threads_option
def command(
    source: str,
    like: str | None,
    reader: Reader,
    analyzer: Analyzer,
    scheme: Scheme | None,
    output: Output,
    threads: int | None,
    **options: Any,
) -> None:
    """List the documents of SOURCE that are most like one of them, a new text, or each other.

    SOURCE is an index, or a file, a folder, a quoted pattern, or - for standard input.
    """
    documents, analysis = open_source(source, "similar", reader, analyzer, threads)
    table = documents.similar(text=like, scheme=scheme or "cosine", **options)
    output.write(table)
    summarise(analysis, f"scheme {scheme or 'cosine'}", "" if len(table) else "nothing is similar")
