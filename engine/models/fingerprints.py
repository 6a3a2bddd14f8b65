"""What weights were trained for, so that a model can say which formulae need training again."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rolelogic.language.diagnostics import Diagnostic
from rolelogic.language.formulae import And, Atom, Formula, Not, atoms, conjoin, conjuncts
from rolelogic.language.identity import MODULUS, Keys, digest, identify
from rolelogic.language.program import Predicate, Program, Weighted

_NAMED = 3


@dataclass(frozen=True, slots=True)
class Fingerprints:
    formulae: Keys  # the identity of each learned rule
    definitions: dict[str, str]  # of each predicate that those rest on


UNTRAINED = Fingerprints(np.zeros(0, np.uint64), {})


def fingerprints(program: Program) -> Fingerprints:
    learned = [f for f in program.formulae if f.learned]
    identities = np.concatenate([np.zeros(0, np.uint64), *map(program.row_identities, learned)])
    needed = program.needed_by(set().union(*map(_conditions, learned)))
    names = sorted(name for name in needed if " " not in name)
    prints = {name: f"{_fingerprint(program, program.predicates[name]):016x}" for name in names}
    return Fingerprints(np.sort(identities), prints)


def needs_training(program: Program, trained: Fingerprints) -> Iterator[Diagnostic]:
    now = fingerprints(program)
    new = set(now.formulae.tolist()).difference(trained.formulae.tolist())
    learned = [f for f in program.formulae if f.learned]
    for formula in learned if new else ():
        rows = zip(
            program.row_identities(formula).tolist(), program.row_places(formula), strict=True
        )
        if places := [place for identity, place in rows if identity in new]:
            others = f", and so do {len(places) - 1} more of its shape" * (len(places) > 1)
            advice = "until `train` it has no effect; or give it a weight of its own"
            yield Diagnostic(places[0], f"this formula needs training{others}", advice, "warning")
    waived = program.predicates.get("keeps_weights")  # rules may say that a change does no harm
    for name, mark in now.definitions.items():
        if trained.definitions.get(name, mark) != mark and not (waived and (name,) in waived.facts):
            resting = [str(f.place) for f in learned if name in program.needed_by(_conditions(f))]
            listed = ", ".join(resting[:_NAMED]) + ", …" * (len(resting) > _NAMED)
            problem = f"{name} has changed, so {len(resting)} formula(e) need training: {listed}"
            advice = "their weights were learned with its earlier definition"
            yield Diagnostic(program.predicates[name].place, problem, advice, "warning")


def _conditions(formula: Weighted) -> set[str]:
    """More candidates leave the weights as good as they were, so `from` does not count."""
    names = {atom.predicate for atom in atoms(And((formula.guard, formula.core)))}
    return {name for name in names if " " not in name}


def _fingerprint(program: Program, predicate: Predicate) -> int:
    total = digest("\n".join(sorted(map(repr, predicate.facts))))
    for position, clause in enumerate(predicate.clauses):
        tables = {a.predicate for a in atoms(clause.body) if " " in a.predicate}
        body = _without(clause.body, tables)
        mark = identify(And((Not(clause.head), body)), {}).key()
        mark += sum(_fingerprint(program, program.predicates[name]) for name in tables)
        total += digest(f"{mark % MODULUS} {position if predicate.results else 0}")
    return total % MODULUS


def _without(body: Formula, tables: set[str]) -> Formula:
    """A table's name holds its place in the file, which is no part of its meaning."""
    return conjoin(
        Atom("table", c.parts) if isinstance(c, Atom) and c.predicate in tables else c
        for c in conjuncts(body)
    )
