"""Finding the hard formulae which say that each site has one label at most.

Inference meets these without a search, by starting from each site's best label.
"""

from rolelogic.language.formulae import (
    Atom,
    Comparison,
    Constant,
    Count,
    Formula,
    Variable,
    conjuncts,
    free,
    substitute,
)
from rolelogic.language.hidden import first_arguments
from rolelogic.language.program import Program, Weighted


def exclusions(program: Program) -> dict[str, int]:
    """For each hidden predicate that has such a formula, the formula's number."""
    found = ((_atom(program, formula), n) for n, formula in enumerate(program.formulae))
    return {atom.predicate: number for atom, number in found if atom}


def site_places(formula: Weighted) -> list[int]:
    """Which argument of a site each variable of such a formula is."""
    atom = _counted(formula)
    assert atom is not None
    return [atom.parts.index(Variable(name)) for name in formula.variables]


def _counted(formula: Weighted) -> Atom | None:
    match formula.core:
        case Comparison("<=", (Count((label,), Atom() as atom), Constant(1))):
            return atom if atom.parts[-1:] == (Variable(label),) else None
    return None


def _atom(program: Program, formula: Weighted) -> Atom | None:
    atom = _counted(formula)
    if atom is None or not formula.hard or atom.predicate not in program.hidden:
        return None
    site = atom.parts[:-1]
    if len(site) != len(formula.variables) or set(site) != set(map(Variable, formula.variables)):
        return None
    known = _implied(program, first_arguments(program, program.hidden[atom.predicate].bound, atom))
    return atom if all(part in known for part in conjuncts(formula.guard)) else None


def _implied(program: Program, bound: Formula) -> list[Formula]:
    """Conditions that hold for every candidate: `within`, and those of its only definition."""
    if not isinstance(bound, Atom):
        return []
    predicate = program.predicates[bound.predicate]
    if len(predicate.clauses) != 1 or predicate.facts or predicate.evidence:
        return [bound]
    head, body = predicate.clauses[0].head, predicate.clauses[0].body
    pairs = zip(head.parts, bound.parts, strict=True)
    terms = {own.name: term for own, term in pairs if isinstance(own, Variable)}
    closed = (part for part in conjuncts(body) if free(part) <= terms.keys())
    return [bound, *(substitute(part, terms) for part in closed)]
