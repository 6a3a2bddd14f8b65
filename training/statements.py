"""Rebuild rules/statements/weights.mln, which turns a row's clues into a probability.

Run `python -m training.statements CORPORA`, after any change to rules/events/ or to the clues.
A model is too sure of its own training data, so each half of `ge09/train` is read by an event
model that was trained without it. Only training splits are read.
"""

import argparse
import logging
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from benchmarks.statements import inputs
from rolelogic.evaluation.statements import best_scores, key
from rolelogic.formats.atomic import output_file
from rolelogic.formats.standoff_events import read_corpus
from rolelogic.grounding.ground_program import Floats
from rolelogic.models.folder import MANIFEST
from rolelogic.models.workers import all_cores
from rolelogic.rule_files import library
from rolelogic.syntax.events import EventDocument
from rolelogic.tasks.dispatch import LabelOptions
from rolelogic.tasks.statements.labeller import StatementLabeller
from rolelogic.tasks.statements.odds import Clues
from training import events

FOLDS = 2
SUPPORT = 30  # the fewest rows with a clue that gets a weight
PENALTY = 10.0  # on the squares of the weights
HEADER = """\
// The weights of clues.mln, in log odds. Written by training/statements.py: a logistic regression
// over {:,} rows of `ge09/train`, from event models that had not seen their abstracts.

#include "clues.mln"

"""

Example = tuple[Clues, bool]


def held_out(corpora: Path, work: Path, jobs: int) -> Iterator[Example]:
    gold = list(read_corpus([corpora / events.CORPORA[0]]))
    for fold in range(FOLDS):
        held, target = gold[fold::FOLDS], work / f"fold{fold}"
        if not (target / MANIFEST).exists():
            events.train(corpora, target, jobs, {item.document.id for item in held})
        yield from examples(StatementLabeller(LabelOptions(target)), held)


def examples(labeller: StatementLabeller, gold: Sequence[EventDocument]) -> Iterator[Example]:
    """The rows of each kind of input that can be scored, and whether each is right.

    GENIA cannot judge a row about a drug or a family, which rests on roles alone. Proteins stand in
    for those, under a type that takes no part in events.
    """
    pairs = zip(gold, labeller.annotated(gold), strict=True)
    truths = [best_scores(stated.statements, item) for item, stated in pairs]
    given, raw = inputs(gold).values()
    other = [replace(d, entities=[replace(e, type="Other") for e in d.entities]) for d in given]
    for documents in (given, raw, other):
        _, claims = labeller.claims(documents, [])
        drafts = labeller.drafts(labeller.with_roles(claims, []))
        for item, truth, own in zip(gold, truths, drafts, strict=True):
            yield from ((d.clues, k in truth) for d in own if (k := key(d.row, item)))


def fit(rows: Sequence[Example]) -> dict[str, float]:
    """Logistic regression, in which a smaller margin can never raise a score."""
    counts = Counter(name for clues, _ in rows for name, _ in clues)
    columns = DictVectorizer()
    table = columns.fit_transform({k: x for k, x in c if counts[k] >= SUPPORT} for c, _ in rows)
    names, right = columns.feature_names_, np.array([right for _, right in rows])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = table @ weights
        total = np.logaddexp(0, odds).sum() - odds @ right + PENALTY * weights @ weights / 2
        return total, table.T @ (expit(odds) - right) + PENALTY * weights

    bounds = [(None, 0.0 if name.startswith("margin") else None) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, method="L-BFGS-B")
    return {name: x for name, x in zip(names, best.x.round(2).tolist(), strict=True) if x}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=library() / "statements/weights.mln")
    parser.add_argument("--work", type=Path, help="keeps the two event models for the next run")
    parser.add_argument("--jobs", type=int, default=all_cores())
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    with tempfile.TemporaryDirectory() as work:
        rows = list(held_out(args.corpora, args.work or Path(work), args.jobs))
    with output_file(args.output) as file:
        file.write(HEADER.format(len(rows)))
        file.writelines(f'clue_weight("{k}", {x:.2f}).\n' for k, x in fit(rows).items())


if __name__ == "__main__":
    main()
