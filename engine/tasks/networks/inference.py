"""The best world of a user's program, and the words to report it in."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rolelogic.errors import RolelogicError
from rolelogic.grounding.ground_program import Atoms
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference import anytime
from rolelogic.inference.effort import Effort, Outcome
from rolelogic.inference.ledger import Ledger, costly_searches
from rolelogic.inference.scoring import GlobalWeights
from rolelogic.language.program import Row
from rolelogic.tasks.networks.posing import Posed
from rolelogic.tasks.networks.supervision import no_world


@dataclass(frozen=True)
class Inference:
    """Of the first problem that was posed."""

    posed: Posed
    weights: GlobalWeights

    @cached_property
    def grounder(self) -> Grounder:
        return Grounder(self.posed.program)

    @cached_property
    def atoms(self) -> Atoms:
        return self.grounder.ground({0: self.posed.problems[0]}).atoms

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.grounder, self.atoms, 0, costly_searches(self.grounder, self.weights))

    def run(self, effort: Effort) -> Outcome:
        effort.doing = "grounding"
        ledger = self.ledger
        if effort.over():
            return effort.outcome
        return anytime.search(ledger, np.zeros(ledger.size), self.weights, effort)

    def true_atoms(self, outcome: Outcome, given: bool = True) -> list[tuple[str, Row]]:
        """Those of the query, in order. With `given`, also those that the evidence makes true."""
        if outcome.world is None:
            raise self._no_world(outcome)
        true = set(self.atoms.named(np.flatnonzero(outcome.world)))
        known = {(name, row) for name, rows in self.posed.true[0].items() for row in rows}
        chosen = true | known if given else true - known
        return sorted(atom for atom in chosen if self.posed.wanted(*atom))

    def _no_world(self, outcome: Outcome) -> RolelogicError:
        if not outcome.conflict:
            return no_world()
        heading = "error: no world satisfies the evidence and these hard formulae together:"
        return RolelogicError("\n".join([heading, *dict.fromkeys(self._conflicting(outcome))]))

    def _conflicting(self, outcome: Outcome) -> Iterator[str]:
        for number in outcome.conflict:
            formula = self.posed.program.formulae[number]
            place = formula.place
            yield f"  {place}: {place.source.lines[place.line - 1].strip()[:200]}"
            broken = self.ledger.broken_by_evidence(number)
            if broken and broken.values:
                yield f"    the evidence alone breaks {self.posed.formula(formula, broken.values)}"


def figure(value: float) -> str:
    return f"{value + 0.0:.6f}".rstrip("0").removesuffix(".")


def verdict(outcome: Outcome, effort: Effort) -> str:
    """The word "optimal" is kept for a proof."""
    if outcome.optimal:
        ending = "optimal"
    elif effort.interrupted:
        ending = "not proved best: interrupted"
    elif effort.over():
        ending = "not proved best: the time limit was reached"
    else:
        ending = "not proved best: the search had stopped improving (--time-limit lets it go on)"
    return f"cost {figure(outcome.cost)}, bound {figure(outcome.bound)}, {ending}"
