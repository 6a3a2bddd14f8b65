"""Score and time the table of statements: `python -m benchmarks.statements CORPORA/ge09/devel`.

The gold statements are what rules/statements/ makes of the gold events, with no roles.
rolelogic.evaluation.statements says when a row is right.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from rolelogic.evaluation.statements import Key, best_scores, key
from rolelogic.formats.standoff_events import read_corpus
from rolelogic.syntax.document import Document
from rolelogic.syntax.events import EventDocument
from rolelogic.tasks.dispatch import LabelOptions
from rolelogic.tasks.statements.labeller import StatementLabeller

THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8)


def inputs(gold: Sequence[EventDocument]) -> dict[str, list[Document]]:
    """The texts with their proteins, and alone."""
    given = [replace(item.document, sentences=None) for item in gold]
    return {
        "given proteins": given,
        "raw text": [replace(d, entities=(), origin="") for d in given],
    }


def report(found: dict[Key, float], gold: set[Key], thresholds: Sequence[float]) -> None:
    """A calibrated score has a mean that is the precision."""
    for name, wanted in (("all rows", lambda _: True), ("with an agent", _has_agent)):
        truth = set(filter(wanted, gold))
        print(f"  {name}: {len(truth)} gold")
        for least in thresholds:
            kept = {k: x for k, x in found.items() if x >= least and wanted(k)}
            right, size = 100 * len(kept.keys() & truth), max(len(kept), 1)
            scores = f"P {right / size:5.1f}  R {right / max(len(truth), 1):5.1f}"
            mean = f"mean score {sum(kept.values()) / size:.2f}"
            print(f"    --min-score {least:5}  {len(kept):5} rows  {scores}  {mean}")


def _has_agent(own: Key) -> bool:
    return own.agent is not None


def score(documents: Sequence[EventDocument], model: str, thresholds: Sequence[float]) -> None:
    labeller = StatementLabeller(LabelOptions(model))
    truths = zip(documents, labeller.annotated(documents), strict=True)
    gold = {k for d, own in truths for k in best_scores(own.statements, d)}
    for name, texts in inputs(documents).items():
        pairs = list(zip(documents, labeller.label(texts).documents, strict=True))
        found = {k: x for d, own in pairs for k, x in best_scores(own.statements, d).items()}
        keys = [key(row, d) for d, own in pairs for row in own.statements]
        print(f"{name}: {len(keys)} rows, of which {keys.count(None)} cannot be scored")
        report(found, gold, thresholds)


def cost(corpus: Path, model: str) -> None:
    """From raw text, on one core, with start-up; the median of three, once the cache is filled."""
    with tempfile.TemporaryDirectory() as work:
        texts = [shutil.copy(file, work) for file in sorted(corpus.glob("*.txt"))]
        forms = "tsv", "table"
        for form in forms:
            _run(texts[0], model, form)
        rounds = [{form: _run(work, model, form) for form in forms} for _ in range(3)]
    seconds = {form: median(each[form] for each in rounds) for form in forms}
    more = seconds["table"] / seconds["tsv"] - 1
    print(f"CPU seconds: events {seconds['tsv']:.1f}, table {seconds['table']:.1f} ({more:+.0%})")


def _run(given: str, model: str, form: str) -> float:
    command = ["label", given, "--model", model, "--format", form, "--jobs", "1"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "rolelogic", *command], check=True, capture_output=True)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="events")
    parser.add_argument("--only", choices=("score", "cost"))
    parser.add_argument("--thresholds", type=float, nargs="+", default=THRESHOLDS)
    args = parser.parse_args()
    if args.only != "cost":
        score(list(read_corpus([args.corpus])), args.model, args.thresholds)
    if args.only != "score":
        cost(args.corpus, args.model)


if __name__ == "__main__":
    main()
