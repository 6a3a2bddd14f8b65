"""What if an atom were otherwise: the global formulae in the way, and the best such world."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rolelogic.grounding.constants import values as read_values
from rolelogic.grounding.ground_program import Gate, Grounding
from rolelogic.inference.constraints import Constraint
from rolelogic.inference.covering import as_row
from rolelogic.inference.cutting_planes import best_world, true_atoms
from rolelogic.inference.relaxation import Relaxation, World
from rolelogic.inference.scoring import grounding_weight, searches_needed
from rolelogic.inspection.inspection import Inspection
from rolelogic.inspection.queries import Values, kinds
from rolelogic.language.diagnostics import Place
from rolelogic.language.formulae import And
from rolelogic.language.program import Weighted

_SUPPOSED = -1  # in place of a formula's number, on the row that holds the atom


@dataclass(frozen=True, slots=True)
class Violation:
    """A grounding of a global formula that a world breaks."""

    formula: Weighted
    place: Place
    values: Values
    weight: float | None  # None for a hard formula
    atoms: Sequence[int]  # the candidates that it is about


@dataclass(frozen=True, slots=True)
class Alternative:
    """The best world with one atom the other way. If there is none, `forbidden` says why."""

    margin: float = 0.0  # how much less it scores than the best world
    gained: Sequence[int] = ()
    lost: Sequence[int] = ()
    forbidden: Sequence[Violation] = ()


def violation(inspection: Inspection, grounding: Grounding) -> Violation:
    program = inspection.program
    formula = program.formulae[grounding.formula]
    types = kinds(program, And((formula.guard, formula.core)))
    values = {
        name: read_values([cell], types[name][1])[0]
        for name, cell in zip(formula.variables, grounding.values, strict=True)
    }
    weight = grounding_weight(program, grounding, inspection.reasoner.weights.global_weights)
    before = inspection.atoms_of(grounding.problem).start - 1
    atoms = [before + n for n in dict.fromkeys(_variables(grounding.gate))]
    place = inspection.book.place(formula.place, formula.guard, values)
    return Violation(formula, place, values, weight, atoms)


def _variables(gate: Gate) -> Iterator[int]:
    if isinstance(gate, int):
        yield abs(gate)
    else:
        for part in gate[2:]:
            yield from _variables(part)


def violations(inspection: Inspection, problem: int, world: World) -> list[Violation]:
    grounder, weights = inspection.reasoner.grounder, inspection.reasoner.weights.global_weights
    true = true_atoms(inspection.atoms, world, [problem])
    found = []
    searched = grounder.search(true, searches_needed(grounder, weights))
    for grounding in (*inspection.exclusions(problem, world), *searched):
        one = violation(inspection, grounding)
        if one.weight is None or (one.weight < 0 if grounding.truth else one.weight > 0):
            found.append(one)
    return found


def obstacles(inspection: Inspection, atom: int) -> list[Violation]:
    """What would be broken if this atom alone had the other value."""
    problem, world = inspection.problem_of[atom], inspection.world.copy()
    already = violations(inspection, problem, world)
    world[atom] = not world[atom]
    return [one for one in violations(inspection, problem, world) if one not in already]


def alternative(inspection: Inspection, atom: int) -> Alternative:
    """Inference runs again, with a score on the atom that nothing but a hard formula outweighs."""
    problem, best, reasoner = inspection.problem_of[atom], inspection.world, inspection.reasoner
    own = inspection.atoms_of(problem)
    heaviest = max((abs(f.weight or 0) for f in inspection.program.formulae), default=0)
    push = 1000 * (1 + heaviest + np.abs(inspection.scores[own.start : own.stop]).sum())
    scores = inspection.scores.copy()
    scores[atom] = -push if best[atom] else push
    weights = reasoner.weights.global_weights
    solution = best_world(reasoner.grounder, inspection.atoms, scores, weights, only=[problem])
    world = solution.world
    if world[atom] == best[atom]:
        return Alternative(forbidden=_forbidding(inspection, atom, solution.relaxations[problem]))
    gained = [a for a in own if world[a] and not best[a]]
    lost = [a for a in own if best[a] and not world[a]]
    margin = float(inspection.scores[lost].sum() - inspection.scores[gained].sum())
    if any(not (f.hard or inspection.program.is_local(f)) for f in inspection.program.formulae):
        margin += _cost(inspection, problem, world) - _cost(inspection, problem, best)
    return Alternative(margin, gained, lost)


def _cost(inspection: Inspection, problem: int, world: World) -> float:
    return sum(abs(one.weight or 0) for one in violations(inspection, problem, world))


def _forbidding(inspection: Inspection, atom: int, relaxation: Relaxation) -> list[Violation]:
    """Groundings of a smallest set of hard formulae that settle the atom."""
    variable = atom - inspection.atoms_of(inspection.problem_of[atom]).start + 1
    literal = -variable if inspection.world[atom] else variable
    held = as_row(Constraint(1, [literal], (), _SUPPOSED), relaxation.scores)
    supposed = Relaxation(relaxation.scores, [*relaxation.rows, held])
    supposed.solve()
    found = []
    for formula in (number for number in supposed.conflict if number != _SUPPOSED):
        cuts = [violation(inspection, cut) for cut in relaxation.cuts if cut.formula == formula]
        found.append(next((cut for cut in cuts if atom in cut.atoms), cuts[0]))
    return found
