"""Score and time an event model: `python -m benchmarks.events CORPORA/ge09/devel`.

Each row runs `rolelogic label` on one core, over a copy of the corpus with only the files named.
The time includes starting the program. A name is unseen if no entity of the training splits
beside the corpus has its text, in any case.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from rolelogic.evaluation.events import Matches, score_events, score_links
from rolelogic.evaluation.roles import Counts
from rolelogic.formats.standoff_events import read_corpus, read_pairs
from rolelogic.syntax.document import Document, Entity
from training.events import CORPORA, NAMES


def run(corpus: Path, work: Path, suffixes: Sequence[str], options: Sequence[str]) -> float:
    """Labels into `work`/out, and gives the seconds that it took."""
    (work / "in").mkdir(parents=True)
    for file in (file for file in corpus.iterdir() if file.suffix in suffixes):
        shutil.copy(file, work / "in")
    command = ["label", str(work / "in"), "--format", "bionlp", "-o", str(work / "out"), *options]
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "rolelogic", *command, "--jobs", "1"], check=True)
    return time.perf_counter() - start


def show(name: str, scores: Counts | Matches) -> None:
    print(f"  {name:34} P {scores.precision:5.1f}  R {scores.recall:5.1f}  F1 {scores.f1:5.1f}")


def names(document: Document) -> list[tuple[Entity, str]]:
    return [(e, document.text[e.start : e.end].lower()) for e in document.entities]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="events")
    args = parser.parse_args()
    model = ["--model", args.model]
    gold = list(read_corpus([args.corpus]))
    sentences = sum(len(item.document.sentences or ()) for item in gold)
    with tempfile.TemporaryDirectory() as folder:
        given, raw, bare = (Path(folder) / name for name in ("given", "raw", "bare"))

        run(args.corpus, given, (".txt", ".a1", ".a2", ".conllu"), [*model, "--given-triggers"])
        print("Given triggers and gold parses")
        show("links", sum(score_links(read_pairs(args.corpus, given / "out")).values(), Counts()))

        seconds = run(args.corpus, raw, (".txt", ".a1"), model)
        print(f"Raw text and .a1: {sentences / seconds:.0f} sentences a second")
        pairs = list(read_pairs(args.corpus, raw / "out"))
        scores = score_events(pairs)
        show("events, approximate", scores.overall)
        show("events, strict", score_events(pairs, approximate=False).overall)
        for name, matches in scores.marks.items():
            show(name, matches)

        seconds = run(args.corpus, bare, (".txt",), model)
        print(f"Raw text alone: {sentences / seconds:.0f} sentences a second")
        truth, found = (
            {
                (item.document.id, e.type, e.start, e.end, name)
                for item in side
                for e, name in names(item.document)
            }
            for side in (gold, read_corpus([bare / "out"]))
        )
        show("entities, exact", Counts(*map(len, (truth & found, found - truth, truth - found))))
        training = read_corpus([args.corpus.resolve().parents[1] / n for n in (*CORPORA, NAMES)])
        seen = {name for item in training for _, name in names(item.document)}
        unseen = {row for row in truth if row[-1] not in seen}
        print(f"  {len(unseen)} unseen names: R {100 * len(unseen & found) / len(unseen):.1f}")
        show("events, approximate", score_events(read_pairs(args.corpus, bare / "out")).overall)


if __name__ == "__main__":
    main()
