"""How `label` scales: `python -m benchmarks.scale CORPORA growth|workers`. Linux only.

growth    N abstracts against a tenth of them, on all cores: time, memory, atoms and vocabulary
workers   one worker against two, on N abstracts

The input is the abstracts of ge09, over and over, with names that are new in each abstract. So
the vocabulary grows without end, by about 15 words an abstract.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from rolelogic.models.release import digest
from rolelogic.models.workers import all_cores

_NAME = re.compile(r"\b\w*(?:[A-Z]{2}|[a-z][A-Z]|\d)\w*")  # IL, mRNA, p53
_ROWS = {
    "words": "different words of the input",
    "seconds": "seconds",
    "cpu": "seconds of CPU",
    "busy": "seconds that a worker labels",
    "megabytes": "peak MB of a worker",
    "main": "peak MB of the main process",
    "atoms": "most atoms in Prolog's table",
    "cached": "most entries in caches of words",
}


@dataclass(frozen=True, slots=True)
class Trial:
    figures: dict[str, float]
    output: str  # its digest


def write_input(corpora: Path, path: Path, size: int) -> int:
    """Gives the number of different words."""
    texts = [file.read_text("utf-8") for file in sorted((corpora / "ge09").glob("*/*.txt"))]
    words: set[str] = set()
    with path.open("w", encoding="utf-8") as file:
        for number, text in enumerate(islice(cycle(texts), size), 1):
            text = _NAME.sub(rf"\g<0>{number}", text)
            words.update(text.split())
            file.write(json.dumps({"pmid": number, "abstract": text}) + "\n")
    return len(words)


def trial(corpora: Path, size: int, jobs: int, options: Sequence[str]) -> Trial:
    """A whole process, from start to exit. Of the workers' readings the highest is taken."""
    with TemporaryDirectory() as name, TemporaryDirectory() as gauges:
        source, output = Path(name, "in.jsonl"), Path(name, "out")
        words = write_input(corpora, source, size)
        command = ["label", str(source), "-o", str(output), "--jobs", str(jobs), *options]
        before, began = os.times(), time.perf_counter()
        subprocess.run([sys.executable, "-m", "benchmarks.gauges", gauges, *command], check=True)
        seconds, after = time.perf_counter() - began, os.times()
        figures = {"words": words, "seconds": seconds, "cpu": sum(after[2:4]) - sum(before[2:4])}
        for file in Path(gauges).iterdir():
            for key, value in json.loads(file.read_text()).items():
                figures[key] = max(value, figures.get(key, 0))
        return Trial(figures, digest([output]))


def _table(names: Sequence[str], first: Trial, second: Trial) -> None:
    print(f"{'':32}{names[0]:>18}{names[1]:>18}{'ratio':>8}")
    for key, title in _ROWS.items():
        a, b = first.figures[key], second.figures[key]
        digits = int(title.startswith("seconds"))
        print(f"{title:32}{a:18,.{digits}f}{b:18,.{digits}f}{b / a:8.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("comparison", choices=("growth", "workers"))
    parser.add_argument("--size", metavar="N", type=int, help="default: 30,000 and 1,000")
    parser.add_argument("--model", default="roles")
    parser.add_argument("--format", default="jsonl", help="jsonl, tsv, text, props or table")
    args = parser.parse_args()
    options = ["--model", args.model, "--format", args.format]
    trial(args.corpora, 1, 1, options)  # fills the cache of checked rules
    if args.comparison == "growth":
        sizes = (args.size or 30_000) // 10, args.size or 30_000
        small, large = (trial(args.corpora, size, all_cores(), options) for size in sizes)
        _table([f"{size:,} abstracts" for size in sizes], small, large)
        return 0
    one, two = (trial(args.corpora, args.size or 1_000, jobs, options) for jobs in (1, 2))
    _table(["one worker", "two workers"], one, two)
    print(f"two workers have {one.figures['seconds'] / two.figures['seconds']:.2f} times the speed")
    print("the outputs are the same" if one.output == two.output else "THE OUTPUTS DIFFER")
    return int(one.output != two.output)


if __name__ == "__main__":
    sys.exit(main())
