import itertools
import os
import signal
import time

import pytest

from termweight import TermweightError
from termweight.parallel import parallel_map, thread_count


def test_results_keep_their_order():
    assert parallel_map(lambda n: time.sleep(n % 3 / 500) or n, range(30), 4) == list(range(30))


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
