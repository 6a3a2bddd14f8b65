"""Why some words were not given a role: the step at which that label fell out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rolelogic.inspection.alternatives import alternative
from rolelogic.inspection.cases import Case, parts
from rolelogic.inspection.contributions import contributions
from rolelogic.inspection.explanations import (
    Entry,
    account,
    broken,
    entries,
    in_the_way,
    indented,
    ledger,
    number,
    places,
)
from rolelogic.inspection.failures import Failure, atom_of, failures, matches, negated, proofs
from rolelogic.inspection.proposals import patterns, proposals
from rolelogic.inspection.rules import is_mined, value_of
from rolelogic.language.diagnostics import Place, nearest
from rolelogic.language.formulae import Atom, Constant, Not, written
from rolelogic.language.printer import constant_text
from rolelogic.language.program import Clause, Row
from rolelogic.rule_files import short_name
from rolelogic.syntax.document import Sentence

_VALUES = 6  # the most that a line lists


def occurrences(sentence: Sentence, text: str) -> list[tuple[int, int]]:
    """The runs of whole words that read as `text`, whatever their case and spacing."""
    wanted, found = "".join(text.lower().split()), []
    words = ["".join(word.lower().split()) for word in sentence.words]
    for start in range(len(words)):
        joined, end = "", start
        while end < len(words) and joined != wanted and wanted.startswith(joined):
            joined, end = joined + words[end], end + 1
        if wanted and joined == wanted:
            found.append((start, end))
    return found


def concerns(case: Case, role: str) -> bool:
    """Whether the case can say why its words lack `role`, for the trigger that it is about."""
    named = case.trigger is None or case.triggers or occurrences(case.sentence, case.trigger)
    return bool(named) and case.answers_for(role)


@dataclass(frozen=True, slots=True)
class WhyNot:
    case: Case
    role: str
    added: Collection[str] = ()  # the names of the user's rule files
    everything: bool = False

    def lines(self, text: str) -> Iterator[str]:
        case = self.case
        yield from (case.heading, "")
        if conflict := case.conflict():
            yield from (*conflict, "")
            return
        if case.TRIGGER and not case.triggers:
            yield from (*indented(2, self._no_trigger()), "")
            return
        for span in occurrences(case.sentence, text):
            nodes = case.nodes_at(span)
            meant = list(case.meant(self.role, nodes)) if nodes else []
            if not nodes:
                yield from (*indented(2, self._no_constituent(*span)), "")
            elif not meant:
                advice = "ask why its trigger lacks an event type"
                yield from (f"  No event: none here could have {self.role}; {advice}.", "")
            for name, rows in meant:
                p, i, _ = parts(rows[0])
                words = f" {case.quoted(i)}" * (name != case.TYPE)
                yield f"  {case.words(p)} ({case.VARIABLE} = {p}), {self.role}{words}"
                yield from (*indented(4, self._verdict(name, rows)), "")

    def _no_trigger(self) -> Iterator[str]:
        case = self.case
        if case.trigger is None:
            yield "No predicate: no word of this sentence is a trigger."
        for start, _ in occurrences(case.sentence, case.trigger or ""):
            p = case.nodes_at((start, start + 1))[-1]
            yield f"No predicate: {case.node(p)} is not a trigger."
            yield from indented(2, self.underived(case.TRIGGER or "", (p,)))

    def _no_constituent(self, start: int, end: int) -> Iterator[str]:
        case = self.case
        spans = {i: case.span(i) for i in case.nodes}
        around = max(i for i, (a, b) in spans.items() if a <= start and end <= b)
        within = {i for i, (a, b) in spans.items() if start <= a and b <= end}
        pieces = [i for i in sorted(within) if case.nodes[i].parent not in within]
        text = case.sentence.phrase(start, end)
        yield f'No constituent: no node has just the words "{text}", so no rule can label them.'
        yield f"  The smallest node around them: {case.node(around)}"
        yield f"  The largest within them: {', '.join(map(case.node, pieces))}"

    def _verdict(self, name: str, rows: Sequence[Row]) -> Iterator[str]:
        """Nodes that have the same words are judged by the one that came nearest to the role."""
        case, inspection = self.case, self.case.inspection
        found = (inspection.find(case.problem, name, row) for row in rows)
        atoms = [atom for atom in found if atom is not None]
        given = any(inspection.world[atom] for atom in atoms)
        if atoms:
            atom = max(atoms, key=lambda a: (inspection.world[a], inspection.scores[a]))
            row = inspection.names[atom][1]
            yield from self._given(atom) if given else self._lost(atom)
        else:
            bound = inspection.program.hidden[name].bound
            possible = self._passing(bound, rows)
            if not possible:
                what = "trigger" if name == case.TYPE else "argument of this trigger"
                yield f"Impossible: {case.node(rows[0][-2])} can be no {what}."
                reasons = self.underived(bound or "", rows[0])
                yield from indented(2, islice(reasons, None if self.everything else 1))
                return
            unpruned = self._passing(case.UNPRUNED if name == case.LINK else None, possible)
            row = (unpruned or possible)[0]
            yield from self._unproposed(name, row) if unpruned else self._pruned(row)
        yield from self._own_rules(name, row, against=given)

    def _passing(self, name: str | None, rows: Sequence[Row]) -> Sequence[Row]:
        inspection, problem = self.case.inspection, self.case.problem
        predicate = inspection.program.predicates.get(name or "")
        if predicate is None:
            return rows
        tests = [Atom(predicate.name, tuple(map(Constant, r[: predicate.arity]))) for r in rows]
        answers = inspection.ask(tests, [problem])
        return [row for row, answer in zip(rows, answers, strict=True) if answer[problem]]

    def _given(self, atom: int) -> Iterator[str]:
        inspection = self.case.inspection
        found, proposed = contributions(inspection, [atom]), proposals(inspection, [atom])
        yield "It was given this role."
        yield from account(self.case, atom, found, proposed, self.everything)

    def _lost(self, atom: int) -> Iterator[str]:
        case, inspection = self.case, self.case.inspection
        other, (p, i, _) = alternative(inspection, atom), case.parts(atom)
        candidate = f"it was a candidate (i = {i}) with score {number(inspection.scores[atom])}."
        if other.forbidden:
            yield f"Forbidden: {candidate}"
            yield from (f"  By {broken(case, violation)}" for violation in other.forbidden)
            return
        winners = (f"{case.label(a, p)} ({number(inspection.scores[a])})" for a in other.lost)
        winner = ", ".join(winners) or "no role (+0.00)"
        yield f"Lost by {other.margin:.2f} to {winner}: {candidate}"
        yield from indented(2, (*in_the_way(case, atom), *case.notes(atom)))
        for also in (a for a in other.gained if a != atom):
            yield f"  With it would come {case.label(also, p)} ({number(inspection.scores[also])})"
        net: dict[tuple[Place, str], Entry] = {}
        for one, found in contributions(inspection, [*other.gained, *other.lost]).items():
            for entry in entries(case, found):
                key, amount = (entry.place, entry.text), entry.amount
                amount *= 1 if one in other.gained else -1
                net[key] = replace(entry, amount=amount + (net[key].amount if key in net else 0))
        total = sum(entry.amount for entry in net.values())
        balance = number(total, self.everything)
        yield f"  The formulae that favour it (+) and what won (-), {balance} in all:"
        yield from indented(4, ledger(list(net.values()), total, self.everything))
        yield f"  Proposed by {places(proposals(inspection, [atom])[atom], self.everything)}"

    def _pruned(self, row: Row) -> Iterator[str]:
        yield f"Pruned: the shipped patterns do not look at {self.case.node(row[-2])}."
        yield from indented(2, self.underived(self.case.UNPRUNED or "", row))

    def _unproposed(self, name: str, row: Row) -> Iterator[str]:
        case, inspection, book = self.case, self.case.inspection, self.case.inspection.book
        yield f"No pattern proposed {self.role} for {case.node(row[-2])}."
        named = map(inspection.names.__getitem__, inspection.atoms_of(case.problem))
        others = sorted(str(own[-1]) for n, own in named if (n, own[:-1]) == (name, row[:-1]))
        yield f"  Proposed for it: {', '.join(others) or 'nothing'}"
        known = inspection.reasoner.weights.labels
        if self.role not in known:
            close = nearest(self.role, known)
            yield f"  Training never saw {self.role}{f'; did you mean {close}?' if close else '.'}"
        found = [one for one in patterns(inspection.program, name) if matches(one.rule.head, row)]
        results = failures(inspection, case.problem, [one.rule for one in found], row)
        for one in (one for one, failure in zip(found, results, strict=True) if failure is None):
            held_back = [f for f in failures(inspection, case.problem, one.context, row) if f]
            for failure in held_back[:1]:
                file = short_name(one.rule.place.source.name)
                yield f"  A pattern of {file} matches, but is held back:"
                yield from indented(4, self._failure(failure))
        shipped = [
            rule
            for one in found
            if not (is_mined(one.rule.place) or self._is_own(one.rule.place))
            if not one.is_facts
            for rule in book.each_line(one.rule)
            if matches(rule.head, row)
        ]
        for failure in filter(None, failures(inspection, case.problem, shipped, row)):
            yield from indented(2, self._failure(failure))

    def _is_own(self, place: Place) -> bool:
        """Whether the rule there is in an added file, or has a weight that someone wrote."""
        formulae = self.case.inspection.program.formulae
        return place.source.name in self.added or any(
            f.place == place and not f.learned for f in formulae
        )

    def _own_rules(self, name: str, row: Row, against: bool) -> Iterator[str]:
        """The user's rules that would have spoken for the label, or `against` it, and did not."""
        inspection = self.case.inspection
        proposing = () if against else patterns(inspection.program, name)
        rules = {one.rule.place: one.rule for one in proposing}
        for formula in inspection.program.formulae:
            head = formula.head
            opposes = isinstance(formula.core, Not) != ((formula.weight or 0) < 0)
            if head and head.predicate == name and opposes == against:
                rules[formula.place] = Clause(head, formula.guard, formula.place)
        own = [
            line
            for rule in rules.values()
            if self._is_own(rule.place) and not is_mined(rule.place)
            for line in inspection.book.each_line(rule)
            if matches(line.head, row)
        ]
        for failure in filter(None, failures(inspection, self.case.problem, own, row)):
            yield "Your rule did not fire:"
            yield from indented(2, self._failure(failure, deeper=True))

    def underived(self, name: str, row: Row) -> Iterator[str]:
        """Why none of the definitions of `name` gives `row`."""
        inspection = self.case.inspection
        predicate = inspection.program.predicates[name]
        row = row[: predicate.arity]
        lines = (line for rule in predicate.clauses for line in inspection.book.each_line(rule))
        rules = [rule for rule in lines if matches(rule.head, row) and not is_mined(rule.place)]
        for failure in filter(None, failures(inspection, self.case.problem, rules, row)):
            yield from self._failure(failure, deeper=self.everything and name != self.case.TRIGGER)

    def _failure(self, failure: Failure, deeper: bool = False) -> Iterator[str]:
        case, inspection, condition = self.case, self.case.inspection, failure.condition
        tried = [
            ", ".join(
                f"{written(n)} = {case.value(v, failure.kinds[n][0])}" for n, v in one.items()
            )
            for one in failure.tried
        ]
        values = f" with {_listed(tried)}" if any(tried) else ""
        yield f"{failure.place}: {inspection.book.text(condition, {})} fails{values}"
        if failure.instead and (atom := atom_of(condition)):
            types = inspection.program.predicates[atom.predicate].types
            rows = (
                ", ".join([*map(constant_text, row[:-1]), case.value(row[-1], types[-1])])
                for row in failure.instead
            )
            facts = [f"{atom.predicate}({row})" for row in rows]
            yield f"  What holds instead: {_listed(facts)}"
        if fact := negated(failure):
            for place, text in proofs(inspection, case.problem, *fact):
                yield f"  {fact[0]} holds by {place}: {text}"
        elif deeper and (fact := self._defined(failure)):
            yield from indented(2, replace(self, everything=False).underived(*fact))

    def _defined(self, failure: Failure) -> tuple[str, Row] | None:
        """The fact that failed, where it is one fact, and nothing near it shows why."""
        atom = failure.condition
        if not isinstance(atom, Atom) or failure.instead or len(failure.tried) != 1:
            return None
        row = [value_of(term, failure.tried[0]) for term in atom.parts]
        if None in row or atom.predicate not in self.case.inspection.program.predicates:
            return None
        return atom.predicate, tuple(value for value in row if value is not None)


def _listed(items: Sequence[str]) -> str:
    more = f"; and {len(items) - _VALUES} more" if len(items) > _VALUES else ""
    return "; ".join(items[:_VALUES]) + more
