"""Our inference against clingo, on the roles model: `python -m benchmarks.inference CORPUS`.

Each sentence is one problem, with the same candidates and scores for both. clingo gets it ground in
full, through its backend, so it neither parses nor grounds; that grounding is timed for no one. Our
time includes the searches for violated formulae. Both must reach the same optimum.
"""

import argparse
import time
from collections import Counter
from collections.abc import Sequence

import clingo
import numpy as np

from rolelogic.grounding.ground_program import Floats
from rolelogic.grounding.grounder import Grounder
from rolelogic.grounding.storage import Evidence
from rolelogic.inference.cutting_planes import best_world
from rolelogic.inference.relaxation import Relaxation
from rolelogic.inference.scoring import grounding_weight, local_scores
from rolelogic.models.reasoner import Reasoner
from rolelogic.tasks.roles import frames as roles
from rolelogic.tasks.roles.corpus import read_sentences
from rolelogic.tasks.roles.labeller import Labeller

BATCH = 256
UNIT = 1e-6  # clingo's weights are whole numbers
TOLERANCE = 1e-4
STRATEGIES = {"clingo, core-guided": "usc", "clingo, branch and bound": "bb"}


def ours(reasoner: Reasoner, problems: Sequence[Evidence]) -> tuple[list[float], float]:
    """What each best world loses against the one that the scores prefer, and the seconds."""
    ground = reasoner.grounder.ground(dict(enumerate(problems)))
    scores = local_scores(reasoner.program, ground, reasoner.weights)
    start = time.process_time()
    solution = best_world(reasoner.grounder, ground.atoms, scores, reasoner.weights.global_weights)
    seconds = time.process_time() - start
    lost: Floats = np.abs(scores) * (solution.world != (scores > 0))
    costs = [float(part.sum()) for part in np.split(lost, ground.atoms.starts[1:-1])]
    for k, relaxation in solution.relaxations.items():
        atoms = ground.atoms.starts[k + 1] - ground.atoms.starts[k]
        costs[k] += sum(abs(relaxation.scores[v]) for v in relaxation.solve() if v > atoms)
    return costs, seconds


def in_full(reasoner: Reasoner, whole: Grounder, problems: Sequence[Evidence]) -> list[Relaxation]:
    ground = whole.ground(dict(enumerate(problems)))
    scores = local_scores(whole.program, ground, reasoner.weights)
    programs = [Relaxation([0.0, *s.tolist()]) for s in np.split(scores, ground.atoms.starts[1:-1])]
    searches = range(len(whole.compiled.searches))
    for found in whole.search(dict.fromkeys(range(len(problems)), ()), searches):
        weight = grounding_weight(whole.program, found, reasoner.weights.global_weights)
        if weight is None or (weight < 0 if found.truth else weight > 0):
            programs[found.problem].add(found, weight)
    return programs


def by_clingo(
    program: Relaxation, strategy: str, limit: float
) -> tuple[float | None, float, float]:
    """The optimum, or None after `limit` seconds; the seconds to load, and those to solve."""
    costs = [(v, round(abs(score) / UNIT)) for v, score in enumerate(program.scores) if v]
    bodies = [  # each holds where its row is broken
        (
            sum(n for n in row.terms.values() if n > 0) - row.need + 1,
            [(-v, n) if n > 0 else (v, -n) for v, n in row.terms.items() if n],
        )
        for row in program.rows
    ]
    start = time.process_time()
    control = clingo.Control([f"--opt-strategy={strategy}"])
    with control.backend() as backend:
        backend.add_rule([v for v, _ in costs], choice=True)
        backend.add_minimize(0, costs)
        for least, literals in bodies:
            backend.add_weight_rule([], least, literals)
    loaded = time.process_time()
    found = [0]
    with control.solve(on_model=lambda m: found.append(sum(m.cost)), async_=True) as handle:
        finished = handle.wait(limit)
        handle.cancel()
    return found[-1] * UNIT if finished else None, loaded - start, time.process_time() - loaded


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="roles")
    parser.add_argument("--sentences", type=int, help="only the first so many")
    parser.add_argument("--limit", type=float, default=0.25, help="clingo's seconds for a sentence")
    args = parser.parse_args()
    sentences = read_sentences([args.corpus])[: args.sentences]
    reasoner = Labeller(args.model).reasoner
    whole = Grounder(reasoner.program, any_world=True)
    total: dict[str, float] = dict.fromkeys(["rolelogic", *STRATEGIES], 0.0)
    solving = total.copy()
    unfinished: Counter[str] = Counter()
    different: Counter[str] = Counter()
    rows = 0
    for start in range(0, len(sentences), BATCH):
        problems = list(map(roles.evidence, sentences[start : start + BATCH]))
        costs, seconds = ours(reasoner, problems)
        total["rolelogic"] += seconds
        solving["rolelogic"] += seconds
        for cost, program in zip(costs, in_full(reasoner, whole, problems), strict=True):
            rows += len(program.rows)
            for name, strategy in STRATEGIES.items():
                optimum, loading, seconds = by_clingo(program, strategy, args.limit)
                total[name] += loading + seconds
                solving[name] += seconds
                unfinished[name] += optimum is None
                different[name] += optimum is not None and abs(optimum - cost) > TOLERANCE
    propositions = sum(len(sentence.frames or ()) for sentence in sentences)
    print(f"{len(sentences):,} sentences, {propositions:,} propositions, {rows:,} constraints")
    print(f"{'':26} CPU s  solving alone  propositions/s  unfinished  other optimum")
    for name, seconds in total.items():
        print(
            f"{name:26}{seconds:6.2f}{solving[name]:15.2f}{propositions / seconds:16,.0f}"
            f"{unfinished[name]:12}{different[name]:15}"
        )
    return int(different.total() > 0)


if __name__ == "__main__":
    raise SystemExit(main())
