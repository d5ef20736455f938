"""Lets a search find a file by the words of its name, which is its id."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from termweight import arrow
from termweight.analysis.analyzer import Analyzer
from termweight.engine.intake import as_texts
from termweight.reading.format_table import BY_EXTENSION, COMPRESSIONS

Column: TypeAlias = pa.Array | pa.ChunkedArray

# Of an id alone, only known endings count, so that jane.doe is not taken for a file.
_PLAIN_TEXT = (
    "text org adoc log py js jsx ts tsx java kt swift c h cc cpp hpp cs go rs rb php lua "
    "sh sql css yaml yml toml ini cfg conf"
)
_WITHOUT_ENDING = "readme|licen[cs]e|copying|changelog|contributing|todo|makefile|dockerfile"
_ENDINGS = [*(end for end, kind in BY_EXTENSION.items() if not kind.rows), *_PLAIN_TEXT.split()]
_KNOWN_ENDINGS = tuple(f".{end}" for end in (*BY_EXTENSION, *_ENDINGS))
# A paragraph or passage of a file has its number after a colon.
_AFTER_NAME = rf"(\.({'|'.join(_ENDINGS)}))?(\.({'|'.join(COMPRESSIONS)}))?(:\d+)*$"
_IS_FILE = rf"(?i)(\.({'|'.join(_ENDINGS)})|(^|/)({_WITHOUT_ENDING})){_AFTER_NAME}"


def file_names(ids: Column, paths: Iterable[str], analyzer: Analyzer) -> pa.Array | None:
    """Without folder or ending, and empty for an id that is no file's. None if none counts.

    `paths` are those of the files that the documents are known to come from.
    """
    if not analyzer.variants or analyzer.tokenizer or ids.type != arrow.TEXT:
        return None
    is_file = pc.match_substring_regex(ids, _IS_FILE)
    read = (PurePath(path).name for path in paths if not path.endswith(_KNOWN_ENDINGS))
    if others := list(filter(None, read)):
        bare = pc.replace_substring_regex(ids, "^.*/", "")
        is_file = pc.or_(is_file, pc.is_in(bare, value_set=arrow.from_strings(others)))
    if not pc.any(is_file).as_py():
        return None
    names = pc.replace_substring_regex(ids, rf"(?i)^.*/|{_AFTER_NAME}", "")
    return pc.if_else(is_file, names, arrow.literal(""))


def with_parts(names: Column) -> Column:
    """Each with the words of its camelCase after it, for prefixes and typos."""
    parted = pc.replace_substring_regex(names, r"(\p{Ll})(\p{Lu})", r"\1 \2")
    both = pc.binary_join_element_wise(names, parted, arrow.literal(" "))
    return pc.if_else(pc.equal(names, parted), names, both)


def with_file_names(texts: Any, names: Column | None) -> Any:
    """The texts to count: each that came from a file has its name."""
    if names is None or (given := as_texts(texts)).tokenized:
        return texts
    return pc.binary_join_element_wise(given.to_arrow(), names, arrow.literal("\n"))
