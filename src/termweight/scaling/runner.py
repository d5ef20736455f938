"""Where a pass over the input runs: on this process's threads, or on a cluster."""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")

# Does a run of neighbouring jobs on so many threads.
Work = Callable[[list[Any], int], Result]
# Joins the results of neighbouring runs. How they were grouped must make no difference.
Merge = Callable[[list[Result]], Result]

_FAN_IN = 4


class Runner:
    """Runs everything here. `cluster.ClusterRunner` divides the same work among workers."""

    is_remote = False

    def __init__(self, threads: int) -> None:
        self.threads = threads

    def call(self, function: Callable[[], Result]) -> Result:
        """Calls `function` where the files are read."""
        return function()

    def in_long_runs(
        self, work: Work[Result], merge: Merge[Result], jobs: list[Any], size: int
    ) -> Result:
        """For work whose results are large. `size` is the bytes of all the jobs."""
        return work(jobs, self.threads)

    def one_by_one(self, work: Work[Result], merge: Merge[Result], jobs: list[Any]) -> Result:
        """For work that is itself large, as a model is, and whose results are small."""
        return work(jobs, self.threads)


def merged_in_a_tree(parts: list[Result], merge: Merge[Result]) -> Result:
    """Merges a few neighbours at a time, so that no one worker needs all the parts."""
    while len(parts) > 1:
        parts = [merge(parts[start : start + _FAN_IN]) for start in range(0, len(parts), _FAN_IN)]
    return parts[0]
