"""How sure a row is: the scores behind a sentence's events as facts, and clues as a probability."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import tanh

import numpy as np

from rolelogic.grounding.ground_program import Atoms, Floats, Indices
from rolelogic.language.program import Row
from rolelogic.models.reasoner import Decision, Reasoner, Reasoning

# The predicates of rules/statements/evidence.mln, by the hidden predicate that they tell of.
_TRUE = {"event": "found_event", "link": "found_link"}
_HOPELESS = -3.0  # A false atom with a lower score was no near miss.

Clues = Sequence[tuple[str, float]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Weighed(Decision):
    """A decision that still knows the candidates that it turned down."""

    candidates: Atoms  # of its whole batch, as are their scores
    local: Floats
    near: Indices  # its own that are true, or were not far from it


class Weigher(Reasoner):
    def decisions(self, reasoning: Reasoning) -> Iterator[Decision]:
        atoms, local = reasoning.ground.atoms, reasoning.scores
        near = np.flatnonzero((local > _HOPELESS) | reasoning.solution.world)
        ends = pairwise(np.searchsorted(near, atoms.starts).tolist())
        for d, (a, b) in zip(super().decisions(reasoning), ends, strict=True):
            plain = d.atoms, d.scores, d.answers, d.conflict
            yield Weighed(*plain, candidates=atoms, local=local, near=near[a:b])


def score_facts(decision: Decision) -> dict[str, list[Row]]:
    """Of the stage "links". Of the false atoms, only those that could wrap a true trigger."""
    assert isinstance(decision, Weighed)
    facts: dict[str, list[Row]] = defaultdict(list)
    for name, row in decision.atoms:
        if name in _TRUE:
            facts[_TRUE[name]].append(row)
    triggers = {row[0] for row in facts[_TRUE["event"]]}
    links = set(facts[_TRUE["link"]])
    scores = decision.local[decision.near].round(3).tolist()
    near = list(zip(decision.candidates.named(decision.near), scores, strict=True))
    told = [(*r, x) for (name, r), x in near if name == "link" and (r[1] in triggers or r in links)]
    triggers.update(row[0] for row in told)
    facts["link_score"] = told
    facts["trigger_score"] = [
        (*r, x) for (name, r), x in near if name == "event" and r[0] in triggers
    ]
    return facts


def probability(clues: Clues, weights: Mapping[str, float]) -> float:
    """The logistic function of the weighted sum. A clue with no weight says nothing."""
    return (1 + tanh(sum(weights.get(name, 0.0) * value for name, value in clues) / 2)) / 2
