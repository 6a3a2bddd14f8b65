"""Events as a task of `label`, `train` and the API."""

from typing import Any

from rolelogic.formats import bionlp, event_jsonl, event_readable, event_tsv
from rolelogic.formats.standoff_events import with_standoff
from rolelogic.language.ranges import LOWER_CASE, ONE_WORD
from rolelogic.syntax.document import Document
from rolelogic.syntax.events import EventDocument
from rolelogic.tasks.dispatch import Course, LabelOptions, Stream, Task, TrainOptions
from rolelogic.tasks.events.curation import CuratedLabeller
from rolelogic.tasks.events.examples import ExampleLabeller
from rolelogic.tasks.events.scenes import EVIDENCE


def portable(options: LabelOptions, document: Document) -> Document:
    return with_standoff(document, options.given_triggers, options.encoding)


def _course(options: TrainOptions) -> Course[Any]:
    from rolelogic.tasks.events.course import course

    return course(options)


TASK: Task[EventDocument] = Task(
    labeller=CuratedLabeller,
    sentences=lambda found: found.document.sentences or (),
    streams={
        "text": Stream(event_readable.write),
        "jsonl": Stream(event_jsonl.write),
        "tsv": Stream(event_tsv.write, event_tsv.HEADER),
    },
    folders={"bionlp": bionlp.BIONLP, "brat": bionlp.BRAT},
    course=_course,
    items=lambda found: [found],
    columns=event_tsv.COLUMNS,
    rows=event_tsv.rows,
    evidence={
        **dict.fromkeys(EVIDENCE, ()),
        **dict.fromkeys(("word", "lemma"), (frozenset(), frozenset({LOWER_CASE, ONE_WORD}))),
    },
    example_labeller=lambda options: ExampleLabeller(CuratedLabeller(options)),
    portable=portable,
)
