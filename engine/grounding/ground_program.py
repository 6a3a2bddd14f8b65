"""What grounding gives: the candidate atoms of a batch of problems, and their local formulae."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rolelogic.language.formulae import Value
from rolelogic.language.identity import Keys
from rolelogic.language.program import Row

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Gate = int | list[Any]  # see gates.py


@dataclass(frozen=True, slots=True)
class Features:
    """The groundings of one local formula: each adds its value times a weight to a score.

    With `each_label`, `rows` are sites, and the weight is that of the key and the atom's label.
    Otherwise they are atoms. A value of None stands for ones.
    """

    formula: int
    each_label: bool
    rows: Indices
    keys: Keys
    values: Floats | None


@dataclass(frozen=True, slots=True)
class Atoms:
    """The candidates of some problems, each problem's in one run.

    An atom is a site, which is a hidden predicate with all its arguments but the last, and a label.
    """

    problems: Sequence[int]
    starts: Indices  # of each problem's atoms, and the end of the last
    site_of: Indices
    label_of: Indices
    sites: Sequence[tuple[str, Row]]
    labels: Sequence[Value]

    def __len__(self) -> int:
        return len(self.site_of)

    def places_of(self, atoms: Indices) -> list[int]:
        """The places in the batch of the problems that have one of these sorted atoms."""
        return np.flatnonzero(np.diff(np.searchsorted(atoms, self.starts))).tolist()

    def named(self, atoms: Indices) -> list[tuple[str, Row]]:
        """Each atom's predicate and arguments."""
        sites = map(self.sites.__getitem__, self.site_of[atoms].tolist())
        labels = map(self.labels.__getitem__, self.label_of[atoms].tolist())
        return [(name, (*row, label)) for (name, row), label in zip(sites, labels, strict=True)]


@dataclass(frozen=True, slots=True)
class GroundProgram:
    atoms: Atoms
    features: Sequence[Features]
    answers: Mapping[str, Sequence[Sequence[Row]]]  # by query, for each problem


class Grounding(NamedTuple):
    """One grounding of a global formula, whose core has the value `truth` in the world searched."""

    problem: int
    formula: int
    truth: bool
    values: tuple[str, ...]  # of the formula's variables, as text
    gate: Gate


def runs(starts: NDArray[Any], counts: NDArray[Any]) -> tuple[Indices, Indices]:
    """Each `k` as often as `counts[k]`, beside `starts[k]`, `starts[k] + 1`, …"""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(counts) - counts))[owners]


class Size(NamedTuple):
    """Of a join: its groundings, and Prolog's steps. Counted if it is small, and else a guess."""

    rows: float
    work: float


@dataclass(frozen=True, slots=True)
class Listing:
    """The groundings of one cube (see cubes.py): their clauses, and values by variable."""

    cube: int
    literals: NDArray[np.int32]
    values: Mapping[str, Sequence[str]]

    def take(self, rows: Indices) -> "Listing":
        values = {name: [own[k] for k in rows.tolist()] for name, own in self.values.items()}
        return Listing(self.cube, self.literals[rows], values)
