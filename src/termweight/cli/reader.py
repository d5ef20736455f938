"""Reads a command's inputs with its input options, and notes them for the summary line."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from termweight.cli import console, paths
from termweight.errors import TermweightError

if TYPE_CHECKING:
    from termweight.analysis.analyzer import Analyzer
    from termweight.corpus import Corpus
    from termweight.reading import Documents, Stream
    from termweight.reading.sources import Inputs


class Reader:
    """Each method takes keywords of `Stream`, which override the options on the command line."""

    def __init__(self, no_id: bool, **options: Any) -> None:
        if no_id and options["id"]:
            raise TermweightError("Give --id or --no-id, not both.")
        options |= {"text": list(options["text"]) or None, "id": False if no_id else options["id"]}
        self.options = {name: value for name, value in options.items() if value is not None}

    def stream(self, inputs: Inputs, **changes: Any) -> Stream:
        from termweight.reading import Stream

        stream = Stream(inputs, **self.options | changes)
        paths.will_read("-" if source.piped else source.path for source in stream.sources)
        console.mention(lambda: stream.summary)
        return stream

    def read(self, inputs: Inputs, **changes: Any) -> Documents:
        from termweight.reading import read

        return read(self.stream(inputs, **changes))

    def corpus(
        self, inputs: Inputs, analyzer: Analyzer, threads: int | None, **changes: Any
    ) -> Corpus:
        from termweight.corpus import Corpus

        return Corpus.read(self.stream(inputs, **changes), analyzer=analyzer, threads=threads)
