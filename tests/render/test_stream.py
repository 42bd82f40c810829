import threading
from itertools import count

import pytest

from render.stream import WORKERS, in_order


def test_results_keep_their_order_when_a_later_job_ends_first(monkeypatch):
    monkeypatch.setattr("render.stream.WORKERS", 2)
    second_done = threading.Event()

    def work(n):
        second_done.wait() if n == 0 else second_done.set()
        return n

    assert list(in_order(work, ((n,) for n in range(20)))) == list(range(20))


def test_an_endless_stream_is_worked_only_a_little_ahead_and_closing_stops_it():
    before, taken = set(threading.enumerate()), count()
    results = in_order(abs, ((n,) for n in taken))
    assert next(results) == 0
    results.close()
    assert next(taken) <= 2 * WORKERS + 1
    assert set(threading.enumerate()) <= before


def test_a_failure_reaches_the_reader():
    with pytest.raises(ZeroDivisionError):
        list(in_order(divmod, [(1, 1), (1, 0)]))
