"""The options that commands share. Each group reaches a command as one ready object."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from termweight.cli import layout
from termweight.cli.destination import Output
from termweight.cli.layout import MAIN, Option
from termweight.cli.paths import INPUT_FILE
from termweight.cli.reader import Reader
from termweight.defaults import JOBS
from termweight.errors import TermweightError
from termweight.output.formats import MATRIX_FORMATS, TEXT_FORMATS
from termweight.weighting.parts import IDF_FORMULAS, NORM_FORMULAS, TF_FORMULAS

if TYPE_CHECKING:
    from termweight.analysis.analyzer import Analyzer
    from termweight.weighting.scheme import Scheme

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def _group(name: str, build: Callable[..., Any], heading: str, *options: Option) -> Decorator:
    """Adds `options` to a command, which gets `build(**their_values)` as the argument `name`."""
    for option in options:
        option.heading = option.heading or heading

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_group(*arguments: Any, **values: Any) -> Any:
            given = {str(option.name): values.pop(str(option.name)) for option in options}
            return command(*arguments, **values, **{name: build(**given)})

        # Where Click's own decorators leave options, last first.
        vars(with_group).setdefault("__click_params__", []).extend(reversed(options))
        return with_group

    return decorate


def _option(names: str, metavar: str | None, help: str, **settings: Any) -> Option:
    return Option(names.split(), metavar=metavar, help=help, **settings)


def _switch(name: str, help: str) -> Option:
    return _option(f"--{name}/--no-{name}", None, help, default=None)


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def size_range(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})(?:\s*[-–,]\s*(\d{1,9}))?\s*", text)
    if not found:
        raise click.BadParameter(f"{text!r} is not a size such as 2 or a range such as 1-2.")
    return int(found[1]), int(found[2] or found[1])


def document_frequency(text: str) -> int | float:
    try:
        if text.endswith("%"):
            return float(text[:-1]) / 100
        return int(text) if text.lstrip("-").isdecimal() else float(text)
    except ValueError:
        problem = f"{text!r} is not a count such as 5, or a share such as 0.5 or 50%."
        raise click.BadParameter(problem) from None


def _analyzer(stop_words_file: Path | None, keep_case: Sequence[str], **values: Any) -> Analyzer:
    from termweight.analysis.analyzer import Analyzer

    if stop_words_file is not None:
        if values["stop_words"] is False:
            raise TermweightError("Give --stop-words-file or --no-stop-words, not both.")
        values["more_stop_words" if values["stop_words"] else "stop_words"] = stop_words_file
    if words := ",".join(keep_case).replace(",", " ").split():
        values["keep_case"] = True if words == ["all"] else words
    return Analyzer(**_given(values))


def _scheme(default: str, optional: bool, scheme: str | None, **parts: Any) -> Scheme | None:
    from termweight.weighting.scheme import Scheme

    if optional and scheme is None and not _given(parts):
        return None
    chosen = Scheme.of(scheme or default, **_given(parts))
    if chosen.tf != "bm25" and _given(parts).keys() & {"k1", "b"}:
        raise TermweightError("--k1 and --b are parts of BM25. Add --scheme bm25 or --tf bm25.")
    if chosen.norm != "pivoted" and parts["slope"] is not None:
        raise TermweightError("--slope is part of the pivoted norm. Add --norm pivoted.")
    return chosen


inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)

keep_option = click.option(
    "--keep", is_flag=True, help="Add each document's own text and columns to its rows."
)

by_option = click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help="Compare the groups that this column makes. Repeat it to group by several.",
)

bin_option = click.option(
    "--bin",
    metavar="WIDTH|year|month|day",
    help="Group the numbers of --by in bins this wide, or its dates by this period.",
)

threads_option = layout.option(
    "--threads",
    type=click.IntRange(1),
    metavar="N",
    heading=layout.RUNNING,
    help="Threads to use. Default: all cores.",
)

cluster_option = layout.option(
    "--cluster",
    metavar="local|ADDRESS",
    heading=layout.RUNNING,
    help="Run on Dask: a worker for each core here, or the scheduler at tcp://HOST:PORT.",
)

# reader: Reader
input_options = _group(
    "reader",
    Reader,
    layout.INPUT,
    _option(
        "--text",
        "COLUMN",
        "The column of text. Repeat it to join several.",
        multiple=True,
        heading=MAIN,
    ),
    _option(
        "--where",
        "CONDITION",
        "Only documents with label=food, 'year>=2020' or year=1850..1870. Repeat it for more.",
        multiple=True,
    ),
    _option("--id", "COLUMN", "The column of ids. Default: the one named id."),
    _option("--no-id", None, "Number the rows, even if there is an id column.", is_flag=True),
    _option("--split", "UNIT", "One document is a file, paragraph, sentence or line."),
    _option("--chunk", "WORDS", "Cut each into passages of about this many words.", type=int),
    _option("--overlap", "WORDS", "How many of them repeat the passage before.", type=int),
    _option("--encoding", "NAME", "The encoding of text files. Default: detected."),
    _option("--delimiter", "CHAR", "What separates CSV cells. Default: detected."),
    _switch("header", "Whether a table has column names. Default: detected."),
    _option("--sheet", "NAME", "The sheet of a workbook."),
    _option("--exclude", "PATTERN", "Files to leave out, as in .gitignore.", multiple=True),
)

# analyzer: Analyzer, with None in each field that was not given
analysis_options = _group(
    "analyzer",
    _analyzer,
    layout.TERMS,
    _option("--language", "CODE", "Such as en or french. Default: detected if needed."),
    _switch("stop-words", "Remove the language's function words."),
    _option("--stop-words-file", "FILE", "Remove the words in this file.", type=INPUT_FILE),
    _switch("stem", "Reduce words to their stems."),
    _switch("lemmatize", "Reduce words to their dictionary forms."),
    _option("--keep-case", "WORDS", "Words to leave as written: US,USA. Or: all.", multiple=True),
    _option("--ngrams", "1-2", "Terms of this many words.", type=size_range),
    _option("--char-ngrams", "3-5", "Terms of this many characters.", type=size_range),
    _switch("fold-accents", "Drop the accents of Latin and Greek letters."),
    _switch("technical-names", "Keep C++, C# and Node.js whole."),
    _switch("variants", "Also count Wi-Fi as wifi, parseDate as parse and date."),
    _option("--unspaced", "words|grams", "The terms of scripts with no spaces."),
)

# pruning: dict, holding those of min_df, max_df and max_features that were given
pruning_options = _group(
    "pruning",
    lambda **values: _given(values),
    layout.TERMS,
    _option("--min-df", "N", "Drop terms in fewer documents: 5, or 1%.", type=document_frequency),
    _option("--max-df", "N", "Drop terms in more documents: 500, or 50%.", type=document_frequency),
    _option("--max-features", "N", "Keep only this many of the commonest terms.", type=int),
)


def order_option(default: str) -> Decorator:
    return click.option(
        "--order",
        default=default,
        metavar="count|first|alpha",
        help=f"Terms by count, first appearance or alphabet. Default: {default}.",
    )


def top_option(job: str, counted: str) -> Decorator:
    default = JOBS[job].top
    help = f"{counted}. Default: {default}."
    return click.option("--top", type=click.IntRange(1), default=default, metavar="N", help=help)


def min_score_option(job: str, purpose: str) -> Decorator:
    default, cosine = JOBS[job].min_score, click.FloatRange(0, 1)
    help = f"{purpose}. Default: {default:g}."
    return click.option("--min-score", type=cosine, default=default, metavar="X", help=help)


def formula_options(job: str, optional: bool = False) -> Decorator:
    """Gives `scheme`: the job's, as the options change it. If `optional`, None where none does."""
    default = JOBS[job].scheme
    return _group(
        "scheme",
        partial(_scheme, default, optional),
        layout.FORMULA,
        _option(
            "--scheme",
            "NAME",
            f"The formula: see `termweight schemes`. Default: {default}.",
            heading=MAIN if job == "weights" else None,
        ),
        _option("--tf", "NAME", f"Change its tf: {', '.join(TF_FORMULAS)}."),
        _option("--idf", "NAME", f"Change its idf: {', '.join(IDF_FORMULAS)}."),
        _option("--norm", "NAME", f"Change its norm: {', '.join(NORM_FORMULAS)}."),
        _option("--log-base", "BASE", "Change its logarithms: e, 2 or 10."),
        _option("--k1", "X", "BM25: how slowly repeats stop counting.", type=float),
        _option("--b", "X", "BM25: how much length counts, from 0 to 1.", type=float),
        _option("--slope", "X", "Pivoted norm: how much size counts, from 0 to 1.", type=float),
    )


def output_options(*extra: str) -> Decorator:
    """Gives `output`: an Output. `extra` are formats that the command writes by itself."""
    files = [name for name in extra if name in MATRIX_FORMATS]
    printed = [*TEXT_FORMATS, *(name for name in extra if name not in (*files, "folder"))]
    endings = " ".join(f".{name}" for name in ["csv", "jsonl", "parquet", "xlsx", *files])
    return _group(
        "output",
        partial(Output, extra=extra),
        layout.OUTPUT,
        _option("--format", "NAME", f"{', '.join(printed)}.", type=click.Choice(printed, False)),
        _option("-o --output", "FILE", f"Write a file: {endings}.", heading=MAIN),
    )
