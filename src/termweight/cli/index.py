from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from termweight.cli import layout, options, paths
from termweight.cli.console import summarise
from termweight.cli.destination import Output
from termweight.cli.reader import Reader, parsed
from termweight.errors import unknown_choice
from termweight.phrasing import counted

if TYPE_CHECKING:
    from termweight import Analyzer

index_argument = click.argument("folder", metavar="INDEX")
missing_ok_option = click.option(
    "--missing-ok", is_flag=True, help="Pass over ids that are not in the index."
)


class _Actions(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # As they are declared, and not by the alphabet.

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or ctx.resilient_parsing:
            return self.commands.get(cmd_name)
        unknown = unknown_choice("action", cmd_name, self.commands)
        raise click.UsageError(f"{unknown} To begin: termweight index add INDEX FOLDER", ctx)


@layout.command(
    "index add notes.idx examples/notes",
    "search notes.idx train",
    "index update notes.idx",
    cls=_Actions,
)
def command() -> None:
    """Keep a search index in a folder. Each edit happens whole or not at all."""


def _action(*examples: str) -> options.Decorator:
    return lambda function: command.add_command(layout.command(*examples)(function))


@_action("index add notes.idx examples/notes")
@index_argument
@options.inputs_argument
@click.option("--prune", is_flag=True, help="Delete the documents of files that no longer exist.")
@click.option("--no-store-text", is_flag=True, help="For a new index: no texts, so no snippets.")
@options.input_options
@options.analysis_options
@options.threads_option
def add(
    folder: str,
    inputs: tuple[str, ...],
    prune: bool,
    no_store_text: bool,
    reader: Reader,
    analyzer: Analyzer,
    threads: int | None,
) -> None:
    """Add documents, creating INDEX if need be.

    A file that was added before replaces its earlier self, and a row the one that it was.
    The inputs and their options are remembered, for `index update`.
    The analysis is fixed when the index is created, and its language once documents show one.
    """
    from termweight.index import Index, absolute
    from termweight.search.feeding import feed
    from termweight.search.manifest import is_index
    from termweight.search.transaction import creating_or_editing

    is_last = is_index(inputs[-1]) or inputs[-1].endswith(".idx")
    if is_last and Path(folder).exists() and not is_index(folder):
        raise click.UsageError(f'INDEX comes first: index add "{inputs[-1]}" "{folder}"')
    with creating_or_editing(absolute(folder), analyzer, not no_store_text, threads) as writer:
        stream = reader.stream(inputs, indexed=True, records=True)  # As for a search of the files.
        added, deleted = feed(writer, stream, prune, reader.where)
    index = Index.open(folder)
    summarise(
        index.analyzer.describe(),
        f"{added:,} added, {deleted:,} replaced or deleted, {len(index):,} in the index",
    )


@_action("index update notes.idx")
@index_argument
@options.output_options()
@options.threads_option
def update(folder: str, output: Output, threads: int | None) -> None:
    """Catch up with the folders and files that were added, and list what changed.

    Only new and changed files are read. The documents of a file that has gone are deleted, unless
    its whole folder is missing or empty.
    """
    from termweight.index import Index

    paths.will_read([folder])
    index = Index.open(folder, threads=threads)
    changes = index.update(processes=True)
    if len(changes) or output.format != "table":
        output.write(changes)
    tally = ", ".join(f"{count:,} {kind}" for kind, count in Counter(changes["change"]).items())
    summarise(tally or "Nothing has changed", f"{counted(len(index), 'document')} in the index")


@_action("index get notes.idx trip.md --format jsonl")
@index_argument
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@missing_ok_option
@options.output_options()
def get(folder: str, ids: tuple[str, ...], missing_ok: bool, output: Output) -> None:
    """Show the text and columns of some documents."""
    from termweight.index import Index

    paths.will_read([folder])
    output.write(Index.open(folder).get(ids, missing_ok=missing_ok))


@_action("index delete notes.idx trip.md soup.md", "index delete notes.idx --where file=bread.md")
@index_argument
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--where", metavar="CONDITION", multiple=True, help="Delete all that meet this.")
@missing_ok_option
def delete(folder: str, ids: tuple[str, ...], where: tuple[str, ...], missing_ok: bool) -> None:
    """Delete documents by id, or by a filter such as --where 'year<2020'."""
    from termweight.index import Index

    if bool(ids) == bool(where):
        raise click.UsageError("Give either IDs or --where.")
    index = Index.open(folder)
    deleted = index.delete(ids or None, where=parsed(where), missing_ok=missing_ok)
    summarise(f"{deleted:,} deleted, {len(index):,} in the index")


@_action("index info notes.idx")
@index_argument
@options.output_options()
def info(folder: str, output: Output) -> None:
    """Show the sizes and settings of an index."""
    from termweight.index import Index

    paths.will_read([folder])
    output.write(Index.open(folder).info())


@_action("index check notes.idx")
@index_argument
def check(folder: str) -> None:
    """Read every file, and name each that is damaged."""
    from termweight.index import absolute
    from termweight.search.checking import check_index

    check_index(absolute(folder))
    click.echo("The index is sound.")


@_action("index compact notes.idx")
@index_argument
def compact(folder: str) -> None:
    """Erase deleted documents, and merge segments."""
    from termweight.index import Index

    index = Index.open(folder)
    index.compact()
    summarise(f"Compacted {len(index):,} documents")
