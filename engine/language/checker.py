"""Statements to a program, or to every fault in them at once.

>>> from rolelogic.language.sources import read_sources
>>> rules = "hidden wet(day)\\nrains(day)\\n2.0 rains(d) => wet(d)"
>>> [f.weight for f in check(read_sources([], texts={"weather": rules})).formulae]
[2.0]
"""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence, Set
from dataclasses import replace

from rolelogic.language import tables
from rolelogic.language.builtins import NUMBER, pattern_fault
from rolelogic.language.diagnostics import Diagnostic, Place, RuleError, in_order, nearest
from rolelogic.language.formulae import (
    And,
    Atom,
    Comparison,
    Constant,
    Formula,
    Node,
    Variable,
    atoms,
    conjoin,
    conjuncts,
    free_in_order,
    mentions,
    negate,
    walk,
)
from rolelogic.language.hidden import add_candidates, add_implicit_formulae
from rolelogic.language.identity import identify
from rolelogic.language.program import Clause, Predicate, Program, Row, Weighted
from rolelogic.language.remembering import remembered
from rolelogic.language.safety import Binding
from rolelogic.language.scoping import scope_definition, scope_formula
from rolelogic.language.sources import Sources
from rolelogic.language.statements import Definition, Mining, Rule, Table, is_conjunction
from rolelogic.language.strata import cycle_faults, reachable
from rolelogic.language.templates import Template, template_faults
from rolelogic.language.vocabulary import Vocabulary, head_of
from rolelogic.language.worlds import definition_faults, formula_faults, split

_fact_rows = remembered(tables.fact_rows)


def check(sources: Sources, evidence: Collection[str] = ()) -> Program:
    """`evidence` names the predicates that problems will bring facts of. Raises `RuleError`."""
    return _Checker(sources).program(evidence)


def diagnose(
    sources: Sources,
    evidence: Mapping[str, Sequence[Set[str]]],
    ranks: Container[int] | None = None,
) -> list[Diagnostic]:
    """Every error, and the warnings for the files of these `ranks` or else for all.

    `evidence` gives, where they are known, the `ranges.TRAITS` of each of its arguments.
    """
    from rolelogic.language.suspects import warnings  # `check` has no need of it

    ranks = range(len(sources.read) + 1) if ranks is None else ranks
    checker = _Checker(sources)
    try:
        found = [w for w in checker.program(evidence).warnings if w.place.source.rank in ranks]
    except RuleError as error:
        found = error.diagnostics
    erring = {(d.place.source, d.place.line, d.place.column) for d in found}
    suspects = warnings(checker.vocabulary, checker.statements, evidence, ranks)
    found += (w for w in suspects if (w.place.source, w.place.line, w.place.column) not in erring)
    return in_order(found)


