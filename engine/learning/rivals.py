"""The costly half of a step of MIRA: the best world under given scores, against the target.

It reads no weights but those that it is sent, so worker processes can do it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rolelogic.grounding.ground_program import Atoms, Floats, Indices
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference.cutting_planes import World, best_world, true_atoms
from rolelogic.inference.ledger import Ledger
from rolelogic.inference.scoring import key_and_scale

Counts = Counter[Any]  # of each global key, up to a constant; under None, the fixed weights' score


class Question(NamedTuple):
    step: int
    scores: Floats
    global_weights: Mapping[int, float]


class Rival(NamedTuple):
    wrong: Indices  # the atoms in which it differs from the target
    leads: dict[int, Counts]  # for each problem that has some, the target's counts less its own


@dataclass(frozen=True, slots=True)
class Rivals:
    """`grounder` holds the problems of all the steps, each of which has its atoms and target."""

    grounder: Grounder
    steps: Sequence[tuple[Atoms, World]]

    def __call__(self, question: Question) -> Rival:
        atoms, target = self.steps[question.step]
        formulae = self.grounder.program.formulae
        all_hard = all(formulae[s.formula].hard for s in self.grounder.compiled.searches)
        solution = best_world(
            self.grounder,
            atoms,
            question.scores,
            question.global_weights,
            target if all_hard else None,
        )
        wrong = np.flatnonzero(solution.world != target)
        erring = np.flatnonzero(np.diff(np.searchsorted(wrong, atoms.starts))).tolist()
        erring = [place for place in erring if place not in solution.conflicts]
        leads, behind = (self._counts(atoms, world, erring) for world in (target, solution.world))
        for place in erring:
            leads[place].subtract(behind[place])
        return Rival(wrong, leads)

    def _counts(self, atoms: Atoms, world: World, places: Sequence[int]) -> dict[int, Counts]:
        compiled = self.grounder.compiled
        counts: dict[int, Counts] = {place: Counter() for place in places}
        plain = [n for n in sorted(compiled.plain) if compiled.searches[n].counted]
        for place in places if plain else ():
            own = world[atoms.starts[place] : atoms.starts[place + 1]]
            counts[place] = Ledger(self.grounder, atoms, place, plain).counts(own)
        if soft := [n for n in compiled.gated if compiled.searches[n].counted]:
            worlds = true_atoms(atoms, world, places)
            place_of = dict(zip(worlds, places, strict=True))
            for grounding in self.grounder.search(worlds, soft):
                formula = self.grounder.program.formulae[grounding.formula]
                key, scale = key_and_scale(formula, grounding.values)
                amount: Any = (scale if grounding.truth else -scale) * (
                    1 if formula.weight is None else formula.weight
                )
                counts[place_of[grounding.problem]][key if formula.learned else None] += amount
        return counts
