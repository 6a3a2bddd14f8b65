"""What each argument of a predicate can hold, as far as the statements show.

The answer errs only on the wide side, so a constant outside it can never match.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from rolelogic.language import tables
from rolelogic.language.formulae import (
    Atom,
    Comparison,
    Constant,
    Formula,
    Or,
    Term,
    Value,
    Variable,
    conjuncts,
)
from rolelogic.language.statements import Definition, Mining, Rule, Table
from rolelogic.language.vocabulary import Vocabulary, head_of

LOWER_CASE, UPPER_CASE, ONE_WORD = "in lower case", "in upper case", "one word"
TRAITS: Mapping[str, Callable[[str], bool]] = {
    LOWER_CASE: lambda text: text == text.lower(),
    UPPER_CASE: lambda text: text == text.upper(),
    ONE_WORD: lambda text: " " not in text,
}
_MAX_DEPTH = 30

Slot = tuple[str, int]  # a predicate, and a position from 0


@dataclass(frozen=True, slots=True)
class Range:
    """`constants`, and unless `traits` is None, any text that has all of those."""

    constants: Set[Value] = frozenset()
    traits: Set[str] | None = None

    def lacks(self, value: Value) -> bool:
        if value in self.constants:
            return False
        return self.traits is None or not all(TRAITS[t](str(value)) for t in self.traits)

    def shared_traits(self) -> set[str]:
        traits = TRAITS if self.traits is None else self.traits
        return {t for t in traits if all(TRAITS[t](str(c)) for c in self.constants)}


ANYTHING = Range(traits=frozenset())


def _union(ranges: Iterable[Range]) -> Range:
    ranges = list(ranges)
    traits = [set(r.traits) for r in ranges if r.traits is not None]
    constants: set[Value] = set().union(*(r.constants for r in ranges))
    return Range(constants, set.intersection(*traits) if traits else None)


def _narrowness(values: Range) -> int:
    return len(TRAITS) + 1 if values.traits is None else len(values.traits)


class Ranges:
    def __init__(
        self,
        vocabulary: Vocabulary,
        statements: Sequence[Definition | Rule | Mining],
        evidence: Mapping[str, Sequence[Set[str]]],
    ) -> None:
        """`evidence` has the traits of each argument, or none, of the predicates of problems."""
        self._predicates, self._evidence = vocabulary.predicates, evidence
        self._known: dict[Slot, Range] = {}
        self._depth = 0
        self._rules: dict[str, list[tuple[Atom, Formula | None, Table | None]]] = defaultdict(list)
        self._open = {name for h in vocabulary.hidden.values() for name in (h.name, h.proposer)}
        for s in statements:
            if isinstance(s, Definition):
                self._rules[s.head.predicate].append((s.head, s.body, s.table))
            elif isinstance(s, Mining) and isinstance(s.template, Definition):
                self._open.add(s.template.head.predicate)
            elif isinstance(s, Rule) and (fact := head_of(s)):
                self._rules[fact.predicate].append((fact, None, s.table))

    def of_argument(self, name: str, position: int) -> Range:
        slot = name, position
        if slot not in self._known:
            self._known[slot] = ANYTHING  # what a recursive use of it sees
            if self._depth < _MAX_DEPTH and name not in self._open:
                self._depth += 1
                self._known[slot] = _union(list(self._sources(name, position)) or [ANYTHING])
                self._depth -= 1
        return self._known[slot]

    def of_variable(
        self, variable: Variable, body: Formula, table: Table | None, seen: Set[str] = frozenset()
    ) -> Range:
        """The narrowest range that one of the conditions of `body` gives it."""
        if variable.name in seen or len(seen) > 4:
            return ANYTHING
        found = (self._given(variable, part, body, table, seen) for part in conjuncts(body))
        return max(found, key=_narrowness, default=ANYTHING)

    def _sources(self, name: str, position: int) -> Iterator[Range]:
        if name in self._evidence:
            traits = self._evidence[name]
            yield Range(traits=traits[position]) if position < len(traits) else ANYTHING
        for head, body, table in self._rules[name]:
            if position < len(head.parts):
                yield self._of_term(head.parts[position], body, table, frozenset())

    def _of_term(
        self, term: Term, body: Formula | None, table: Table | None, seen: Set[str]
    ) -> Range:
        if isinstance(term, Constant):
            return Range(set(tables.column(term, table)))
        if isinstance(term, Variable) and body is not None:
            return self.of_variable(term, body, table, seen)
        return ANYTHING

    def _given(
        self, variable: Variable, part: Formula, body: Formula, table: Table | None, seen: Set[str]
    ) -> Range:
        if isinstance(part, Or):
            return _union(self.of_variable(variable, p, table, seen) for p in part.parts)
        if not (isinstance(part, (Atom, Comparison)) and variable in part.parts):
            return ANYTHING
        position, seen = part.parts.index(variable), {*seen, variable.name}
        if isinstance(part, Comparison):
            other = part.parts[1 - position]
            return self._of_term(other, body, table, seen) if part.operator == "=" else ANYTHING
        if part.predicate in self._predicates:
            return self.of_argument(part.predicate, position)
        if position == len(part.parts) - 1 and part.predicate == "lowercase":
            return Range(traits={LOWER_CASE})
        if position == len(part.parts) - 1 and part.predicate == "concat":
            pieces = _union(self._of_term(t, body, table, seen) for t in part.parts[:-1])
            return Range(traits=pieces.shared_traits())
        return ANYTHING
