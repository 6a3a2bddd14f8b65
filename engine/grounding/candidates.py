"""The Prolog that finds one hidden predicate's candidates and solves the factors for them."""

from collections.abc import Iterator
from dataclasses import dataclass

from rolelogic.grounding.constants import quote
from rolelogic.grounding.factors import Factor, Template, Tier, head_name, templates
from rolelogic.grounding.goals import (
    argument,
    call,
    clause,
    distinct,
    listed,
    row,
    temporary,
)
from rolelogic.grounding.planner import Planner
from rolelogic.grounding.storage import stored
from rolelogic.language.extents import numbered
from rolelogic.language.formulae import (
    Atom,
    Variable,
    conjoin,
    free,
    free_in_order,
    fresh,
    substitute,
)
from rolelogic.language.hidden import first_arguments
from rolelogic.language.program import Program

_MISSING = "'\\x2\\'"


@dataclass(frozen=True, slots=True)
class Layout:
    """The streams of one hidden predicate, in order.

    First the sites, each with its number of atoms, and the atoms' last arguments. Then, for each
    tier in `single`, a row of cells for each of its members. Then, for each of `multiple`, a row
    for each solution, which starts with the member's number.
    """

    hidden: str
    templates: list[Template]
    single: dict[Tier, list[Factor]]  # the factors with at most one solution
    multiple: list[Factor]

    @property
    def streams(self) -> int:
        return 2 + len(self.single) + len(self.multiple)


@dataclass(frozen=True, slots=True)
class _Solved:
    goal: str
    variables: str
    outputs: list[str]


