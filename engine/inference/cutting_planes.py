"""Exact MAP by cutting-plane inference (Riedel 2008).

Start from the world that the local scores prefer. Ask the grounder which global formulae it
violates, add only those to the integer program, and solve again. When none is new, the world is
the best one: it is optimal for a relaxation, and scores the same under the whole program.
"""

from collections.abc import Sequence

import numpy as np

from rolelogic.grounding.ground_program import Atoms, Floats
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference.relaxation import Relaxation, Solution, World
from rolelogic.inference.scoring import GlobalWeights, grounding_weight, searches_needed
from rolelogic.inference.sites import Sites
from rolelogic.language.program import Row as Arguments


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
        from rolelogic.inference.anytime import good_worlds  # which is slow to import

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
    differing = set(atoms.places_of(np.flatnonzero(world != sound)))
    return [k for k in places if k in differing]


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
