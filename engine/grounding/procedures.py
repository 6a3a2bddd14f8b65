"""Predicates to Prolog procedures: one for each way that a predicate is called.

Definitions run top-down, so only what a formula asks for is computed. A recursive relation is
tabled, which makes it end on cyclic data. A function tries its rules in order.
"""

from collections.abc import Iterator, Set

from rolelogic.grounding import memos
from rolelogic.grounding.constants import quote
from rolelogic.grounding.fact_tables import LARGE, FactTable
from rolelogic.grounding.gates import gate_goal
from rolelogic.grounding.goals import (
    Goal,
    argument,
    both,
    call,
    clause,
    distinct,
    least,
    listed,
    temporary,
)
from rolelogic.grounding.planner import Planner
from rolelogic.grounding.storage import Storage, of_problem, site_goal, stored
from rolelogic.language import extents
from rolelogic.language.formulae import (
    And,
    Atom,
    Formula,
    Variable,
    conjuncts,
    free,
    mentions,
)
from rolelogic.language.program import Clause, Predicate, Program

Mode = tuple[bool, ...]  # which arguments are bound


class Procedures:
    def __init__(self, program: Program, storage: Storage) -> None:
        self.program = program
        self.planner = Planner(program, self)
        self._storage = storage
        self._candidates = {h.candidates: h.name for h in program.hidden.values()}
        self._asked: set[tuple[str, Mode]] = set()
        self._waiting: list[tuple[Predicate, Mode]] = []
        self._facts_used: dict[str, Predicate] = {}
        self.tabled = False
        self.large: list[FactTable] = []  # left out of `clauses`

    def clauses(self) -> Iterator[str]:
        """The procedures and the facts behind every goal that was given out."""
        while self._waiting:
            predicate, mode = self._waiting.pop()
            yield f"% {predicate.name}, {predicate.place}".replace("\n", " ")
            if not predicate.results:
                yield from self._relation(predicate, mode)
            elif all(mode[: predicate.keys]):
                yield from self._function(predicate, mode)
            else:
                yield from self._inverted_function(predicate, mode)
        for predicate in self._facts_used.values():
            table = FactTable(stored("fact", predicate.name), tuple(predicate.facts))
            if len(table.rows) >= LARGE:
                self.large.append(table)
            else:
                yield from table.clauses()

    def is_computed_function(self, name: str) -> bool:
        predicate = self.program.predicates[name]
        return bool(predicate.results and predicate.clauses)

    def domain(self, type_name: str) -> str:
        """The predicate of a type's constants: those in the rule files and in the evidence."""
        name = extents.domain(type_name)
        if name not in self.program.predicates:
            domain = Predicate(name, 1, cached=True, types=(type_name,))
            constants = list(self.program.constants.get(type_name, ()))
            for predicate in list(self.program.predicates.values()):
                atom = predicate.atom()
                for k in (k for k, t in enumerate(predicate.types) if t == type_name):
                    constants += [fact[k] for fact in predicate.facts]
                    if predicate.evidence:
                        head = Atom(name, (atom.parts[k],))
                        domain.clauses.append(Clause(head, atom, predicate.place))
            domain.facts = [(constant,) for constant in dict.fromkeys(constants)]
            self.program.predicates[name] = domain
        return name

    def goal(self, atom: Atom, bound: Set[str], proofs: list[str]) -> Goal:
        """The goal for `atom`. A hidden atom is read from the current world."""
        predicate = self.program.predicates[atom.predicate]
        arguments = [argument(term) for term in atom.parts]
        mode = tuple(free(term) <= bound for term in atom.parts)
        single = all(mode[: predicate.keys])
        if atom.predicate in self._candidates:
            hidden = self._candidates[atom.predicate]
            return Goal(site_goal(self.program, hidden, arguments, "_"), single=False)
        if atom.predicate in self.program.hidden:
            true = call(stored("true", atom.predicate), *arguments)
            if atom.predicate in self.program.given:
                true = f"({true} ; {site_goal(self.program, atom.predicate, arguments, '0')})"
            return Goal(true, single=False)
        sources = list(self._stored(predicate, arguments, mode))
        if not (predicate.clauses or predicate.cached) and len(sources) < 2:
            return Goal(sources[0], single) if sources else Goal("fail")
        after = []
        for k in range(predicate.keys, predicate.arity):
            if mode[k] or arguments[k] in arguments[:k]:
                result = temporary()
                after.append(f"{result} = {arguments[k]}")
                arguments[k] = result
        for k in range(predicate.keys):  # a procedure takes its unbound arguments to be distinct
            if not mode[k] and arguments[k] in arguments[:k]:
                twin = temporary()
                after.append(f"{twin} = {arguments[k]}")
                arguments[k] = twin
        if atom.predicate in self.program.contingent:
            proofs.append(temporary())
            arguments.append(proofs[-1])
        mode = mode[: predicate.keys] + (False,) * predicate.results
        return Goal(
            both(self._call(predicate, mode, arguments), *after), single and predicate.results > 0
        )

    def _call(self, predicate: Predicate, mode: Mode, arguments: list[str]) -> str:
        """A function's results are unbound here."""
        if not self._remembered(predicate, mode):
            return call(self._ask(predicate, mode), "C", *arguments)
        if not predicate.results:
            mode = mode[:1] + (False,) * (len(mode) - 1)  # one list of answers serves every test
        keys, rest, kept = arguments[: sum(mode)], arguments[sum(mode) :], temporary()
        known = memos.recall(self._slot(predicate, keys), self._ask(predicate, mode), keys, kept)
        if predicate.results:
            return both(known, f"{kept} \\== []", f"{_answer(rest)} = {kept}")
        each = call("arg", "_", kept, _answer(rest)) if rest else "true"
        return both(known, f"{kept} \\== []", each)

    def _remembered(self, predicate: Predicate, mode: Mode) -> bool:
        if predicate.results:
            return predicate.cached and all(mode[: predicate.keys])
        return predicate.cached and predicate.name not in self.program.recursive

    def _slot(self, predicate: Predicate, keys: list[str]) -> int | None:
        return self._storage.memos.get(predicate.name) if keys else None

    def _memo(self, predicate: Predicate, mode: Mode) -> str:
        """The procedure that works out what is kept: [], a function's answer, or all of them."""
        own = [argument(term) for term in predicate.atom().parts]
        keys, rest, name = own[: sum(mode)], own[sum(mode) :], self._ask(predicate, mode)
        rules = call(self._ask(predicate, mode, " rules"), "C", *own)
        compute = f"({rules} -> Kept = {_answer(rest)} ; Kept = [])"
        if rest and not predicate.results:
            found = distinct(_answer(rest), rules, "All")
            compute = both(found, "(All == [] -> Kept = [] ; Kept =.. [answers|All])")
        store = memos.remember(self._slot(predicate, keys), name, keys, "Kept")
        return clause(call(name, "C", *keys, "Kept"), compute, store)

    def _ask(self, predicate: Predicate, mode: Mode, suffix: str = "") -> str:
        if (predicate.name, mode) not in self._asked:
            self._asked.add((predicate.name, mode))
            self._waiting.append((predicate, mode))
        return quote(f"{predicate.name}/{''.join('+' if b else '-' for b in mode)}{suffix}")

    def _stored(self, predicate: Predicate, arguments: list[str], mode: Mode) -> Iterator[str]:
        """Goals for the evidence, and for the facts of the rule files."""
        once = "({} -> true)" if all(mode[: predicate.keys]) else "{}"
        self._storage.read.add(predicate.name)
        if mode == (False, True) and predicate.name in self._storage.inverses:
            slots = self._storage.columns[predicate.name], self._storage.inverses[predicate.name]
            yield call("key_with", "C", *map(str, slots), *reversed(arguments))
        elif predicate.name in self._storage.columns:
            reads = []
            for slot, result in enumerate(arguments[1:], self._storage.columns[predicate.name]):
                # With its key and a new variable, `arg` compiles to one instruction.
                column, cell = temporary(), temporary() if mode[0] else result
                reads += [f"arg({slot}, C, {column})", f"arg({arguments[0]}, {column}, {cell})"]
                reads += [f"{result} = {cell}"] * mode[0]
            yield both(*reads, "true" if mode[1] else f"{arguments[1]} \\== []")
        elif predicate.evidence:
            yield once.format(of_problem("evidence", predicate.name, arguments))
        if predicate.facts:
            self._facts_used[predicate.name] = predicate
            yield once.format(call(stored("fact", predicate.name), *arguments))

    def _relation(self, predicate: Predicate, mode: Mode) -> Iterator[str]:
        own = [argument(term) for term in predicate.atom().parts]
        contingent = predicate.name in self.program.contingent
        recursive = predicate.name in self.program.recursive
        extra = ["Proof"] if contingent else []
        name = self._ask(predicate, mode)
        rules = self._ask(predicate, mode, " rules") if predicate.cached or recursive else name
        if recursive:
            self.tabled = True
            table = self._ask(predicate, mode, " table")
            moded = call(table, *"_" * len(own), "first")
            yield f":- table({moded if contingent else f'{table}/{len(own)}'})."
            yield clause(call(name, "_", *own, *extra), call(table, *own, *extra))
            yield clause(
                call(table, *own, *extra), "b_getval(scope, C)", call(rules, "C", *own, *extra)
            )
        elif predicate.cached:
            yield self._memo(predicate, mode)
        yield f":- dynamic({rules}/{1 + len(own) + len(extra)})."
        for goal in self._stored(predicate, own, mode):
            yield clause(
                call(rules, "C", *own, *extra), goal, "Proof = [0, 0]" if extra else "true"
            )
        for rule in predicate.clauses:
            head = [argument(term) for term in rule.head.parts]
            yield clause(call(rules, "C", *head, *extra), self._body(rule, mode, contingent))

    def _body(self, rule: Clause, mode: Mode, with_proof: bool) -> str:
        bound = _bound(rule.head, mode)
        if not with_proof:
            return self.planner.plan(rule.body, bound, free(rule.head), [rule.head]).text
        body = And(tuple(self.planner.flatten(rule.body)))
        proofs: list[str] = []
        goals = [self.planner.plan(body, bound, free(body), [rule.head], proofs).text]
        for part in (p for p in body.parts if mentions(p, self.program.hidden)):
            proofs.append(temporary())
            goals.append(gate_goal(self.planner, self.program, part, free(body), proofs[-1]))
        return both(*goals, f"Proof = {listed([str(len(proofs))] * 2 + proofs)}")

    def _function(self, predicate: Predicate, mode: Mode) -> Iterator[str]:
        own = [argument(term) for term in predicate.atom().parts]
        rules = self._ask(predicate, mode, " rules" if predicate.cached else "")
        if predicate.cached:
            yield self._memo(predicate, mode)
        yield f":- dynamic({rules}/{1 + len(own)})."
        for goal in self._stored(predicate, own, mode):
            yield clause(call(rules, "C", *own), goal, "!")
        for rule in predicate.clauses:
            head = [argument(term) for term in rule.head.parts]
            plan = self.planner.plan(
                rule.body, _bound(rule.head, mode), free(rule.head), [rule.head]
            )
            value = call("v", *head[predicate.keys :])
            body = plan.text if plan.single else least(value, plan.text)
            yield clause(call(rules, "C", *head), body, "!")

    def _inverted_function(self, predicate: Predicate, mode: Mode) -> Iterator[str]:
        """Find every key that may have a value, and then ask for each one's."""
        own = [argument(term) for term in predicate.atom().parts]
        keys, finder = own[: predicate.keys], self._ask(predicate, mode, " keys")
        forward = self._call(
            predicate, (True,) * predicate.keys + (False,) * predicate.results, own
        )
        found = distinct(call("v", *keys), call(finder, "C", *keys), "Keys")
        each = f"member_of({call('v', *keys)}, Keys)"
        yield clause(call(self._ask(predicate, mode), "C", *own), found, each, forward)
        yield f":- dynamic({finder}/{1 + len(keys)})."
        for goal in self._stored(predicate, own, mode):
            yield clause(call(finder, "C", *keys), goal)
        for rule in predicate.clauses:
            head = Atom(predicate.name, rule.head.parts[: predicate.keys])
            body: Formula = rule.body
            if predicate.name in self.program.recursive:
                body = And(tuple(filter(self._is_plain, conjuncts(body))))
            plan = self.planner.plan(body, _bound(head, mode), free(head), [rule.head])
            yield clause(call(finder, "C", *map(argument, head.parts)), plan.text)

    def _is_plain(self, part: Formula) -> bool:
        program = self.program
        name = part.predicate if isinstance(part, Atom) else ""
        return name in program.predicates and name not in program.recursive


def _bound(head: Atom, mode: Mode) -> set[str]:
    pairs = zip(head.parts, mode, strict=False)
    return {term.name for term, bound in pairs if bound and isinstance(term, Variable)}


def _answer(values: list[str]) -> str:
    return values[0] if len(values) == 1 else call("v", *values)
