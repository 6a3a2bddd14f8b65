"""The databases of a user's program, to evidence: typed values, domains, and the open atoms."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product

from rolelogic.errors import RolelogicError
from rolelogic.formats.databases import FALSE, TRUE, UNKNOWN, Database, spelled
from rolelogic.grounding.storage import Evidence
from rolelogic.language import extents
from rolelogic.language.alchemy import as_number
from rolelogic.language.diagnostics import Diagnostic, RuleError
from rolelogic.language.formulae import Value
from rolelogic.language.program import Extent, Predicate, Program, Row

MOST_ATOMS = 3_000_000


def typed(text: str, numeric: bool, predicate: str) -> Value:
    value = as_number(text) if numeric else text
    if value is None:
        raise RolelogicError(f"error: {predicate} takes a number where it is given {text!r}")
    return value


class Reader:
    """Databases to evidence, with the extents of the largest."""

    def __init__(self, program: Program, free: set[str], whole: set[str], training: bool) -> None:
        """`free` are the hidden predicates without `from` or `within`; `whole`, the open ones."""
        self._program, self._free, self._whole, self._training = program, free, whole, training
        self.extents: dict[str, Extent] = {}
        self.listed: set[str] = set()
        self.given: set[str] = set()
        self.true: list[dict[str, list[Row]]] = []
        self.spellings: dict[Value, str] = {
            value: spelled(str(value), in_program=True)
            for values in program.constants.values()
            for value in values
            if isinstance(value, str)
        }

    def evidence(self, database: Database) -> Evidence:
        program = self._program
        self.spellings.update(database.spellings.items())
        marked = {
            mark: {name: self._rows(program.predicates[name], rows) for name, rows in own.items()}
            for mark, own in database.atoms.items()
        }
        domains = self._domains(marked.values())
        self.true.append({name: marked[TRUE].get(name, []) for name in program.hidden})
        apart = program.hidden.keys() if self._training else self._free
        facts = {name: rows for name, rows in marked[TRUE].items() if name not in apart}
        false = {n: rows for n, rows in marked[FALSE].items() if n in program.hidden.keys() - apart}
        facts |= {extents.domain(t): [(v,) for v in values] for t, values in domains.items()}
        for name, rows in facts.items():
            self._count(name, extents.extent(rows, len(rows[0]) if rows else 1))
        for name in sorted(self._free):
            true, denied, unknown = (
                [] if self._training else marked[mark].get(name, [])
                for mark in (TRUE, FALSE, UNKNOWN)
            )
            values = [domains[t] for t in program.predicates[name].types]
            size = math.prod(map(len, values)) if name in self._whole else len(unknown) + len(true)
            if size - len(true) - len(denied) > MOST_ATOMS:
                problem = f"{name} has {size:,} atoms to decide, and the limit is {MOST_ATOMS:,}"
                advice = "close it, or declare it `hidden` with `from` to name its candidates"
                raise RuleError([Diagnostic(program.predicates[name].place, problem, advice)])
            if true or denied or unknown:
                known = {*true, *denied}
                every: Iterable[Row] = product(*values) if name in self._whole else unknown
                facts[extents.undecided(name)] = rows = [row for row in every if row not in known]
                facts[extents.numbered(name)] = [(*row, 0) for row in true]
                self.listed.add(name)
                self.given.update([name] if true else [])
                size = len(rows) + len(true)
            distinct = tuple(map(len, values))
            self._count(extents.numbered(name), Extent(size, (*distinct, size)))
            self._count(name, Extent(min(size, 3 * max(distinct)), distinct))  # a guess at a world
        return Evidence(facts, false)

    def _count(self, name: str, extent: Extent) -> None:
        if name not in self.extents or self.extents[name].rows < extent.rows:
            self.extents[name] = extent

    def _rows(self, predicate: Predicate, rows: Collection[tuple[str, ...]]) -> list[Row]:
        if not any(predicate.numeric):
            return list(rows)
        return list(dict.fromkeys(tuple(self._values(predicate, row)) for row in rows))

    def _values(self, predicate: Predicate, row: tuple[str, ...]) -> Iterator[Value]:
        for text, numeric in zip(row, predicate.numeric, strict=True):
            value = typed(text, numeric, predicate.name)
            if numeric and str(value) != text:
                self.spellings.setdefault(value, text)
            yield value

    def _domains(self, marked: Iterable[Mapping[str, list[Row]]]) -> dict[str, dict[Value, None]]:
        predicates = self._program.predicates
        domains: dict[str, dict[Value, None]] = {
            t: {} for p in predicates.values() for t in p.types
        }
        for type_name, constants in self._program.constants.items():
            domains.setdefault(type_name, {}).update(dict.fromkeys(constants))
        for own in [{name: p.facts for name, p in predicates.items()}, *marked]:
            for name, rows in own.items():
                for kind, column in zip(
                    predicates[name].types, zip(*rows, strict=True), strict=False
                ):
                    domains[kind].update(dict.fromkeys(column))
        return {t: domains[t] for p in predicates.values() for t in p.types}
