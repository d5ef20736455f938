"""Cuts runs of scripts that have no spaces into dictionary words."""

import re
from collections.abc import Callable
from functools import cache

from termweight.kernels.characters import CJK, HANGUL, SOUTHEAST_ASIAN, script_of

_KANA = re.compile("[々\u3041-\u30ff]")
# Normalising takes these Thai and Lao letters apart, but ICU's dictionaries have them whole.
_WHOLE_LETTERS = {
    "\u0e4d\u0e32": "\u0e33",
    "\u0ecd\u0eb2": "\u0eb3",
    "ຫນ": "\u0edc",
    "ຫມ": "\u0edd",
}

Cutter = Callable[[str], list[str]]


def dictionary_words(runs: list[str], japanese: bool) -> list[list[str]]:
    """The words of each run. A run of Han characters alone is Chinese, unless `japanese`."""
    return [_cutter(run, japanese)(run) for run in runs]


def _cutter(run: str, japanese: bool) -> Cutter:
    script = script_of(ord(run[0]))
    if script == CJK:
        return _icu_words if japanese or _KANA.search(run) else _jieba()
    if script == SOUTHEAST_ASIAN:
        return _southeast_asian_words
    return _whole if script == HANGUL else _syllables


@cache
def _jieba() -> Cutter:
    import rjieba

    return rjieba.Jieba().cut  # Our own instance: others may add words to the shared one.


def _icu_words(run: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, "und"))


def _southeast_asian_words(run: str) -> list[str]:
    changed = [(parts, whole) for parts, whole in _WHOLE_LETTERS.items() if parts in run]
    for parts, whole in changed:
        run = run.replace(parts, whole)
    words = _icu_words(run)
    for parts, whole in changed:
        words = [word.replace(whole, parts) for word in words]
    return words


def _syllables(run: str) -> list[str]:
    """For scripts that nobody has a dictionary of."""
    from icu4py.breakers import CharacterBreaker

    return list(CharacterBreaker(run, "und"))


def _whole(run: str) -> list[str]:
    return [run]
