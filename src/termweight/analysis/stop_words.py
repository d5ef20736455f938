"""The stop lists. `stop_words.toml` says where each comes from and how it is corrected."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from termweight.errors import unknown_choice

_RECIPES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

STOP_LANGUAGES: tuple[str, ...] = tuple(sorted(_RECIPES))

# Phrases and abbreviations would fall apart into words that are no stop words.
_NOT_ONE_WORD = re.compile(r'^\W$|[\s\d."-]')


@cache
def stop_list(code: str) -> frozenset[str]:
    """The function words of the language with this ISO 639-1 code, not yet normalised."""
    if code not in _RECIPES:
        raise unknown_choice("stop-word language", code, STOP_LANGUAGES)
    recipe = _RECIPES[code]
    packaged = _packaged(recipe.get("package"), recipe.get("listed_as", code))
    words = frozenset(word for word in packaged if not _NOT_ONE_WORD.search(word))
    return words.difference(recipe.get("drop", "").split()).union(recipe.get("add", "").split())


def _packaged(package: str | None, code: str) -> Iterable[str]:
    if package == "stop-words":
        from stop_words import get_stop_words

        return get_stop_words(code)
    if package == "stopwordsiso":
        from stopwordsiso import stopwords

        return stopwords(code)
    return ()
