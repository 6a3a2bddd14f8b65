"""How much memory this process has needed."""

import re
import resource
import sys
from pathlib import Path


def peak_megabytes() -> float:
    """The largest resident size so far. Linux's `ru_maxrss` would count the parent's too."""
    status = Path("/proc/self/status")
    if status.exists() and (found := re.search(rb"VmHWM:\s*(\d+)", status.read_bytes())):
        return int(found[1]) / 2**10
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
