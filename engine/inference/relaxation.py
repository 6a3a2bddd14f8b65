"""The integer program of one problem, which grows by the groundings that are violated."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rolelogic.grounding.ground_program import Grounding
from rolelogic.inference import covering, solver
from rolelogic.inference.constraints import Constraint, linearise, threshold
from rolelogic.inference.covering import Row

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