class _Checker:
    def __init__(self, sources: Sources) -> None:
        self.vocabulary = Vocabulary(faults=list(sources.faults))
        self.statements = self.vocabulary.read(sources.statements)
        self.predicates = self.vocabulary.predicates
        self.hidden = self.vocabulary.hidden
        self.typing = self.vocabulary.typing
        self.faults = self.vocabulary.faults
        self.binding = Binding(self.predicates)
        self.alchemy = sources.alchemy
        self.facts: dict[str, dict[int, tuple[Place, list[Row]]]] = {}  # by predicate and file

    def program(self, evidence: Collection[str]) -> Program:
        rules = [s for s in self.statements if isinstance(s, Rule) and not self._take_fact(s)]
        for statement in self.statements:
            if isinstance(statement, Definition):
                self._define(statement)
        self._place_facts()
        below = reachable(self.predicates)
        self.faults += cycle_faults(self.predicates, below)
        contingent = {n for n in below if n in self.hidden or below[n] & self.hidden.keys()}
        self.faults += definition_faults(self.predicates, self.hidden, contingent)
        formulae = [f for rule in rules for f in self._weigh(rule, contingent)]
        minings = [s for s in self.statements if isinstance(s, Mining)]
        for mining in minings:
            self._check_template(mining)
        self.faults += self.typing.index_faults(self.vocabulary.indices)
        if self.faults:
            raise RuleError(self.faults)
        self._settle_types()
        program = Program(
            self.predicates,
            self.hidden,
            formulae,
            minings,
            {name for name in below if name in below[name]},
            contingent,
            self.vocabulary.indices,
            self.typing.constants(),
            in_order(self._unused(formulae, minings)),
        )
        for name in self.predicates.keys() & evidence - self.hidden.keys():
            self.predicates[name].evidence = True
        add_implicit_formulae(program, self.vocabulary.signatures, evidence)
        add_candidates(program)
        formulae[:] = tables.without_repeats(program)
        return program

    def _sound(self, node: Node, table: Table | None = None) -> bool:
        misuses = list(self.vocabulary.misuses(node))
        if misuses:
            excused = self.vocabulary.excused - self.predicates.keys()
            places = {atom.place for atom in atoms(node) if atom.predicate in excused}
            self.faults += [fault for fault in misuses if fault.place not in places]
        if not misuses and "matches" not in self.predicates:
            self.faults += _pattern_faults(node, table)
        return not misuses

    def _infer(self, node: Node) -> object:
        """Gives the token that stands for this statement in the typing."""
        statement = object()
        self.typing.infer(statement, node)
        return statement

    def _settle_types(self) -> None:
        for name, predicate in self.predicates.items():
            if not predicate.types:
                slots = [(name, k) for k in range(predicate.arity)]
                predicate.types = tuple(map(self.typing.type_of, slots))
                predicate.numeric = tuple(map(self.typing.is_number, slots))

    def _take_fact(self, rule: Rule) -> bool:
        atom = head_of(rule)
        if atom is None or atom.predicate in self.hidden:
            return False
        if self._sound(atom):
            self.typing.infer(None, atom)
            files = self.facts.setdefault(atom.predicate, {})
            _, rows = files.setdefault(rule.place.source.rank, (rule.place, []))
            rows += _fact_rows(atom, rule.table)
        return True

    def _place_facts(self) -> None:
        """A function takes its value from the first rule of the last file that gives one."""
        for name, files in self.facts.items():
            predicate = self.predicates[name]
            if not predicate.results:
                predicate.facts = list(dict.fromkeys(r for _, rs in files.values() for r in rs))
                continue
            merged: dict[Row, Row] = {}
            for rank, (place, rows) in sorted(files.items()):
                values = self._one_value_each(predicate, place, rows)
                merged |= values
                if predicate.clauses:
                    part = Predicate(f"facts {name} {rank}", predicate.arity, place)
                    part.results, part.facts = predicate.results, list(values.values())
                    self.predicates[part.name] = part
                    self._infer(And((predicate.atom(), part.atom())))
                    predicate.clauses.append(Clause(predicate.atom(), part.atom(), place))
            predicate.facts = [] if predicate.clauses else list(merged.values())
        for predicate in self.predicates.values():
            predicate.clauses.sort(key=lambda c: (-c.place.source.rank, c.place.line))

    def _one_value_each(self, function: Predicate, place: Place, rows: list[Row]) -> dict[Row, Row]:
        keys = function.keys
        values = {row[:keys]: row for row in rows}
        if len(values) < len(set(rows)):
            key = next(row[:keys] for row in rows if values[row[:keys]] != row)
            problem = f"this file gives {function.name} two values for {', '.join(map(str, key))}"
            self.faults.append(Diagnostic(place, problem, "keep one of those facts"))
        return values

    def _define(self, definition: Definition) -> None:
        head, body = definition.head, definition.body
        predicate = self.predicates[head.predicate]
        if not self._sound(And((head, body)), definition.table):
            return
        if head.predicate in self.hidden:
            problem = f"{head.predicate} is hidden, so it cannot be defined"
            advice = f"write: WEIGHT conditions => {head.predicate}(…)"
            self.faults.append(Diagnostic(head.place, problem, advice))
            return
        if definition.table and predicate.results:  # the order of a function's rules counts
            for instance in tables.instances(definition):
                self._define(instance)
            return
        head, body = scope_definition(head, body)
        inputs = Atom(head.predicate, head.parts[: predicate.keys] if predicate.results else ())
        self.faults += self.binding.unsafe(conjoin([inputs, body]), And((head, body)), ())
        self._infer(And((body, head)))
        if definition.table:
            table, row, lifted = tables.lift(And((head, body)), definition.table, definition.place)
            self.predicates[table.name] = table
            head, body = lifted(head), conjoin([lifted(body), row])
            self._infer(And((body, head)))
        predicate.clauses.append(Clause(head, body, definition.place))

    def _weigh(self, rule: Rule, contingent: set[str]) -> Iterator[Weighted]:
        if not self._sound(rule.formula, rule.table):
            return
        formula = scope_formula(rule.formula)
        guard, core = split(formula, contingent, rule.hard)
        statement = self._infer(formula)
        variables = free_in_order(formula)
        marked = {v.name: v for v in walk(formula) if isinstance(v, Variable) and v.mark == "+"}
        # In Alchemy's notation the query says what is hidden, so a formula may have nothing hidden.
        settled = self.alchemy and not mentions(core, contingent)
        faults = [
            *(() if settled else formula_faults(rule, core, self.hidden, contingent)),
            *self._unsafe(conjoin([guard, negate(core)]), formula, contingent),
            *(
                Diagnostic(v.place, "a counted or quantified variable has no `+`", "drop the +")
                for name, v in marked.items()
                if name not in variables
            ),
        ]
        if rule.scale in variables:
            self.typing.expect(statement, Variable(rule.scale, rule.place), NUMBER)
        elif rule.scale:
            problem = f"the scale {rule.scale} is not a variable of this formula"
            faults.append(Diagnostic(rule.place, problem, "bind it in a condition"))
        self.faults += faults
        if faults or (settled and not rule.hard):
            return
        weighted = Weighted(
            rule.place, guard, core, tuple(variables), rule.hard, rule.weight, rule.scale
        )
        marks = dict.fromkeys(marked, "+") if rule.learned else {}
        salted = list(marks)
        if rule.scale:
            marks[rule.scale] = marks.get(rule.scale, "") + "*"
        identity = identify(formula, marks)
        salts = {name: identity.salts[name] for name in salted}
        if rule.table is None:
            yield replace(weighted, identity=identity.key(), salts=salts)
            return
        table, row, lifted = tables.lift(formula, rule.table, rule.place, is_conjunction(rule))
        if not identity.constants or (rule.weight and len(table.facts) < len(rule.table.rows)):
            for instance in tables.instances(rule):
                yield from self._weigh(instance, contingent)
            return
        self.predicates[table.name] = table
        columns = free_in_order(row)
        slots = [s for s in identity.constants if tables.column_name(s) in columns]
        guard, core = conjoin([lifted(guard), row]), lifted(core)
        self._infer(And((guard, core)))
        yield replace(
            weighted,
            guard=guard,
            core=core,
            variables=(*variables, *columns),
            identity=identity.key(without=slots),
            salts=salts | {tables.column_name(s): identity.salts[s] for s in slots},
            table=row,
        )

    def _unsafe(
        self, condition: Formula, formula: Formula, contingent: set[str]
    ) -> Iterator[Diagnostic]:
        """In Alchemy's notation, every variable of a predicate ranges over its type."""
        if not self.alchemy:
            return self.binding.unsafe(condition, formula, contingent)
        typed = [a for a in atoms(formula) if a.predicate in self.predicates]
        whole = And(tuple(n for n in walk(formula) if isinstance(n, (Atom, Comparison))))
        return self.binding.unsafe(conjoin([*typed, *conjuncts(condition)]), whole, self.predicates)

    def _check_template(self, mining: Mining) -> None:
        node = _template_node(mining)
        self.faults += template_faults(mining)
        if not self._sound(node):
            return
        self._infer(scope_formula(node))
        if template := Template.of(mining):
            head, body = scope_definition(template.head, conjoin(template.conditions))
            self.faults += self.binding.unsafe(body, And((head, body)), {head.predicate})
            if (head.predicate in self.hidden) == isinstance(mining.template, Definition):
                problem = "a hidden predicate is mined with =>, and any other with :-"
                self.faults.append(Diagnostic(head.place, problem, "write it the other way"))

    def _unused(self, formulae: list[Weighted], minings: list[Mining]) -> Iterator[Diagnostic]:
        """A slip in the head of a definition makes a new predicate, and a dead rule."""
        nodes = [And((f.guard, f.core)) for f in formulae] + list(map(_template_node, minings))
        used = {a.predicate for node in nodes for a in atoms(node)}
        used.update(*(p.uses() - {p.name} for p in self.predicates.values()))
        used.update(n for h in self.hidden.values() for n in (h.proposer, h.bound) if n)
        for name, predicate in self.predicates.items():
            if name not in used and not predicate.declared:
                close = nearest(name, used)
                advice = f"did you mean {close}?" if close else "declare it, if that is meant"
                yield Diagnostic(predicate.place, f"no rule uses {name}", advice, "warning")


def _pattern_faults(node: Node, table: Table | None) -> Iterator[Diagnostic]:
    for pattern in (atom.parts[1] for atom in atoms(node) if atom.predicate == "matches"):
        if isinstance(pattern, Constant):
            for bad in tables.occurrences(pattern, table, pattern_fault):
                yield Diagnostic(bad.place, "bad regular expression", f"{pattern_fault(bad.value)}")


def _template_node(mining: Mining) -> Formula:
    template = mining.template
    if isinstance(template, Definition):
        return And((template.head, template.body))
    return template.formula
