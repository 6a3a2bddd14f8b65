"""Type inference. Two named types never mix, and neither do text and numbers.

An undeclared predicate takes the types of what it is used with. Comparisons and built-ins look
only at the kind, text or number, so they convert between named types.
"""

from collections.abc import Container, Hashable, Iterator
from dataclasses import dataclass, field

from rolelogic.language.builtins import BUILTINS, NUMBER, TEXT
from rolelogic.language.diagnostics import Diagnostic, Place
from rolelogic.language.formulae import (
    Arithmetic,
    Atom,
    Comparison,
    Constant,
    Node,
    Term,
    Value,
    Variable,
    walk,
    written,
)

MAX_INDEX = 10_000_000
_KIND_WORDS = {TEXT: "text", NUMBER: "a number"}


def is_index(value: Value) -> bool:
    return not isinstance(value, str) and 0 < value <= MAX_INDEX and value == int(value)


class _Classes:
    """Union-find, in which a class may carry one label."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}
        self.labels: dict[Hashable, str] = {}

    def find(self, item: Hashable) -> Hashable:
        root = item
        while root in self._parents:
            root = self._parents[root]
        if root != item:
            self._parents[item] = root
        return root

    def label(self, item: Hashable) -> str | None:
        return self.labels.get(self.find(item))

    def join(self, item: Hashable, other: Hashable) -> bool:
        """False, with nothing changed, where their labels differ."""
        first, second = self.find(item), self.find(other)
        if first in self.labels:
            first, second = second, first
        if first != second:
            if first in self.labels:
                return False
            self._parents[first] = second
        return True


@dataclass(slots=True)
class Typing:
    """A slot is `(predicate, position)`, `(statement, variable)`, or `("type", name)`."""

    predicates: Container[str]
    faults: list[Diagnostic] = field(default_factory=list)
    _names: _Classes = field(default_factory=_Classes)
    _kinds: _Classes = field(default_factory=_Classes)
    _constants: list[tuple[Hashable, Constant]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._kinds.labels.update({TEXT: TEXT, NUMBER: NUMBER})

    def declare_type(
        self, name: str, kind: str | None, constants: tuple[Constant, ...] = ()
    ) -> bool:
        """False where the type is already of the other kind."""
        self._names.labels["type", name] = name
        for constant in constants:
            self._argument(None, constant, ("type", name), f"the type {name}")
        return not kind or self._kinds.join(("type", name), kind)

    def declare(self, predicate: str, types: list[str]) -> None:
        for position, name in enumerate(types):
            self.declare_type(name, None)
            self.link((predicate, position), ("type", name))

    def link(self, slot: Hashable, other: Hashable) -> bool:
        kinds = self._kinds.label(slot), self._kinds.label(other)
        if None not in kinds and kinds[0] != kinds[1]:
            return False
        return self._names.join(slot, other) and self._kinds.join(slot, other)

    def infer(self, statement: Hashable, node: Node) -> None:
        """Atoms go first, so that a fault is blamed on the comparison that has it."""
        parts = [part for part in walk(node) if type(part) in (Atom, Comparison, Arithmetic)]
        for part in parts:
            if isinstance(part, Atom) and part.predicate in self.predicates:
                for position, term in enumerate(part.parts):
                    where = f"argument {position + 1} of {part.predicate}"
                    self._argument(statement, term, (part.predicate, position), where)
        for part in parts:
            if isinstance(part, Atom) and part.predicate not in self.predicates:
                self._builtin(statement, part)
            elif isinstance(part, Comparison) and part.operator in ("=", "!="):
                left, right = part.parts
                self.expect(statement, right, self._kind_slot(statement, left), part.place)
            elif isinstance(part, (Comparison, Arithmetic)):
                for term in part.parts:
                    self.expect(statement, term, NUMBER)

    def expect(
        self, statement: Hashable, term: Term, kind: Hashable, place: Place | None = None
    ) -> None:
        slot = self._kind_slot(statement, term)
        if not self._kinds.join(slot, kind):
            found, wanted = (_KIND_WORDS[self._kinds.label(s) or TEXT] for s in (slot, kind))
            place = getattr(term, "place", place)
            assert place is not None
            advice = "to_number and concat convert between them"
            self.faults.append(Diagnostic(place, f"expected {wanted}, but this is {found}", advice))

    def type_of(self, slot: Hashable) -> str:
        return self._names.label(slot) or str(self._names.find(slot))

    def is_number(self, slot: Hashable) -> bool:
        return self._kinds.label(slot) == NUMBER

    def constants(self) -> dict[str, list[Value]]:
        """The constants that the statements mention, by type."""
        found: dict[str, list[Value]] = {}
        for slot, constant in self._constants:
            found.setdefault(self.type_of(slot), []).append(constant.value)
        return found

    def index_faults(self, indices: Container[str]) -> Iterator[Diagnostic]:
        for slot, constant in self._constants:
            number = not isinstance(constant.value, str)
            if number and self.type_of(slot) in indices and not is_index(constant.value):
                problem = f"{self.type_of(slot)} is an index"
                yield Diagnostic(constant.place, problem, f"it counts from 1, up to {MAX_INDEX:,}")

    def _kind_slot(self, statement: Hashable, term: Term) -> Hashable:
        if isinstance(term, Variable):
            return statement, term.name
        return TEXT if isinstance(term, Constant) and isinstance(term.value, str) else NUMBER

    def _describe(self, slot: Hashable) -> str:
        name = self._names.label(slot)
        return f"of type {name}" if name else _KIND_WORDS[self._kinds.label(slot) or TEXT]

    def _argument(self, statement: Hashable, term: Term, slot: Hashable, where: str) -> None:
        own = self._kind_slot(statement, term)
        if isinstance(term, Constant):
            self._constants.append((slot, term))
            if not self._kinds.join(slot, own):
                text = isinstance(term.value, str)
                advice = "write a number" if text else f'write "{term.value}"'
                if text and term.slot is None:
                    advice += ", or a variable, which starts in lower case"
                problem = f"{where} is {self._describe(slot)}, but this is {self._describe(own)}"
                self.faults.append(Diagnostic(term.place, problem, advice))
        elif isinstance(term, Variable) and not self.link(own, slot):
            problem = (
                f"{where} is {self._describe(slot)}, "
                f"but {written(term.name)} is {self._describe(own)}"
            )
            advice = "check the order of the arguments, or use another variable"
            self.faults.append(Diagnostic(term.place, problem, advice))

    def _builtin(self, statement: Hashable, atom: Atom) -> None:
        kinds = BUILTINS[atom.predicate].kinds(len(atom.parts))
        for term, kind in zip(atom.parts, kinds, strict=True):
            if kind:
                self.expect(statement, term, kind)
