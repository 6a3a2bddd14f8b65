"""The integer program, stated as the cheapest changes to the world that the scores prefer.

Each variable has a preferred value, and flipping it costs the size of its score. A flip is worth
trying only if it mends a row that is broken, or that another such flip can break. That leaves
most of a problem settled, and the rest in small independent parts.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rolelogic.inference.constraints import Constraint


class Row(NamedTuple):
    """The `terms` of the flipped variables add up to `need` or more."""

    terms: dict[int, int]
    need: int
    formula: int


def as_row(constraint: Constraint, scores: Sequence[float]) -> Row:
    """`scores[v]` is the score of variable `v`. A score of zero prefers false."""
    least = need = constraint.least
    terms: dict[int, int] = {}
    for literals, size in ((constraint.literals, 1), (constraint.escapes, least)):
        for literal in literals:
            variable = abs(literal)
            if (scores[variable] > 0) == (literal > 0):
                need -= size
                terms[variable] = terms.get(variable, 0) - size
            else:
                terms[variable] = terms.get(variable, 0) + size
    return Row(terms, need, constraint.formula)


def parts(rows: Sequence[Row]) -> Iterator[dict[int, Row]]:
    """The independent parts: rows by their numbers, over the variables that are worth flipping."""
    harmed: dict[int, list[int]] = {}
    for number, row in enumerate(rows):
        for variable, size in row.terms.items():
            if size < 0:
                harmed.setdefault(variable, []).append(number)
    slack = [-row.need for row in rows]
    active = [number for number, spare in enumerate(slack) if spare < 0]
    live: dict[int, list[int]] = {}
    for number in active:  # which grows
        for variable, size in rows[number].terms.items():
            if size > 0 and variable not in live:
                live[variable] = []
                for other in harmed.get(variable, ()):
                    was_safe = slack[other] >= 0
                    slack[other] += rows[other].terms[variable]
                    if was_safe and slack[other] < 0:
                        active.append(other)
    reduced: dict[int, Row] = {}
    for number in active:
        terms, need, formula = rows[number]
        reduced[number] = Row({v: n for v, n in terms.items() if n and v in live}, need, formula)
        for variable in reduced[number].terms:
            live[variable].append(number)
    while reduced:
        number, row = reduced.popitem()
        part, layer = {number: row}, [row]
        for row in layer:  # which grows
            for other in (n for variable in row.terms for n in live.pop(variable, ())):
                if other in reduced:
                    part[other] = reduced.pop(other)
                    layer.append(part[other])
        yield part


class TooHard(Exception):
    """The search ran out of its budget."""


def search(rows: Sequence[Row], costs: Mapping[int, float], budget: int) -> list[int] | None:
    """The cheapest flips that meet every row, by branch and bound; None where there are none.

    `budget` is the number of branches to try before raising `TooHard`.
    """
    # The largest terms come first: once they are barred, the cheapest of the rest give a bound.
    menus = [sorted([(-n, costs[v], v) for v, n in row.terms.items() if n > 0]) for row in rows]
    touched: dict[int, list[tuple[int, int]]] = {variable: [] for variable in costs}
    for number, row in enumerate(rows):
        for variable, size in row.terms.items():
            touched[variable].append((number, size))
    best: list[int] | None = None
    limit = float("inf")

    def extend(flips: list[int], barred: set[int], needs: list[int], cost: float) -> None:
        nonlocal best, limit, budget
        budget -= 1
        if budget < 0:
            raise TooHard
        need = max(needs)
        if need <= 0:
            best, limit = flips, cost
            return
        menu = [entry for entry in menus[needs.index(need)] if entry[2] not in barred]
        barred = set(barred)
        for k, (minus_size, price, variable) in enumerate(menu):
            if minus_size == menu[-1][0]:
                end = k - need // minus_size
                if end > len(menu) or cost + sum([entry[1] for entry in menu[k:end]]) >= limit:
                    break
            barred.add(variable)  # later branches are those without it
            if cost + price < limit:
                left = needs.copy()
                for number, size in touched[variable]:
                    left[number] -= size
                extend([*flips, variable], barred, left, cost + price)  # noqa: F821

    try:
        extend([], set(), [row.need for row in rows], 0.0)
    finally:
        del extend  # It refers to itself, and would keep all this alive until a collection.
    return best
