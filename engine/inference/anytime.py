"""Cutting planes for one large problem, with a best world at hand whenever it is stopped.

The relaxation and its parts are those of `relaxation.py`. Here it starts with every formula
that is cheap to ground, and a part gets only so much time at once: first its linear relaxation,
then branch and bound, and if that leaves it open, annealing and neighbourhood search as well.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, pairwise

import numpy as np

from rolelogic.grounding.ground_program import Atoms, Floats
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference import covering, neighbourhoods, solver
from rolelogic.inference.clauses import HARD, Clauses, cliques, give_up, violated
from rolelogic.inference.covering import Row
from rolelogic.inference.effort import Effort, Outcome
from rolelogic.inference.ledger import Ledger, TooLarge, Violations, World, costly_searches, holds
from rolelogic.inference.parts import Part
from rolelogic.inference.relaxation import Relaxation, Solution, smallest_conflict
from rolelogic.inference.scoring import GlobalWeights

SEARCHED_ROWS = 12  # a part with more goes to the solver
ROWS_AT_FIRST = 300_000  # clauses beyond these wait until a world violates them
CUTS_AT_ONCE = 30_000
LINEAR_SECONDS, BRANCH_SECONDS = 4.0, 2.5  # of the processor, before the local search gets its turn
_HASTY_ROWS, _HASTY_ROUNDS = 2000, 10  # without patience: for the solver, and for cutting
_NEAR = 0.02
_REPAIRS = 30
_EQUAL = 1e-9


def search(
    ledger: Ledger, scores: Floats, weights: GlobalWeights | None, effort: Effort
) -> Outcome:
    """`scores` are added to what the formulae give each atom."""
    effort.doing = "grounding"
    _Search(ledger, scores, weights, effort).run()
    return effort.outcome


def good_worlds(
    grounder: Grounder, atoms: Atoms, scores: Floats, weights: GlobalWeights | None
) -> Solution:
    """For training: a problem that the solver does not close gets one turn of local search."""
    solution = Solution(np.zeros(len(atoms), np.bool_), {})
    searches = costly_searches(grounder, weights)
    for place, (start, end) in enumerate(pairwise(atoms.starts)):
        ledger = Ledger(grounder, atoms, place, searches)
        outcome = search(ledger, scores[start:end], weights, Effort(patience=0))
        if outcome.world is None:
            solution.relaxations[place] = Relaxation([], conflict=list(outcome.conflict))
        else:
            solution.world[start:end] = outcome.world
    return solution


class _Search:
    def __init__(
        self, ledger: Ledger, scores: Floats, weights: GlobalWeights | None, effort: Effort
    ) -> None:
        self._ledger, self._weights, self._effort = ledger, weights, effort
        self._clocks = time.monotonic(), time.process_time()
        self._full = ledger.in_full(weights)
        self._own_costs = np.maximum(scores, 0), np.maximum(-scores, 0)  # if false; if true
        if_false, if_true = (costs.copy() for costs in self._own_costs)
        blocks = []
        for block in self._full.clauses:
            if block.literals.shape[1] == 1:
                soft, block = block[block.weights < HARD], block[block.weights == HARD]
                literals = soft.literals[:, 0]
                if_false[literals[literals > 0] - 1] += soft.weights[literals > 0]
                if_true[-literals[literals < 0] - 1] += soft.weights[literals < 0]
            blocks.append(block)
        self._least = float(np.minimum(if_false, if_true).sum())
        self._scores = if_false - if_true
        self._world: World = self._scores > 0
        self._relaxation = Relaxation([0.0, *self._scores.tolist()])
        self._waiting: list[Clauses] = []
        for block in blocks:
            self._start_with(block)
        for grounding, cost in self._full.gates:
            self._relaxation.add(grounding, None if cost == HARD else cost)
        self._added: set[object] = set()
        self._parts: dict[frozenset[int], Part] = {}
        self._random = np.random.default_rng(0)
        # The solver has failed to close a part in its time, or there is no patience to try it.
        self._hard = not effort.patience and len(self._relaxation.rows) > _HASTY_ROWS
        self._annealed = 0  # how often
        self._steps = cycle([self._anneal, self._explore, self._branch])
        self._favour: dict[object, float] = {}  # a step that did not help gets less time
        self._gap = float("inf")  # at the last progress
        self._next_repair = time.monotonic() + 1

    def _start_with(self, block: Clauses) -> None:
        if block.literals.shape[1] == 2:
            sets, block = cliques(block)
            for literals, weight, formula in sets:
                prices = [weight * k for k in range(1, len(literals))] if weight < HARD else []
                self._relaxation.require(len(literals) - 1, literals, prices, formula)
        if len(self._relaxation.rows) + len(block) > ROWS_AT_FIRST:
            self._waiting.append(block)
            return
        for literals, weight, formula in block.rows():
            self._relaxation.require(1, literals, [weight] * (weight < HARD), formula)

    def run(self) -> None:
        effort = self._effort
        effort.doing = "searching"
        self._try(np.zeros_like(self._world))
        changed = True
        while not effort.over():
            settled = not changed or effort.patience or self._annealed > _HASTY_ROUNDS
            if self._annealed and settled and effort.stalled():
                return
            if changed:
                self._divide()
            else:
                self._improve([part for part in self._parts.values() if not part.closed])
            for key, part in self._parts.items():
                if part.bound == HARD:
                    effort.outcome = Outcome(conflict=self._conflict(key))
                    return
            self._world = self._scores > 0
            for part in self._parts.values():
                atoms = part.variables[part.flips]
                self._world[atoms[atoms <= len(self._world)] - 1] ^= True
            self._note(bound=self._least + sum(part.bound for part in self._parts.values()))
            lazy = self._ledger.lazily(self._world, self._weights)
            cost = self._judge(self._world, lazy)
            changed = self._cut(self._world, lazy)
            closed = not changed and all(part.closed for part in self._parts.values())
            outcome = effort.outcome
            if (closed and cost < HARD) or outcome.cost - outcome.bound < _EQUAL:
                effort.outcome = replace(outcome, bound=outcome.cost, optimal=True)
                return
            if cost == HARD and self._ledger.is_lazy and time.monotonic() > self._next_repair:
                self._repair(lazy)

    def _note(self, **found: object) -> None:
        """Progress is a better world, or a bound that closes a tenth of the gap."""
        effort, old = self._effort, self._effort.outcome
        new = replace(old, **found)  # type: ignore[arg-type]
        effort.outcome = new = replace(new, bound=min(max(old.bound, new.bound), new.cost))
        if new.cost < old.cost - _EQUAL or new.cost - new.bound < 0.9 * self._gap:
            effort.progressed, self._gap = time.monotonic(), new.cost - new.bound

    def _judge(self, world: World, lazy: Violations) -> float:
        """The cost of a world, which is kept if it is the best so far."""
        cost = lazy.cost + float(self._own_costs[0] @ ~world + self._own_costs[1] @ world)
        cost += sum(b.weights[violated(b.literals, world)].sum() for b in self._full.clauses)
        cost += sum(price for g, price in self._full.gates if holds(g.gate, world) == g.truth)
        if cost < self._effort.outcome.cost:
            self._note(world=world.copy(), cost=float(cost))
        return cost

    def _try(self, world: World) -> Violations | None:
        try:
            lazy = self._ledger.lazily(world, self._weights)
        except TooLarge:  # a world that is only tried is no reason to give up
            return None
        self._judge(world, lazy)
        return lazy

    def _cut(self, world: World, lazy: Violations) -> bool:
        """Add what the world violates. False where the relaxation has it all."""
        before = len(self._relaxation.rows)
        waiting = [block[violated(block.literals, world)] for block in self._waiting]
        for source, blocks in enumerate([waiting, lazy.clauses]):
            for block in blocks:
                room = len(self._relaxation.rows) + CUTS_AT_ONCE
                for literals, weight, formula in self._shuffled(block):
                    if (key := (source, *literals)) not in self._added:
                        self._added.add(key)
                        self._relaxation.require(1, literals, [weight] * (weight < HARD), formula)
                        if len(self._relaxation.rows) == room:
                            break
        for grounding, cost in lazy.gates:
            if (
                name := (grounding.formula, grounding.values, str(grounding.gate))
            ) not in self._added:
                self._added.add(name)
                self._relaxation.add(grounding, None if cost == HARD else cost)
        return len(self._relaxation.rows) > before

    def _shuffled(self, block: Clauses) -> Iterator[tuple[list[int], float, int]]:
        order = self._random.permutation(len(block))
        for start in range(0, len(order), CUTS_AT_ONCE):
            yield from block[order[start : start + CUTS_AT_ONCE]].rows()

    def _repair(self, lazy: Violations | None) -> None:
        """Seek a world that the hard clauses allow, by making their weakest atoms false."""
        start, world = time.monotonic(), self._world.copy()
        worth = np.maximum(self._scores, 0) + np.abs(self._scores).mean() + _EQUAL
        worth *= 1 + self._random.random(len(worth)) / 1000  # to break ties
        hard = [block.literals[block.weights == HARD] for block in self._full.clauses]
        for _ in range(_REPAIRS):
            if lazy is None or self._effort.over():
                break
            broken = [block.literals[block.weights == HARD] for block in lazy.clauses]
            before = int(world.sum())
            give_up(world, [*broken, *hard], worth)
            lazy = self._try(world) if world.sum() < before else None
        self._next_repair = time.monotonic() + 2 * (time.monotonic() - start)

    def _divide(self) -> None:
        """Find the parts anew, and give each new one a first solution or a guess at one."""
        scores = np.array(self._relaxation.scores)
        flipped = np.zeros(len(scores), np.bool_)
        for part in self._parts.values():
            flipped[part.variables] = part.flips
        old, self._parts, new = self._parts, {}, []
        for found in covering.parts(self._relaxation.rows):
            key = frozenset(found)
            if key not in old:
                rows = [found[number] for number in sorted(found)]
                part = old[key] = Part.of(rows, scores)
                part.flips = flipped[part.variables]
                _search_small(part, rows)
                new += [] if part.closed else [part]
            self._parts[key] = old[key]
        if new and not self._hard:
            self._hard = not solver.relax(new, self._allowance(LINEAR_SECONDS))
        if self._hard:
            heat = 0.3 if flipped.any() else 1.0
            for part, seconds in self._shares(new, 0.2):
                self._anneal(part, max(seconds, len(part.columns) * 5e-6), heat)

    def _improve(self, parts: list[Part]) -> None:
        effort = self._effort
        if self._hard:
            step = next(self._steps)
            seconds = min(max(1, (time.monotonic() - effort.started) / 3), effort.left() / 2 + 0.2)
        else:
            step, seconds = self._branch, self._allowance(BRANCH_SECONDS)
        costs, gap = sum(p.cost for p in parts), sum(p.cost - p.bound for p in parts)
        for part, share in self._shares(parts, seconds * self._favour.get(step, 1)):
            step(part, share)
        helped = sum(p.cost for p in parts) < costs - _EQUAL
        helped |= sum(p.cost - p.bound for p in parts) < 0.9 * gap
        helped |= step == self._branch and gap < _NEAR * costs  # a proof may be within reach
        self._favour[step] = 1 if helped else max(self._favour.get(step, 1) / 2, 0.25)
        self._hard |= not all(part.closed for part in parts)

    def _allowance(self, seconds: float) -> float:
        """The solver goes by the clock, so on a busy machine it gets longer for the same work."""
        passed, worked = time.monotonic() - self._clocks[0], time.process_time() - self._clocks[1]
        load = min(max(passed / max(worked, 1e-3), 1), 5)
        return min(seconds * load, self._effort.left() / 2)

    def _shares(self, parts: Sequence[Part], seconds: float) -> Iterator[tuple[Part, float]]:
        total = sum(len(part.columns) for part in parts)
        for part in sorted(parts, key=lambda part: len(part.columns)):
            if not self._effort.over():
                yield part, max(seconds * len(part.columns) / total, 0.02)

    def _branch(self, part: Part, seconds: float) -> None:
        solver.branch(part, min(max(seconds, 0.2), self._effort.left()), self._effort.over)

    def _anneal(self, part: Part, seconds: float, heat: float | None = None) -> None:
        from rolelogic.inference.annealing import anneal  # Numba takes a while to load

        self._annealed += 1
        heat = heat or float(self._random.choice([0.5, 1, 2]))
        seed = int(self._random.integers(2**30))
        lenient = bool(self._random.random() < (0.8 if self._ledger.is_lazy else 0.15))
        anneal(part, min(seconds, self._effort.left()), heat, seed, self._effort.over, lenient)

    def _explore(self, part: Part, seconds: float) -> None:
        if part.cost < HARD:
            neighbourhoods.improve(part, seconds, self._random, self._effort.over)

    def _conflict(self, key: frozenset[int]) -> tuple[int, ...]:
        scores = np.zeros(len(self._relaxation.scores))

        def hopeless(rows: list[Row]) -> bool:
            part = Part.of(rows, scores)
            solver.branch(part, min(2.0, self._effort.left()), self._effort.over)
            return part.bound == HARD

        rows = [self._relaxation.rows[number] for number in sorted(key)]
        return tuple(smallest_conflict(rows, hopeless))


def _search_small(part: Part, rows: list[Row]) -> None:
    if len(rows) <= SEARCHED_ROWS or not len(part.costs):
        costs = dict(zip(part.variables.tolist(), part.costs.tolist(), strict=True))
        try:
            flips = covering.search(rows, costs, 50)
        except (covering.TooHard, RecursionError):
            return
        if flips is not None:
            part.offer(np.isin(part.variables, flips))
        part.bound = part.cost
