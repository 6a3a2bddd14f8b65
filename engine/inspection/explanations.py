"""Why each label was given, in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rolelogic.inspection.alternatives import Violation, alternative, obstacles
from rolelogic.inspection.cases import Case
from rolelogic.inspection.contributions import Contribution, contributions, rounded
from rolelogic.inspection.proposals import proposals
from rolelogic.inspection.rules import RuleBook
from rolelogic.language.diagnostics import Place

_FOR, _AGAINST, _PATTERNS = 3, 2, 2  # how many a brief account shows
_ALIGNED = 56


@dataclass(frozen=True, slots=True)
class Entry:
    amount: float
    source: Contribution
    book: RuleBook

    @property
    def text(self) -> str:
        """Made on demand, as a brief account shows few of them."""
        return self.source.conditions(self.book)

    @property
    def place(self) -> Place:
        return self.source.place

    @property
    def expert(self) -> bool:
        return not self.source.formula.learned


def explain(cases: Sequence[Case], everything: bool = False) -> Iterator[str]:
    """`cases` are of one inspection."""
    if not cases:
        return
    inspection, labels = cases[0].inspection, [atom for case in cases for atom in case.labels]
    found, proposed = contributions(inspection, labels), proposals(inspection, labels)
    for case in cases:
        yield from (case.heading, "")
        if conflict := case.conflict():
            yield from (*conflict, "")
            continue
        if outcome := list(case.outcome()):
            yield from (*indented(2, outcome), "")
        elif not case.active:
            yield from (f"  (no {'events' if case.TYPE else 'predicates'})", "")
        for p in case.active:
            yield f"  {case.words(p)} ({case.VARIABLE} = {p})"
            own = [atom for atom in case.labels if case.parts(atom)[0] == p]
            for atom in own:
                yield from indented(4, account(case, atom, found, proposed, everything))
            if not own:
                yield f"    (no {'event' if case.TYPE else 'arguments'})"
            yield from indented(4, _overruled(case, p))
            yield ""


def accounts(cases: Sequence[Case], atoms: Sequence[int]) -> dict[int, list[str]]:
    """The brief account of each of these labels. `cases` are all those of an inspection."""
    inspection = cases[0].inspection
    found, proposed = contributions(inspection, atoms), proposals(inspection, atoms)
    return {
        atom: list(account(cases[inspection.problem_of[atom]], atom, found, proposed, False))
        for atom in atoms
    }


def account(
    case: Case,
    atom: int,
    found: Mapping[int, Sequence[Contribution]],
    proposed: Mapping[int, Sequence[Place]],
    everything: bool,
) -> Iterator[str]:
    """Of a label that was given."""
    score = float(case.inspection.scores[atom])
    yield f"{_titled(case, atom)}: score {number(score, everything)}"
    yield from indented(2, ledger(entries(case, found[atom]), score, everything))
    yield from indented(2, case.notes(atom))
    yield f"  Proposed by {places(proposed[atom], everything)}"
    if score <= 0:
        for needing in obstacles(case.inspection, atom):
            yield f"  Given despite its score, for {broken(case, needing)}"
    yield f"  {_runner_up(case, atom)}"


def _titled(case: Case, atom: int) -> str:
    return case.label(atom) + f" (i = {case.parts(atom)[1]})" * case.is_link(atom)


def entries(case: Case, found: Iterable[Contribution]) -> list[Entry]:
    return [Entry(one.amount, one, case.inspection.book) for one in found]


def ledger(items: Sequence[Entry], total: float, everything: bool) -> Iterator[str]:
    """A line for each amount, or for the largest and the rest. As printed, they make `total`."""
    items = sorted((e for e in items if e.amount), key=lambda e: -e.amount)
    telling = [
        everything or e.expert or (k < _FOR if e.amount > 0 else k >= len(items) - _AGAINST)
        for k, e in enumerate(items)
    ]
    shown = [e for e, kept in zip(items, telling, strict=True) if kept]
    lines = [(e.amount, e.text, str(e.place)) for e in shown]
    rest = [e.amount for e, kept in zip(items, telling, strict=True) if not kept]
    for side, amounts in (
        ("for", [a for a in rest if a > 0]),
        ("against", [a for a in rest if a < 0]),
    ):
        if amounts:
            lines.append((sum(amounts), f"{len(amounts)} more {side}", ""))
    width = min(_ALIGNED, max((len(text) for _, text, _ in lines), default=0))
    amounts = rounded([amount for amount, _, _ in lines], total, _digits(everything))
    for amount, (_, text, place) in zip(amounts, lines, strict=True):
        yield f"{number(amount, everything)}  {text:<{width}}  {place}".rstrip()


def number(amount: float, everything: bool = False) -> str:
    return f"{amount:+.{_digits(everything)}f}"


def _digits(everything: bool) -> int:
    return 4 if everything else 2


def places(found: Sequence[Place], everything: bool = False) -> str:
    shown = found if everything else found[:_PATTERNS]
    more = f" and {len(found) - len(shown)} more" if len(found) > len(shown) else ""
    return ", ".join(map(str, shown)) + more


def broken(case: Case, violation: Violation) -> str:
    kind = (
        "the hard rule"
        if violation.weight is None
        else f"the rule of weight {violation.weight:.3g}"
    )
    text = case.inspection.book.formula_text(violation.formula, violation.values)
    return f"{kind} {violation.place}: {text}"


def in_the_way(case: Case, atom: int) -> Iterator[str]:
    """The formulae that a label which was not given would break, with the labels that were."""
    inspection, p = case.inspection, case.parts(atom)[0]
    distinct = {
        (violation.place, tuple(a for a in violation.atoms if inspection.world[a])): violation
        for violation in obstacles(inspection, atom)
    }
    for (_, rivals), violation in distinct.items():
        named = (f"{case.label(a, p)} ({number(inspection.scores[a])})" for a in rivals)
        start = f"It cannot stand with {', '.join(named)}, by" if rivals else "It breaks"
        yield f"{start} {broken(case, violation)}"


def _runner_up(case: Case, atom: int) -> str:
    other, p = alternative(case.inspection, atom), case.parts(atom)[0]
    if other.forbidden:
        return f"No runner-up: required by {places([v.place for v in other.forbidden], True)}"
    changes = [case.label(a, p) for a in other.gained]
    sites = case.inspection.atoms.site_of
    if sites[atom] not in sites[list(other.gained)]:
        plain = case.is_link(atom) and not case.IS_SEQUEL
        changes.insert(0, "no role for these words" if plain else f"no {case.label(atom)}")
    changes += [f"no {case.label(a, p)}" for a in other.lost if a != atom]
    return f"Runner-up, {other.margin:.2f} behind: {', '.join(changes)}"


def _overruled(case: Case, p: int) -> Iterator[str]:
    """For each node whose best role by its own score was not given, what prevented that."""
    scores, world = case.inspection.scores, case.inspection.world
    by_site: dict[int, list[int]] = {}
    for atom in (a for a in case.atoms if case.parts(a)[0] == p):
        by_site.setdefault(case.inspection.atoms.site_of[atom], []).append(atom)
    for atoms in by_site.values():
        best = max(atoms, key=lambda a: (scores[a], world[a]))
        if scores[best] > 0 and not world[best]:
            yield f"Overruled: {_titled(case, best)}, score {number(scores[best])}"
            yield from indented(2, in_the_way(case, best))


def indented(depth: int, lines: Iterable[str]) -> Iterator[str]:
    return (" " * depth + line for line in lines)
