"""A hook framework and an agent with no VM. They speak the protocol, as arthook.engine does."""

from collections import Counter
from dataclasses import dataclass, field, replace

from pytest_arthook.engine import protocol
from pytest_arthook.engine.exploration import Exploration
from pytest_arthook.engine.ledger import Rounds
from pytest_arthook.engine.planner import MAX_ATTEMPTS
from pytest_arthook.engine.recording import race_entries, survey_entries
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect
from pytest_arthook.results.rivals import Action
from tests.support.made_up import EFFECTS, crash, life, site

PASSED = Ending(Outcome.PASSED)
COPIES = 50


def always(round_, process):
    return True


@dataclass(frozen=True)
class Code:
    """A site in a step's path. Its `mark` is as in `path_of`."""

    site: object
    mark: str = "."
    # Given the round's number in its process, and the process's number.
    comes: object = always
    hits: object = lambda round_: 1
    is_per_hook: bool = False

    def site_in(self, round_):
        if not self.is_per_hook:
            return self.site
        copy = round_ % COPIES
        return replace(self.site, id=self.site.id + 1000 * (1 + copy), method=f"stub{copy}")


def straight(picture):
    return [Code(site(at), mark) for at, mark in enumerate(picture)]


class Died(Exception):
    pass


@dataclass
class Simulation:
    """`path` gives the code of a workload's step. A process in `dies_in` dies in that round."""

    path: object
    dies_in: dict = field(default_factory=dict)
    death: Ending = field(default_factory=lambda: crash("unprovoked"))
    # Puts the works in the order in which they are done.
    arrange: object = list
    processes: int = 0
    faults: int = 0

    def explore(self, victims=("static",), **scope):
        exploration = Exploration(SweepScope(tuple(map(life, victims)), **scope))
        self.sites = {
            each.id: each
            for workload in exploration.scope.workloads
            for step in workload.steps
            for code in self.path(workload.name, step.name)
            for each in map(code.site_in, range(COPIES if code.is_per_hook else 1))
        }
        java = [each for _, each in sorted(self.sites.items()) if not each.is_native]
        self.wanted = exploration.survey(self, java)
        exploration.race(self, self.wanted)
        return exploration

    def spread(self, works):
        for work in self.arrange(works):
            work(self)

    def survey(self, orders):
        return survey_entries(orders, *self._process(self._survey, orders), self.sites)

    def race(self, orders):
        return race_entries(orders, *self._process(self._race, orders))

    def _process(self, carry_out, orders):
        self._round, self._seen, events = -1, set(), []
        try:
            for number, order in enumerate(orders):
                for event in carry_out(number, order):
                    events.append(event)
        except Died as died:
            return events, died.args[0]
        finally:
            self.processes += 1
        return events, PASSED

    def _begin_round(self):
        self._round += 1
        if self.dies_in.get(self.processes) == self._round:
            raise Died(self.death)

    def _run(self, workload, step):
        for code in self.path(workload.name, step.name):
            if code.comes(self._round, self.processes):
                yield from [(code.site_in(self._round), code.mark)] * code.hits(self._round)

    def _survey(self, number, order):
        for index, workload in enumerate(order.workloads):
            for _ in range(order.count):
                yield protocol.RoundBegan(number, index)
                self._begin_round()
                for step in order.steps:
                    noted = [x for x, _ in self._run(workload, step) if self._notes(x, step, order)]
                    self._seen |= {(each, step) for each in noted}
                    yield protocol.Traced(number, step.name, [each.id for each in noted])

    def _notes(self, each, step, order):
        is_unseen = order.rounds is Rounds.FURTHER and (each, step) not in self._seen
        return not each.is_native or order.rounds is not Rounds.FURTHER or is_unseen

    def _race(self, number, order):
        for _ in range(order.plain_rounds + (0 if order.is_early else 2)):
            self._begin_round()
        spots = dict(enumerate(order.pauses))
        for left in [spots] if order.arms_all else [dict([each]) for each in spots.items()]:
            idle, attempts = 0, Counter()
            while left and idle < order.patience:
                self._begin_round()
                idle += 1
                if came := self._first_to_come(order.line, left):
                    (spot, where, mark), idle = came, 0
                    yield protocol.Paused(number, spot, where.id, False)
                    if mark.isupper():
                        self.faults += 1
                        raise Died(crash(mark))
                    effect = EFFECTS[mark]
                    if effect is Effect.MOVED and order.line.action is not Action.GC:
                        effect = Effect.SURVIVED
                    yield protocol.Raced(number, spot, where.id, effect.value)
                    attempts[spot] += 1
                    if effect.is_proof or attempts[spot] == MAX_ATTEMPTS:
                        del left[spot]
            yield from (protocol.Missed(number, spot) for spot in left)

    def _first_to_come(self, line, pauses):
        hits = Counter()
        for where, mark in self._run(line.workload, line.step):
            for spot, pause in pauses.items():
                if where.id == pause.site.id or (pause.twins and where in pause.twins):
                    hits[spot] += 1
                    if hits[spot] == pause.hit:
                        return spot, where, mark
        return None
