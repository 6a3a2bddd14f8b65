"""`label --format html`: one page that holds the labels and their explanations."""

from collections.abc import Sequence
from dataclasses import dataclass

from rolelogic.inspection.cases import Task
from rolelogic.inspection.explanations import accounts
from rolelogic.inspection.parses import parse
from rolelogic.pages import rendering
from rolelogic.pages.views import drawn, view
from rolelogic.syntax.document import Document
from rolelogic.tasks.portions import portions

_BODY = "<!-- sentences -->"


@dataclass(frozen=True, slots=True)
class Job:
    """Gives a batch as HTML, its number of sentences, and the conflicts of hard rules."""

    task: Task

    def __call__(self, batch: Sequence[Document]) -> tuple[str, int, list[str]]:
        parts, count, conflicts = [], 0, []
        subjects = self.task.subjects(batch, parse)
        for group in portions(subjects, lambda subject: len(subject.sentence.words), most=128):
            cases = self.task.cases(group)
            explained = accounts(cases, [atom for case in cases for atom in drawn(case)])
            parts.append(rendering.sentences(view(c, explained) for c in cases if not c.IS_SEQUEL))
            conflicts += [f"{c.heading}\n{line}" for c in cases for line in c.conflict()]
            count += len(group)
        return "".join(parts), count, conflicts


def frame(title: str) -> tuple[str, str]:
    """What comes before the sentences, and after them."""
    assets = rendering.Assets.of("page")
    start, _, end = rendering.whole("report.html", title=title, assets=assets).partition(_BODY)
    return start, end
