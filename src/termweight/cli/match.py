"""termweight match"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from termweight.cli import layout, linking, options
from termweight.cli.console import summarise
from termweight.cli.destination import Output
from termweight.cli.reader import Reader
from termweight.defaults import JOBS
from termweight.errors import TermweightError

if TYPE_CHECKING:
    from termweight.analysis.analyzer import Analyzer
    from termweight.weighting.scheme import Scheme

_RIGHT = "Where RIGHT differs from LEFT"


@layout.command(
    "match examples/customers.csv examples/companies.csv --text name --block city",
    "match examples/members.csv examples/donors.csv --one-to-one --review doubtful.xlsx",
    "match examples/customers.csv --text name --min-score 0.8 -o pairs.xlsx",
)
@click.argument("left")
@click.argument("right", required=False)
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help=f"The most matches for a row. Default: {JOBS['match'].top}, or within one list no limit.",
)
@click.option("--one-to-one", is_flag=True, help="Use no row of either list twice.")
@linking.shared_options("The lowest score to keep")
@click.option("--why", is_flag=True, help="Show the terms or columns that make up each score.")
@layout.option(
    "--right-text",
    metavar="COLUMN",
    multiple=True,
    heading=_RIGHT,
    help="RIGHT's --text, if it is another.",
)
@layout.option(
    "--right-id", metavar="COLUMN", heading=_RIGHT, help="RIGHT's --id, if it is another."
)
@layout.option(
    "--right-block",
    metavar="COLUMN",
    multiple=True,
    heading=_RIGHT,
    help="RIGHT's --block, if it is another.",
)
@layout.option(
    "--right-where",
    metavar="CONDITION",
    multiple=True,
    heading=_RIGHT,
    help="Filter RIGHT, as --where does LEFT.",
)
@options.keep_option
@options.input_options
@options.analysis_options
@options.formula_options("match", optional=True)
@options.output_options()
@options.threads_option
def command(
    left: str,
    right: str | None,
    right_text: tuple[str, ...],
    right_id: str | None,
    block: tuple[str, ...],
    right_block: tuple[str, ...],
    right_where: tuple[str, ...],
    reader: Reader,
    analyzer: Analyzer,
    scheme: Scheme | None,
    output: Output,
    threads: int | None,
    **settings: Any,
) -> None:
    """Link each row of LEFT to its best rows in RIGHT, or find each pair within LEFT once.

    A row with no match is listed too, with nothing on the right. With several --text columns, or
    with none named, rows are compared as records.
    """
    from termweight.cells import UnknownColumnError
    from termweight.matching.matcher import match

    changes = {name: value for name, value in [("text", right_text), ("id", right_id)] if value}
    if right is None and (changes or right_block or right_where):
        raise click.UsageError("The --right options need a second list, RIGHT.")
    if right_block and len(right_block) != len(block):
        raise click.UsageError("Give one --right-block for each --block.")
    lefts, rights = reader.corpus(left, analyzer, threads, records=True), None
    if right is not None:
        try:
            rights = reader.corpus(right, analyzer, threads, right_where, records=True, **changes)
        except UnknownColumnError as error:
            if changes or right_where:
                raise
            raise TermweightError(
                f"{error} Name its own with --right-text or --right-id."
            ) from None
    table = match(
        lefts,
        rights,
        block=linking.block_values(lefts, block),
        right_block=linking.block_values(rights, right_block or block),
        scheme=scheme,
        **settings,
    )
    output.write(table)
    summarise(table.summary)
