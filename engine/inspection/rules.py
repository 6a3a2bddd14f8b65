"""From the checker's formulae back to the rules as written: their lines and their text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rolelogic.language import printer
from rolelogic.language.diagnostics import Place
from rolelogic.language.formulae import (
    Atom,
    Comparison,
    Constant,
    Formula,
    Term,
    Value,
    Variable,
    conjoin,
    conjuncts,
    free,
    fresh,
    rebuild,
    substitute,
)
from rolelogic.language.program import Clause, Program, Row, Weighted
from rolelogic.models.folder import MINED
from rolelogic.models.loading import Loaded


@dataclass(slots=True)
class RuleBook:
    """Lines of one shape are compiled as one rule and a table. This tells them apart again."""

    program: Program
    _lines: dict[str, dict[tuple[str, ...], int]] = field(default_factory=dict)

    def table(self, body: Formula) -> Atom | None:
        return next((p for p in conjuncts(body) if isinstance(p, Atom) and self._is_table(p)), None)

    def _is_table(self, part: Formula) -> bool:
        return isinstance(part, Atom) and part.predicate.startswith("table ")

    def place(self, place: Place, body: Formula, values: Mapping[str, Value]) -> Place:
        """The line of the rule at `place` that has a grounding with these values."""
        table = self.table(body)
        if table is None:
            return place
        if table.predicate not in self._lines:
            rows = self.program.predicates[table.predicate]
            keys = (tuple(map(str, row)) for row in rows.facts)
            self._lines[table.predicate] = dict(zip(keys, rows.lines, strict=True))
        row = tuple(str(value_of(term, values)) for term in table.parts)
        return place.on_line(self._lines[table.predicate].get(row, place.line))

    def places(self, place: Place, body: Formula) -> list[Place]:
        table = self.table(body)
        if table is None:
            return [place]
        return [place.on_line(n) for n in self.program.predicates[table.predicate].lines]

    def each_line(self, rule: Clause) -> Iterator[Clause]:
        table = self.table(rule.body)
        if table is None:
            yield rule
            return
        rows = self.program.predicates[table.predicate]
        body = conjoin(part for part in conjuncts(rule.body) if part != table)
        for line, row in zip(rows.lines, rows.facts, strict=True):
            pairs = zip(table.parts, row, strict=True)
            terms = {t.name: Constant(value) for t, value in pairs if isinstance(t, Variable)}
            yield Clause(
                substitute(rule.head, terms), substitute(body, terms), rule.place.on_line(line)
            )

    def text(self, formula: Formula, values: Mapping[str, Value]) -> str:
        """`formula` as a rule file would have it, with `values` for some of its variables."""
        proposers = {h.candidates: h.proposer or h.name for h in self.program.hidden.values()}

        def rename(node: Any) -> Any:
            if isinstance(node, Atom):
                return Atom(proposers.get(node.predicate, node.predicate), node.parts)
            return rebuild(node, rename)

        body = conjoin(part for part in conjuncts(formula) if not self._is_table(part))
        shown = {name: printer.constant_text(value) for name, value in values.items()}
        return printer.text(rename(body), shown)

    def formula_text(self, formula: Weighted, values: Mapping[str, Value]) -> str:
        guard, core = self.text(formula.guard, values), self.text(formula.core, values)
        return f"{guard} => {core}" if guard else core


def added_files(loaded: Loaded, rules: Sequence[str | Path]) -> set[str]:
    """The names that places have for `rules`, and for the files that only they include."""
    return {file.source.name for file in loaded.folder.added(loaded.sources, rules)}


def is_mined(place: Place) -> bool:
    return Path(place.source.name).parent.name == MINED.name


def value_of(term: Term, values: Mapping[str, Value]) -> Value | None:
    if isinstance(term, Variable):
        return values.get(term.name)
    return term.value if isinstance(term, Constant) else None


def rows_of(atom: Atom, answers: Iterable[Mapping[str, Value]]) -> list[Row]:
    """The distinct arguments that `atom` has under these values of its variables."""
    rows = (tuple(v for t in atom.parts if (v := value_of(t, a)) is not None) for a in answers)
    return list(dict.fromkeys(rows))


def fact_text(predicate: str, row: Row) -> str:
    return f"{predicate}({', '.join(map(printer.constant_text, row))})"


def applied(rule: Clause, terms: Sequence[Term]) -> Formula:
    """The conditions under which `rule` gives its head over `terms`."""
    renamed: dict[str, Term] = {}
    equations: list[Formula] = []
    for formal, actual in zip(rule.head.parts, terms, strict=True):
        if isinstance(formal, Variable) and formal.name not in renamed:
            renamed[formal.name] = actual
        else:
            equations.append(Comparison("=", (actual, substitute(formal, renamed))))
    renamed |= {name: Variable(fresh(name)) for name in free(rule.body) - renamed.keys()}
    return conjoin([*equations, substitute(rule.body, renamed)])
