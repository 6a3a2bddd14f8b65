"""Labelling batches so that a document that fails, or kills its worker, costs only itself."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rolelogic.errors import RolelogicError
from rolelogic.formats.faults import Fault
from rolelogic.language.diagnostics import RuleError
from rolelogic.models.pool import Died
from rolelogic.models.workers import Workers
from rolelogic.runs.batches import Batch
from rolelogic.syntax.document import Document

# Failures in a row that show the fault to be in the set-up: at the start of a run, and later.
_AT_FIRST, _LATER = 3, 50

# The output; the number of sentences; a message for each that has no labels.
Labelled = tuple[str, int, list[str]]
Job = Callable[[Sequence[Document]], Labelled]


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    of_rules: bool = False


@dataclass(slots=True)
class Outcome:
    batch: Batch
    results: list[Labelled]
    faults: list[Fault]
    labelled: int  # documents
    rules_failed: bool = False


@dataclass(slots=True)
class _Guarded:
    """What then still raises is the way to the worker, which no document is to blame for."""

    job: Job
    used: bool = False

    def __call__(self, documents: Sequence[Document]) -> Labelled | Failure:
        if self.used:  # The collector runs rarely, and the last batch has left cycles.
            gc.collect(1)
        self.used = True
        try:
            return self.job(documents)
        except RolelogicError as error:
            return Failure(str(error), isinstance(error, RuleError))
        except Exception as error:
            return Failure(f"error: labelling failed with {type(error).__name__}: {error}"[:500])


def outcomes(
    workers: Workers, job: Job, batches: Iterable[Batch], proven: bool
) -> Iterator[Outcome]:
    """`proven` says that the job has labelled something before."""
    sent: deque[Batch] = deque()

    def documents() -> Iterator[list[Document]]:
        for batch in batches:
            sent.append(batch)
            yield batch.documents

    in_a_row = 0
    for whole in workers.attempts(_Guarded(job), documents()):
        batch = sent.popleft()
        outcome = Outcome(batch, [], list(batch.faults), 0)
        parts: Iterable[tuple[list[Document], Any]] = [(batch.documents, whole)]
        if isinstance(whole, Failure) and whole.of_rules and not proven:
            raise RolelogicError(whole.message)
        if isinstance(whole, Failure | Died) and len(batch.documents) != 1:
            parts = (([document], workers.alone([document])) for document in batch.documents)
        for part, result in parts:
            if isinstance(result, Died):
                result = Failure("error: its worker died twice; if memory ran out, lower --jobs")
            if isinstance(result, Failure):
                in_a_row += 1
                if in_a_row == (_LATER if proven else _AT_FIRST):
                    stop = f"error: stopped, as {in_a_row} documents in a row have failed"
                    raise RolelogicError(f"{_placed(result, part[0])}\n{stop}")
                outcome.faults.append(Fault.of_record(_placed(result, part[0]), _name(part[0])))
                outcome.rules_failed |= result.of_rules
            elif part:
                in_a_row, proven = 0, True
                outcome.results.append(result)
                outcome.labelled += len(part)
                outcome.faults += [Fault("sentence", message) for message in result[2]]
        yield outcome


def _placed(failure: Failure, document: Document) -> str:
    has_place = not failure.message.startswith("error: ")
    return failure.message if has_place else f"{document.origin or document.id}: {failure.message}"


def _name(document: Document) -> str:
    """A long document comes in pieces, of which only this one is lost."""
    if not document.sentences:
        if document.start:
            return (
                f"{document.id}, offsets {document.start} to {document.start + len(document.text)}"
            )
        return document.id
    first, last = document.sentences[0].number, document.sentences[-1].number
    return f"{document.id}, sentences {first} to {last}"
