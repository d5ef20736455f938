"""The keywords of match and dedupe, for the overloads that tell a type checker of their rows."""

import os
from typing import Any, TypedDict

from termweight.analysis.analyzer import Analyzer
from termweight.matching.blocking import BlockBy
from termweight.weighting.scheme import Scheme


class _Shared(TypedDict, total=False):
    min_score: float | None
    block: BlockBy | None
    why: bool


class MatcherOptions(_Shared, total=False):
    top: int
    one_to_one: bool


class _OneOff(_Shared, total=False):
    decisions: Any
    review: str | os.PathLike[str] | None
    analyzer: Analyzer | None
    scheme: Scheme | str | None
    threads: int | None


class MatchOptions(_OneOff, total=False):
    top: int | None
    one_to_one: bool
    right_block: BlockBy | None


class DedupeOptions(_OneOff, total=False):
    unique: bool
