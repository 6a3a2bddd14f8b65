"""Exact MAP by cutting-plane inference (Riedel 2008).

Start from the world that the local scores prefer. Ask the grounder which global formulae it
violates, add only those to the integer program, and solve again. When none is new, the world is
the best one: it is optimal for a relaxation, and scores the same under the whole program.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rolelogic.grounding.ground_program import Atoms, Floats, Grounding
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference import covering, solver
from rolelogic.inference.constraints import Constraint, linearise, threshold
from rolelogic.inference.covering import Row
from rolelogic.inference.scoring import GlobalWeights, grounding_weight, searches_needed
from rolelogic.inference.sites import Sites
from rolelogic.language.program import Row as Arguments

World = NDArray[np.bool_]
SEARCH_BUDGET = 500  # branches tried before a part goes to the solver
_SEARCHED_ROWS = 100


@dataclass(slots=True)
class Relaxation:
    """The integer program of one problem so far. Variable `v` is the problem's `v`-th atom."""

    scores: list[float]  # from index 1; variables for penalties and nested gates follow the atoms
    rows: list[Row] = field(default_factory=list)
    cuts: list[Grounding] = field(default_factory=list)
    conflict: list[int] = field(default_factory=list)  # formulae that no world satisfies together
    _penalties: dict[tuple[int, tuple[str, ...]], tuple[int, list[object]]] = field(
        default_factory=dict
    )
    _solved: dict[frozenset[int], list[int]] = field(default_factory=dict)

    def add(self, grounding: Grounding, weight: float | None) -> bool:
        """Add a violated grounding, hard if it has no weight. False where that changes nothing."""
        escapes: tuple[int, ...] = ()
        if weight is not None:
            key = grounding.formula, grounding.values
            if key not in self._penalties:
                self._penalties[key] = self._variable(-abs(weight)), []
            penalty, gates = self._penalties[key]
            if grounding.gate in gates:
                return False
            gates.append(grounding.gate)
            escapes = (penalty,)
        wanted = threshold(grounding.gate, not grounding.truth)
        if wanted is True or (escapes and wanted is False):
            return False
        self.cuts.append(grounding)
        for constraint in linearise(wanted, escapes, grounding.formula, self._variable):
            self.rows.append(covering.as_row(constraint, self.scores))
        return True

    def require(self, least: int, literals: list[int], prices: list[float], formula: int) -> None:
        """At least so many of the literals hold. Each of the `prices` buys one of them off."""
        penalties = [self._variable(-price) for price in prices]
        constraint = Constraint(least, literals + penalties, (), formula)
        self.rows.append(covering.as_row(constraint, self.scores))

    def solve(self) -> list[int]:
        """The variables to flip. Where there is no solution, `conflict` says why."""
        flips: list[int] = []
        for part in covering.parts(self.rows):
            key = frozenset(part)
            if key not in self._solved:
                rows = [part[number] for number in sorted(part)]
                found = self._cheapest(rows)
                if found is None:
                    self.conflict = smallest_conflict(rows, lambda r: self._cheapest(r) is None)
                    return []
                self._solved[key] = found
            flips += self._solved[key]
        return flips

    def _variable(self, score: float = 0.0) -> int:
        self.scores.append(score)
        return len(self.scores) - 1

    def _cheapest(self, rows: list[Row]) -> list[int] | None:
        costs = {v: abs(self.scores[v]) for row in rows for v in row.terms}
        if len(rows) <= _SEARCHED_ROWS:
            try:
                return covering.search(rows, costs, SEARCH_BUDGET)
            except (covering.TooHard, RecursionError):
                pass
        return solver.solve(rows, costs)


def smallest_conflict(rows: list[Row], hopeless: Callable[[list[Row]], bool]) -> list[int]:
    """Formulae of which none can be dropped without making these rows solvable."""
    for formula in dict.fromkeys(row.formula for row in rows):
        others = [row for row in rows if row.formula != formula]
        if others and hopeless(others):
            rows = others
    return sorted({row.formula for row in rows})


@dataclass(frozen=True, slots=True)
class Solution:
    world: World  # all false in a problem whose hard formulae conflict
    relaxations: dict[int, Relaxation]  # by place in the batch, where a formula was violated

    @property
    def conflicts(self) -> dict[int, list[int]]:
        return {k: r.conflict for k, r in self.relaxations.items() if r.conflict}


def best_world(
    grounder: Grounder,
    atoms: Atoms,
    scores: Floats,
    weights: GlobalWeights | None,
    sound: World | None = None,
    only: Sequence[int] | None = None,
) -> Solution:
    """The best world of each problem, which the grounder must still hold.

    Without `weights`, only the hard formulae count. `sound` is a world that the caller knows to
    violate nothing, which saves searching it. With `only`, the problems at other places of the
    batch are not solved. A large problem gets a good world, where the best one is hard to find.
    """
    if grounder.program.large:
        from rolelogic.inference.anytime import good_worlds  # which builds on this module

        return good_worlds(grounder, atoms, scores, weights)
    preferred = scores > 0
    sites = Sites(grounder, atoms)
    opening = sites.best(scores)
    world = opening.copy()
    starts = atoms.starts.tolist()
    places = {problem: k for k, problem in enumerate(atoms.problems)}
    searches = searches_needed(grounder, weights)
    relaxations: dict[int, Relaxation] = {}
    unsettled = list(places.values() if only is None else only)
    while searches and (unsettled := _doubtful(unsettled, atoms, world, sound)):
        changed: dict[int, Relaxation] = {}
        for grounding in grounder.search(true_atoms(atoms, world, unsettled), searches):
            weight = grounding_weight(grounder.program, grounding, weights)
            if weight is not None and (weight >= 0 if grounding.truth else weight <= 0):
                continue
            k = places[grounding.problem]
            if k not in relaxations:
                relaxations[k] = Relaxation([0.0, *scores[starts[k] : starts[k + 1]].tolist()])
            relaxation, old = relaxations[k], len(relaxations[k].rows)
            if relaxation.add(grounding, weight):
                changed[k] = relaxation
                touched = {v for row in relaxation.rows[old:] for v in row.terms}
                for exclusion, span in sites.open(k, touched):
                    relaxation.add(exclusion, None)
                    opening[span] = preferred[span]
        for k, relaxation in changed.items():
            start, end = starts[k], starts[k + 1]
            flips = relaxation.solve()
            world[start:end] = False if relaxation.conflict else opening[start:end]
            for atom in (start + v - 1 for v in flips if v <= end - start):
                world[atom] = not preferred[atom]
        unsettled = [k for k, relaxation in changed.items() if not relaxation.conflict]
    return Solution(world, relaxations)


def _doubtful(places: list[int], atoms: Atoms, world: World, sound: World | None) -> list[int]:
    if sound is None or not places:
        return places
    differences = np.diff(np.searchsorted(np.flatnonzero(world != sound), atoms.starts))
    return [k for k in places if differences[k]]


def true_atoms(
    atoms: Atoms, world: World, places: Sequence[int]
) -> dict[int, list[tuple[str, Arguments]]]:
    """For the problems at these places of the batch, by problem number, the atoms that are true."""
    wanted = np.zeros(len(atoms.problems), np.bool_)
    wanted[list(places)] = True
    true = np.flatnonzero(world)
    true = true[wanted[np.searchsorted(atoms.starts, true, side="right") - 1]]
    named, ends = atoms.named(true), np.searchsorted(true, atoms.starts).tolist()
    return {atoms.problems[k]: named[ends[k] : ends[k + 1]] for k in places}
