"""Says what the next process is to do. It is a pure function of the ledger."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from pytest_arthook.engine.ledger import AboutPause, Attempt, Ledger, Miss, Rounds, Unprovoked
from pytest_arthook.engine.protocol import RaceOrder, SurveyOrder
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.engine.standing import Standing
from pytest_arthook.results.pauses import Effect, Pause, PauseResult
from pytest_arthook.results.rivals import Rival
from pytest_arthook.results.workloads import Step, Workload

# A site that both of them reach is steady, and any other is rare.
USUAL_ROUNDS = 2
# Shared among the workloads. They show the paths that only some rounds take.
FURTHER_ROUNDS = 40
# Nothing of a round is unloaded, so each GC in a process is slower than the last. About here a new
# process becomes the cheaper.
PAUSES_PER_PROCESS = 80
# Short enough to keep several devices busy, and long enough to fill most processes.
PAUSES_PER_TASK = 3 * PAUSES_PER_PROCESS
# Where each pause has a process, a section is too long for one device, and is cut into pieces.
PROCESSES_PER_TASK = 24
# As in Racer.java.
MAX_ATTEMPTS = 3
# Rounds in a row with no pause. A hunt has to outlast the survey, to see what that saw.
PATIENCE, HUNT_PATIENCE = 2, 160
# A user's code has no further rounds in its survey, and a round of it can take seconds.
USERS_HUNT_PATIENCE = 4
MAX_FRUITLESS_HUNTS = 4
# A line whose processes die so often before one pause has a fault that needs no rival.
MAX_UNPROVOKED = 2

# Whole sections if it can be, as the search for a window's ends stays within one.
Task = Sequence[Sequence[Pause]]


def survey_orders(scope: SweepScope) -> list[SurveyOrder]:
    raced = [step for step, _ in scope.pairs]
    plain = tuple(step for step in scope.steps if not step.is_branch)
    branches: dict[tuple[Step, ...], tuple[Workload, ...]] = {
        (step,): tuple(each for each in scope.workloads if step in each.steps)
        for step in scope.steps
        if step.is_branch and step in raced
    }
    usual = {plain: scope.workloads, **branches}
    quick = tuple(step for step in plain if step in raced and not step.is_slow)
    further = -(-FURTHER_ROUNDS // len(scope.workloads))
    return [
        SurveyOrder(scope.workloads, plain, Rounds.FIRST, 1),
        *(SurveyOrder(usual[steps], steps, Rounds.USUAL, USUAL_ROUNDS) for steps in usual),
        *([SurveyOrder(scope.workloads, quick, Rounds.FURTHER, further)] if quick else []),
    ]


def survey_processes(scope: SweepScope) -> list[list[SurveyOrder]]:
    """The orders for each process."""
    if all(each.repeats for each in scope.workloads):
        return [survey_orders(scope)]
    usual = (each for each in survey_orders(scope) if each.rounds is Rounds.USUAL)
    return [[replace(order, count=1)] for order in usual for _ in range(order.count)]


def tasks_of(pauses: Iterable[Pause], scope: SweepScope) -> list[Task]:
    """The same however many devices there are, so the findings do not depend on their number."""
    tasks: list[list[list[Pause]]] = []
    for _, group in groupby(pauses, lambda each: each.line.section):
        section = list(group)
        if not (section[0].line.workload.repeats or scope.stop_at_fault):
            starts = range(0, len(section), PROCESSES_PER_TASK)
            tasks += ([section[at : at + PROCESSES_PER_TASK]] for at in starts)
            continue
        fits = tasks and sum(map(len, tasks[-1])) + len(section) <= PAUSES_PER_TASK
        if fits or (tasks and scope.stop_at_fault):
            tasks[-1].append(section)
        else:
            tasks.append([section])
    return list(tasks)


def worth_a_gc_under_way(
    pauses: Iterable[Pause], path: Iterable[PauseResult], scope: SweepScope
) -> list[Pause]:
    """Those of `mid-gc` that can tell something new, once the others have been made.

    Where a new GC finds a window, one that ends in it fails for the same reason.
    """
    faulty = {each.pause.line.section for each in path if each.effect is Effect.FAULT}
    if faulty and scope.stop_at_fault:
        return []
    return [x for x in pauses if x.line.section._replace(rival=Rival.GC) not in faulty]


def next_orders(task: Task, ledger: Ledger, scope: SweepScope) -> list[RaceOrder]:
    """None once the task is over. Every process adds to the ledger, so that time comes."""
    pauses = open_pauses(task, ledger, scope)
    if pauses and not pauses[0].line.workload.repeats:
        return [RaceOrder((pauses[0],), plain_rounds=0, patience=1, is_early=True)]
    young = [x for x in pauses if x.line.needs_young_process]
    others = [x for x in pauses if not x.line.needs_young_process]
    due = list(islice((x for x in others if not _is_hunted(x, ledger)), PAUSES_PER_PROCESS))
    orders = []
    # A process's first round is for the lines that are about it, so the others let one go by.
    if young and (young[0].line.is_first_round or not due):
        plain_rounds = int(not young[0].line.is_first_round)
        patience = _hunt_patience(young[0]) if _is_hunted(young[0], ledger) else PATIENCE
        orders.append(RaceOrder((young[0],), plain_rounds, patience, is_early=True))
    for _, group in groupby(due, lambda each: each.line):
        orders.append(RaceOrder(tuple(group), int(not orders), PATIENCE))
    return orders or list(_hunt(others, ledger))


def open_pauses(task: Task, ledger: Ledger, scope: SweepScope) -> list[Pause]:
    """Those that are neither settled nor given up, in the order in which to make them."""
    entries = [x for section in task for pause in section for x in ledger.about(pause)]
    if any(_ends_the_task(each, scope) for each in entries):
        return []
    deaths = Counter(each.pause for each in entries if isinstance(each, Unprovoked))
    closed = {pause.line for pause, count in deaths.items() if count >= MAX_UNPROVOKED}
    pauses = [
        pause
        for section in task
        for pause in Standing(section, ledger, exhaustive=scope.exhaustive).unsettled
        if pause.line not in closed and not _is_given_up(pause, ledger)
    ]
    # The one fault that is shown should have a source line if it can.
    return sorted(pauses, key=lambda x: x.site.is_machine_code) if scope.stop_at_fault else pauses


def _ends_the_task(entry: AboutPause, scope: SweepScope) -> bool:
    if isinstance(entry, Unprovoked):
        return scope.stop_at_fault or not entry.ending.outcome.is_fault
    return scope.stop_at_fault and isinstance(entry, Attempt) and entry.effect is Effect.FAULT


def _hunt(pauses: Sequence[Pause], ledger: Ledger) -> Iterator[RaceOrder]:
    """Arms all that a line has left at once, in a young process, and pauses where they come."""
    if pauses:
        # A GC that begins before the step has to know its site by then.
        most = 1 if pauses[0].line.action.rival is Rival.MID_GC else PAUSES_PER_PROCESS
        hunted = [each for each in pauses if each.line is pauses[0].line][:most]
        # Each hunt starts a round later, as a path can fall in step with the rounds.
        plain_rounds = 1 + min(_fruitless_hunts(each, ledger) for each in hunted)
        patience = _hunt_patience(hunted[0])
        yield RaceOrder(tuple(hunted), plain_rounds, patience, arms_all=True, is_early=True)


def _hunt_patience(pause: Pause) -> int:
    return USERS_HUNT_PATIENCE if pause.line.workload.is_users else HUNT_PATIENCE


def _is_hunted(pause: Pause, ledger: Ledger) -> bool:
    return pause.is_rare or any(isinstance(each, Miss) for each in ledger.about(pause))


def _fruitless_hunts(pause: Pause, ledger: Ledger) -> int:
    misses = sum(isinstance(x, Miss) and not x.had_competition for x in ledger.about(pause))
    # A steady pause's first miss was in no hunt.
    return max(misses - (not pause.is_rare), 0)


def _is_given_up(pause: Pause, ledger: Ledger) -> bool:
    if not (entries := ledger.about(pause)):
        return False
    attempts = sum(isinstance(each, Attempt) for each in entries)
    return attempts >= MAX_ATTEMPTS or _fruitless_hunts(pause, ledger) >= MAX_FRUITLESS_HUNTS
