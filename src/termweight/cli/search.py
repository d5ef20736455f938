from __future__ import annotations

import glob
import os
import re
from itertools import pairwise, starmap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from termweight.cli import layout, options, paths
from termweight.cli.console import summarise
from termweight.cli.destination import Output
from termweight.cli.reader import Reader
from termweight.errors import TermweightError

if TYPE_CHECKING:
    from termweight import Analyzer, Corpus, Index, Scheme

_WORDS_NAMED = 4
# Not -o or -h, nor -o with a file's name joined to it.
_EXCLUSION = re.compile(r"-(?![oh]$|o\S*[./]\S*$)[^-]")


class _QueryCommand(layout.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Takes -milk for a word of the query, which Click would read as -m -i -l -k.

        A space before it hides it from Click, and means nothing in a query.
        """
        valued = {
            name
            for option in self.params
            if isinstance(option, click.Option) and not option.is_flag
            for name in option.opts
        }
        hidden = [
            f" {word}" if _EXCLUSION.match(word) and before not in valued else word
            for before, word in pairwise(["", *args])
        ]
        return super().parse_args(ctx, hidden)


@layout.command(
    'search examples/notes "night train"',
    "search examples/notes '\"night train\" -bus zur*'",
    'search examples/reviews.csv "quiet room" --where year=2022 --why',
    "search examples/notes --queries examples/pets.txt --top 1000 --format trec",
    cls=_QueryCommand,
)
@click.argument("source")
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--queries", metavar="FILE", help="Run a query for each line or row of this file.")
@options.top_option("search", "Hits for each query")
@click.option("--why", is_flag=True, help="Split each score into a line for each term.")
@click.option("--plain", is_flag=True, help="Follow no operators, and correct no typos.")
@layout.option(
    "--locate", is_flag=True, heading=layout.OUTPUT, help="Add the path and line of each hit."
)
@options.keep_option
@options.formula_options("search")
@options.input_options
@options.analysis_options
@options.output_options("trec")
@options.threads_option
def command(
    source: str,
    words: tuple[str, ...],
    queries: str | None,
    top: int,
    why: bool,
    plain: bool,
    locate: bool,
    keep: bool,
    scheme: Scheme,
    reader: Reader,
    analyzer: Analyzer,
    output: Output,
    threads: int | None,
) -> None:
    """Rank the documents of SOURCE for QUERY.

    A QUERY may have "a phrase", +must, -not and prefix*, all within your shell's quotes. A word
    that no document has stands for the nearest ones. The lines of --queries are plain text.

    SOURCE is an index, or a file, a folder, a quoted pattern, or - for standard input.
    """
    if bool(words) == (queries is not None):
        raise click.UsageError("Give either a QUERY or --queries FILE.")
    if source == queries == "-":
        raise click.UsageError("Standard input can give the documents or the queries, not both.")
    if (why or keep or locate) and output.format == "trec":
        raise click.UsageError("A TREC run has no room for --why, --keep or --locate.")
    if len(words) > 1 and Path(source).is_file() and Path(words[0]).is_file():
        raise click.UsageError(
            f'SOURCE is one path, but {words[0]} is a file too. Put a pattern in quotes: "*.md".'
        )
    if words and os.path.lexists(words[-1]) and not _could_be_files(source):
        raise click.UsageError(f"There is no {source!r}. SOURCE comes first, and then the QUERY.")
    query = " ".join(map(str.strip, words))
    asked: dict[str, str] | list[str] = [query]
    if queries is not None:
        from termweight.search.query_files import read_queries

        paths.will_read([queries])
        asked = read_queries(queries)
    elif output.format == "trec":
        asked = {"1": query}

    documents, analysis = open_source(source, "search", reader, analyzer, threads)
    typed, where = queries is None and not plain, reader.where
    hits = documents.search_many(
        asked,
        top,
        scheme=scheme,
        where=where,
        why=why,
        keep=keep,
        locate=locate,
        operators=typed,
        typos=typed,
    )
    if output.format == "trec":
        from termweight.search.hit_table import run_lines

        output.write_chunks(run_lines(hits))
    else:
        output.write(hits)
    corrections = starmap(_correction, hits.corrections.items())
    summarise(
        analysis, f"scheme {scheme}", *corrections, "" if len(hits) else _no_hits(query * typed)
    )


def _could_be_files(source: str) -> bool:
    return source == "-" or glob.has_magic(source) or os.path.lexists(os.path.expanduser(source))  # noqa: PTH111


def _no_hits(typed: str) -> str:
    from termweight.search.syntax import EXCLUDED, clauses

    if {clause.sign for clause in clauses(typed)} == {EXCLUDED}:
        return "no hits, as the query only leaves words out; add one to look for, or give --plain"
    return "no hits"


def _correction(typed: str, meant: list[str]) -> str:
    others = f" and {len(meant) - _WORDS_NAMED} more" if len(meant) > _WORDS_NAMED else ""
    named = ", ".join(map(repr, meant[:_WORDS_NAMED]))
    return f"no document has {typed!r}, so searched for {named}{others}"


def _searched_columns(corpus: Corpus) -> str:
    from termweight.search.other_cells import worded_in

    text = corpus.roles.text if corpus.roles else ()
    names = ", ".join(map(repr, [*text, *worded_in(corpus)]))
    return names and f"{'searched' if text else 'also searched'} {names}; "


def open_source(
    source: str, job: str, reader: Reader, analyzer: Analyzer, threads: int | None
) -> tuple[Corpus | Index, str]:
    """The index at `source`, or else the documents read from it; and how they are analysed."""
    from termweight.search.manifest import is_index

    if not is_index(source):
        # The job applies --where. A search reads every column, so none need stand out as the text.
        corpus = reader.corpus(source, analyzer, threads, where=(), records=job == "search")
        columns = _searched_columns(corpus) if job == "search" else ""
        return corpus, columns + corpus.analyzer_for(job).describe()
    from termweight.index import Index

    if reader.options:
        raise TermweightError(
            f"--{next(iter(reader.options))} says how to read files, but {source} is an index. "
            "Give it to `termweight index add`."
        )
    paths.will_read([source])
    index = Index.open(source, threads=threads)
    index.snapshot().require_analysis(analyzer)
    return index, f"index of {len(index):,} documents; {index.analyzer.describe()}"
