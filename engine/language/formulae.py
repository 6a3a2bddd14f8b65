"""Terms and formulae, and the walks over them that every pass shares."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeVar, cast

from rolelogic.language.diagnostics import NOWHERE, Place

Value = str | int | float


@dataclass(frozen=True, slots=True)
class Variable:
    """A name with `#` in it is a renamed copy, which no rule file can clash with."""

    name: str
    place: Place = field(default=NOWHERE, compare=False, repr=False)
    mark: str = field(default="", compare=False)  # `+` in a formula, `!` in a declaration


@dataclass(frozen=True, slots=True)
class Constant:
    value: Value
    place: Place = field(default=NOWHERE, compare=False, repr=False)
    slot: int | None = field(default=None, compare=False)  # which quoted text of its line it is


@dataclass(frozen=True, slots=True)
class Arithmetic:
    operator: str
    parts: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Count:
    """How many values of `variables` make `body` true."""

    variables: tuple[str, ...]
    body: Formula
    place: Place = field(default=NOWHERE, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Atom:
    predicate: str
    parts: tuple[Term, ...]
    place: Place = field(default=NOWHERE, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Comparison:
    operator: str  # = != < <= > >=
    parts: tuple[Term, ...]
    place: Place = field(default=NOWHERE, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Not:
    body: Formula


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Exists:
    variables: tuple[str, ...]
    body: Formula


Term = Variable | Constant | Arithmetic | Count
Formula = Atom | Comparison | Not | And | Or | Exists
Node = Term | Formula
N = TypeVar("N", bound=Node)

TRUE = And(())
FLIPPED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_WITH_BODY = frozenset({Not, Exists, Count})
_serial = count()


def fresh(name: str = "x") -> str:
    return f"{written(name)}#{next(_serial)}"


class FreshNames:
    """Goes with formulae to another process, so that `fresh` there gives none of their names."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _skip_to, (next(_serial),)


def _skip_to(serial: int) -> FreshNames:
    global _serial
    _serial = count(max(serial, next(_serial)))
    return FreshNames()


def written(name: str) -> str:
    """A variable's name as the rule file has it."""
    return name.partition("#")[0]


def number(value: int | float) -> int | float:
    """1.0 and 1 are one constant."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def children(node: Any) -> tuple[Node, ...]:
    kind = type(node)
    if kind is Variable or kind is Constant:
        return ()
    return (node.body,) if kind in _WITH_BODY else node.parts


def walk(node: Node) -> list[Node]:
    """`node` and all below it, from left to right."""
    found: list[Node] = []
    stack: list[Any] = [node]
    while stack:
        found.append(top := stack.pop())
        kind = type(top)  # `children`, written out: every pass spends its time here
        if kind is not Variable and kind is not Constant:
            stack += (top.body,) if kind in _WITH_BODY else top.parts[::-1]
    return found


def atoms(node: Node) -> list[Atom]:
    return [n for n in walk(node) if type(n) is Atom]


def free(node: Node) -> set[str]:
    if type(node) is Variable:
        return {node.name}
    names: set[str] = set()
    for child in children(node):
        if type(child) is Variable:
            names.add(child.name)
        elif type(child) is not Constant:
            names |= free(child)
    return names.difference(node.variables) if isinstance(node, (Exists, Count)) else names


def free_in_order(node: Node) -> list[str]:
    names = free(node)
    found = (n.name for n in walk(node) if type(n) is Variable and n.name in names)
    return list(dict.fromkeys(found))


def rebuild(node: Any, change: Callable[[Any], Any]) -> Any:
    """`node` with `change` applied to each of its children."""
    match node:
        case Atom() | Comparison():
            head = node.predicate if isinstance(node, Atom) else node.operator
            return type(node)(head, tuple(map(change, node.parts)), node.place)
        case And() | Or():
            return type(node)(tuple(map(change, node.parts)))
        case Arithmetic():
            return Arithmetic(node.operator, tuple(map(change, node.parts)))
        case Not():
            return Not(change(node.body))
        case Exists():
            return Exists(node.variables, change(node.body))
        case Count():
            return Count(node.variables, change(node.body), node.place)
    return node


def substitute(node: N, terms: Mapping[str, Term]) -> N:
    """Replace free variables, and give each bound variable a name of its own."""
    result: Any
    if isinstance(node, Variable):
        result = terms.get(node.name, node)
        if isinstance(result, Variable):
            result = Variable(result.name, node.place, node.mark)
    elif isinstance(node, (Exists, Count)):
        renamed = {name: Variable(fresh(name)) for name in node.variables}
        body = substitute(node.body, {**terms, **renamed})
        result = replace(node, variables=tuple(v.name for v in renamed.values()), body=body)
    else:
        result = rebuild(node, lambda child: substitute(child, terms))
    return cast(N, result)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, And) else (formula,)


def disjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, Or) else (formula,)


def conjoin(parts: Iterable[Formula]) -> Formula:
    flat = tuple(c for part in parts for c in conjuncts(part))
    return flat[0] if len(flat) == 1 else And(flat)


def disjoin(parts: Iterable[Formula]) -> Formula:
    flat = tuple(d for part in parts for d in disjuncts(part))
    return flat[0] if len(flat) == 1 else Or(flat)


def negate(formula: Formula) -> Formula:
    """Negation is pushed inward, so that `Not` stands only before an atom or an EXIST."""
    match formula:
        case Not():
            return formula.body
        case And():
            return disjoin(map(negate, formula.parts))
        case Or():
            return conjoin(map(negate, formula.parts))
        case Comparison():
            return Comparison(_OPPOSITE[formula.operator], formula.parts, formula.place)
    return Not(formula)


def exists(variables: Iterable[str], body: Formula) -> Formula:
    used = free(body)
    names = tuple(name for name in variables if name in used)
    return Exists(names, body) if names else body


def positive(variable: str) -> Comparison:
    return Comparison(">", (Variable(variable), Constant(0)))


def mentions(node: Node, predicates: Container[str]) -> bool:
    if isinstance(node, Atom):
        return node.predicate in predicates
    return any(mentions(child, predicates) for child in children(node))
