"""The tasks that a manifest can name, and what the commands and the API need of each."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from rolelogic.errors import RolelogicError, input_error
from rolelogic.syntax.document import Document, Sentence

if TYPE_CHECKING:
    from rolelogic.evaluation.events import Matches
    from rolelogic.formats.file_sets import Folder
    from rolelogic.language.sources import Sources
    from rolelogic.learning.settings import Settings
    from rolelogic.models.adapting import Start
    from rolelogic.models.folder import ModelFolder
    from rolelogic.models.loading import Loaded

# Each module has a `TASK`, and is imported only for a model of its own.
TASKS = {"roles": "rolelogic.tasks.roles.task", "events": "rolelogic.tasks.events.task"}
_MODULES = {**TASKS, "statements": "rolelogic.tasks.statements.task"}
TABLE = "table"  # the format of statements

Item = TypeVar("Item")
Result = TypeVar("Result")  # a labelled document


@dataclass(frozen=True, slots=True)
class Labels(Generic[Result]):
    documents: list[Result]
    conflicts: list[str]  # a message for each sentence that the hard rules leave unlabelled


class Labelling(Protocol[Result]):
    """A model at work. It can be sent to a worker until its first use."""

    def label(self, documents: Sequence[Document]) -> Labels[Result]: ...


class LoadedLabelling(Labelling[Result], Protocol[Result]):
    """It holds all that it needs of its models, so that a worker reads none of those files."""

    @property
    def models(self) -> Sequence["Loaded"]: ...


@dataclass(frozen=True, slots=True)
class LabelOptions:
    model: str | Path
    rules: Sequence[str | Path] = ()
    given_triggers: bool = False
    encoding: str = "utf-8"
    dictionaries: Sequence[str | Path] = ()
    min_score: float | None = None
    role_rules: Sequence[str | Path] = ()  # for the roles that the table of statements draws on


@dataclass(frozen=True, slots=True)
class TrainOptions:
    corpora: Sequence[str | Path]
    target: Path
    model: "ModelFolder"
    sources: "Sources"
    settings: "Settings"
    data: Sequence[Mapping[str, Any]]  # for the manifest
    input_format: str | None = None
    encoding: str = "utf-8"
    jobs: int = 1
    start: "Start | None" = None  # to adapt
    keep_schema: bool = False


@dataclass(frozen=True, slots=True)
class Course(Generic[Item]):
    """A corpus that has been read, and what to do with any part of it."""

    items: Sequence[Item]
    options: TrainOptions  # with any rules that the corpus calls for
    train: Callable[[Sequence[Item], TrainOptions], str]  # gives a summary for the user
    judge: Callable[[LabelOptions, Sequence[Item]], Mapping[str, "Matches"]]  # by type
    document: Callable[[Item], str]


@dataclass(frozen=True, slots=True)
class Stream(Generic[Result]):
    """The output is `header`, and then `write(document)` for each labelled document."""

    write: Callable[[Result], str]
    header: str = ""


@dataclass(frozen=True, slots=True)
class Task(Generic[Result]):
    labeller: Callable[[LabelOptions], LoadedLabelling[Result]]
    sentences: Callable[[Result], Sequence[Sentence]]
    streams: Mapping[str, Stream[Result]]  # by the names that `--format` takes
    folders: Mapping[str, "Folder[Result]"]
    course: Callable[[TrainOptions], Course[Any]]
    items: Callable[[Result], Iterable[Any]]  # what the API's `label` lists
    columns: Sequence[str]  # of the API's `table`
    rows: Callable[[Result], Iterable[Sequence[Any]]]
    evidence: Mapping[str, Sequence[Set[str]]]  # for `check`: what holds of each argument
    example_labeller: Callable[[LabelOptions], Labelling[Document]]
    # Adds to a document what labelling would read from beside it, for a worker with another disk.
    portable: Callable[[LabelOptions, Document], Document] = lambda options, document: document


def task_named(name: str) -> Task[Any]:
    task: Task[Any] = import_module(_MODULES[name]).TASK
    return task


def statement_task(model: "ModelFolder") -> str:
    """The name of the task that makes a table of statements from this model's labels."""
    if model.manifest.task != "events":
        problem = "a table of statements needs a model of events, such as --model events"
        raise RolelogicError(f"error: {problem}; the table of roles is --format tsv")
    return "statements"


def task_of(model: "ModelFolder") -> Task[Any]:
    if model.manifest.task not in TASKS:
        problem = f"the task {model.manifest.task!r} is not one of {', '.join(TASKS)}"
        raise input_error(model.path, None, f"{problem}; for a program of your own, use `infer`")
    return task_named(model.manifest.task)
