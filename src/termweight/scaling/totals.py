"""Statistics that keep growing."""

from dataclasses import dataclass

from termweight.engine.statistics import Statistics


@dataclass(frozen=True)
class Totals:
    """A sum of statistics, held as parts that each have under half the terms of the one before.

    Merging copies both sides, so a small addition waits for others before it joins a large part.
    """

    parts: tuple[Statistics, ...] = ()

    def plus(self, more: Statistics) -> "Totals":
        parts = list(self.parts)
        while parts and 2 * len(more.terms) >= len(parts[-1].terms):
            more = Statistics.merge([parts.pop(), more])
        return Totals((*parts, more))

    def merged(self) -> Statistics:
        return Statistics.merge(self.parts)
