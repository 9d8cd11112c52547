import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_arthook.rig.worker_pool import WorkerPool

DEADLINE_S = 60


def run(make_jobs, workers="ab"):
    pools = []
    pools.append(
        WorkerPool(workers, make_jobs(lambda *words: pools[0].share(*words)), threading.Event())
    )
    with ThreadPoolExecutor(len(workers)) as pool:
        for each in [pool.submit(pools[0].serve, number) for number in range(len(workers))]:
            each.result(DEADLINE_S)


def test_a_worker_with_no_job_takes_a_task_of_anothers():
    both, made = threading.Barrier(2, timeout=DEADLINE_S), []

    def task(worker):
        both.wait()
        return worker

    run(lambda share: [lambda worker: made.extend(share(worker, [task, task]))])

    assert sorted(made) == ["a", "b"]


def test_tasks_of_tasks_come_back_in_their_order():
    made = []

    def jobs(share):
        def row(first):
            return lambda worker: share(worker, [lambda _, n=n: n for n in range(first, first + 3)])

        return [lambda worker: made.append(share(worker, [row(0), row(3)]))] * 5

    run(jobs, "abc")

    assert made == [[[0, 1, 2], [3, 4, 5]]] * 5


def test_what_a_helper_meets_is_raised_in_the_job():
    both = threading.Barrier(2, timeout=DEADLINE_S)

    def task(worker):
        both.wait()
        return {"a": 1}[worker]

    with pytest.raises(KeyError, match="b"):
        run(lambda share: [lambda worker: share(worker, [task, task])])
