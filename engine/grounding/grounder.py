"""Grounding a program in SWI-Prolog, a batch of problems at a time.

>>> from rolelogic.language.checker import check
>>> from rolelogic.language.sources import read_sources
>>> rules = "hidden wet(day) from rains\\nrains(day)\\nwet(+d)"
>>> grounder = Grounder(check(read_sources([], texts={"weather": rules}), ["rains"]))
>>> atoms = grounder.ground({0: Evidence({"rains": [("Monday",)]})}).atoms
>>> atoms.named(np.arange(len(atoms)))
[('wet', ('Monday',))]
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rolelogic.grounding import bridge, runaways
from rolelogic.grounding.compiler import Compiled, compile_program
from rolelogic.grounding.constants import CELL, STREAM, cells, quote, values
from rolelogic.grounding.fact_tables import Module
from rolelogic.grounding.features import Block
from rolelogic.grounding.ground_program import (
    Atoms,
    Features,
    Grounding,
    GroundProgram,
    Listing,
    Size,
)
from rolelogic.grounding.storage import Evidence, stored
from rolelogic.language.diagnostics import Place
from rolelogic.language.formulae import Value
from rolelogic.language.program import Program, Row

World = Iterable[tuple[str, Row]]  # the hidden atoms that are true
_OWN_REQUESTS = ("clauses", "sizes")


class Grounder:
    """Compiles once. Prolog keeps the problems of `ground` for `search`, until the next call."""

    def __init__(
        self,
        program: Program | Compiled,
        queries: Sequence[str] = (),
        hidden: bool = True,
        any_world: bool = False,
    ) -> None:
        """`queries` are observed predicates to report. Without `hidden`, that is all it does.

        With `any_world`, `search` ignores the world and grounds the formulae in full.
        A program that is already compiled has its own options.
        """
        if not isinstance(program, Compiled):
            program = compile_program(program, queries, hidden, any_world)
        self.compiled, self.program = program, program.program
        # What no world changes, by problem and cube. Training asks for it at every step.
        self._listings: dict[int, dict[int, Listing]] = {}
        self._full_sizes: dict[int, dict[int, Size]] = {}
        self._true = {name: stored("true", name) for name in self.program.hidden}
        self._module = Module()
        self._request("load", self._module.share(self.compiled.tables) + self.compiled.text)

    def ground(self, problems: Mapping[int, Evidence], room: int | None = None) -> GroundProgram:
        """Problems are named by numbers from 0 up, and no rule sees from one into another.

        It raises `NoRoom` if their candidates need more than `room`.
        """
        self.forget()
        terms = "".join(
            f"{self.compiled.storage.problem(*problem)}.\n" for problem in problems.items()
        )
        texts = self._request("ground", terms, str(room or "any")).split(STREAM)[:-1]
        layouts = self.compiled.layouts
        total = sum(layout.streams for layout in layouts) + len(self.compiled.queries)
        streams = iter([texts[k::total] for k in range(total)])
        blocks = [
            Block(self.program, y, [next(streams) for _ in range(y.streams)]) for y in layouts
        ]
        answers = {name: self._rows(name, next(streams)) for name in self.compiled.queries}
        return GroundProgram(*self._merge(list(problems), blocks), answers)

    def search(self, worlds: Mapping[int, World], searches: Sequence[int]) -> list[Grounding]:
        """Run these of `compiled.searches` on each problem, given its true hidden atoms."""
        if not (worlds and searches):
            return []
        terms = [f"world({problem},{self._world(true)}).\n" for problem, true in worlds.items()]
        reply = self._request("search", "".join(terms), str(list(searches)))
        stream, gates, _ = reply.split(STREAM)
        found, at, groundings = cells(stream), 0, []
        for gate in json.loads(gates):
            search = self.compiled.searches[int(found[at + 1])]
            end = at + 2 + len(self.program.formulae[search.formula].variables)
            row = tuple(found[at + 2 : end])
            groundings.append(Grounding(int(found[at]), search.formula, search.truth, row, gate))
            at = end
        return groundings

    def clauses(
        self, problem: int, true: World | None, cubes: Sequence[int], named: bool = False
    ) -> list[Listing]:
        """Of a large problem, the groundings of these cubes that the world meets, or any world.

        With `named` they have the values of all variables, and not only of the `shown` ones.
        """
        if true is not None or named:
            return self._clauses(problem, true, cubes, named)
        kept = self._listings.setdefault(problem, {})
        new = [k for k in cubes if k not in kept]
        kept.update(zip(new, self._clauses(problem, None, new, False), strict=True))
        return [kept[k] for k in cubes]

    def _clauses(
        self, problem: int, true: World | None, cubes: Sequence[int], named: bool
    ) -> list[Listing]:
        if not cubes:
            return []
        arguments = "some" if true is None else "this", str(list(cubes)), str(named).lower()
        streams = self._large_request("clauses", problem, true, *arguments).split(STREAM)
        listings = []
        for number, stream in zip(cubes, streams, strict=False):
            cube = self.compiled.cubes[number]
            formula = self.program.formulae[self.compiled.searches[cube.search].formula]
            names, width = [*cube.shown, *formula.variables * named], len(cube.signs) or 1
            found = cells(stream) if names else []
            columns = [found[k :: width + len(names)] for k in range(width + len(names))]
            if names:
                numbers = np.array(columns[:width], np.int32).T
            else:
                numbers = np.fromstring(stream.replace(CELL, " "), np.int32, sep=" ")
            signs = np.where(cube.signs or [False], -1, 1).astype(np.int32)
            shown = dict(zip(names, columns[width:], strict=True))
            listings.append(Listing(number, numbers.reshape(-1, width) * signs, shown))
        return listings

    def cube_sizes(self, problem: int, true: World | None, cubes: Sequence[int]) -> list[Size]:
        """What `clauses` would find."""
        if true is not None:
            return self._sizes(problem, true, [f"cube({k},this)" for k in cubes])
        kept = self._full_sizes.setdefault(problem, {})
        new = [k for k in cubes if k not in kept]
        sizes = self._sizes(problem, None, [f"cube({k},some)" for k in new])
        kept.update(zip(new, sizes, strict=True))
        return [kept[k] for k in cubes]

    def search_sizes(self, problem: int, true: World, searches: Sequence[int]) -> list[Size]:
        """What `search` would find, in a large problem."""
        return self._sizes(problem, true, [f"search({n})" for n in searches])

    def _sizes(self, problem: int, true: World | None, probes: Sequence[str]) -> list[Size]:
        if not probes:
            return []
        reply = self._large_request("sizes", problem, true, f"[{','.join(probes)}]")
        found = [float("inf") if cell == "-1" else float(cell) for cell in cells(reply[:-1])]
        return list(map(Size, found[::2], found[1::2]))

    def _large_request(self, name: str, problem: int, true: World | None, *more: str) -> str:
        return self._request(name, self._world(true or ()), str(problem), *more)

    def _world(self, true: World) -> str:
        return f"[{','.join([f'{self._true[name]}({_listed(row)})' for name, row in true])}]"

    def forget(self) -> None:
        self._listings.clear()
        self._full_sizes.clear()
        self._request("forget")

    def save(self) -> str:
        """The problems that Prolog holds, for `restore` in another grounder of this program."""
        return self._request("save").removesuffix(STREAM)

    def restore(self, saved: str) -> None:
        self._request("load", saved)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker that is not forked loads the program into its own Prolog."""
        return Grounder, (self.compiled,)

    def _request(self, name: str, payload: str = "", *arguments: str) -> str:
        try:
            return _call(self._module, name, payload, arguments)
        except bridge.PrologError as error:
            if error.reason == "no_room":
                raise runaways.NoRoom(error.problem or 0) from None
            if not runaways.is_runaway(error) or name in ("load", "save"):
                raise
            steps = self._steps(name, payload, arguments)
            raise runaways.fault(self.program, error, steps) from None

    def _steps(self, name: str, payload: str, arguments: Sequence[str]) -> list[tuple[Place, int]]:
        """Repeat a request that ran away, in a module that counts the steps of each rule."""
        places: list[Place] = []
        own, module = self.compiled, Module()
        traced = compile_program(self.program, own.queries, own.hidden, own.any_world, places)
        _call(module, "load", module.share(traced.tables) + traced.text)
        if name != "ground":
            _call(module, "load", self.save())
        _call(module, "count_steps", "", [str(len(places))])
        with suppress(bridge.PrologError):
            _call(module, name, payload, arguments)
        counts = map(int, cells(_call(module, "steps").removesuffix(STREAM)))
        return list(zip(places, counts, strict=False))

    def _rows(self, name: str, texts: Sequence[str]) -> list[list[Row]]:
        numeric = self.program.predicates[name].numeric
        found, width = cells("".join(texts)), len(numeric) or 1
        columns = [values(found[k::width], kind) for k, kind in enumerate(numeric)]
        rows: list[Row] = list(zip(*columns, strict=True)) if columns else [()] * len(found)
        ends: list[int] = np.cumsum([0, *(text.count(CELL) // width for text in texts)]).tolist()
        return [rows[start:end] for start, end in pairwise(ends)]

    def _merge(self, problems: list[int], blocks: list[Block]) -> tuple[Atoms, list[Features]]:
        """Put the hidden predicates together, problem by problem, as Prolog numbered them."""
        none = np.zeros(0, np.intp)
        site_problem = np.concatenate([none, *(b.site_problem for b in blocks)])
        site_bases = np.cumsum([0, *(len(b.site_problem) for b in blocks)])
        atom_bases = np.cumsum([0, *(len(b.site_of) for b in blocks)])
        site_of = np.concatenate([none, *(b.site_of + site_bases[k] for k, b in enumerate(blocks))])
        site_order = np.argsort(site_problem, kind="stable")
        atom_order = np.argsort(site_problem[site_of], kind="stable")
        site_places, atom_places = (np.argsort(o, kind="stable") for o in (site_order, atom_order))
        sites: list[tuple[str, Row]] = []
        labels: list[Value] = []
        label_of, features = [none], []
        for k, (layout, block) in enumerate(zip(self.compiled.layouts, blocks, strict=True)):
            *kinds, last = self.program.predicates[layout.hidden].numeric
            columns = map(values, block.site_columns, kinds)
            rows = zip(*columns, strict=True) if kinds else [()] * len(block.site_problem)
            sites += [(layout.hidden, row) for row in rows]
            numbers = {
                cell: n for n, cell in enumerate(dict.fromkeys(block.label_cells), len(labels))
            }
            label_of.append(np.fromiter(map(numbers.__getitem__, block.label_cells), np.intp))
            labels += values(list(numbers), last)
            for template in layout.templates:
                part = block.features(template, self.compiled.filters[template.formula])
                if len(blocks) > 1:
                    places, base = (
                        (site_places, site_bases) if part.each_label else (atom_places, atom_bases)
                    )
                    part = replace(part, rows=places[part.rows + base[k]])
                features.append(part)
        atoms = Atoms(
            problems,
            np.searchsorted(site_problem[site_of][atom_order], np.arange(len(problems) + 1)),
            site_places[site_of][atom_order],
            np.concatenate(label_of)[atom_order],
            [sites[k] for k in site_order.tolist()],
            labels,
        )
        return atoms, features


def _call(module: Module, name: str, payload: str = "", arguments: Sequence[str] = ()) -> str:
    """The request is one of runtime.pl, or of the module's own large.pl."""
    goal = f"{name}({', '.join([module.name, *arguments])})"
    return bridge.request(f"{module.name}:{goal}" if name in _OWN_REQUESTS else goal, payload)


def _listed(row: Row) -> str:
    return ",".join(map(quote, row))
