"""How `train` reads, learns and scores a corpus of events."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from rolelogic.errors import RolelogicError
from rolelogic.evaluation.events import Matches, score_events
from rolelogic.models.training import reach
from rolelogic.syntax.events import CORE_ROLES, EventDocument
from rolelogic.tasks.dispatch import Course, LabelOptions, TrainOptions
from rolelogic.tasks.events.curation import CuratedLabeller
from rolelogic.tasks.events.intake import annotated_documents, is_given, with_schema
from rolelogic.tasks.events.training import train_events
from rolelogic.tasks.roles.labeller import batches


def course(options: TrainOptions) -> Course[EventDocument]:
    if options.input_format not in (None, "brat"):
        raise RolelogicError("error: events are learned from standoff; leave out --input-format")
    documents = annotated_documents(options)
    if not options.keep_schema:
        options = replace(options, sources=with_schema(documents, options))
    roles = {a.role for d in documents for e in d.events for a in e.arguments if is_given(d, a)}
    judge = partial(_judge, sorted(roles or CORE_ROLES, key=lambda r: (r != CORE_ROLES[0], r)))
    return Course(documents, options, _train, judge, lambda item: item.document.origin)


def _train(documents: Sequence[EventDocument], options: TrainOptions) -> str:
    trained = train_events(documents, options)
    return f"{sum(len(item.events) for item in documents):,} events. {reach(trained.counts)}"


def _judge(
    roles: Sequence[str], model: LabelOptions, documents: Sequence[EventDocument]
) -> Mapping[str, Matches]:
    """Whole events over the given entities, by BioNLP's approximate matching."""
    labeller = CuratedLabeller(model)
    texts = batches(item.document for item in documents)
    found = (item for batch in texts for item in labeller.label(batch).documents)
    return score_events(zip(documents, found, strict=True), roles=roles, any_order=True).types
