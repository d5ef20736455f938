"""Reads a command's inputs with its input options, and notes them for the summary line."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from termweight.cli import console, paths
from termweight.errors import TermweightError

if TYPE_CHECKING:
    from termweight.analysis.analyzer import Analyzer
    from termweight.corpus import Corpus
    from termweight.documents.conditions import Filter
    from termweight.files import Files
    from termweight.reading import Stream
    from termweight.reading.sources import Inputs


class Reader:
    """Each method takes keywords of `Stream`, which override the options on the command line."""

    def __init__(self, no_id: bool, where: Sequence[str], **options: Any) -> None:
        if no_id and options["id"]:
            raise TermweightError("Give --id or --no-id, not both.")
        self.where = parsed(where)
        options |= {"text": list(options["text"]) or None, "id": False if no_id else options["id"]}
        options["exclude"] = options["exclude"] or None
        self.options = {name: value for name, value in options.items() if value is not None}

    def stream(self, inputs: Inputs, **changes: Any) -> Stream:
        from termweight.reading import Stream

        threads = click.get_current_context().params.get("threads")
        stream = Stream(inputs, threads=threads, processes=True, **self.options | changes)
        paths.will_read("-" if source.piped else source.on_disk for source in stream.sources)
        console.mention(lambda: stream.summary)
        return stream

    def files(self, inputs: Inputs, cluster: str | None, threads: int | None) -> Files:
        from termweight.files import Files

        if cluster is not None:
            logging.disable()  # Dask logs tracebacks of failures that the command puts in one line.
        return Files(self.stream(inputs), where=self.where, cluster=cluster, threads=threads)

    def corpus(
        self,
        inputs: Inputs,
        analyzer: Analyzer,
        threads: int | None,
        where: Sequence[str] | None = None,
        **changes: Any,
    ) -> Corpus:
        """The documents that meet --where, or else the conditions in `where`."""
        from termweight.corpus import Corpus

        conditions = self.where if where is None else parsed(where)
        corpus = Corpus.read(self.stream(inputs, **changes), analyzer=analyzer, threads=threads)
        if conditions is None:
            return corpus
        from termweight.documents.filters import Selector, kept_note

        kept = corpus.take(Selector(corpus, must_keep=True).mask(conditions).nonzero()[0])
        console.mention(lambda: kept_note(len(kept)))
        return kept


def parsed(where: Sequence[str]) -> Filter | None:
    if not where:
        return None
    from termweight.documents.conditions import Filter

    try:
        return Filter.parse(where)
    except TermweightError as error:
        raise click.UsageError(str(error)) from None
