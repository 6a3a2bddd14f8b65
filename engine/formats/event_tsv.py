"""Events as a table, with a row for each argument, or one for an event that has none."""

from collections.abc import Iterator
from typing import Any

from rolelogic.formats.jsonl import rounded
from rolelogic.formats.tsv import line
from rolelogic.syntax.events import Event, EventDocument, anchor

COLUMNS = (
    *("document", "sentence", "event", "type", "trigger", "trigger_start", "trigger_end"),
    *("negated", "speculated", "score"),
    *("role", "text", "start", "end", "argument_type", "argument_event", "identifier"),
    "sentence_text",
)
HEADER = "\t".join(COLUMNS) + "\n"


def rows(found: EventDocument) -> Iterator[tuple[Any, ...]]:
    """The rows of a document, with their text as it is."""
    ids = found.event_ids()
    for sentence, _, events in found.sentences():
        for event in events:
            trigger = event.trigger
            own = (
                *(sentence.document, sentence.number, ids[event], event.type),
                *(found.text(trigger), trigger.start, trigger.end),
                *(event.negated, event.speculated, rounded(event.score)),
            )
            for item in event.arguments:
                target, mention = item.target, anchor(item.target)
                names = (
                    (ids[target], None)
                    if isinstance(target, Event)
                    else (None, target.identifier or None)
                )
                span = found.text(mention), mention.start, mention.end
                yield (*own, item.role, *span, mention.type, *names, sentence.text)
            if not event.arguments:
                yield (*own, *[None] * 7, sentence.text)


def write(found: EventDocument) -> str:
    """The rows of a document, safe to open in a spreadsheet."""
    return "".join(map(line, rows(found)))
