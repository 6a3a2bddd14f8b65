"""Which variables a condition binds, and which variables nothing binds."""

from collections.abc import Container, Iterator, Set
from dataclasses import dataclass

from rolelogic.language.builtins import BUILTINS
from rolelogic.language.diagnostics import Diagnostic
from rolelogic.language.formulae import (
    And,
    Atom,
    Comparison,
    Count,
    Exists,
    Formula,
    Node,
    Not,
    Or,
    Variable,
    children,
    free,
    walk,
    written,
)


@dataclass(frozen=True, slots=True)
class Binding:
    """Data flow through conditions. Any predicate not in `predicates` is a built-in."""

    predicates: Container[str]

    def ready(self, formula: Formula, bound: Set[str]) -> bool:
        """Whether `formula` can run now, which binds the rest of its variables."""
        match formula:
            case Atom() if formula.predicate in self.predicates:
                return True
            case Atom():
                has_result = BUILTINS[formula.predicate].result is not None
                inputs = formula.parts[:-1] if has_result else formula.parts
                return all(free(term) <= bound for term in inputs)
            case Comparison(operator="=", parts=(left, right)):
                pairs = (left, right), (right, left)
                return any(
                    free(given) <= bound and (isinstance(other, Variable) or free(other) <= bound)
                    for given, other in pairs
                )
            case And() | Or() | Exists():
                return free(formula) <= self.bound_by(formula, bound)
        return free(formula) <= bound

    def bound_by(self, formula: Formula, bound: Set[str]) -> set[str]:
        """`bound`, with every variable that `formula` can bind from there."""
        if isinstance(formula, And):
            known = set(bound)
            waiting = list(formula.parts)
            while ready := {id(part): part for part in waiting if self.ready(part, known)}:
                known.update(*map(free, ready.values()))
                waiting = [part for part in waiting if id(part) not in ready]
            return known
        if isinstance(formula, Or):
            each = [self.bound_by(part, bound) for part in formula.parts]
            return set.intersection(*each) if each else set(bound)
        if isinstance(formula, Exists):
            return self.bound_by(formula.body, bound).difference(formula.variables)
        return {*bound, *free(formula)} if self.ready(formula, bound) else set(bound)

    def unsafe(
        self, condition: Formula, whole: Node, hidden: Container[str]
    ) -> Iterator[Diagnostic]:
        """The variables of `whole`, free or quantified, that `condition` leaves without values.

        A variable of a hidden atom is safe: it ranges over that predicate's atoms.
        """
        nodes = walk(whole)
        given = {n for a in nodes if type(a) is Atom and a.predicate in hidden for n in free(a)}
        bound = self.bound_by(condition, given)
        missing = free(whole) - bound
        if any(type(node) in (Exists, Count) for node in nodes):
            missing.update(self._unsafe_inside(whole, bound | missing))
        for node in nodes if missing else ():
            if isinstance(node, Variable) and node.name in missing:
                missing.remove(node.name)
                name = written(node.name)
                advice = "bind it in a positive condition"
                if any(isinstance(n, Not) and node.name in free(n) for n in walk(condition)):
                    advice += f", or write _ for any {name}"
                if name == "_":
                    advice = "_ stands only for an argument of a condition"
                yield Diagnostic(node.place, f"unsafe variable {name}", advice)

    def _unsafe_inside(self, node: Node, bound: set[str]) -> Iterator[str]:
        if isinstance(node, (Exists, Count)):
            yield from set(node.variables) - self.bound_by(node.body, bound)
            bound = bound.union(node.variables)
        for child in children(node):
            yield from self._unsafe_inside(child, bound)
