"""A program with its weights: facts in, the true atoms out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rolelogic.grounding.compiler import Compiled
from rolelogic.grounding.ground_program import Floats, GroundProgram
from rolelogic.grounding.grounder import Grounder
from rolelogic.grounding.runaways import ROOM, NoRoom
from rolelogic.grounding.storage import Evidence
from rolelogic.inference.cutting_planes import best_world
from rolelogic.inference.relaxation import Solution
from rolelogic.inference.scoring import local_scores
from rolelogic.inference.weights import Weights
from rolelogic.language.diagnostics import NOWHERE, Place
from rolelogic.language.program import Program, Row


@dataclass(frozen=True, slots=True)
class Decision:
    """The best world of one problem."""

    atoms: Sequence[tuple[str, Row]]  # those that are true
    scores: Sequence[float]  # what the local formulae give each of them
    answers: Mapping[str, Sequence[Row]]
    conflict: Sequence[Place]  # hard formulae that no world satisfies together, if there are such
    too_large: bool = False  # and so not solved; `conflict` then has one place, which is nowhere


@dataclass(frozen=True, slots=True)
class Reasoning:
    """All that went into the decisions of a batch."""

    ground: GroundProgram
    scores: Floats
    solution: Solution


class Reasoner:
    def __init__(
        self, program: Program | Compiled, weights: Weights, queries: Sequence[str] = ()
    ) -> None:
        self.grounder = Grounder(program, queries)
        self.program, self.weights = self.grounder.program, weights

    def reason(self, problems: Sequence[Evidence], room: int | None = None) -> Reasoning:
        ground = self.grounder.ground(dict(enumerate(problems)), room)
        scores = local_scores(self.program, ground, self.weights)
        solution = best_world(self.grounder, ground.atoms, scores, self.weights.global_weights)
        return Reasoning(ground, scores, solution)

    def decisions(self, reasoning: Reasoning) -> Iterator[Decision]:
        ground, conflicts = reasoning.ground, reasoning.solution.conflicts
        true = np.flatnonzero(reasoning.solution.world)
        named, scores = ground.atoms.named(true), reasoning.scores[true].tolist()
        ends = np.searchsorted(true, ground.atoms.starts).tolist()
        for k in range(len(ground.atoms.problems)):
            answers = {query: rows[k] for query, rows in ground.answers.items()}
            places = [self.program.formulae[number].place for number in conflicts.get(k, ())]
            own = slice(ends[k], ends[k + 1])
            yield Decision(named[own], scores[own], answers, places)

    def decide(self, problems: Sequence[Evidence]) -> list[Decision]:
        """In as many goes as their candidates need, so that memory is bounded."""
        done: list[Decision] = []
        size = len(problems)
        while some := problems[len(done) : len(done) + size]:
            try:
                done += self.decisions(self.reason(some, ROOM))
            except NoRoom as full:
                size = full.problem or size
                if not full.problem:
                    done.append(Decision([], [], defaultdict(list), [NOWHERE], too_large=True))
        return done
