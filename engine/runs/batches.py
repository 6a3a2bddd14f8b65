"""The input cut into batches, each of which knows where the next begins."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from rolelogic.errors import RolelogicError
from rolelogic.formats import limits
from rolelogic.formats.faults import Fault, skipping
from rolelogic.formats.inputs import read_leniently
from rolelogic.syntax.document import Document
from rolelogic.tasks.roles.labeller import BATCH_CHARACTERS

Position = tuple[int, int]  # a file's number, and how many of its records have been read
_FAULT = 200  # the characters of a batch that a fault stands for


@dataclass(slots=True)
class Batch:
    documents: list[Document] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # found in reading
    end: Position = (0, 0)

    def changed(self, change: Callable[[Document], Document]) -> "Batch":
        batch = Batch([], list(self.faults), self.end)
        for document in self.documents:
            with skipping(lambda *fault: batch.faults.append(Fault.of_record(*fault)), document.id):
                batch.documents.append(change(document))
        return batch


@dataclass(frozen=True, slots=True)
class Input:
    names: Sequence[str]  # as the user gave them
    files: Sequence[str | Path]
    format: str | None
    encoding: str
    divide: Callable[[Document], Iterable[Document]]  # a long text, if it may be in pieces

    def batches(self, start: Position) -> Iterator[Batch]:
        """Those that follow the batch with the end `start`. Earlier files are not opened."""
        batch, size = Batch(), 0
        for number in range(start[0], len(self.files)):
            items = read_leniently(self.files[number], self.format, self.encoding, len(self.files))
            items = (part for item in items for part in self._parts(item))
            done = start[1] if number == start[0] else 0
            for count, item in enumerate(islice(items, done, None), done + 1):
                if isinstance(item, Fault):
                    batch.faults.append(item)
                else:
                    batch.documents.append(item)
                size += _FAULT if isinstance(item, Fault) else len(item.text) + 1
                batch.end = number, count
                if size >= BATCH_CHARACTERS:
                    yield batch
                    batch, size = Batch(), 0
        if size:
            yield batch

    def _parts(self, item: Document | Fault) -> Iterator[Document | Fault]:
        if isinstance(item, Fault):
            yield item
            return
        for piece in self.divide(item):
            try:
                limits.check_whole(piece)
            except RolelogicError as error:
                yield Fault.of_record(error, piece.id)
            else:
                yield piece
