"""`python -m benchmarks.gauges FOLDER label …`: the command, with gauges on its workers.

After each batch a worker writes the highest readings so far to a file of its own in FOLDER.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def caches() -> Iterator[Any]:
    """The engine's functions with a cache of limited size, and its dicts that fill themselves."""
    modules = [module for name, module in sys.modules.items() if name.startswith("rolelogic.")]
    for value in {id(v): v for module in modules for v in vars(module).values()}.values():
        limited = hasattr(type(value), "cache_info") and value.cache_info().maxsize is not None
        if limited or (isinstance(value, dict) and hasattr(value, "__missing__")):
            yield value


def atoms(first: str = "true") -> int:
    """The size of Prolog's atom table, after the goal `first`."""
    from pyswip import Prolog

    (answer,) = Prolog.query(f"{first}, statistics(atoms, N)")
    return int(answer["N"])


def _megabytes() -> float:
    """Unlike `getrusage`, this forgets the process that started this one."""
    status = Path("/proc/self/status").read_text().split()
    return int(status[status.index("VmHWM:") + 1]) * 1024 / 1e6


def _readings() -> dict[str, float]:
    sizes = (len(c) if isinstance(c, dict) else c.cache_info().currsize for c in caches())
    return {"megabytes": _megabytes(), "atoms": atoms(), "cached": sum(sizes)}


def main() -> int:
    from rolelogic.commands import label
    from rolelogic.commands.main import main as rolelogic

    folder, *arguments = sys.argv[1:]
    work, highest = label._Job.__call__, dict[str, float]()

    def gauged(self: Any, batch: Any) -> Any:
        began = time.perf_counter()
        result = work(self, batch)
        busy = highest.get("busy", 0) + time.perf_counter() - began
        highest.update({k: max(v, highest.get(k, 0)) for k, v in _readings().items()}, busy=busy)
        Path(folder, str(os.getpid())).write_text(json.dumps(highest))
        return result

    label._Job.__call__ = gauged  # type: ignore[method-assign]
    status = rolelogic(arguments)
    Path(folder, "main").write_text(json.dumps({"main": _megabytes()}))
    return status


if __name__ == "__main__":
    sys.exit(main())
