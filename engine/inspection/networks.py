"""`ground` and `explain` for a Markov logic program of the user's own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from rolelogic.inference.clauses import HARD
from rolelogic.inference.effort import Outcome
from rolelogic.inference.ledger import Instance
from rolelogic.language.program import Row, Weighted
from rolelogic.language.quoting import place_of
from rolelogic.tasks.networks.inference import Inference, figure

SHOWN_GROUNDINGS, SHOWN_ATOMS = 10, 20


def ground_lines(
    inference: Inference, chosen: Callable[[Weighted], bool], most: int | None
) -> Iterator[str]:
    """The predicates, and for each chosen formula its size and at `most` so many groundings."""
    posed, ledger = inference.posed, inference.ledger
    program = posed.program
    undecided = Counter(name for name, _ in inference.atoms.named(np.arange(ledger.size)))
    yield "Predicates"
    for name, predicate in program.predicates.items():
        if name in program.hidden:
            true = len(posed.true[0][name])
            yield f"  {name}: open, {undecided[name]:,} to decide, {true:,} given as true"
        elif " " not in name and not predicate.clauses:
            true = len({*posed.problems[0].facts.get(name, ()), *predicate.facts})
            yield f"  {name}: closed, {true:,} true"
    full = ledger.in_full(inference.weights)
    clauses = sum(map(len, full.clauses))
    yield f"Formulae ({clauses:,} distinct clauses and {len(full.gates):,} other constraints)"
    for number, formula in enumerate(program.formulae):
        if not chosen(formula) or formula.weight == 0:
            continue
        weight = "hard" if formula.hard else "learned" if formula.learned else formula.weight
        yield f"  {formula.place}  {weight}  {posed.formula(formula, {})}"
        count, instances = ledger.in_any_world(number, inference.weights)
        if lazy := ledger.lazy_size(number):
            size = f"about {lazy:,.0f}" if lazy < HARD else "too many to count"
            yield f"    grounded only where a world violates it ({size} in all)"
        if count or not lazy:
            yield f"    {count:,} way{'s' * (count != 1)} to violate it"
        for instance in islice(instances, most):
            yield f"    {_line(inference, instance)}"
        if most and count > most:
            yield "    … (--all lists them)"


def explain_lines(inference: Inference, outcome: Outcome, everything: bool) -> Iterator[str]:
    """Of the query atoms that are true, and of those that the query names in full."""
    posed = inference.posed
    inferred = inference.true_atoms(outcome, given=False)
    named: list[tuple[str, Row]] = [
        (name, tuple(value for value in pattern if value is not None))
        for name, patterns in posed.patterns.items()
        for pattern in patterns
        if None not in pattern
    ]
    atoms = list(dict.fromkeys([*named, *inferred]))
    shown = atoms if everything else atoms[: max(SHOWN_ATOMS, len(named))]
    every = inference.atoms.named(np.arange(inference.ledger.size))
    numbers = {atom: number for number, atom in enumerate(every)}
    for atom in shown:
        if atom in numbers:
            yield from _flipped(inference, outcome, numbers[atom], posed.atom(*atom), everything)
        elif atom[1] in posed.true[0][atom[0]]:
            yield f"{posed.atom(*atom)} is true: the evidence says so."
        else:
            reason = "the evidence says so, or it is not among the atoms of its predicate"
            yield f"{posed.atom(*atom)} is false: {reason}."
    if len(shown) < len(atoms):
        yield f"… and {len(atoms) - len(shown):,} more: name one in --query, or pass --all."
    if not atoms:
        yield "No query atom was inferred. Name one in --query, to see why it is false."


def _flipped(
    inference: Inference, outcome: Outcome, number: int, text: str, everything: bool
) -> Iterator[str]:
    world = outcome.world
    assert world is not None
    other = world.copy()
    other[number] ^= True
    now, then = (inference.ledger.violated_at(w, number, inference.weights) for w in (world, other))
    keys = [{(i.formula, *i.values.items()) for i in found} for found in (now, then)]
    against = [i for i in now if (i.formula, *i.values.items()) not in keys[1]]
    support = [i for i in then if (i.formula, *i.values.items()) not in keys[0]]
    margin = sum(i.cost for i in support) - sum(i.cost for i in against)
    effect = "break a hard formula" if margin == HARD else f"change the cost by {figure(margin)}"
    value, opposite = ("true", "false") if world[number] else ("false", "true")
    yield f"{text} is {value}. To make it alone {opposite} would {effect}."
    yield from _listed(inference, "for", support, everything)
    yield from _listed(inference, "against", against, everything)


def _listed(
    inference: Inference, side: str, instances: Sequence[Instance], everything: bool
) -> Iterator[str]:
    ordered = sorted(instances, key=lambda instance: -instance.cost)
    shown = ordered if everything else ordered[:SHOWN_GROUNDINGS]
    for instance in shown:
        yield f"  {side:8}{_line(inference, instance)}"
    if rest := ordered[len(shown) :]:
        yield f"  {side:8}{_cost(sum(i.cost for i in rest)):>9}  in {len(rest):,} more"


def _line(inference: Inference, instance: Instance) -> str:
    formula = inference.posed.program.formulae[instance.formula]
    text = inference.posed.formula(formula, instance.values)
    wish = "  (a penalty)" if instance.truth else ""
    return f"{_cost(instance.cost):>9}  {place_of(formula, instance.values)}  {text}{wish}"


def _cost(cost: float) -> str:
    return "hard" if cost == HARD else figure(round(cost, 4))
