import itertools
import os
import signal
import threading
import time
from itertools import count, islice

import pytest

from termweight import TermweightError
from termweight.parallel import map_ahead, parallel_map, stop_if_failed, thread_count


def test_results_keep_their_order():
    assert parallel_map(lambda n: time.sleep(n % 3 / 500) or n, range(30), 4) == list(range(30))


@pytest.mark.parametrize("count", [0, 1, 30])
def test_results_can_be_taken_in_turn(count):
    taken, ends = [], []
    left = parallel_map(
        lambda n: time.sleep(n % 3 / 500) or n,
        range(count),
        4,
        taken.append,
        lambda: ends.append(1),
    )
    assert (taken, left, len(ends)) == (list(range(count)), [], 4 if count > 1 else 0)


def test_ctrl_c_stops_endless_work():
    def work(number):
        if number == 20:
            os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.001)

    with pytest.raises(KeyboardInterrupt):
        parallel_map(work, itertools.count(), 3)


def test_the_number_of_threads(monkeypatch):
    monkeypatch.setenv("TERMWEIGHT_THREADS", "7")
    assert (thread_count(), thread_count(2)) == (7, 2)
    monkeypatch.setenv("TERMWEIGHT_THREADS", "many")
    with pytest.raises(TermweightError, match="TERMWEIGHT_THREADS"):
        thread_count()


@pytest.mark.parametrize(("workers", "processes"), [(1, False), (3, False), (2, True)])
def test_mapping_ahead_gives_what_map_gives_up_to_an_error(workers, processes):
    numbers = (12 // divisor for divisor in (-1, -2, -3, -4, 0))
    results = map_ahead(abs, numbers, workers, processes=processes)
    assert list(islice(results, 4)) == [12, 6, 4, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_mapping_ahead_draws_only_a_few_items_more_than_are_taken():
    numbers = count()
    assert list(islice(map_ahead(str, numbers, 2), 3)) == ["0", "1", "2"]
    assert next(numbers) <= 5


def test_a_long_item_ends_when_another_thread_is_interrupted():
    both_at_work, finished = threading.Barrier(2), []

    def work(item):
        both_at_work.wait(10)
        if item == 0:
            raise KeyboardInterrupt
        for _ in range(1000):
            stop_if_failed()
            time.sleep(0.01)
        finished.append(item)

    with pytest.raises(KeyboardInterrupt):
        parallel_map(work, range(2), threads=2)
    assert not finished
    stop_if_failed()  # The failure ended with its call.
