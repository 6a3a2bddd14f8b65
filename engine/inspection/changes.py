"""What some rule files change in a program's decisions, and which of their lines did it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from rolelogic.inference.weights import Weights
from rolelogic.inspection.alternatives import obstacles
from rolelogic.inspection.contributions import contributions
from rolelogic.inspection.inspection import Inspection
from rolelogic.inspection.proposals import proposals
from rolelogic.language import tables
from rolelogic.language.checker import check
from rolelogic.language.diagnostics import Place
from rolelogic.language.program import Row
from rolelogic.language.sources import Sources
from rolelogic.language.statements import Declaration, Definition, Rule, Statement
from rolelogic.language.vocabulary import head_of
from rolelogic.models.reasoner import Reasoner

Named = tuple[int, str, Row]  # a problem, a hidden predicate and its arguments
_KEPT = 8  # programs of the bisection that stay compiled for the next batch


@dataclass(frozen=True, slots=True)
class Change:
    gained: bool
    causes: list[Place] = field(default_factory=list)
    indirect: bool = False  # the causes acted on another atom, which made way or took its place


@dataclass(frozen=True)
class Edit:
    """`sources` with and without the files that are named in `added`."""

    sources: Sources
    added: Collection[str]
    evidence: Collection[str]
    weights: Weights
    queries: Sequence[str] = ()
    earlier: Reasoner | None = None  # `before`, where the caller has it already

    @cached_property
    def before(self) -> Reasoner:
        kept = (s for s in self.sources.statements if not self._is_added(s))
        return self.earlier or self._reasoner(kept)

    def _is_added(self, statement: Statement) -> bool:
        return place_of(statement).source.name in self.added

    def _reasoner(self, statements: Iterable[Statement]) -> Reasoner:
        sources = self.sources.copy()
        sources.statements = list(statements)
        return Reasoner(check(sources, self.evidence), self.weights, self.queries)

    def changes(self, before: Inspection, after: Inspection) -> dict[Named, Change]:
        """The atoms that are true in only one of two inspections of the same problems."""
        old, new = _true(before), _true(after)
        conflicts = before.reasoning.solution.conflicts | after.reasoning.solution.conflicts
        found = {n: Change(n in new) for n in sorted(old ^ new) if n[0] not in conflicts}
        self._direct(found, before, after)
        _make_way(found, after)
        self._follow(found, before, after)
        self._redefined(found, after)
        return found

    def _direct(self, found: dict[Named, Change], before: Inspection, after: Inspection) -> None:
        """An added rule proposed the atom, pushed its score that way, or would be broken."""
        atoms = {name: atom for name in found if (atom := after.find(*name)) is not None}
        formulae = after.program.formulae
        own = {n for n, formula in enumerate(formulae) if formula.place.source.name in self.added}
        scored = contributions(after, list(atoms.values()), own)
        new = [atom for name, atom in atoms.items() if before.find(*name) is None]
        proposed = proposals(after, new, self.added)
        binding = any(not after.program.is_local(formulae[n]) for n in own)
        for name, atom in atoms.items():
            sign = 1 if found[name].gained else -1
            places = [c.place for c in scored[atom] if sign * c.amount > 0]
            places += proposed.get(atom, ())
            places += (v.place for v in obstacles(after, atom)) if binding else ()
            found[name].causes.extend(
                dict.fromkeys(p for p in places if p.source.name in self.added)
            )

    def _follow(self, found: dict[Named, Change], before: Inspection, after: Inspection) -> None:
        """An atom that a constraint ties to a changed one has that one's causes."""
        ties: dict[Named, set[Named]] = {name: set() for name in found}
        open_ = {name[0] for name, change in found.items() if not change.causes}
        for name in (name for name in found if name[0] in open_):
            for side in (before, after):
                atom = side.find(*name)
                for violation in obstacles(side, atom) if atom is not None else ():
                    for other in ((name[0], *side.names[a]) for a in violation.atoms):
                        if other in found:
                            ties[name].add(other)
                            ties[other].add(name)
        while spread := {
            name: causes
            for name in found
            if not found[name].causes
            if (causes := [p for other in sorted(ties[name]) for p in found[other].causes])
        }:
            for name, causes in spread.items():
                found[name] = Change(found[name].gained, list(dict.fromkeys(causes)), True)

    @cached_property
    def _redefinitions(self) -> tuple[list[Statement], list[Definition | Rule]]:
        """All else; and line by line, what is added to the predicates that the model has."""
        rest: list[Statement] = []
        lines: list[Definition | Rule] = []
        for statement in self.sources.statements:
            head = head_of(statement)
            known = head is not None and head.predicate in self.before.program.predicates
            if known and self._is_added(statement):
                rule: Any = statement
                lines += tables.instances(rule) if rule.table else [rule]
            else:
                rest.append(statement)
        return rest, sorted(lines, key=lambda s: (s.place.source.rank, s.place.line))

    @cached_property
    def _with_first(self) -> Callable[[int], Reasoner]:
        rest, lines = self._redefinitions
        return lru_cache(_KEPT)(lambda count: self._reasoner([*rest, *lines[:count]]))

    def _redefined(self, found: dict[Named, Change], after: Inspection) -> None:
        """The rest came through the model's own rules: bisect the added facts and definitions."""
        _, lines = self._redefinitions

        def settled(names: list[Named], count: int) -> set[Named]:
            """Those that have changed once the first `count` lines are in."""
            problems = sorted({name[0] for name in names})
            trial = Inspection(self._with_first(count), [after.problems[k] for k in problems])
            true = {(problems[k], name, row) for k, name, row in _true(trial)}
            return {name for name in names if (name in true) == found[name].gained}

        def bisect(names: list[Named], low: int, high: int) -> None:
            if high - low == 1:
                for name in names:
                    found[name].causes.append(lines[low].place)
            elif names:
                middle = (low + high) // 2
                early = settled(names, middle)
                bisect([name for name in names if name in early], low, middle)
                bisect([name for name in names if name not in early], middle, high)

        waiting = [name for name, change in found.items() if not change.causes]
        if waiting and lines:
            without = settled(waiting, 0)
            bisect([name for name in waiting if name not in without], 0, len(lines))


def _make_way(found: dict[Named, Change], after: Inspection) -> None:
    """The commonest tie needs no search: one label of a site gave way to another."""
    exclusive = after.reasoner.grounder.compiled.exclusions
    sites = {(k, name, row[:-1]): c.causes for (k, name, row), c in found.items() if c.causes}
    for (k, name, row), change in found.items():
        if name in exclusive and not change.causes and (causes := sites.get((k, name, row[:-1]))):
            found[k, name, row] = Change(change.gained, [*causes], True)


def place_of(statement: Statement) -> Place:
    return statement.signature.place if isinstance(statement, Declaration) else statement.place


def _true(inspection: Inspection) -> set[Named]:
    true = inspection.world.nonzero()[0].tolist()
    return {(inspection.problem_of[atom], *inspection.names[atom]) for atom in true}
