"""Labelled problems, grounded once and cut into the small batches that MIRA goes over."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rolelogic.grounding.ground_program import Atoms, Floats, Indices
from rolelogic.grounding.grounder import Grounder
from rolelogic.grounding.storage import Evidence
from rolelogic.inference.cutting_planes import best_world
from rolelogic.inference.relaxation import World
from rolelogic.inference.scoring import design, fixed_scores, local_scores
from rolelogic.inference.weights import Weights
from rolelogic.language.identity import Keys
from rolelogic.language.program import Row

STEP = 16  # problems decoded under the same weights, so that Prolog is crossed once for them all


@dataclass(frozen=True, slots=True)
class Labelled:
    """`gold` has the true atoms of the hidden predicates; all others are false."""

    evidence: Evidence
    gold: Mapping[str, Sequence[Row]]


@dataclass(slots=True)
class Step:
    """A few problems, with their part of the design."""

    atoms: Atoms
    starts: NDArray[np.int32]
    features: NDArray[np.int32]  # places among the batch's keys; then among all keys
    values: NDArray[np.float32] | None
    scored: Indices
    fixed: Floats | None
    target: World


@dataclass(frozen=True, slots=True)
class Examples:
    steps: list[Step]
    keys: Keys  # sorted
    key_counts: NDArray[np.int32]
    saved: str  # for `Grounder.restore`
    counts: Counter[str]  # of the gold atoms: `gold`, `no candidate`, `forbidden`


def ground_examples(
    grounder: Grounder, problems: Mapping[int, Labelled], prior: Weights | None = None
) -> Examples:
    """The target is the world nearest to the gold that the candidates and hard formulae allow.

    What `prior` weights give an atom is a part of its fixed score.
    """
    ground = grounder.ground({number: problem.evidence for number, problem in problems.items()})
    atoms = ground.atoms
    gold, total = _gold_world(atoms, problems)
    # It is better to lose a true atom than to make up a false one that would excuse it.
    target = best_world(grounder, atoms, np.where(gold, 1.0, -3.0), None).world
    counts = Counter({"gold": total, "no candidate": total - int(gold.sum())})
    counts["forbidden"] = int((gold & ~target).sum())
    rows, fixed = design(grounder.program, ground), fixed_scores(grounder.program, ground)
    fixed = local_scores(grounder.program, ground, prior) if prior else fixed
    keys, features, key_counts = np.unique(rows.keys, return_inverse=True, return_counts=True)
    steps = []
    for part, (first, last), (site, end) in _cut(atoms):
        scored = np.searchsorted(rows.scored, [first, last])
        spans = [
            rows.starts[site : end + 1],
            rows.starts[len(atoms.sites) :][scored[0] : scored[1] + 1],
        ]
        cells = np.concatenate([np.arange(span[0], span[-1]) for span in spans])
        step = Step(
            part,
            np.cumsum(np.concatenate([[0], *map(np.diff, spans)]), dtype=np.int32),
            features[cells].astype(np.int32),
            None if rows.values is None else rows.values[cells],
            rows.scored[scored[0] : scored[1]] - first,
            fixed[first:last] if fixed[first:last].any() else None,
            target[first:last],
        )
        steps.append(step)
    return Examples(steps, keys, key_counts.astype(np.int32), grounder.save(), counts)


def _gold_world(atoms: Atoms, problems: Mapping[int, Labelled]) -> tuple[World, int]:
    world, total = np.zeros(len(atoms), np.bool_), 0
    site_starts = np.searchsorted(atoms.site_of, np.arange(len(atoms.sites) + 1)).tolist()
    first_sites = np.searchsorted(site_starts, atoms.starts).tolist()
    labels = [str(atoms.labels[label]) for label in atoms.label_of.tolist()]
    for problem, (first, end) in zip(problems.values(), pairwise(first_sites), strict=True):
        sites = {(n, *map(str, row)): k for k, (n, row) in enumerate(atoms.sites[first:end], first)}
        for *site, label in {
            (n, *map(str, row)) for n, rows in problem.gold.items() for row in rows
        }:
            total += 1
            if (k := sites.get(tuple(site))) is not None:
                here = labels[site_starts[k] : site_starts[k + 1]]
                if label in here:
                    world[site_starts[k] + here.index(label)] = True
    return world, total


def _cut(atoms: Atoms) -> Iterator[tuple[Atoms, tuple[int, int], tuple[int, int]]]:
    """Each step's atoms, and where they and their sites lie in the batch."""
    for k in range(0, len(atoms.problems), STEP):
        starts = atoms.starts[k : k + STEP + 1]
        first, last = int(starts[0]), int(starts[-1])
        if first < last:
            site, end = int(atoms.site_of[first]), int(atoms.site_of[last - 1]) + 1
            part = Atoms(
                atoms.problems[k : k + STEP],
                starts - first,
                (atoms.site_of[first:last] - site).astype(np.int32),
                atoms.label_of[first:last].astype(np.int32),
                atoms.sites[site:end],
                atoms.labels,
            )
            yield part, (first, last), (site, end)
