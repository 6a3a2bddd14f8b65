"""Events as JSON, a line for each sentence. As for roles, each event is one of its `frames`."""

from collections.abc import Iterator, Mapping
from typing import Any

from rolelogic.formats import jsonl
from rolelogic.syntax.document import Entity
from rolelogic.syntax.events import Event, EventArgument, EventDocument, Trigger, anchor


def records(found: EventDocument) -> Iterator[dict[str, Any]]:
    """Each sentence as plain data."""
    ids = found.event_ids()
    for sentence, entities, events in found.sentences():
        record = jsonl.record(sentence)
        record["frames"] = [_event(found, event, ids) for event in events]
        record["entities"] = [_mention(found, entity) for entity in entities]
        yield record


def write(found: EventDocument) -> str:
    return "".join(map(jsonl.as_line, records(found)))


def _event(found: EventDocument, event: Event, ids: Mapping[Event, str]) -> dict[str, Any]:
    return {
        "id": ids[event],
        "type": event.type,
        "trigger": _mention(found, event.trigger),
        "arguments": [_argument(found, item, ids) for item in event.arguments],
        "negated": event.negated,
        "speculated": event.speculated,
        "score": jsonl.rounded(event.score),
    }


def _argument(
    found: EventDocument, item: EventArgument, ids: Mapping[Event, str]
) -> dict[str, Any]:
    fields = {"role": item.role, **_mention(found, anchor(item.target))}
    if isinstance(item.target, Event):
        fields["event"] = ids[item.target]
    return {**fields, "score": jsonl.rounded(item.score)}


def _mention(found: EventDocument, mention: Entity | Trigger) -> dict[str, Any]:
    return jsonl.mention_record(mention, found.text(mention))