class CandidateCompiler:
    def __init__(self, planner: Planner, program: Program, name: str) -> None:
        self._planner, self._program, self._hidden = planner, program, program.hidden[name]
        arity = program.predicates[name].arity
        self._atom = Atom(name, tuple(Variable(head_name(k)) for k in range(arity)))
        self._arguments = [argument(term) for term in self._atom.parts]
        self._site = call("k", *self._arguments[:-1])
        self._goals: dict[Factor, _Solved] = {}
        self.layout = Layout(name, templates(program, name), {}, [])
        for factor in dict.fromkeys(f for t in self.layout.templates for f, _ in t.uses):
            # Factors share a clause, so each gets variables of its own.
            own = {name: Variable(fresh()) for name in free(factor.body) - free(self._atom)}
            body = substitute(factor.body, own)
            goal = planner.plan(body, free(self._atom), free(body))
            outputs = [argument(own.get(name, Variable(name))) for name in factor.outputs]
            self._goals[factor] = _Solved(goal.text, row(free_in_order(body)), outputs)
            if goal.single:
                self.layout.single.setdefault(factor.tier, []).append(factor)
            else:
                self.layout.multiple.append(factor)

    def name(self, job: str) -> str:
        return quote(f"{job} {self._hidden.name}")

    def clauses(self) -> Iterator[str]:
        yield from self._proposals()
        yield from self._numbering()
        yield from self._factors()

    def _proposals(self) -> Iterator[str]:
        """`propose` gives each candidate as Site-Last, perhaps outside `within`."""
        for rule in self._program.predicates[self._hidden.candidates].clauses:
            # What `within` asks of the first argument alone is a cheap place to start from.
            bound = first_arguments(self._program, self._hidden.bound, rule.head)
            first = rule.head.parts[:1]
            seeds = [p for p in self._planner.flatten(bound) if getattr(p, "parts", ()) == first]
            seeds = [p for p in seeds if getattr(p, "predicate", "") in self._program.predicates]
            body = conjoin([*seeds, rule.body])
            if len(getattr(bound, "parts", ())) == len(rule.head.parts):
                body = conjoin([body, bound])
            *site, last = map(argument, rule.head.parts)
            goal = self._planner.plan(body, set(), free(rule.head), [rule.head])
            yield clause(call(self.name("propose"), "C", f"{call('k', *site)}-({last})"), goal.text)

    def _numbering(self) -> Iterator[str]:
        """`candidates` keeps the sites that are `within`, and numbers their atoms on from Base."""
        bound = first_arguments(self._program, self._hidden.bound, self._atom)
        whole = free(bound) == free(self._atom)
        test = "true" if whole else self._planner.plan(bound, free(self._atom), set()).text
        keep, site = self.name("keep"), self._arguments[:-1]
        propose = call(self.name("propose"), "C", "Atom")
        yield clause(
            call(self.name("candidates"), "C", "Base", "End", "Kept", "Cells", "Lasts"),
            f"arg(3, C, Size), Cost = {len(self.layout.templates) + 1}, Tally = tally(0)",
            f"findall(Atom, ({propose}, (Size < 300 -> true ; proposed(Tally, Cost))), Repeated)",
            "sort(Repeated, Atoms), sites(Atoms, Sites), take_room(Sites, Atoms, Cost)",
            call(keep, "Sites", "C", "Base", "End", "Kept", "Cells", "Lasts"),
        )
        yield f"{keep}([], _, End, End, [], [''], [''])."
        fact = call(stored("site", self._hidden.name), "Id", *site, "Base", "Term")
        store = f"assertz({fact})"
        if self._program.large:
            fact = call(stored("evidence", numbered(self._hidden.name)), "Id", *site, "Last", "Own")
            store = f"\\+ (arg(Place, Term, Last), Own is Base + Place, \\+ assertz({fact}))"
        yield clause(
            f"{keep}([{self._site}-Here|Sites], C, Base, End, Kept, Cells, Lasts)",
            f"(({test}) -> Term =.. [l|Here], functor(Term, _, N), Next is Base + N,"
            f" arg(1, C, Id), {store}, Kept = [{self._site}-Here|Kept1],"
            f" Cells = {listed([*site, 'N'], 'Cells1')}, prepend(Here, Lasts1, Lasts)"
            " ; Next = Base, Kept = Kept1, Cells = Cells1, Lasts = Lasts1)",
            f"{keep}(Sites, C, Next, End, Kept1, Cells1, Lasts1)",
        )

    def _factors(self) -> Iterator[str]:
        """`factors` gives the streams of cells that follow the first two."""
        layout, last = self.layout, self._arguments[-1]
        members = {
            Tier.FIRST: self._arguments[0],
            Tier.SITE: f"{self._site}-_",
            Tier.ATOM: f"{self._site}-{last}",
        }
        sites = f"member_of({self._site}-Here, Sites)"
        atoms = f"{sites}, member_of({last}, Here)"
        lists = {
            Tier.FIRST: distinct(members[Tier.FIRST], sites, "Members0"),
            Tier.SITE: "Members1 = Sites",
            Tier.ATOM: f"findall({members[Tier.ATOM]}, ({atoms}), Members2)",
        }
        goals = [lists[tier] for tier in sorted({factor.tier for factor in self._goals})]
        streams = []
        for tier, factors in layout.single.items():
            name = self.name(f"rows {tier}")
            cells, solved = zip(*map(self._cells, factors), strict=True)
            yield f"{name}([], _, [''])."
            head = f"{name}([{members[tier]}|More], C, Cells)"
            filled = f"Cells = {listed((cell for some in cells for cell in some), 'Rest')}"
            yield clause(head, ",\n    ".join(solved), filled, f"{name}(More, C, Rest)")
            streams.append(temporary())
            goals.append(f"{name}(Members{tier}, C, {streams[-1]})")
        for tier in sorted({factor.tier for factor in layout.multiple}):
            goals.append(f"Numbered{tier} =.. [m, []|Members{tier}]")
        for number, factor in enumerate(layout.multiple):
            name, pairs = self.name(f"solutions {number}"), temporary()
            solution = self._goals[factor]
            answer = f"(N-{solution.variables})-{listed(['Row', *solution.outputs])}"
            member = f"arg(N, Members, {members[factor.tier]}), N > 1, Row is N - 2"
            yield clause(f"{name}(C, Members, {answer})", member, solution.goal)
            streams.append(temporary())
            pair = temporary()
            goals.append(distinct(pair, f"{name}(C, Numbered{factor.tier}, {pair})", pairs))
            goals.append(f"pair_cells({pairs}, {streams[-1]})")
        yield clause(
            call(self.name("factors"), "C", "Sites", listed(streams, "Tail"), "Tail"), *goals
        )

    def _cells(self, factor: Factor) -> tuple[list[str], str]:
        """A single factor's cells, and the goal that fills them."""
        outputs = self._goals[factor].outputs or ["1"]
        cells = [temporary() for _ in outputs]
        found = ", ".join(f"{cell} = {out}" for cell, out in zip(cells, outputs, strict=True))
        missing = ", ".join(f"{cell} = {_MISSING}" for cell in cells)
        return cells, f"(({self._goals[factor].goal}) -> {found} ; {missing})"
