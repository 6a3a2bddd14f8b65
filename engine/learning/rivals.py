"""The rival of a step of MIRA: the best world under given scores, set against the target."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from rolelogic.grounding.ground_program import Atoms, Floats, Indices
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference.cutting_planes import best_world, true_atoms
from rolelogic.inference.ledger import Ledger
from rolelogic.inference.relaxation import World
from rolelogic.inference.scoring import GlobalWeights, key_and_scale
from rolelogic.learning.examples import Step

Counts = Counter[Any]  # of each global key, up to a constant; under None, the fixed weights' score


def rival(
    grounder: Grounder, step: Step, scores: Floats, weights: GlobalWeights
) -> tuple[Indices, dict[int, Counts]]:
    """Its wrong atoms; and for each problem with some, the target's counts less its own."""
    atoms, target, formulae = step.atoms, step.target, grounder.program.formulae
    all_hard = all(formulae[search.formula].hard for search in grounder.compiled.searches)
    solution = best_world(grounder, atoms, scores, weights, target if all_hard else None)
    wrong = np.flatnonzero(solution.world != target)
    erring = [place for place in atoms.places_of(wrong) if place not in solution.conflicts]
    leads, behind = (_counts(grounder, atoms, world, erring) for world in (target, solution.world))
    for place in erring:
        leads[place].subtract(behind[place])
    return wrong, leads


def _counts(
    grounder: Grounder, atoms: Atoms, world: World, places: Sequence[int]
) -> dict[int, Counts]:
    compiled = grounder.compiled
    counts: dict[int, Counts] = {place: Counter() for place in places}
    plain = [n for n in sorted(compiled.plain) if compiled.searches[n].counted]
    for place in places if plain else ():
        own = world[atoms.starts[place] : atoms.starts[place + 1]]
        counts[place] = Ledger(grounder, atoms, place, plain).counts(own)
    if soft := [n for n in compiled.gated if compiled.searches[n].counted]:
        worlds = true_atoms(atoms, world, places)
        place_of = dict(zip(worlds, places, strict=True))
        for grounding in grounder.search(worlds, soft):
            formula = grounder.program.formulae[grounding.formula]
            key, scale = key_and_scale(formula, grounding.values)
            amount: Any = (scale if grounding.truth else -scale) * (
                1 if formula.weight is None else formula.weight
            )
            counts[place_of[grounding.problem]][key if formula.learned else None] += amount
    return counts
