"""What a run is to do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rolelogic.models.loading import Loaded
from rolelogic.runs.batches import Input
from rolelogic.runs.isolation import Job
from rolelogic.syntax.document import Document


@dataclass(frozen=True, slots=True)
class Plan:
    """The output is `header`, the job's texts and `footer`; `folder` makes files of its lines."""

    input: Input
    job: Job
    labels: str  # what a summary calls them
    models: Sequence[Loaded]
    options: Mapping[str, object]  # those that change the output
    header: str
    footer: str
    folder: Callable[[Iterable[str], Path], None] | None
    jobs: int
    cluster: str | None
    portable: Callable[[Document], Document]  # for a cluster
