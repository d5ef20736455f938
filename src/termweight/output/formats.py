"""The formats that results can be written in, known by a file's extension."""

import os
from collections.abc import Sequence
from pathlib import Path

from termweight.errors import TermweightError

TEXT_FORMATS = ("table", "csv", "tsv", "jsonl", "json")
TABLE_FORMATS = (*TEXT_FORMATS, "parquet", "xlsx")
MATRIX_FORMATS = ("npz", "mtx")

_ALIASES = {"txt": "table", "ndjson": "jsonl"}


def named_format(path: str | os.PathLike[str]) -> str:
    """What the extension says, whether or not it is a format. A final .gz is passed over."""
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix[1:]
    return _ALIASES.get(suffix, suffix)


def is_gzip(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".gz"


def label_paths(path: Path) -> dict[str, Path]:
    """The files beside a Matrix Market file, which has no place for labels itself."""
    return {name: path.with_suffix(f".{name}.txt") for name in ("terms", "ids")}


def format_of(path: str | os.PathLike[str], choices: Sequence[str]) -> str:
    found = named_format(path)
    if found not in choices or (is_gzip(path) and found not in TEXT_FORMATS):
        endings = ", ".join(".txt" if choice == "table" else f".{choice}" for choice in choices)
        raise TermweightError(f"Cannot write this result as {path}. End the name in {endings}.")
    return found
