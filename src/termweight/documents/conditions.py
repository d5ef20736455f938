"""What a filter asks for, from a dict in Python or from `--where` on the command line."""

import re
from collections.abc import Iterable, Mapping
from itertools import starmap
from typing import Any, NamedTuple

from termweight.cells import cell_text, folded, one_or_several
from termweight.documents.bounds import SIGNS, Bound, is_number_or_date, is_period
from termweight.errors import TermweightError

_WRITTEN = re.compile(r"(.*?)(!=|>=|<=|==|=|>|<)(.*)", re.DOTALL)


class Condition(NamedTuple):
    """A cell meets it by being one of `values` or in one of `ranges`; if `negated`, by neither."""

    column: str
    values: frozenset[str] = frozenset()
    ranges: tuple[tuple[Bound, ...], ...] = ()
    negated: bool = False

    def __str__(self) -> str:
        choices = [repr(value) for value in sorted(self.values)]
        choices += [" and ".join(map(" ".join, bounds)) for bounds in self.ranges]
        shown = " or ".join([*choices[:5], "…"] if choices[5:] else choices) or "an empty list"
        return f"{self.column} {'other than ' * self.negated}{shown}"


class Filter(tuple[Condition, ...]):
    """Conditions that a document must all meet."""

    __slots__ = ()

    @property
    def asks_for_ids(self) -> bool:
        return any(folded(condition.column) == "id" for condition in self)

    @property
    def ranged_columns(self) -> set[str]:
        """A day or a month is a range too. A year is clear however its date is written."""
        return {
            column
            for column, values, ranges, _ in self
            if ranges or any("-" in value and is_period(value) for value in values)
        }

    @classmethod
    def of(cls, where: Any) -> "Filter":
        """From a dict with, for each column, a value, a list of them, or a dict of comparisons."""
        if where is None or isinstance(where, Filter):
            return where or cls()
        if not isinstance(where, Mapping):
            raise TermweightError(
                f"where must be a dict, such as {{'year': 2020}} or {{'year': {{'>=': 2020}}}}, "
                f"not {where!r}."
            )
        return cls(c for name, wanted in where.items() for c in _conditions(str(name), wanted))

    @classmethod
    def parse(cls, written: Iterable[str]) -> "Filter":
        """From the likes of `year>=2020`. Each `=` on one column adds a choice."""
        conditions: list[Condition] = []
        choices: dict[str, Condition] = {}
        for given in written:
            found = _WRITTEN.fullmatch(given)
            if not found or not found[1].strip():
                raise TermweightError(
                    "--where takes COLUMN=VALUE or a comparison, as in year=2020, year=1850..1870 "
                    f"or 'year>=2020', not {given!r}. A shell needs quotes around > and <."
                )
            name, sign, value = map(str.strip, found.groups())
            if sign in SIGNS:
                conditions.append(Condition(name, ranges=((Bound.of(sign, value),),)))
                continue
            ranges = (bounds,) if (bounds := _dotted_range(value)) else ()
            values = frozenset(() if ranges else [value])
            if sign == "!=":
                conditions.append(Condition(name, values, ranges, negated=True))
            else:
                earlier = choices.get(name, Condition(name))
                choices[name] = Condition(name, earlier.values | values, earlier.ranges + ranges)
        return cls([*choices.values(), *conditions])

    def plain(self) -> list[Any]:
        """As JSON can hold it."""
        return [[name, sorted(values), *rest] for name, values, *rest in self]

    @classmethod
    def restored(cls, plain: list[Any]) -> "Filter":
        return cls(
            Condition(name, frozenset(values), tuple(tuple(starmap(Bound, r)) for r in ranges), no)
            for name, values, ranges, no in plain
        )


def _conditions(name: str, wanted: Any) -> list[Condition]:
    if not isinstance(wanted, Mapping):
        return [Condition(name, _values(name, wanted))]
    if not wanted or wanted.keys() - {*SIGNS, "=", "==", "!="}:
        raise how_to_compare(name, wanted)
    bounds = tuple(Bound.of(sign, value) for sign, value in wanted.items() if sign in SIGNS)
    equalities = [
        Condition(name, _values(name, value), negated=sign == "!=")
        for sign, value in wanted.items()
        if sign not in SIGNS
    ]
    return [*equalities, Condition(name, ranges=(bounds,))] if bounds else equalities


def _values(name: str, wanted: Any) -> frozenset[str]:
    values = one_or_several(wanted)
    if any(callable(value) or isinstance(value, slice | Mapping) for value in values):
        raise how_to_compare(name, wanted)
    return frozenset(map(cell_text, values))


def _dotted_range(value: str) -> tuple[Bound, ...]:
    """The ends of `1850..1870`, both included. One may be left out."""
    low, dots, high = map(folded, value.partition(".."))
    ends = [Bound(sign, end) for sign, end in ((">=", low), ("<=", high)) if end]
    return tuple(ends) if dots and all(is_number_or_date(end.text) for end in ends) else ()


def looks_like_range(value: str) -> bool:
    found = _WRITTEN.fullmatch(value.strip())
    if found and not found[1]:
        return is_number_or_date(folded(found[3]))
    return bool(_dotted_range(value))


def how_to_compare(name: str, wanted: Any) -> TermweightError:
    return TermweightError(
        f"where[{name!r}] must be a value, a list of them, or comparisons by >, >=, <, <= and !=, "
        f"not {wanted!r:.80}. Write a range as {{{name!r}: {{'>=': 2020, '<': 2024}}}}, or on the "
        f"command line as --where '{name}>=2020' or --where {name}=2020..2023."
    )
