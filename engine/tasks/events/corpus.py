"""Documents with events, as the problems that an event model learns from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rolelogic.language.program import Row
from rolelogic.learning.examples import Labelled
from rolelogic.syntax.events import Event, EventDocument, Trigger
from rolelogic.syntax.sequences import Pattern
from rolelogic.tasks.events import scenes as event_scenes
from rolelogic.tasks.events.scenes import Scene, placed
from rolelogic.tasks.events.schema import EventSchema
from rolelogic.tasks.events.sequences import with_entities, with_matches
from rolelogic.tasks.events.wholes import gold_atoms


@dataclass(frozen=True, slots=True)
class LinkExample:
    """A problem of the stage "links", which still lacks the evidence of the path grammars."""

    document: int
    scene: Scene
    events: Sequence[Row]
    links: Sequence[Row]

    def labelled(self, **facts: Sequence[Row]) -> Labelled:
        evidence = self.scene.evidence("links", **facts)
        return Labelled(evidence, {"event": self.events, "link": self.links})


def problems(
    documents: Sequence[EventDocument], schema: EventSchema, patterns: Sequence[Pattern]
) -> Iterator[LinkExample | Labelled]:
    """Every stage learns from the parser's dependencies, which are what it will meet.

    The links are learned once more with the triggers given, on the corpus's own parse if any.
    """
    raw = [replace(item.document, sentences=None) for item in documents]
    parsed = event_scenes.with_dependencies(raw)
    for number, (item, document) in enumerate(zip(documents, parsed, strict=True)):
        own = item.document
        (own,) = event_scenes.with_dependencies([own if own.sentences else document])
        for scene, triggers, events in annotated(
            replace(item, document=document), schema, patterns
        ):
            graph, wholes = gold_atoms(scene, triggers, events, schema)
            if scene.entities or not schema.needs_entities:
                yield LinkExample(number, scene, *graph.rows())
            if triggers:
                evidence = scene.evidence("wholes", **graph.facts())
                yield Labelled(evidence, wholes)
        for scene, triggers, events in annotated(replace(item, document=own), schema, patterns):
            if triggers:
                graph, _ = gold_atoms(scene, triggers, events, schema)
                yield LinkExample(number, replace(scene, given=triggers), *graph.rows())


def annotated(
    item: EventDocument, schema: EventSchema, patterns: Sequence[Pattern]
) -> Iterator[tuple[Scene, dict[int, Trigger], list[Event]]]:
    """Each sentence of a parsed document, with its gold triggers by node and their events."""
    events: dict[Trigger, list[Event]] = {}
    for event in item.events:
        if event.type in schema.types:
            events.setdefault(event.trigger, []).append(event)
    document = with_entities(item.document, patterns) if patterns else item.document
    for scene, group in event_scenes.scenes(document, events):
        scene = with_matches(scene, patterns, schema.minor_tags) if patterns else scene
        triggers = placed(scene, group, schema.nests, schema.minor_tags)
        yield scene, triggers, [event for trigger in triggers.values() for event in events[trigger]]
