"""The rule author's waits: an edit in the workbench, `explain` on a tree, and `diff` run twice.

python benchmarks/workbench.py FOLDER_OF_TXT [--abstracts N]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, Request, build_opener

from rolelogic.grounding.installation import locate

PROGRAM = [sys.executable, "-m", "rolelogic"]
TREE = "(TOP (S (NP (NN TNF)) (VP (VBZ activates) (NP (DT the) (NN kinase))) (. .)))"
RULES = {
    "narrow": 'sibling(p, i) ^ firstword(i, "in") ^ contains(i, "absence") => role(p, i, "X")',
    "broad": 'sibling(p, i) ^ firstword(i, "in") => role(p, i, "X")',
}
EDITED_RULES = {"roles": RULES["broad"], "events": 'stem(t, "role") => event(t, "Regulation")'}
PAUSE = 0.7  # seconds between two edits
EDITS = 3  # for each abstract
EDITED = 5  # abstracts


def seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([*PROGRAM, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def edits(abstracts: Sequence[Path], model: str) -> dict[str, list[float]]:
    """The seconds of each request that follows an edit, over HTTP. No two edits are the same."""
    server = subprocess.Popen(
        [*PROGRAM, "serve", "--port", "0", "--model", model], stderr=subprocess.PIPE, text=True
    )
    opener = build_opener(ProxyHandler({}))
    times: dict[str, list[float]] = {"labels": [], "diff": [], "warnings": []}
    try:
        found = (re.search(r"http://\S+", line) for line in server.stderr or ())
        address, _, query = next(filter(None, found))[0].partition("?")

        def ask(action: str, text: str, rules: str) -> float:
            body = json.dumps({"text": text, "rules": rules}).encode()
            start = time.perf_counter()
            with opener.open(
                Request(f"{address}{action}?{query}", body, {"Content-Type": "application/json"})
            ) as reply:
                answer = json.load(reply)
            assert "error" not in answer and "faulty" not in answer, answer
            return time.perf_counter() - start

        for number, text in enumerate(path.read_text("utf-8") for path in abstracts):
            ask("labels", text, "")
            for edit in range(EDITS):
                time.sleep(PAUSE)
                for action, own in times.items():
                    own.append(ask(action, text, f"3.{number}{edit} {EDITED_RULES[model]}"))
    finally:
        server.terminate()
        server.communicate()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--abstracts", type=int, default=150, help="for diff (default: 150)")
    args = parser.parse_args()
    abstracts = sorted(args.folder.rglob("*.txt"))[: args.abstracts]
    locate()  # before the cache moves, as SWI-Prolog may lie in it
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        for model in EDITED_RULES:
            for action, times in edits(abstracts[:EDITED], model).items():
                taken = f"median {median(times):.3f} s, at most {max(times):.3f} s"
                print(f"{model}, edit to {action}: {taken}")
        (folder / "one.mrg").write_text(TREE)
        usual = median(seconds("explain", folder / "one.mrg") for _ in range(3))
        print(f"explain on one tree: {usual:.2f} s")
        (folder / "texts").mkdir()
        for number, path in enumerate(abstracts):
            shutil.copy(path, folder / "texts" / f"{number}.txt")
        for kind, rule in RULES.items():
            shutil.rmtree(folder / "cache", ignore_errors=True)
            (folder / "my.mln").write_text(f"3.0 {rule}")
            first, second = (
                seconds("diff", folder / "texts", "--rules", folder / "my.mln") for _ in "12"
            )
            print(
                f"diff, {len(abstracts)} abstracts, {kind} rule: {first:.1f} s, then {second:.1f} s"
            )


if __name__ == "__main__":
    main()
