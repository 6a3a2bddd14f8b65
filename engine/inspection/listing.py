"""The ground program of some sentences as records, which are printed or exported as tables."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rolelogic.inspection.cases import Case, Node
from rolelogic.inspection.contributions import contributions
from rolelogic.inspection.couplings import couplings
from rolelogic.inspection.facts import facts_in_use, facts_of
from rolelogic.inspection.proposals import proposals
from rolelogic.inspection.rules import fact_text
from rolelogic.language.diagnostics import Place
from rolelogic.language.formulae import And, mentions
from rolelogic.language.program import Program, Weighted


class Fact(NamedTuple):
    predicate: str
    fact: str


class Candidate(NamedTuple):
    trigger_node: int
    trigger: str
    node: int
    text: str
    role: str
    score: float
    given: bool
    proposed_by: str


class Grounded(NamedTuple):
    trigger_node: int | None  # these three are None for a constraint
    node: int | None
    role: str | None
    weight: float | None  # None for a hard formula; for a local one, what it adds to the score
    enforced: bool
    rule: str
    formula: str


@dataclass(frozen=True, slots=True)
class Listing:
    case: Case
    tree: list[Node] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    formulae: list[Grounded] = field(default_factory=list)


SECTIONS: dict[str, Sequence[str]] = {
    "tree": Node._fields,
    "facts": Fact._fields,
    "candidates": Candidate._fields,
    "formulae": Grounded._fields,
}


@dataclass(frozen=True, slots=True)
class Choice:
    """What to list. With no filter and without `everything`, the formulae that had a say."""

    sections: Collection[str] = tuple(SECTIONS)
    rules: Sequence[str] = ()  # FILE or FILE:LINE
    predicates: Sequence[str] = ()
    added: Collection[str] = ()  # the names of the user's rule files
    everything: bool = False

    @property
    def brief(self) -> bool:
        return not (self.everything or self.rules or self.predicates)

    def has_rule(self, place: Place) -> bool:
        return not self.rules or any(names(rule, place) for rule in self.rules)


def names(rule: str, place: Place) -> bool:
    """Whether FILE or FILE:LINE names this place. The end of the file's path is enough."""
    file, colon, line = rule.rpartition(":")
    if not (colon and line.isdecimal()):
        file = rule
    elif int(line) != place.line:
        return False
    path = os.path.abspath(place.source.name)
    return os.path.abspath(file) == path or path.endswith(os.sep + file)


def listings(cases: Sequence[Case], choice: Choice) -> list[Listing]:
    """`cases` are of one inspection."""
    found = {case.problem: Listing(case) for case in cases}
    if not cases:
        return []
    inspection, atoms = cases[0].inspection, [atom for case in cases for atom in case.atoms]
    if "tree" in choice.sections:
        for listing in (one for one in found.values() if not one.case.IS_SEQUEL):
            listing.tree.extend(map(listing.case.nodes.__getitem__, listing.case.depths))
    if "facts" in choice.sections:
        facts = (
            facts_of(inspection, list(found), choice.predicates)
            if choice.predicates
            else facts_in_use(inspection, list(found), atoms)
        )
        for problem, rows in facts.items():
            found[problem].facts.extend(Fact(name, fact_text(name, row)) for name, row in rows)
    if "candidates" in choice.sections:
        for atom, places in proposals(inspection, atoms).items():
            if any(map(choice.has_rule, places)):
                listing = found[inspection.problem_of[atom]]
                listing.candidates.append(_candidate(listing.case, atom, places))
    if "formulae" in choice.sections:
        for problem, grounded in _formulae(cases, choice):
            found[problem].formulae.append(grounded)
    return list(found.values())


def _candidate(case: Case, atom: int, places: Sequence[Place]) -> Candidate:
    p, i, role = case.parts(atom)
    score, given = float(case.inspection.scores[atom]), bool(case.inspection.world[atom])
    by = ", ".join(map(str, places))
    return Candidate(p, case.words(p), i, case.words(i), role, score, given, by)


def _formulae(cases: Sequence[Case], choice: Choice) -> Iterator[tuple[int, Grounded]]:
    inspection = cases[0].inspection
    program, book = inspection.program, inspection.book
    wanted = [n for n, f in enumerate(program.formulae) if _mentions(program, f, choice.predicates)]
    if choice.rules:
        lines = {
            n: book.places(program.formulae[n].place, program.formulae[n].guard) for n in wanted
        }
        wanted = [n for n in wanted if any(map(choice.has_rule, lines[n]))]
    own = [
        n
        for n in wanted
        if program.formulae[n].weight is not None
        or program.formulae[n].place.source.name in choice.added
    ]
    atoms = [atom for case in cases for atom in case.atoms]
    strong = [
        a for a in atoms if not choice.brief or inspection.world[a] or inspection.scores[a] > 0
    ]
    local = contributions(inspection, sorted(set(atoms) - set(strong)), own)
    local |= contributions(inspection, strong, set(wanted))
    for case in cases:
        for atom in case.atoms:
            for one in local[atom]:
                idle = not one.amount and one.place.source.name not in choice.added
                if choice.has_rule(one.place) and not (choice.brief and idle):
                    text = book.formula_text(one.formula, one.values)
                    row = Grounded(*case.parts(atom), one.amount, False, str(one.place), text)
                    yield case.problem, row
    by_problem = {case.problem: case for case in cases}
    for tie in couplings(inspection, list(by_problem), own if choice.brief else wanted):
        case = by_problem[tie.problem]
        near = case.trigger is None or not tie.firsts.isdisjoint([None, *case.triggers])
        if (
            near
            and choice.has_rule(tie.place)
            and _mentions(program, tie.formula, choice.predicates)
        ):
            text = book.formula_text(tie.formula, tie.values)
            yield (
                tie.problem,
                Grounded(None, None, None, tie.weight, tie.enforced, str(tie.place), text),
            )


def _mentions(program: Program, formula: Weighted, predicates: Sequence[str]) -> bool:
    renamed = [h.candidates for h in program.hidden.values() if h.proposer in predicates]
    return not predicates or mentions(And((formula.guard, formula.core)), {*predicates, *renamed})
