"""How often each rule had a part to play, over any number of inspections."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rolelogic.inspection.contributions import contributions
from rolelogic.inspection.couplings import couplings, question
from rolelogic.inspection.inspection import Inspection
from rolelogic.inspection.proposals import patterns, proposals
from rolelogic.inspection.queries import asked
from rolelogic.inspection.rules import RuleBook, applied, is_mined
from rolelogic.language.diagnostics import Place
from rolelogic.language.formulae import Formula, conjoin, mentions
from rolelogic.rule_files import short_name

PATTERN, FORMULA, CONSTRAINT = "pattern", "formula", "constraint"
TIMED = 32  # problems; each rule is run again for its time


class Tally(NamedTuple):
    """The mined rules of one file and kind are counted together."""

    rule: str
    kind: str
    groundings: int
    on_labels: int | None  # of a pattern or formula: those whose atom is true in the best world
    violations: int | None  # of a constraint: those that inference found broken on its way
    microseconds: int  # for a problem: what its conditions take when they run alone
    text: str


@dataclass(slots=True)
class Summary:
    book: RuleBook
    unseen: Container[str] = ()  # hidden predicates that are decided outside the inspections
    _groundings: Counter[tuple[Place, str]] = field(default_factory=Counter)
    _decisive: Counter[tuple[Place, str]] = field(default_factory=Counter)
    _seconds: dict[tuple[Place, str], float] = field(default_factory=dict)

    def add(self, inspection: Inspection, problems: Sequence[int], atoms: Sequence[int]) -> None:
        program, world = inspection.program, inspection.world
        if atoms and not self._seconds:
            self._time(inspection, atoms)
        for atom, places in proposals(inspection, atoms).items():
            for place in places:
                self._count(place, PATTERN, 1, int(world[atom]))
        tabled = {n for n, f in enumerate(program.formulae) if f.table and not is_mined(f.place)}
        for atom, found in contributions(inspection, atoms, tabled).items():
            for one in found:
                self._count(one.place, FORMULA, 1, int(world[atom]))
        wanted = np.zeros(len(world), np.intp)
        wanted[list(atoms)] = 1
        by_atom = wanted, wanted * world
        sites = len(inspection.atoms.sites)
        by_site = [np.bincount(inspection.atoms.site_of, counts, sites) for counts in by_atom]
        for features in inspection.reasoning.ground.features:
            if features.formula not in tabled:
                counts = by_site if features.each_label else by_atom
                total, true = (int(column[features.rows].sum()) for column in counts)
                self._count(program.formulae[features.formula].place, FORMULA, total, true)
        firsts = {(inspection.problem_of[a], inspection.names[a][1][0]) for a in atoms}
        for tie in couplings(inspection, problems, range(len(program.formulae))):
            if any(first is None or (tie.problem, first) in firsts for first in tie.firsts):
                self._count(tie.place, CONSTRAINT, 1, tie.enforced)

    def _time(self, inspection: Inspection, atoms: Sequence[int]) -> None:
        """Lines of one shape run as one rule, and each is given an equal share."""
        sample = set(sorted({inspection.problem_of[atom] for atom in atoms})[:TIMED])
        timed = list(_conditions(self.book, self.unseen))
        about = (atom for atom in atoms if inspection.problem_of[atom] in sample)
        spent = inspection.seconds([body for _, _, body in timed], about)
        for (places, kind, _), seconds in zip(timed, spent, strict=True):
            for key in ((_grouped(place), kind) for place in places):
                self._seconds[key] = self._seconds.get(key, 0) + seconds / len(sample) / len(places)

    def _count(self, place: Place, kind: str, groundings: int, decisive: int) -> None:
        self._groundings[_grouped(place), kind] += groundings
        self._decisive[_grouped(place), kind] += decisive

    def tallies(self, wanted: Callable[[Place], bool] = lambda _: True) -> Iterator[Tally]:
        keys = {
            (_grouped(place), kind)
            for place, kind in rules(self.book, self.unseen)
            if wanted(place)
        }
        for key in sorted(keys, key=lambda k: (k[0].source.rank, k[0].line, k[1])):
            (place, kind), decisive = key, self._decisive[key]
            on_labels, violations = (None, decisive) if kind == CONSTRAINT else (decisive, None)
            if is_mined(place):
                name, text = short_name(place.source.name), f"all the mined {kind}s"
            else:
                name, text = str(place), place.source.lines[place.line - 1].strip()
            time = round(1e6 * self._seconds.get(key, 0))
            yield Tally(name, kind, self._groundings[key], on_labels, violations, time, text)


def rules(book: RuleBook, unseen: Container[str] = ()) -> Iterator[tuple[Place, str]]:
    """Where each pattern and formula begins, and its kind."""
    return ((place, kind) for places, kind, _ in _conditions(book, unseen) for place in places)


def _conditions(
    book: RuleBook, unseen: Container[str]
) -> Iterator[tuple[list[Place], str, Formula]]:
    program = book.program
    for formula in (f for f in program.formulae if not mentions(f.core, unseen)):
        places = book.places(formula.place, formula.guard)
        if formula.head and program.is_local(formula):
            yield places, FORMULA, conjoin([asked(formula.head), formula.guard])
        else:
            yield places, CONSTRAINT, question(program, formula)
    for name in (name for name in program.hidden if name not in unseen):
        head = program.predicates[name].atom()
        for pattern in (p for p in patterns(program, name) if not p.is_facts):
            body = conjoin(applied(rule, head.parts) for rule in (*pattern.context, pattern.rule))
            yield book.places(pattern.rule.place, pattern.rule.body), PATTERN, body


def _grouped(place: Place) -> Place:
    return Place(place.source, 1 if is_mined(place) else place.line)
