"""The role of each distinct written word: a name, a number, a filler, and so on."""

import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import compress, repeat
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from termweight.engine.counting import Sequences
from termweight.kernels.phrases import gaps, runs
from termweight.kernels.text.characters import HANGUL, SPACED, script_of

_LISTED_ROLES = {
    "titles": runs.REMOVED,
    "fillers": runs.FILLER,
    "modifiers": runs.MODIFIER,
    "vague": runs.VAGUE,
    "alternatives": runs.ALTERNATIVE,
    "connectors": runs.CONNECTOR,
    "negators": runs.NEGATOR | runs.REMOVED,
}
_SHORTEST_BEFORE_ENDING = 2
_FIRST_IDEOGRAPH = 0x3400
# Digits with at most this many letters after them are an amount: 30bn, 4th, 25kg.
_LONGEST_UNIT = 3


def spelling_roles(words: list[str], tokenized: bool) -> NDArray[np.int32]:
    """The roles that a word's own characters give it."""
    roles = np.zeros(len(words), np.int32)
    is_irregular = ~_test(str.isalpha, words)
    irregular = compress(words, is_irregular.tolist())
    roles[is_irregular] = list(map(_irregular_role, irregular, repeat(tokenized)))
    initials = np.array(words, "U1").view(np.uint32)
    codes = np.flatnonzero(np.bincount(initials)).tolist()
    unspaced = [code for code in codes if script_of(code) not in (SPACED, HANGUL)]
    roles[np.isin(initials, unspaced)] |= runs.UNSPACED
    single = np.fromiter(map(len, words), np.int64, len(words)) == 1
    capitals = _test(str.isupper, words)
    roles[single] |= runs.VAGUE
    roles[single & ~capitals & (initials < _FIRST_IDEOGRAPH)] |= runs.LETTER
    roles[capitals & ~single] |= runs.ALL_CAPITALS
    roles[np.fromiter(map(str.__ne__, words, map(str.lower, words)), np.bool_)] |= runs.CAPITAL
    return roles


def listed_roles(words: list[str], language: str) -> NDArray[np.int32]:
    """The roles that the language's lists of weak words give."""
    listed, endings = _weak_words(language), tuple(_lists(language).get("unfinished_endings", ()))
    roles = np.fromiter(map(listed.get, map(str.lower, words), repeat(0)), np.int32, len(words))
    matches = np.fromiter(map(str.endswith, words, repeat(endings)), np.bool_, len(words))
    for position in np.flatnonzero(matches).tolist():
        word = words[position]
        if word.islower() and word[_SHORTEST_BEFORE_ENDING:].endswith(endings):
            roles[position] |= runs.UNFINISHED
    return roles


def knows_verbs(language: str) -> bool:
    return "verbs" in _lists(language)


def mark_names(written: Sequences, terms: NDArray[np.int32], roles: NDArray[np.int32]) -> None:
    """Marks as names the words that have a capital within sentences, and in most of their uses."""
    totals, inside = runs.tally_words(written.ids, written.offsets, roles)
    capital = roles & runs.CAPITAL != 0
    lead = np.bincount(terms, np.where(capital, totals, -totals))
    names = capital & (inside > 0) & (lead[terms] > 0)
    roles[names] |= runs.NAME
    # A name is never a filler, even if it is spelled like one: "Rose" beside the verb "rose".
    roles[names & (roles & (runs.VAGUE | runs.ALL_CAPITALS) == 0)] &= ~runs.FILLER


def _test(test: Callable[[str], bool], words: list[str]) -> NDArray[np.bool_]:
    return np.fromiter(map(test, words), np.bool_, len(words))


def _irregular_role(word: str, tokenized: bool) -> int:
    """The role of a token that is not all letters: a number, an amount, a possessive or a mark."""
    if word[:1].isdigit():
        if word[-1].isdigit():
            return runs.NUMBER if word.isdigit() else runs.REMOVED
        digits = word.rstrip(ascii_lowercase)
        return runs.REMOVED * (digits[-1].isdigit() and len(word) - len(digits) <= _LONGEST_UNIT)
    if word.endswith(("'s", "'S")):
        return runs.POSSESSIVE
    if any(map(str.isalnum, word)):
        return 0
    if not tokenized and word in gaps.JOINERS:
        return runs.MARK | ord(word) << runs.JOINER_SHIFT
    return runs.MARK | runs.SEAM * (word == chr(gaps.SEAM))


@cache
def _lists(language: str) -> dict[str, list[str]]:
    source = Path(__file__).with_name("weak_words.toml").read_text(encoding="utf-8")
    return {key: text.split() for key, text in tomllib.loads(source).get(language, {}).items()}


@cache
def _weak_words(language: str) -> dict[str, int]:
    """The role of each listed word."""
    lists = _lists(language)
    listed: dict[str, int] = {}
    for key, role in _LISTED_ROLES.items():
        listed |= {word: listed.get(word, 0) | role for word in lists.get(key, ())}
    return dict.fromkeys(_inflected(lists.get("verbs", ())), runs.FILLER) | listed


def _inflected(verbs: Iterable[str]) -> Iterator[str]:
    """The forms of regular English verbs."""
    for verb in verbs:
        base = verb.removesuffix("e")
        bent = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeiou" else base
        yield from (verb, f"{verb}s", f"{bent}es", f"{bent}ed", f"{base}ing")
