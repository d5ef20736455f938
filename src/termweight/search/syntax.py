"""Reads the operators of a typed query. Whatever is no operator is plain text, so nothing fails."""

import re
from collections.abc import Iterator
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
# The first choice passes over quotations. The brackets of f(x) do not both stand at a word's edge.
_BRACKET = re.compile(
    rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]|((?<![^\s(])[-+]?\(|\)(?![^\s).,;:!?]))"
)
_DEEPEST = 20
# NOT is only stressed in "do NOT delete", and part of a message in "NOT NULL" or "NOT FOUND".
_BEFORE_STRESS = re.compile(
    "(?i)am|is|are|was|were|do|does|did|ha[sd]|have|will|can|must|may|.+ould"
)
_AFTER_STRESS = re.compile("NULL|IN|LIKE|[A-Z]{5,}")


class Clause(NamedTuple):
    text: str
    sign: str = ""
    is_phrase: bool = False
    is_prefix: bool = False  # Whether its last word need only start a word.
    parts: tuple["Clause", ...] = ()  # In place of a text: clauses that belong together.


_AND, _OR, _NOT = map(Clause, ["AND", "OR", "NOT"])


def plain_clauses(query: str) -> list[Clause]:
    return list(map(Clause, query.split()))


def clauses(query: str) -> list[Clause]:
    """A phrase is required unless it is excluded. Brackets count only beside AND, OR or NOT."""
    if {_AND, _OR, _NOT}.isdisjoint(typed := _typed(query)):
        return typed
    return _bracketed(_pieces(query), 0)


def _pieces(query: str) -> Iterator[tuple[list[Clause], str]]:
    """The clauses before each bracket, with that bracket and any sign that it has."""
    end = 0
    for found in _BRACKET.finditer(query):
        if found[1]:
            yield _typed(query[end : found.start()]), found[1]
            end = found.end()
    yield _typed(query[end:]), ""


def _bracketed(pieces: Iterator[tuple[list[Clause], str]], depth: int) -> list[Clause]:
    """Reads up to the bracket that closes this depth, or to the end."""
    found: list[Clause] = []
    for typed, bracket in pieces:
        found += (clause for clause in typed if clause.text)
        if bracket == ")" and depth:
            break
        if bracket.endswith("(") and depth < _DEEPEST and (parts := _bracketed(pieces, depth + 1)):
            found.append(Clause("", bracket[:-1], parts=tuple(parts)))
    return _conjoined(_denied(found, depth > 0))


def _typed(query: str) -> list[Clause]:
    found = []
    for sign, phrase, text in _CLAUSE.findall(query):
        words = (phrase or text).rstrip(".,;:!?)")
        is_prefix, is_phrase = words.endswith("*"), not text
        words = words.rstrip("*") if is_prefix else phrase or text
        found.append(Clause(words, sign or REQUIRED * is_phrase, is_phrase, is_prefix))
    return found


def _denied(typed: list[Clause], in_brackets: bool) -> list[Clause]:
    """Follows NOT between two clauses, or before a first one in brackets or that AND follows."""
    found: list[Clause] = []
    for clause in typed:
        if found[-1:] != [_NOT]:
            denies = False
        elif len(found) == 1:
            denies = in_brackets or typed[2:3] == [_AND]
        else:
            is_stressed = _BEFORE_STRESS.fullmatch(found[-2].text) or (
                _AFTER_STRESS.fullmatch(clause.text) and not clause.is_phrase
            )
            denies = found[-2] == _AND or not is_stressed
        if denies:
            found[-1] = clause._replace(sign=EXCLUDED)
        else:
            found.append(clause)
    return found


def _conjoined(typed: list[Clause]) -> list[Clause]:
    """Follows AND, which requires the clauses on either side, and then OR, which frees them."""
    # Each chain has the choices that OR joins, and each choice the clauses that AND joins.
    chains: list[list[list[Clause]]] = []
    waiting = None
    for place, clause in enumerate(typed):
        if chains and waiting is None and place + 1 < len(typed) and clause in (_AND, _OR):
            waiting = clause
            continue
        if waiting == _AND:
            chains[-1][-1].append(clause)
        elif waiting == _OR:
            chains[-1].append([clause])
        else:
            chains.append([[clause]])
        waiting = None
    found = []
    for chain in chains:
        choices = [list(map(_required, both)) if both[1:] else both for both in chain]
        if len(choices) == 1:
            found += choices[0]
        else:
            found += map(_one_choice, choices)
    return found


def _one_choice(parts: list[Clause]) -> Clause:
    """What it excludes, another choice may still bring in."""
    is_simple = len(parts) == 1 and parts[0].sign != EXCLUDED
    return parts[0]._replace(sign="") if is_simple else Clause("", parts=(*parts,))


def _required(clause: Clause) -> Clause:
    return clause._replace(sign=clause.sign or REQUIRED)
