"""Pieces of Prolog text. In every clause, `C` is the scope of the problem at hand."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from rolelogic.grounding.constants import quote
from rolelogic.language.formulae import Constant, Term, Variable

_temporaries = count()


@dataclass(frozen=True, slots=True)
class Goal:
    text: str
    single: bool = True  # it has at most one solution


def variable(name: str) -> str:
    return "V" + name.replace("_", "_u").replace("#", "_")


def temporary() -> str:
    return f"T{next(_temporaries)}"


def argument(term: Term) -> str:
    if isinstance(term, Variable):
        return variable(term.name)
    assert isinstance(term, Constant)
    return quote(term.value)


def call(name: str, *arguments: str) -> str:
    return f"{name}({', '.join(arguments)})" if arguments else name


def row(names: Iterable[str]) -> str:
    """A term that holds these variables."""
    return call("v", *map(variable, names))


def listed(items: Iterable[str], tail: str = "") -> str:
    text = ", ".join(items)
    return (f"[{text}|{tail}]" if text else tail) if tail else f"[{text}]"


def both(*goals: str) -> str:
    return ", ".join(goal for goal in goals if goal != "true") or "true"


def distinct(template: str, goal: str, result: str) -> str:
    """The sorted solutions. Most goals have few or none, and `findall` is slow to start."""
    bag, old, cell, found = (temporary() for _ in range(4))
    add = f"nb_setarg(1, {bag}, [{template}]), arg(1, {bag}, {cell}), nb_linkarg(2, {cell}, {old})"
    return _gathered(goal, bag, old, add, found) + f", sort({found}, {result})"


def least(template: str, goal: str) -> str:
    """Binds `template`, a compound term, to its least solution."""
    bag, old, found = (temporary() for _ in range(3))
    keep = f"({old} == [] -> true ; {template} @< {old}), nb_setarg(1, {bag}, {template})"
    return _gathered(goal, bag, old, keep, found) + f", {found} = {template}"


def _gathered(goal: str, bag: str, old: str, update: str, result: str) -> str:
    each = f"({goal}), arg(1, {bag}, {old}), {update}, fail"
    return f"{bag} = bag([]), ({each} ; true), arg(1, {bag}, {result})"


def clause(head: str, *body: str) -> str:
    return f"{head} :-\n    {both(*body)}."
