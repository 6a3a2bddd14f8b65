"""The predicates and types that statements declare or define, and the uses that fit none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rolelogic.language.builtins import BUILTINS, NUMBER, TEXT
from rolelogic.language.diagnostics import Diagnostic, Place, nearest
from rolelogic.language.formulae import Atom, Constant, Node, Variable, walk
from rolelogic.language.program import Hidden, Predicate
from rolelogic.language.statements import (
    Declaration,
    Definition,
    Mining,
    Rule,
    Statement,
    TypeDeclaration,
    Unreadable,
)
from rolelogic.language.types import Typing

FACT_ADVICE = "a fact has only constants, in quotes, and ends with a full stop"
_NUMBER_TYPES = {"int": NUMBER, "float": NUMBER}


def is_fact(statement: Statement) -> bool:
    return isinstance(statement, Rule) and head_of(statement) is not None


def head_of(statement: Statement) -> Atom | None:
    """The atom that a definition or a fact gives."""
    if isinstance(statement, Definition):
        return statement.head
    if not (isinstance(statement, Rule) and statement.hard and isinstance(statement.formula, Atom)):
        return None
    ground = all(isinstance(term, Constant) for term in statement.formula.parts)
    return statement.formula if ground else None


@dataclass(slots=True)
class Vocabulary:
    predicates: dict[str, Predicate] = field(default_factory=dict)
    hidden: dict[str, Hidden] = field(default_factory=dict)
    signatures: dict[str, Atom] = field(default_factory=dict)
    indices: set[str] = field(default_factory=set)
    excused: set[str] = field(default_factory=set)  # a faulty line may be what defines them
    typing: Typing = field(init=False)
    faults: list[Diagnostic] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.typing = Typing(self.predicates, self.faults)
        self.typing.declare_type(NUMBER, NUMBER)
        self.typing.declare_type(TEXT, TEXT)

    def read(self, statements: Sequence[Statement]) -> list[Definition | Rule | Mining]:
        """Take in the declarations, and give back the other statements."""
        declarations = [s for s in statements if isinstance(s, Declaration)]
        for statement in statements:
            if isinstance(statement, TypeDeclaration):
                self._declare_type(statement)
            elif isinstance(statement, Unreadable):
                self.excused |= statement.names
        for declaration in declarations:
            self._declare(declaration)
        rest: list[Definition | Rule | Mining] = []
        for statement in statements:
            if declaration_ := self._as_declaration(statement):
                self._declare(declaration_)
            elif isinstance(statement, (Definition, Rule, Mining)):
                rest.append(statement)
        for statement in rest:
            if head := head_of(statement.template if isinstance(statement, Mining) else statement):
                new = Predicate(head.predicate, len(head.parts), head.place)
                self.predicates.setdefault(head.predicate, new)
        for declaration in declarations:
            if declaration.keyword == "hidden":
                self._link_hidden(declaration)
        return rest

    def misuses(self, node: Node) -> Iterator[Diagnostic]:
        """Unknown predicates, wrong arities, and marks out of place."""
        for part in walk(node):
            if type(part) is Variable and part.mark == "!":
                yield Diagnostic(part.place, "`!` after a name belongs in a declaration", "drop it")
            if type(part) is not Atom:
                continue
            name, count = part.predicate, len(part.parts)
            if name in self.predicates:
                if count != (arity := self.predicates[name].arity):
                    yield _miscounted(part, arity, f"see {self._signature(name)}")
            elif name not in BUILTINS:
                yield self.unknown(name, part.place, f"/{count}", alone=part is node)
            elif count != len(kinds := BUILTINS[name].kinds(count)):
                advice = f"write {name}({', '.join(kind or 'any' for kind in kinds)})"
                yield _miscounted(part, len(kinds), advice)

    def unknown(self, name: str, place: Place, arity: str = "", alone: bool = False) -> Diagnostic:
        close = nearest(name, [*(p for p in self.predicates if " " not in p), *BUILTINS])
        if close in self.predicates:
            close = f"{close}/{self.predicates[close].arity}"
        remedy = FACT_ADVICE if alone else "declare it, or define it with :-"
        advice = f"did you mean {close}?" if close else remedy
        return Diagnostic(place, f"unknown predicate {name}{arity}", advice)

    def _signature(self, name: str) -> str:
        place = self.predicates[name].place
        if name not in self.signatures:
            return str(place)
        return f"{name}({', '.join(_type_names(self.signatures[name]))}) at {place}"

    def _as_declaration(self, statement: Statement) -> Declaration | None:
        """As in Alchemy, a bare atom declares its predicate; once that is done, it is a formula."""
        if not (isinstance(statement, Rule) and statement.learned and not statement.scale):
            return None
        atom = statement.formula
        if not isinstance(atom, Atom):
            return None
        if not all(isinstance(t, Variable) and t.mark != "+" for t in atom.parts):
            return None
        return None if atom.predicate in self.hidden else Declaration(atom)

    def _declare_type(self, declaration: TypeDeclaration) -> None:
        kind = declaration.base and (TEXT if declaration.base == "text" else NUMBER)
        if not self.typing.declare_type(declaration.name, kind, declaration.constants):
            problem = f"the type {declaration.name} is declared as text and as a number"
            self.faults.append(Diagnostic(declaration.place, problem, "keep one declaration"))
        elif declaration.base == "index":
            self.indices.add(declaration.name)

    def _declare(self, declaration: Declaration) -> None:
        atom, name = declaration.signature, declaration.signature.predicate
        if not all(isinstance(term, Variable) for term in atom.parts):
            advice = "name a type in lower case for each argument"
            self.faults.append(Diagnostic(atom.place, "a declaration lists types", advice))
            return
        marks = [getattr(term, "mark", "") == "!" for term in atom.parts]
        if name in self.signatures:
            if _type_names(self.signatures[name]) != _type_names(atom) or declaration.keyword:
                advice = f"see {self._signature(name)}"
                self.faults.append(Diagnostic(atom.place, f"{name} is declared twice", advice))
            return
        self.signatures[name] = atom
        self.typing.declare(name, [_NUMBER_TYPES.get(t, t) for t in _type_names(atom)])
        predicate = self.predicates[name] = Predicate(name, len(marks), atom.place, declared=True)
        if declaration.keyword == "hidden":
            named = [a.predicate if a else None for a in (declaration.proposer, declaration.bound)]
            self.hidden[name] = Hidden(name, *named)
            if not marks:
                problem = "a hidden predicate needs an argument"
                self.faults.append(
                    Diagnostic(atom.place, problem, "give it a type of one constant")
                )
            return
        predicate.results, predicate.cached = sum(marks), declaration.keyword == "cached"
        if marks != sorted(marks):
            problem = "the arguments marked `!` come last"
            self.faults.append(Diagnostic(atom.place, problem, "move them to the end"))
        if stray := declaration.proposer or declaration.bound:
            problem = "only a hidden predicate has `from` or `within`"
            self.faults.append(Diagnostic(stray.place, problem, "write `hidden` in front"))

    def _link_hidden(self, declaration: Declaration) -> None:
        hidden = self.predicates.get(declaration.signature.predicate)
        for named in (declaration.proposer, declaration.bound):
            if named is None or hidden is None:
                continue
            other = self.predicates.get(named.predicate)
            if other is None:
                if named.predicate not in self.excused:
                    self.faults.append(self.unknown(named.predicate, named.place))
            elif other.arity > hidden.arity or not all(
                self.typing.link((other.name, k), (hidden.name, k)) for k in range(other.arity)
            ):
                problem = f"{other.name} must take the first arguments of {hidden.name}"
                advice = f"see {self._signature(other.name)}"
                self.faults.append(Diagnostic(named.place, problem, advice))


def _miscounted(atom: Atom, arity: int, advice: str) -> Diagnostic:
    problem = f"{atom.predicate} takes {arity} argument{'s' * (arity != 1)}, not {len(atom.parts)}"
    return Diagnostic(atom.place, problem, advice)


def _type_names(signature: Atom) -> list[str]:
    return [term.name for term in signature.parts if isinstance(term, Variable)]
