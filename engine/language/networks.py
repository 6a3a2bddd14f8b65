"""A program of Alchemy's or Tuffy's, in the terms of our language.

Their files do not say which predicates are hidden, nor which types hold numbers. The query and the
evidence decide that, so a program is translated anew for each run.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from rolelogic.language.alchemy import STAR, Numeral, as_number
from rolelogic.language.diagnostics import Diagnostic, Place, RuleError
from rolelogic.language.extents import domain
from rolelogic.language.formulae import (
    And,
    Atom,
    Comparison,
    Constant,
    Formula,
    Not,
    Or,
    Variable,
    atoms,
    conjoin,
    disjoin,
    negate,
    positive,
    rebuild,
    walk,
)
from rolelogic.language.parser import TABLE_ROWS
from rolelogic.language.statements import (
    Declaration,
    Definition,
    Rule,
    Statement,
    TypeDeclaration,
)
from rolelogic.language.vocabulary import head_of

MAX_STARS = 8
_COMPARISONS = {"greaterThan": ">", "greaterThanEq": ">=", "lessThan": "<", "lessThanEq": "<="}
_NUMBER_TYPES = ("int", "float", "number")  # which our language keeps for numbers


@dataclass(frozen=True, slots=True)
class Network:
    signatures: dict[str, Atom]
    starred: set[str]
    statements: list[Statement]  # all but the declarations of predicates

    def types(self, predicate: str) -> list[str]:
        return [getattr(term, "name", "") for term in self.signatures[predicate].parts]

    def open_by_default(self, evidenced: Collection[str]) -> set[str]:
        """Tuffy closes what is starred. Alchemy has no stars, and closes what has evidence."""
        defined = {s.head.predicate for s in self.statements if isinstance(s, Definition)}
        stated = {head.predicate for head in map(head_of, self.statements) if head}
        rules = [s for s in self.statements if isinstance(s, Rule)]
        bodies = [s.body for s in self.statements if isinstance(s, Definition)]
        used = {a.predicate for f in [*(r.formula for r in rules), *bodies] for a in atoms(f)}
        return (self.signatures.keys() & used) - defined - (self.starred or {*evidenced, *stated})


def read_network(statements: Sequence[Statement]) -> Network:
    """A bare atom declares its predicate, the first time. Later stars stand for both signs."""
    network = Network({}, set(), [])
    for statement in statements:
        atom = statement.formula if isinstance(statement, Rule) and statement.learned else None
        name = atom.predicate.removeprefix(STAR) if isinstance(atom, Atom) else ""
        if isinstance(atom, Atom) and name not in network.signatures and _lists_types(atom):
            types = [
                Variable(str(t.value), t.place) if isinstance(t, Constant) else t
                for t in atom.parts
            ]
            network.signatures[name] = Atom(name, tuple(types), atom.place)
            if name != atom.predicate:
                network.starred.add(name)
        elif isinstance(statement, Rule):
            network.statements.extend(_both_signs(statement))
        else:
            network.statements.append(statement)
    return network


def _lists_types(atom: Atom) -> bool:
    return all(
        t.mark != "+" if isinstance(t, Variable) else type(getattr(t, "value", 0)) is str
        for t in atom.parts
    )


def _both_signs(rule: Rule) -> Iterator[Rule]:
    places = list(dict.fromkeys(a.place for a in atoms(rule.formula) if a.predicate[0] == STAR))
    if len(places) > MAX_STARS:
        problem = f"a formula may have {MAX_STARS} stars"
        raise RuleError([Diagnostic(rule.place, problem, "each doubles the number of formulae")])

    def signed(node: Any, signs: Mapping[Place, bool]) -> Any:
        if isinstance(node, Atom) and node.predicate[0] == STAR:
            atom = replace(node, predicate=node.predicate[1:])
            return atom if signs[node.place] else Not(atom)
        if isinstance(node, Not):
            return negate(signed(node.body, signs))
        return rebuild(node, lambda child: signed(child, signs))

    for choice in product([True, False], repeat=len(places)):
        signs = dict(zip(places, choice, strict=True))
        yield replace(rule, formula=signed(rule.formula, signs)) if places else rule


def translate(
    network: Network, hidden: Set[str], spellings: Mapping[str, Collection[str]]
) -> list[Statement]:
    """`spellings` has the constants of the evidence, by type."""
    texts = _constants(network, spellings)
    numeric = [name for name, own in texts.items() if _is_numeric(name, own)]
    empty = {name for name, own in texts.items() if not own and name != "text"}
    place = next((atom.place for atom in network.signatures.values()), None)
    found: list[Statement] = [TypeDeclaration(t, "float", (), place) for t in numeric if place]
    for name, atom in network.signatures.items():
        types = tuple(
            Variable(_ours(t.name, numeric), t.place, t.mark * (name in hidden))
            for t in atom.parts
            if isinstance(t, Variable)
        )
        found.append(Declaration(replace(atom, parts=types), "hidden" * (name in hidden)))
        found += [Declaration(Atom(domain(t.name), (replace(t, mark=""),))) for t in types]
    rules = []
    for statement in network.statements:
        if isinstance(statement, TypeDeclaration):
            kind = statement.name in numeric
            constants = tuple(_of_kind(c, kind) for c in statement.constants)
            name = _ours(statement.name, numeric)
            found.append(replace(statement, name=name, constants=constants))
        elif isinstance(statement, Rule):
            formula = statement.formula
            closed = isinstance(formula, Atom) and formula.predicate in network.signatures
            if not (closed and statement.learned and atoms(formula)[0].predicate not in hidden):
                rules.append(replace(statement, formula=_typed(formula, network, numeric, empty)))
        else:
            found.append(statement)
    return [*found, *_gathered(rules, network)]


def _ours(type_name: str, numeric: Collection[str]) -> str:
    if type_name not in _NUMBER_TYPES:
        return type_name
    return "number" if type_name in numeric else f"{type_name}s"


def _constants(network: Network, spellings: Mapping[str, Collection[str]]) -> dict[str, set[str]]:
    texts = {t: set(spellings.get(t, ())) for p in network.signatures for t in network.types(p)}
    for statement in network.statements:
        if isinstance(statement, TypeDeclaration):
            texts.setdefault(statement.name, set()).update(
                str(c.value) for c in statement.constants
            )
        for atom in atoms(statement.formula) if isinstance(statement, Rule) else ():
            if atom.predicate in network.signatures:
                for term, name in zip(atom.parts, network.types(atom.predicate), strict=False):
                    if isinstance(term, Constant):
                        texts[name].add(str(term.value))
    return texts


def _is_numeric(type_name: str, texts: Set[str]) -> bool:
    """Whether its constants are all numbers, and no two of them the same number."""
    if type_name == "text" or any(as_number(text) is None for text in texts):
        return False
    return type_name in _NUMBER_TYPES or 0 < len(texts) == len(set(map(as_number, texts)))


def _of_kind(term: Any, numeric: bool) -> Any:
    if not isinstance(term, Constant):
        return term
    value = as_number(str(term.value)) if numeric else None
    return replace(term, value=str(term.value) if value is None else value)


def _typed(
    formula: Formula, network: Network, numeric: Collection[str], empty: Set[str]
) -> Formula:
    """Each number becomes a number or a name, as its type has it."""
    types = {
        term.name: name
        for atom in atoms(formula)
        if atom.predicate in network.signatures
        for term, name in zip(atom.parts, network.types(atom.predicate), strict=False)
        if isinstance(term, Variable)
    }
    named = {variable for variable, name in types.items() if name not in {*numeric, *empty}}

    def inside(equation: Comparison) -> Formula:
        """An equation may not give a variable a value that its type lacks."""
        kinds = [types.get(getattr(term, "name", "")) for term in equation.parts]
        if equation.operator not in ("=", "!=") or kinds[0] == kinds[1]:
            return equation
        pairs = zip(equation.parts, kinds, strict=True)
        tests = [Atom(domain(_ours(k, numeric)), (t,), equation.place) for t, k in pairs if k]
        if equation.operator == "=":
            return conjoin([*tests, equation])
        return disjoin([*map(Not, tests), equation])

    def typed(node: Any) -> Any:
        if isinstance(node, Atom) and node.predicate in network.signatures:
            kinds = [name in numeric for name in network.types(node.predicate)]
            kinds += [False] * len(node.parts)
            return replace(node, parts=tuple(map(_of_kind, node.parts, kinds)))
        if isinstance(node, Atom) and len(node.parts) == 2:
            if node.predicate in _COMPARISONS:
                return typed(Comparison(_COMPARISONS[node.predicate], node.parts, node.place))
            if node.predicate == "substr":
                return Atom("has_substring", tuple(map(typed, node.parts[::-1])), node.place)
        if isinstance(node, Comparison):
            if any(getattr(term, "name", "") in named for term in node.parts):
                return inside(replace(node, parts=tuple(_of_kind(t, False) for t in node.parts)))
            return inside(rebuild(node, typed))
        if isinstance(node, (And, Or)):
            return (conjoin if isinstance(node, And) else disjoin)(map(typed, node.parts))
        if isinstance(node, Constant) and isinstance(node.value, Numeral):
            return _of_kind(node, True)
        return negate(typed(node.body)) if isinstance(node, Not) else rebuild(node, typed)

    result: Formula = typed(formula)
    return result


GATHERED = "rules "  # starts the name of the predicate that holds them
LINE = "line#"  # in a gathered formula, the variable that holds each rule's line
WEIGHT = "weight#"


def _gathered(rules: list[Rule], network: Network) -> Iterator[Statement]:
    """Rules that differ only in their constants and weights become one rule and its facts.

    A program that Alchemy has trained has such a rule for each value of each `+` variable.
    """
    groups: dict[object, list[tuple[Rule, list[Constant]]]] = {}
    for k, rule in enumerate(rules):
        constants: list[Constant] = []
        key: object = k
        plain = all(a.predicate in network.signatures for a in atoms(rule.formula))
        if rule.weight and not rule.scale and plain:
            key = _lifted(rule.formula, constants), rule.weight > 0, rule.place.source
        groups.setdefault(key, []).append((rule, constants))
    for number, group in enumerate(groups.values()):
        first, constants = group[0]
        marked = any(getattr(node, "mark", "") for node in walk(first.formula))
        if len(group) < TABLE_ROWS or not constants or marked:
            yield from (rule for rule, _ in group)
            continue
        name, place = f"{GATHERED}{number}", first.place
        for k, (rule, own) in enumerate(group):
            cells = Constant(k), Constant(rule.place.line), Constant(abs(rule.weight or 0))
            yield Rule(Atom(name, (*own, *cells), rule.place), rule.place, hard=True)
        names = [*(f"c#c{k}" for k in range(len(constants))), "row#", LINE, WEIGHT]
        row = Atom(name, tuple(Variable(n, place) for n in names), place)
        conditions = And((row, positive(WEIGHT)))
        formula = disjoin([negate(conditions), _lifted(first.formula, [])])
        yield Rule(formula, place, weight=1 if (first.weight or 0) > 0 else -1, scale=WEIGHT)


def _lifted(node: Any, constants: list[Constant]) -> Any:
    """`node` with a variable for each constant argument, which is added to `constants`."""

    def lift(term: Any) -> Any:
        if not isinstance(term, Constant):
            return term
        constants.append(term)
        return Variable(f"c#c{len(constants) - 1}", term.place)

    if isinstance(node, Atom):
        return rebuild(node, lift)
    return rebuild(node, lambda child: _lifted(child, constants))
