"""The rows of each kind of result, declared for type checkers and for the reference.

A checker refuses any other name on a `Fixed` row. The others may have a user's columns, by `keep`.
"""

from typing import TYPE_CHECKING, Any

from termweight.output.table import Row


class Declared(Row):
    __slots__ = ()

    def __init_subclass__(cls) -> None:
        cls.__module__ = "termweight"


class Fixed(Declared):
    __slots__ = ()

    if TYPE_CHECKING:
        __getattr__: None  # type: ignore[assignment, misc]


class Hit(Fixed):
    """A row of `search`, `search_many` or `fuse`, which has only the first four.

    `path` and `line` come with `locate`. With `why`, `term` and the rest replace `snippet`.
    """

    __slots__ = ()
    query: Any
    rank: int
    id: Any
    score: float
    snippet: str
    path: str
    line: Any
    term: str
    count: int  # type: ignore[assignment]
    length: int
    df: int
    idf: float
    weight: float
    query_weight: float
    part: float


class Neighbour(Fixed):
    """A row of `similar`. `shared` comes with `why`."""

    __slots__ = ()
    id: Any
    rank: int
    other_id: Any
    score: float
    shared: str


class Term(Fixed):
    """A row of `terms`, with its class as `row["class"]`. `written` comes with stems."""

    __slots__ = ()
    term: str
    count: int  # type: ignore[assignment]
    df: int
    idf: float
    written: str


class Rate(Fixed):
    """A row of `terms(by=)`. `written` comes with stems."""

    __slots__ = ()
    group: Any
    term: str
    count: int  # type: ignore[assignment]
    df: int
    per_10000: float
    written: str


class Contrast(Fixed):
    """A row of `compare`. `written` comes with stems."""

    __slots__ = ()
    group: Any
    rank: int
    term: str
    count: int  # type: ignore[assignment]
    other_count: int
    documents: int
    other_documents: int
    log_ratio: float
    g2: float
    q: float
    example: str
    written: str


class Pair(Fixed):
    """A row of `match`. `runner_up` comes with two lists, and `shared` with `why`."""

    __slots__ = ()
    left_id: Any
    right_id: Any
    score: float | None
    left_text: str
    right_text: str | None
    runner_up: float | None
    shared: str | None


class Grouped(Fixed):
    """A row of `dedupe`. The last three come with `why`."""

    __slots__ = ()
    id: Any
    group: Any
    text: str
    representative: str
    score: float
    shared: str


class Prediction(Fixed):
    """A row of `classify`. `why` comes with `why`."""

    __slots__ = ()
    id: Any
    label: Any
    score: float
    why: str


class Keyword(Declared):
    """A row of `keywords`. With `by` it has `group` in place of `id`."""

    __slots__ = ()
    id: Any
    group: Any
    rank: int
    term: str
    score: float


class Occurrence(Declared):
    """A row of `context`."""

    __slots__ = ()
    id: Any
    position: int
    before: str
    match: str
    after: str


class Member(Declared):
    """A row of `cluster`."""

    __slots__ = ()
    id: Any
    cluster: int
    name: str
