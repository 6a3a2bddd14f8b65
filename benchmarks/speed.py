"""Every command and the Python API, on one sentence and on a large input, with the time by stage.

python -m benchmarks.speed CORPORA [WORD…] [--jobs N]

The large inputs are from corpora that the speed was never tuned on: the text of `id11`, the trees
of `craft/dev`, and for training `masc` and `ge13`. `infer` has only its two standard instances.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.workbench import EDITED_RULES, TREE, edits

SENTENCE = "Dexamethasone inhibited the phosphorylation of STAT6 in monocytes."
API = """
import sys, rolelogic
from pathlib import Path
getattr(rolelogic.load(sys.argv[1]), sys.argv[2])(Path(sys.argv[3]))
"""
_SHOWN = 0.04  # of the CPU time; smaller stages are left out


@dataclass(frozen=True, slots=True)
class Case:
    """`command` has {} for its input. It runs in a folder that `prepare` has filled."""

    command: str
    small: str | None = "one.txt"
    large: str | None = "papers"


def cases(corpora: Path) -> Iterator[Case]:
    masc, mln = f"{corpora}/masc/written.conll", corpora / "mln"
    yield Case("label {} --format jsonl")
    yield Case("label {} --format props", "one.trees", f"{corpora}/craft/dev.trees")
    yield Case("label {} --model events --format jsonl")
    yield Case("label {} --model events --format table")
    yield Case("label {} --format html", large="few")
    for call in ("roles label", "roles table", "events label", "events statements"):
        yield Case(f"api.py {call} {{}}")
    for model in EDITED_RULES:
        yield Case(f"check {{}} --model {model}", f"{model}.mln", None)
        for command in ("ground", "explain", f"diff --no-cache --rules {model}.mln"):
            yield Case(f"{command} {{}} --model {model}", large="few")
    yield Case("train {} -o out", "one.conll", masc)
    yield Case("train {} --model events -o out", "one", f"{corpora}/ge13/train")
    yield Case("mine {}", "one.conll", masc)
    yield Case("evaluate {0} {0}", "one.conll", masc)
    yield Case("evaluate {0} {0}", "one", f"{corpora}/ge13/train")
    yield Case("experiment roles {} --documents 4 --resamples 2 -o out", None, masc)
    yield Case("experiment paths {0} --test {0} --iterations 100 -o out", None, "parsed")
    yield Case(
        "infer {}",
        f"{mln}/smokers/prog.mln {mln}/smokers/evidence.db --query Cancer",
        f"{mln}/rc/prog.mln {mln}/rc/evidence.db --query category",
    )


def prepare(corpora: Path, folder: Path) -> None:
    papers = sorted(corpora.glob("id11/*/*.txt"))
    parsed = sorted(corpora.glob("ge09/train/*.txt"))[-40:]
    copies = {
        "papers": papers,
        "few": papers[:10],
        "parsed": [path for text in parsed for path in text.parent.glob(f"{text.stem}.*")],
        "one": list(parsed[0].parent.glob(f"{parsed[0].stem}.*")),
    }
    for name, paths in copies.items():
        (folder / name).mkdir()
        for path in paths:
            shutil.copy(path, folder / name)
    sentences = (corpora / "masc" / "written.conll").read_text("utf-8").split("\n\n")
    texts = {f"{model}.mln": f"3.0 {rule}" for model, rule in EDITED_RULES.items()}
    texts |= {"one.txt": SENTENCE, "one.trees": TREE, "api.py": API}
    texts["one.conll"] = next(sentence for sentence in sentences if "ARG1" in sentence)
    for name, text in texts.items():
        (folder / name).write_text(f"{text}\n", "utf-8")


def timed(arguments: list[str], folder: Path) -> tuple[float, dict[str, float]]:
    """Seconds from start to exit, and CPU seconds by stage."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    program = arguments if arguments[0].endswith(".py") else ["rolelogic", *arguments]
    command = [sys.executable, str(Path(__file__).with_name("stages.py")), "stages.json", *program]
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - began
    if done.returncode:
        sys.exit(f"{' '.join(arguments)} failed:\n{done.stderr.decode()}")
    return seconds, json.loads((folder / "stages.json").read_text())


def _shares(stages: dict[str, float]) -> str:
    total = sum(stages.values())
    ranked = sorted(stages.items(), key=lambda pair: -pair[1])
    return ", ".join(f"{name} {own / total:.0%}" for name, own in ranked if own >= _SHOWN * total)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the commands with these")
    parser.add_argument("--jobs", type=int, default=1, help="the cores to use (default: 1)")
    args = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.jobs])
    with TemporaryDirectory() as name:
        folder = Path(name)
        prepare(args.corpora.resolve(), folder)
        for case in cases(args.corpora.resolve()):
            if not set(args.words) <= set(case.command.split()):
                continue
            for given, repeats in ((case.small, 3), (case.large, 1)):
                if given:
                    arguments = case.command.format(given).split()
                    runs = [timed(arguments, folder) for _ in range(repeats)]
                    seconds, stages = sorted(runs, key=lambda run: run[0])[repeats // 2]
                    shown = " ".join(Path(word).name for word in arguments)
                    print(f"{seconds:6.2f} s  {shown}\n          {_shares(stages)}", flush=True)
        for model in EDITED_RULES if set(args.words) <= {"serve"} else ():
            for text in (folder / "one.txt", max((folder / "few").iterdir(), key=os.path.getsize)):
                seconds = median(edits([text], model)["labels"])
                print(f"{seconds:6.2f} s  serve --model {model}: an edit to labels, {text.name}")


if __name__ == "__main__":
    main()
