import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_arthook.rig.crew import Crew

DEADLINE_S = 60


def run(make_jobs, hands="ab"):
    crews = []
    crews.append(Crew(hands, make_jobs(lambda *words: crews[0].share(*words)), threading.Event()))
    with ThreadPoolExecutor(len(hands)) as pool:
        for each in [pool.submit(crews[0].serve, number) for number in range(len(hands))]:
            each.result(DEADLINE_S)


def test_a_hand_with_no_job_takes_a_piece_of_anothers():
    both, made = threading.Barrier(2, timeout=DEADLINE_S), []

    def piece(hand):
        both.wait()
        return hand

    run(lambda share: [lambda hand: made.extend(share(hand, [piece, piece]))])

    assert sorted(made) == ["a", "b"]


def test_pieces_of_pieces_come_back_in_their_order():
    made = []

    def jobs(share):
        def row(first):
            return lambda hand: share(hand, [lambda _, n=n: n for n in range(first, first + 3)])

        return [lambda hand: made.append(share(hand, [row(0), row(3)]))] * 5

    run(jobs, "abc")

    assert made == [[[0, 1, 2], [3, 4, 5]]] * 5


def test_what_a_helper_meets_is_raised_in_the_job():
    both = threading.Barrier(2, timeout=DEADLINE_S)

    def piece(hand):
        both.wait()
        return {"a": 1}[hand]

    with pytest.raises(KeyError, match="b"):
        run(lambda share: [lambda hand: share(hand, [piece, piece])])
