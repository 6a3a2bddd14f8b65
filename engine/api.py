"""Labelling from Python.

>>> import rolelogic
>>> model = rolelogic.load()
>>> (sentence,) = model.label("TNF activates the kinase.")
>>> [(a.role, sentence.phrase(a.start, a.end)) for a in sentence.frames[0].arguments]
[('ARG0', 'TNF'), ('ARG1', 'the kinase')]
>>> list(model.table(["IL-4 induces STAT6.", "It does not bind DNA."])["role"])
['ARG0', 'ARG1', 'ARG0', 'ARGM-NEG', 'ARG1']
"""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rolelogic.errors import RolelogicError
from rolelogic.formats import plain
from rolelogic.formats.inputs import read_documents
from rolelogic.models.folder import ModelFolder
from rolelogic.syntax.document import Document
from rolelogic.tasks.dispatch import (
    Labelling,
    LabelOptions,
    Task,
    statement_task,
    task_named,
    task_of,
)
from rolelogic.tasks.roles.labeller import batches

if TYPE_CHECKING:
    import pandas as pd

Source = str | Path | Document
"""A string is text to label. A Path is a file or a folder, in any format that `label` reads."""
Files = str | Path | Iterable[str | Path]


class Model:
    """Made by `load`. It runs in the calling process."""

    def __init__(self, options: LabelOptions) -> None:
        self._options, self._folder = options, ModelFolder.open(options.model)
        self._task = task_of(self._folder)
        self._labeller = self._task.labeller(options)

    def label(self, sources: Source | Iterable[Source]) -> list[Any]:
        """For roles each `Sentence`, with its `frames`; for events each `EventDocument`.

        A string's document id is its place, from 0.
        """
        return list(self.stream(sources))

    def stream(self, sources: Source | Iterable[Source]) -> Iterator[Any]:
        """As `label`, a batch at a time, for input that does not fit in memory."""
        for document in _labelled(self._labeller, sources):
            yield from self._task.items(document)

    def table(self, sources: Source | Iterable[Source]) -> "pd.DataFrame":
        """A row for each argument, with the columns of `--format tsv`."""
        return _frame(self._task, self._labeller, sources)

    def statements(self, sources: Source | Iterable[Source]) -> "pd.DataFrame":
        """For a model of events, a row for each statement, as `--format table` gives."""
        table = _frame(*self._stating, sources)
        return table.astype({"agent_start": "Int64", "agent_end": "Int64"})

    @cached_property
    def _stating(self) -> tuple[Task[Any], Labelling[Any]]:
        task = task_named(statement_task(self._folder))
        return task, task.labeller(self._options)


def load(
    model: str | Path = "roles",
    rules: Files = (),
    *,
    dictionary: Files = (),
    min_score: float | None = None,
    role_rules: Files = (),
) -> Model:
    """A shipped model, roles or events, or a folder made by `train`, with `label`'s options."""
    options = LabelOptions(
        model,
        _files(rules),
        dictionaries=_files(dictionary),
        min_score=min_score,
        role_rules=_files(role_rules),
    )
    return Model(options)


def _files(given: Files) -> list[str | Path]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def _frame(
    task: Task[Any], labeller: Labelling[Any], sources: Source | Iterable[Source]
) -> "pd.DataFrame":
    import pandas as pd

    rows = [row for document in _labelled(labeller, sources) for row in task.rows(document)]
    return pd.DataFrame(rows, columns=list(task.columns))


def _labelled(labeller: Labelling[Any], sources: Source | Iterable[Source]) -> Iterator[Any]:
    for batch in batches(_documents(sources)):
        labels = labeller.label(batch)
        if labels.conflicts:
            raise RolelogicError("\n".join(labels.conflicts))
        yield from labels.documents


def _documents(sources: Source | Iterable[Source]) -> Iterator[Document]:
    for number, source in enumerate([sources] if isinstance(sources, Source) else sources):
        if isinstance(source, str):
            yield plain.document(str(number), source)
        elif isinstance(source, Document):
            yield source
        elif isinstance(source, Path):
            yield from read_documents([source])
        else:
            raise TypeError(f"item {number} is {source!r}; give a str, a Path or a Document")
