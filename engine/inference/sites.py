"""Presolve for "one label at most": a site keeps its best label until a cut involves it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rolelogic.grounding.exclusion import site_places
from rolelogic.grounding.ground_program import Atoms, Floats, Grounding
from rolelogic.grounding.grounder import Grounder


class Sites:
    def __init__(self, grounder: Grounder, atoms: Atoms) -> None:
        self._atoms, self._program = atoms, grounder.program
        self._exclusions = grounder.compiled.exclusions
        self._starts = np.searchsorted(atoms.site_of, np.arange(len(atoms.sites) + 1))
        self._opened: set[int] = set()

    def best(self, scores: Floats) -> NDArray[np.bool_]:
        """The best world under the exclusions alone. Of equal labels, the first wins."""
        world = scores > 0
        if not (self._exclusions and len(world)):
            return world
        site_of = self._atoms.site_of
        tops = np.flatnonzero(scores == np.maximum.reduceat(scores, self._starts[:-1])[site_of])
        allowed = np.zeros(len(world), np.bool_)
        allowed[tops[np.diff(site_of[tops], prepend=-1) > 0]] = True
        if len(self._exclusions) < len(self._program.hidden):
            allowed |= np.array([n not in self._exclusions for n, _ in self._atoms.sites])[site_of]
        return world & allowed

    @cached_property
    def _lists(self) -> tuple[list[int], list[int], list[int]]:
        return self._atoms.starts.tolist(), self._atoms.site_of.tolist(), self._starts.tolist()

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        formulae = self._program.formulae
        return {name: site_places(formulae[number]) for name, number in self._exclusions.items()}

    def open(self, place: int, variables: Iterable[int]) -> Iterator[tuple[Grounding, slice]]:
        """The exclusion of each site that these variables are the first to touch, and its atoms."""
        if not self._exclusions:
            return
        problems, site_of, starts = self._lists
        base, end = problems[place] - 1, problems[place + 1]
        for site in sorted({site_of[base + v] for v in variables if base + v < end} - self._opened):
            self._opened.add(site)
            name, row = self._atoms.sites[site]
            first, last = starts[site], starts[site + 1]
            if name in self._exclusions and last - first > 1:
                formula = self._exclusions[name]
                values = tuple([str(row[k]) for k in self._places[name]])
                gate = [0, 1, *range(first - base, last - base)]
                problem = self._atoms.problems[place]
                yield Grounding(problem, formula, False, values, gate), slice(first, last)
