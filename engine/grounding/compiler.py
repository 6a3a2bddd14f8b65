"""A checked program to the text of one Prolog module, which runs on runtime.pl."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

from rolelogic.grounding import runaways
from rolelogic.grounding.candidates import CandidateCompiler, Layout
from rolelogic.grounding.cubes import Cube, cube_clauses, cubes
from rolelogic.grounding.exclusion import exclusions
from rolelogic.grounding.fact_tables import FactTable
from rolelogic.grounding.features import Filter, table_filter
from rolelogic.grounding.goals import argument, call, clause, distinct, listed
from rolelogic.grounding.procedures import Procedures
from rolelogic.grounding.searches import Search, search_clauses, searches
from rolelogic.grounding.storage import Storage, stored
from rolelogic.language.diagnostics import Place
from rolelogic.language.formulae import free, mentions
from rolelogic.language.program import Program


@dataclass(frozen=True, slots=True)
class Compiled:
    """A problem's streams are those of each layout, and then one for each query."""

    program: Program
    storage: Storage
    queries: Sequence[str]
    hidden: bool
    any_world: bool
    text: str
    filters: dict[int, Filter | None]  # by local formula
    layouts: list[Layout]
    searches: list[Search]
    exclusions: dict[str, int]  # see exclusion.py
    tables: list[FactTable]  # the facts that are not in `text`
    cubes: Sequence[Cube] = ()
    plain: frozenset[int] = frozenset()  # the searches whose place the cubes take, if it is large

    @property
    def gated(self) -> list[int]:
        """The searches of the world at hand that `Grounder.search` can run."""
        return [n for n, s in enumerate(self.searches) if not s.any_world and n not in self.plain]


def compile_program(
    program: Program,
    queries: Sequence[str] = (),
    hidden: bool = True,
    any_world: bool = False,
    trace: list[Place] | None = None,
) -> Compiled:
    """The options are those of `Grounder`, and `trace` is `Planner.trace`."""
    storage = Storage(program)
    procedures = Procedures(program, storage)
    planner = procedures.planner
    planner.trace = trace
    compilers = [CandidateCompiler(planner, program, name) for name in program.hidden if hidden]
    wanted = searches(program) if hidden else []
    clauses = [text for compiler in compilers for text in compiler.clauses()]
    wanted = [replace(search, any_world=any_world) for search in wanted]
    plain: dict[int, list[Cube]] = {}
    derived = program.contingent - program.hidden.keys()
    for number, search in enumerate(wanted):  # which grows
        if program.large and not search.any_world:
            if (own := cubes(program, number, search)) is not None:
                plain[number] = own
                continue
            if not mentions(program.formulae[search.formula].core, derived):
                wanted.append(replace(search, counted=False, any_world=True))
        clauses += search_clauses(planner, program, number, search)
    every = [cube for own in plain.values() for cube in own]
    for number, cube in enumerate(every):
        clauses += cube_clauses(planner, program, number, cube, wanted[cube.search])
    for number, name in enumerate(queries):
        atom = program.predicates[name].atom()
        cells = listed([*map(argument, atom.parts)] or ["1"])
        goal = planner.plan(atom, set(), free(atom))
        clauses.append(clause(f"query({number}, C, q-{cells})", goal.text))
    clauses.append(_ground(compilers, len(queries)))
    clauses += procedures.clauses()
    text = "\n".join([*_housekeeping(program, storage, procedures.tabled), *clauses, ""])
    layouts = [compiler.layout for compiler in compilers]
    presolved = {} if program.large else exclusions(program)
    filters = {t.formula: table_filter(program, t) for y in layouts for t in y.templates}
    return Compiled(
        program,
        storage,
        queries,
        hidden,
        any_world,
        text,
        filters,
        layouts,
        wanted,
        presolved,
        procedures.large,
        every,
        frozenset(plain),
    )


def _ground(compilers: list[CandidateCompiler], queries: int) -> str:
    goals = ["Base0 = 0"]
    for k, compiler in enumerate(compilers):
        found = f"Base{k}", f"Base{k + 1}", f"Sites{k}", f"Cells{k}", f"Lasts{k}"
        goals.append(call(compiler.name("candidates"), "C", *found))
    for k, compiler in enumerate(compilers):
        goals.append(f"Streams{k} = [Cells{k}, Lasts{k}|More{k}]")
        goals.append(
            call(compiler.name("factors"), "C", f"Sites{k}", f"More{k}", f"Streams{k + 1}")
        )
    for k in range(queries):
        goals += [
            distinct(f"Row{k}", f"query({k}, C, Row{k})", f"Rows{k}"),
            f"pair_cells(Rows{k}, Answers{k})",
        ]
    goals.append(f"Streams{len(compilers)} = {listed(f'Answers{k}' for k in range(queries))}")
    return clause("ground(C, Streams0)", ",\n    ".join(goals))


def _housekeeping(program: Program, storage: Storage, tabled: bool) -> Iterator[str]:
    arities = {name: program.predicates[name].arity for name in program.hidden}
    kept = {"problem": 2}
    kept |= {stored("evidence", p.name): p.arity + 1 for p in storage.asserted}
    kept |= {stored("site", name): arity + 2 for name, arity in arities.items()}
    world = {stored("true", name): arity for name, arity in arities.items()}
    for name, arity in (kept | world).items():
        yield f":- dynamic({name}/{arity})."
    yield runaways.limits(program)
    if program.large:
        yield files("rolelogic.grounding").joinpath("large.pl").read_text(encoding="utf-8")
    for name, arity in kept.items():
        yield f"kept({call(name, *'_' * arity)})."
    cleared = [f"retractall({call(name, *'_' * arity)})" for name, arity in world.items()]
    yield clause("clear_up", *cleared, "abolish_private_tables" if tabled else "true")
