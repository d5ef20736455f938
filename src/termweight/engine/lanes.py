"""Lends lanes to threads. A lane lasts from batch to batch, so a word is stemmed only once."""

import math
import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from termweight import progress
from termweight.engine.allocator import release_freed_memory
from termweight.engine.intake import as_texts
from termweight.engine.lane import Lane, Tallied
from termweight.engine.recipe import Recipe
from termweight.engine.statistics import Statistics, Totals
from termweight.engine.texts import Texts
from termweight.kernels.counting.rows import scatter
from termweight.parallel import parallel_map

Result = TypeVar("Result")
LaneWork = Callable[[Lane, Texts], Result]
Ending = Callable[[Lane], object]

# A lane's tables double at powers of two. These leave room for one more batch below such a step.
_STRINGS_IN_ALL_LANES = 1_900_000
_STRINGS_IN_A_LANE = (230_000, 950_000)
_NOTHING = Totals()


class Parts(NamedTuple):
    """Texts that come a part at a time. They are drawn once, and only on the calling thread."""

    parts: Iterable[Texts]


def with_count(texts: Any) -> tuple[Texts | Parts, int | None]:
    """Any texts as the engine takes them, and how many there are, if that is known."""
    if isinstance(texts, Parts):
        return texts, None
    return (texts := as_texts(texts)), len(texts)


def usable_threads(recipe: Recipe, threads: int | None) -> int | None:
    """A user's function may not be thread-safe, and would hold the GIL anyway."""
    return 1 if recipe.tokenizer else threads


def lane_room(lanes: int) -> int:
    """How many strings each of so many lanes may remember, where memory must stay bounded."""
    fewest, most = _STRINGS_IN_A_LANE
    return min(max(_STRINGS_IN_ALL_LANES // lanes, fewest), most)


class Lanes:
    """The lanes of one recipe, and the statistics of all that they tally. Threads may share it."""

    def __init__(self, recipe: Recipe, threads: int | None = None) -> None:
        self._recipe = recipe
        self.threads = usable_threads(recipe, threads)
        self._idle: list[Lane] = []
        self._ended: dict[Lane, Any] = {}  # With what its ending gave.
        self._retired = _NOTHING
        self._merging = threading.Lock()

    def lend(self, work: LaneWork[Result], batch: Texts, room: float = math.inf) -> Result:
        """`work` in a lane that no other thread holds. One that outgrows `room` is then retired."""
        try:
            lane = self._idle.pop()
        except IndexError:
            lane = Lane(self._recipe)
        result = work(lane, batch)
        if lane.fits(room):
            self._idle.append(lane)
        elif lane.tallies.documents:
            statistics = lane.finish().statistics
            with self._merging:
                self._retired = self._retired.plus(statistics)
            release_freed_memory()
        else:
            lane.close()
        return result

    def map(
        self,
        work: LaneWork[Result],
        texts: Any,
        room: float = math.inf,
        then: Callable[[Result], object] | None = None,
        ending: Ending | None = None,
    ) -> list[Result]:
        """`work` on each batch of any texts or of Parts. The results are as in `parallel_map`.

        With `ending`, no more work may follow, and each lane ends with that call. Before `finish`,
        it can only be `Lane.finish`.
        """

        def in_a_lane(batch: Texts) -> Result:
            result = self.lend(work, batch, room)
            advance(len(batch))
            return result

        def end_early() -> None:
            """The lane is still in this thread's cache, and others need not be waited for."""
            if ending and not isinstance(texts, Parts):
                self._end_one(ending)

        texts, total = with_count(texts)
        parts = texts.parts if isinstance(texts, Parts) else [texts]
        results: list[Result] = []
        with progress.task("Counting", total) as advance:
            for part in parts:
                results += parallel_map(in_a_lane, part.batches(), self.threads, then, end_early)
        if ending:
            self._end_all(ending)
        return results

    def finish(self) -> Statistics:
        """Ends the work. If no lane was retired, each now has its columns in these terms."""
        self._end_all(Lane.finish)
        last = _join(self._ended, self.threads)
        self._ended.clear()
        return self._retired.plus(last).merged() if self._retired.parts else last

    def _end_one(self, ending: Ending) -> None:
        try:
            lane = self._idle.pop()
        except IndexError:
            return
        self._ended[lane] = ending(lane)

    def _end_all(self, ending: Ending) -> None:
        parallel_map(self._end_one, [ending] * len(self._idle), self.threads)


def _join(parts: dict[Lane, Tallied], threads: int | None) -> Statistics:
    """Merges finished lanes' terms into one vocabulary, and sets each lane's columns in it."""
    merged, places = Statistics.merge_with_places([p.statistics for p in parts.values()], threads)
    for (lane, part), place in zip(parts.items(), places, strict=True):
        lane.columns = scatter(part.numbers, place, part.strings)
    return merged
