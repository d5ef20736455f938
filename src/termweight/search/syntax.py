"""Reads the operators of a typed query. Whatever is no operator is plain text, so nothing fails."""

import re
from typing import NamedTuple

REQUIRED, EXCLUDED = "+", "-"

# Keyboards and word processors put these in place of the straight quotation mark.
_QUOTES = '"“”„«»「」『』＂'
# -5, -273.15 and -40F are more often quantities than exclusions. A year is not.
_NEGATIVE = r"-(?!(?:19|20)\d\d(?![.,]\d)s?\b)\d"
_CLAUSE = re.compile(
    # A sign counts only before a word, .NET or a quotation, so --verbose and a dash are text.
    rf"((?!{_NEGATIVE})[-+](?=[\w{_QUOTES}]|[.#@$][^\W\d]))?"
    rf"(?:[(\[]?[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|(\S+))"
)


class Clause(NamedTuple):
    text: str
    sign: str = ""
    is_phrase: bool = False
    is_prefix: bool = False  # Whether its last word need only start a word.


_AND, _OR, _NOT = map(Clause, ["AND", "OR", "NOT"])
_CONJUNCTIONS = {_AND: REQUIRED, _OR: ""}


def plain_clauses(query: str) -> list[Clause]:
    return list(map(Clause, query.split()))


def clauses(query: str) -> list[Clause]:
    """A phrase is required unless it is excluded."""
    found = []
    for sign, phrase, text in _CLAUSE.findall(query):
        words = (phrase or text).rstrip(".,;:!?)")
        is_prefix, is_phrase = words.endswith("*"), not text
        words = words.rstrip("*") if is_prefix else phrase or text
        found.append(Clause(words, sign or REQUIRED * is_phrase, is_phrase, is_prefix))
    return _conjoined(_denied(found))


def _denied(typed: list[Clause]) -> list[Clause]:
    """Follows NOT between two clauses. Before more capitals, as in NOT NULL, it is text."""
    found: list[Clause] = []
    for clause in typed:
        if found[1:] and found[-1] == _NOT and (found[-2] == _AND or not clause.text.isupper()):
            found[-1] = clause._replace(sign=EXCLUDED)
        else:
            found.append(clause)
    return found


def _conjoined(typed: list[Clause]) -> list[Clause]:
    """Follows AND, which requires the clauses on either side, and OR, which frees them."""
    found: list[Clause] = []
    waiting = None
    for place, clause in enumerate(typed):
        is_between = found and waiting is None and place + 1 < len(typed)
        if is_between and clause in _CONJUNCTIONS:
            waiting = _CONJUNCTIONS[clause]
            continue
        found.append(clause)
        if waiting is not None:
            found[-2:] = [c if c.sign == EXCLUDED else c._replace(sign=waiting) for c in found[-2:]]
        waiting = None
    return found
