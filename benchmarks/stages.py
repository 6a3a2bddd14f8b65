"""Runs a module or a script, and writes the CPU seconds that it and its workers spend by stage.

python -m benchmarks.stages REPORT.json rolelogic label …
"""

import json
import mmap
import os
import runpy
import signal
import sys
import time
from pathlib import Path
from types import FrameType

# All that runs below one of these belongs to its stage. The outermost counts.
_WHOLE = {
    "rolelogic.models.loading:load": "loading rules",
    "rolelogic.language.checker:check": "loading rules",
    "rolelogic.grounding.grounder:Grounder.__init__": "loading rules",
    "importlib._bootstrap:_find_and_load": "imports",
}
# Otherwise the innermost of our modules decides.
_PARTS = {
    "grounding.bridge": "Prolog",
    "grounding": "grounding",
    "language.identity": "grounding",
    "language": "loading rules",
    "inference": "inference",
    "learning": "learning",
    "syntax": "parser",
    "paths": "path grammars",
    "tasks": "facts and frames",
    "formats": "files",
    "inspection": "inspection",
    "evaluation": "scoring",
}
STAGES = [*dict.fromkeys([*_WHOLE.values(), *_PARTS.values()]), "other"]
_INTERVAL = 0.005


def stage(frame: FrameType | None) -> str:
    whole = part = None
    while frame:
        module = frame.f_globals.get("__name__", "")
        whole = _WHOLE.get(f"{module}:{frame.f_code.co_qualname}", whole)
        if not part and module.startswith("rolelogic."):
            name = module.removeprefix("rolelogic.")
            part = _PARTS.get(name) or _PARTS.get(name.partition(".")[0], "other")
        frame = frame.f_back
    return whole or part or "other"


def main() -> None:
    report, sys.argv = Path(sys.argv[1]), sys.argv[2:]
    totals = memoryview(mmap.mmap(-1, 8 * len(STAGES))).cast("d")  # Forked workers share it.
    last = 0.0

    def sample(_: int, frame: FrameType | None) -> None:
        """Python runs this only when a foreign call returns, so the time since the last counts."""
        nonlocal last
        before, last = last, time.process_time()
        totals[STAGES.index(stage(frame))] += last - before

    def start() -> None:
        nonlocal last
        last = 0.0
        signal.setitimer(signal.ITIMER_PROF, _INTERVAL, _INTERVAL)

    signal.signal(signal.SIGPROF, sample)
    os.register_at_fork(after_in_child=start)
    start()
    try:
        run = runpy.run_path if sys.argv[0].endswith(".py") else runpy.run_module
        run(sys.argv[0], run_name="__main__")
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        report.write_text(json.dumps(dict(zip(STAGES, totals.tolist(), strict=True))))


if __name__ == "__main__":
    main()
