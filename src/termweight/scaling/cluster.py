"""Runs a pass on a Dask cluster. Dask places the tasks, and repeats those of a lost worker."""

import math
import pickle
import threading
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from operator import call
from typing import Any
from uuid import uuid4

import cloudpickle
from distributed import Client, Future, get_worker

import termweight
from termweight import progress
from termweight.errors import TermweightError
from termweight.scaling.allocator import reusing_memory
from termweight.scaling.connection import check_version
from termweight.scaling.runner import Merge, Result, Runner, Work, merged_in_a_tree

# Each run ends by sorting and sending its vocabulary, which only a long run makes up for.
_RUN_BYTES = 512 << 20
_POLL_SECONDS = 0.5
_SECONDS_WITHOUT_WORKERS = 20


class ClusterRunner(Runner):
    """Each task has one thread: a worker runs as many tasks as it has threads."""

    is_remote = True

    def __init__(self, client: Client) -> None:
        super().__init__(threads=1)
        self._client = client

    def call(self, function: Callable[[], Result]) -> Result:
        return self._result(self._submit("plan", function), [])

    def in_long_runs(
        self, work: Work[Result], merge: Merge[Result], jobs: list[Any], size: int
    ) -> Result:
        slots = max(sum(self._client.nthreads().values()), 1)
        runs = max(min(slots * math.ceil(size / (slots * _RUN_BYTES)), len(jobs)), 1)
        edges = [len(jobs) * run // runs for run in range(runs + 1)]
        return self._fold(work, merge, [jobs[start:end] for start, end in pairwise(edges)])

    def one_by_one(self, work: Work[Result], merge: Merge[Result], jobs: list[Any]) -> Result:
        # Scattered data dies with its workers. The result of a task can be made again.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = self._submit("model", pickle.loads, cloudpickle.dumps(work))
        return self._fold(shared, merge, [[job] for job in jobs])

    def _fold(self, work: Any, merge: Merge[Result], runs: list[list[Any]]) -> Result:
        tasks = self._client.map(
            _versioned(call), [work] * len(runs), runs, [1] * len(runs), key="read", pure=False
        )
        return self._result(merged_in_a_tree(tasks, partial(self._submit, "merge", merge)), tasks)

    def _submit(self, name: str, function: Callable[..., Any], *arguments: Any) -> Future:
        return self._client.submit(_versioned(function), *arguments, key=f"{name}-{uuid4().hex}")

    def _result(self, root: Future, tasks: list[Future]) -> Any:
        """Waits for `root`. It empties `tasks` as they end, which lets Dask free their results."""
        ended = threading.Event()
        root.add_done_callback(lambda future: ended.set())
        last_worker_seen = time.monotonic()
        try:
            with progress.task("Working", len(tasks) or None) as advance:
                while not ended.wait(_POLL_SECONDS):
                    before, tasks[:] = len(tasks), [task for task in tasks if not task.done()]
                    advance(before - len(tasks))
                    if self._client.nthreads():
                        last_worker_seen = time.monotonic()
                    elif time.monotonic() - last_worker_seen > _SECONDS_WITHOUT_WORKERS:
                        raise self._no_workers()
            return root.result()
        finally:
            for future in (root, *tasks):
                future.release()

    def _no_workers(self) -> TermweightError:
        address = self._client.scheduler.address
        return TermweightError(
            f"The Dask scheduler at {address} has had no workers for {_SECONDS_WITHOUT_WORKERS} "
            f"seconds. Start some with `dask worker {address}`."
        )


def _versioned(function: Callable[..., Result]) -> Callable[..., Result]:
    """`function`, refused by a worker that joined late with another release."""
    return partial(_call_if_version, termweight.__version__, function)


def _call_if_version(version: str, function: Callable[..., Result], *arguments: Any) -> Result:
    check_version(get_worker().address, termweight.__version__, version)
    with reusing_memory():
        return function(*arguments)
