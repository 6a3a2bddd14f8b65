"""The end of a run: where its output goes, the last message, and the exit status."""

import logging
import os
import shutil
from pathlib import Path

from rolelogic.formats import atomic
from rolelogic.runs.journal import HEADING, SKIPPED, Journal, Progress
from rolelogic.runs.plan import Plan

WITH_GAPS = 3  # the exit status of a run that reached the end, and left something out
_log = logging.getLogger("rolelogic")


def all_broken(plan: Plan, progress: Progress) -> bool:
    return not progress.documents or progress.faults.get("file", 0) == len(plan.input.files)


def finish(
    plan: Plan, output: str, target: Path, draft: Path, journal: Journal, progress: Progress
) -> int:
    """After a broken file nobody knows how much is missing, so an earlier result is kept."""
    if not progress.documents:
        return summary(plan, progress, f"{output} is not written", failed=True)
    earlier = any(p != journal.folder for p in target.iterdir()) if target.is_dir() else False
    broken = "file" in progress.faults or progress.rules_failed
    aside = all_broken(plan, progress) or (broken and (earlier or target.is_file()))
    name = os.path.normpath(output) + ".incomplete" * aside
    final = target.with_name(target.name + ".incomplete") if aside else target
    listing = final.with_name(final.name + ".skipped")
    if journal.folder.parent == final:  # The folder above it is not ours to write in.
        listing = final / ".skipped"
    with atomic.reporting(name):
        if progress.faults:  # First, so that an output with gaps is never without its list.
            listing.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(journal.folder / SKIPPED, listing)
        atomic.put_in_place(draft, final)
        if not progress.faults and listing.is_file():
            with listing.open("rb") as old:
                if old.read(len(HEADING)) == HEADING:
                    listing.unlink()
    where = f"{output} is not written, and the rest is in" if aside else "the rest is in"
    return summary(plan, progress, f"{where} {name}; {listing.name} lists the gaps", aside)


def summary(plan: Plan, progress: Progress, where: str, failed: bool) -> int:
    wordings = {
        "record": "record(s) were skipped",
        "file": "file(s) could not be read to the end",
        "sentence": f"sentence(s) have no {plan.labels}",
    }
    counts = [
        f"{progress.faults[k]:,} {text}" for k, text in wordings.items() if k in progress.faults
    ]
    if not counts:
        return 0
    if progress.documents:
        done = f"{progress.sentences:,} sentence(s) were labelled"
        _log.error("error: %s; %s", ", ".join([*counts, done]), where or "the rest is written")
    elif sum(progress.faults.values()) > 1:
        _log.error("error: %s; nothing was labelled", ", ".join(counts))
    return 1 if failed else WITH_GAPS
