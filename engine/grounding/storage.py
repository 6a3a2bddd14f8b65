"""Where a problem's evidence lives in Prolog, and the text that puts it there.

A function of an index is a column: one term with a place for each key, read in constant time
and never asserted. Other evidence is asserted under the problem's number.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real

from rolelogic.errors import RolelogicError
from rolelogic.grounding.constants import quote
from rolelogic.grounding.goals import both, call, temporary
from rolelogic.language.extents import numbered
from rolelogic.language.formulae import Value
from rolelogic.language.hidden import given
from rolelogic.language.program import Predicate, Program, Row
from rolelogic.language.types import MAX_INDEX, is_index

_FIRST_SLOT = 4  # after the id, the trie and the size


@dataclass(frozen=True, slots=True)
class Evidence:
    """The facts of one problem. Facts of a hidden predicate make those atoms true.

    `columns` is a faster way to give a function of an index: for each result, its values for the
    keys 1, 2, …, with None where it has none. Its values are trusted to be of the right kind.
    """

    facts: Mapping[str, Iterable[Row]] = field(default_factory=dict)
    false: Mapping[str, Iterable[Row]] = field(default_factory=dict)  # of hidden predicates
    columns: Mapping[str, Sequence[Sequence[Value | None]]] = field(default_factory=dict)


class _Cells(dict[Value | None, str]):
    def __missing__(self, value: Value | None) -> str:
        if len(self) > 30_000:  # so that a long run stays small
            self.clear()
        self[value] = text = "[]" if value is None else quote(value)
        return text


_cells = _Cells()


def stored(kind: str, predicate: str) -> str:
    """The Prolog name of `predicate`'s facts of this kind."""
    return quote(f"{kind} {predicate}")


def of_problem(kind: str, predicate: str, arguments: Sequence[str]) -> str:
    """The goal that reads facts asserted under the number of the problem at hand."""
    number = temporary()
    return f"arg(1, C, {number}), {call(stored(kind, predicate), number, *arguments)}"


def site_goal(program: Program, hidden: str, arguments: Sequence[str], result: str) -> str:
    """The goal that finds a candidate, and its number in the problem, counted from 1."""
    if program.large:  # a site may have too many labels to go through
        return of_problem("evidence", numbered(hidden), [*arguments, result])
    base, lasts, place = temporary(), temporary(), temporary()
    site = of_problem("site", hidden, [*arguments[:-1], base, lasts])
    number = "true" if result == "_" else f"{result} is {base} + {place}"
    return both(site, f"arg({place}, {lasts}, {arguments[-1]})", number)


class Storage:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.columns: dict[str, int] = {}  # the slot of each predicate's first result
        self.read: set[str] = set()  # the columns that the compiled program reads
        self.memos: dict[str, int] = {}
        self.inverses: dict[str, int] = {}  # of the columns that hold indices, made at first use
        slot = _FIRST_SLOT
        indexed = [
            p
            for p in program.predicates.values()
            if p.results and p.keys == 1 and p.types[0] in program.indices
        ]
        for predicate in (p for p in indexed if p.evidence):
            self.columns[predicate.name] = slot
            slot += predicate.results
        # Compiling adds the domains, and every grounder of a program must have the same slots.
        for predicate in (p for p in program.predicates.values() if p.cached and " " not in p.name):
            keys = predicate.types[: predicate.keys if predicate.results else 1]
            if len(keys) in (1, 2) and all(key in program.indices for key in keys):
                self.memos[predicate.name] = slot
                slot += 1
        for predicate in (p for p in indexed if p.evidence and p.results == 1):
            if predicate.types[1] in program.indices:
                self.inverses[predicate.name] = slot
                slot += 1
        self.asserted = [
            p for p in program.predicates.values() if p.evidence and p.name not in self.columns
        ]

    def problem(self, number: int, evidence: Evidence) -> str:
        """The term that `ground` of runtime.pl takes."""
        hidden = self._program.hidden
        facts = {given(n) if n in hidden else n: rows for n, rows in evidence.facts.items()}
        facts |= {given(name, False): rows for name, rows in evidence.false.items()}
        columns: list[Sequence[Value | None]] = []
        for name in self.columns:
            predicate = self._program.predicates[name]
            if name in evidence.columns and name in self.read:
                columns += evidence.columns[name]
            elif name in facts:
                columns += _as_columns(predicate, self._checked(predicate, facts[name]))
            else:
                columns += [()] * predicate.results
        terms = [f"c({','.join(map(_cells.__getitem__, c)) or '[]'})" for c in columns]
        clauses = [
            f"{stored('evidence', p.name)}({','.join(map(_cells.__getitem__, (number, *row)))})"
            for p in self.asserted
            if p.name in facts
            for row in self._checked(p, facts[p.name])
        ]
        size = max(map(len, columns), default=0) or 1
        scope = ",".join(
            [f"{number},_,{size}", *terms, *"_" * (len(self.memos) + len(self.inverses))]
        )
        return f"problem(scope({scope}),[{','.join(clauses)}])"

    def _checked(self, predicate: Predicate, rows: Iterable[Row]) -> list[Row]:
        """The distinct rows, with text wherever the predicate takes text."""
        name = predicate.name.rpartition(" ")[2]
        indices = [type_name in self._program.indices for type_name in predicate.types]

        def value(cell: Value, numeric: bool, index: bool) -> Value:
            if not numeric:
                return str(cell)
            number = type(cell) is int or (isinstance(cell, Real) and math.isfinite(cell))
            if number and (not index or is_index(cell)):
                return cell
            wanted = f"an index from 1 to {MAX_INDEX:,}" if index else "a number"
            raise RolelogicError(f"error: {name} takes {wanted} where the evidence has {cell!r}")

        if self._program.large and not (predicate.results or any(indices)):
            return list(rows)  # they were made distinct, and of the right kinds, to be counted
        distinct: dict[Row, Row] = {}
        for row in rows:
            if len(row) != predicate.arity:
                raise RolelogicError(f"error: {name} takes {predicate.arity} arguments, not {row}")
            row = tuple(map(value, row, predicate.numeric, indices))
            key = row[: predicate.keys]
            if distinct.setdefault(key, row) != row:
                raise RolelogicError(f"error: the evidence gives {name} two values for {key}")
        return list(distinct.values())


def _as_columns(predicate: Predicate, rows: list[Row]) -> list[list[Value | None]]:
    keys = [int(row[0]) for row in rows]
    columns: list[list[Value | None]] = [
        [None] * max(keys, default=0) for _ in range(predicate.results)
    ]
    for key, row in zip(keys, rows, strict=True):
        for column, value in zip(columns, row[1:], strict=True):
            column[key - 1] = value
    return columns
