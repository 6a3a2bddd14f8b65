"""A run of `label` into its output, which may be interrupted and resumed (docs/scale.md)."""

import logging
import os
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from rolelogic.errors import RolelogicError, input_error
from rolelogic.formats import atomic
from rolelogic.formats.faults import Fault
from rolelogic.runs.basis import Basis, basis_of, can_be_read_again, is_small
from rolelogic.runs.ending import all_broken, finish, summary
from rolelogic.runs.journal import OUTPUT, Checkpoint, Journal, Progress
from rolelogic.runs.loop import labelled
from rolelogic.runs.plan import Plan

_PRECIOUS = 100_000  # sentences of an unfinished run, which a forgotten --resume must not cost
_log = logging.getLogger("rolelogic")


def execute(plan: Plan, output: str | None, resume: bool) -> int:
    """Gives the exit status."""
    place = (atomic.folder_place if plan.folder else atomic.file_place)(output or "-")
    if resume and (place is None or not can_be_read_again(plan.input)):
        raise RolelogicError("error: --resume needs -o and inputs that are files, and not pipes")
    if output and place:
        with atomic.reporting(output):
            journal = Journal(place.home / _hidden_name(place), output)
        with closing(journal):
            return _into_place(plan, output, place.target, journal, resume)
    progress = Progress()
    with (
        atomic.output_file(output) as stream,
        closing(labelled(plan, progress)) as parts,
    ):
        for text in _framed(plan, parts, progress):
            stream.write(text)
    return summary(plan, progress, "", failed=all_broken(plan, progress))


def _hidden_name(place: atomic.Place) -> str:
    name = os.fsencode("-".join(place.target.relative_to(place.home).parts) or "rolelogic")
    return f".{os.fsdecode(name[-200:])}.unfinished"


def _into_place(plan: Plan, output: str, target: Path, journal: Journal, resume: bool) -> int:
    try:
        with atomic.reporting(output, atomic.NO_ROOM):
            progress, basis = _begin(plan, output, journal, resume)
            try:
                draft = _write(plan, journal, progress, basis)
                status = finish(plan, output, target, draft, journal, progress)
            except BaseException:
                if last := _worth_keeping(journal):
                    done = f"{last.progress.sentences:,} sentence(s) are kept in {journal.folder}"
                    _log.warning("%s is not written; %s; go on with --resume", output, done)
                raise
    except BaseException:
        if not _worth_keeping(journal):
            journal.remove()
        raise
    journal.remove()
    return status


def _worth_keeping(journal: Journal) -> Checkpoint | None:
    last = journal.last()
    return last if last and last.progress.documents and last.progress.any_text else None


def _begin(
    plan: Plan, output: str, journal: Journal, resume: bool
) -> tuple[Progress, Basis | None]:
    """Where to start, and the basis of the checkpoints if there are to be any."""
    last, basis = journal.last(), None
    if can_be_read_again(plan.input) and (last or not is_small(plan.input)):
        basis = basis_of(plan.input, plan.models, plan.options)
    anew = f"to start again, delete {journal.folder}"
    if last and resume and basis:
        if changed := [part for part in basis if basis[part] != last.basis.get(part)]:
            problem = f"cannot resume, as there is a change in {' and '.join(changed)}"
            raise input_error(output, None, f"{problem}; undo it, or {anew}")
        _log.info("resuming after %s sentence(s)", f"{last.progress.sentences:,}")
        journal.rewind(last)
        return last.progress, basis
    if last and last.progress.sentences >= _PRECIOUS:
        problem = f"an unfinished run has labelled {last.progress.sentences:,} sentences for this"
        raise input_error(output, None, f"{problem}; add --resume, or {anew}")
    if resume or last:
        _log.info("%s; starting at the beginning", "no --resume" if last else "nothing to resume")
    journal.rewind(None)
    if basis:
        journal.save(basis, Progress())
    return Progress(), basis


def _write(plan: Plan, journal: Journal, progress: Progress, basis: Basis | None) -> Path:
    """Gives the finished file or folder, which is still in the journal's."""

    def done(faults: list[Fault]) -> None:
        journal.note(fault.message for fault in faults)
        if basis:
            journal.save(basis, progress)

    def kept(parts: Iterable[str]) -> Iterator[str]:
        for text in _framed(plan, parts, progress):
            journal.files[OUTPUT].write(text.encode(errors="replace"))
            yield text

    draft = journal.folder / OUTPUT
    with closing(labelled(plan, progress, done)) as parts:
        if plan.folder:
            with draft.open(encoding="ascii", errors="replace") as earlier:
                draft = journal.folder / "files"
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                later = (line for text in kept(parts) for line in text.splitlines())
                plan.folder(chain(earlier, later), draft)
        else:
            deque(kept(parts), maxlen=0)
    if basis:
        journal.sync()
    for own in journal.files.values():
        own.flush()
    return draft


def _framed(plan: Plan, texts: Iterable[str], progress: Progress) -> Iterator[str]:
    """A run that labels nothing writes nothing."""
    header = "" if progress.documents else plan.header
    for text in texts:
        yield header + text
        header = ""
    if progress.documents:
        yield plan.footer
