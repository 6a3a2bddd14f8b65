"""What comes before the stage "links": the expert's triggers, and the paths to be scored."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rolelogic.grounding.grounder import Grounder
from rolelogic.language.program import Program, Row
from rolelogic.tasks.events.scenes import Scene


def _has_proposers(program: Program) -> bool:
    """Whether a formula with a weight of its own proposes a trigger or a link."""
    candidates = (program.hidden[name].candidates for name in ("event", "link"))
    return any(len(program.predicates[name].clauses) > 1 for name in candidates)


def with_paths(grounder: Grounder, scenes: Sequence[Scene]) -> list[tuple[Scene, Sequence[Row]]]:
    """Each scene with the facts of `proposed_trigger`, and its answers to `told_path`."""
    if _has_proposers(grounder.program):  # Definitions cannot see what formulae propose.
        atoms = grounder.ground(dict(enumerate(s.evidence("proposals") for s in scenes))).atoms
        own = (atoms.named(np.arange(start, end)) for start, end in pairwise(atoms.starts))
        rows = ([row for name, row in named if name == "event"] for named in own)
        scenes = [s.with_facts(proposed_trigger=r) for s, r in zip(scenes, rows, strict=True)]
    ground = grounder.ground(dict(enumerate(scene.evidence("paths") for scene in scenes)))
    return list(zip(scenes, ground.answers["told_path"], strict=True))
