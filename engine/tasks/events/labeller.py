"""An event model at work: documents in, documents with events out.

One program serves every stage: "entities" where the input has none, "paths" to ask what the path
grammars are to read, "links" for the triggers and their arguments, and "wholes" for the rest.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from rolelogic.formats.standoff_events import read_given
from rolelogic.grounding.storage import Evidence
from rolelogic.models.loading import load
from rolelogic.models.reasoner import Decision, Reasoner
from rolelogic.syntax.document import Document
from rolelogic.syntax.events import Event, EventDocument, Trigger, sentences_of
from rolelogic.tasks.dispatch import Labels
from rolelogic.tasks.events import scenes as event_scenes
from rolelogic.tasks.events.grammars import Grammars, grammar_texts, load_grammars, path_facts
from rolelogic.tasks.events.names import Tokens
from rolelogic.tasks.events.proposals import with_paths
from rolelogic.tasks.events.scenes import Scene, placed
from rolelogic.tasks.events.schema import QUERIES, EventSchema, read_schema, require_interface
from rolelogic.tasks.events.wholes import Graph, whole_events
from rolelogic.tasks.portions import portions
from rolelogic.tasks.roles.labeller import conflict

_SENTENCES = 256  # that cross into Prolog at once


@dataclass(frozen=True, slots=True)
class Reading:
    """A sentence's events, and the decisions of the stages that they were made of."""

    events: Sequence[Event]
    decisions: Sequence[Decision]


class EventLabeller:
    """It can be sent to a worker until its first use, which loads the rules into Prolog."""

    ASKED: Sequence[str] = tuple(QUERIES)

    def __init__(
        self,
        model: str | Path = "events",
        rules: Iterable[str | Path] = (),
        given_triggers: bool = False,
        encoding: str = "utf-8",
    ) -> None:
        self.loaded = load(model, rules, event_scenes.EVIDENCE, self.ASKED)
        self.models = [self.loaded]
        require_interface(self.loaded.folder, self.loaded.program)
        self._given_triggers, self._encoding = given_triggers, encoding
        self._grammar_texts = grammar_texts(self.loaded.folder.path)

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(self.loaded.compiled, self.loaded.weights)

    @cached_property
    def schema(self) -> EventSchema:
        return read_schema(self.reasoner.grounder)

    @cached_property
    def grammars(self) -> Grammars:
        return load_grammars(self.loaded.folder.path, self.schema.grammars, self._grammar_texts)

    def label(self, documents: Sequence[Document]) -> Labels[EventDocument]:
        """Sentences and dependencies that the documents lack come from the parser."""
        labels: Labels[EventDocument] = Labels([], [])
        given = self.prepared(documents)
        groups = [list(self.scenes(item)) for item in given]
        found = self.readings((scene for group in groups for scene in group), labels.conflicts)
        for item, group in zip(given, groups, strict=True):
            events = [event for sentence in islice(found, len(group)) for event in sentence.events]
            triggers = dict.fromkeys([*item.triggers, *(event.trigger for event in events)])
            labels.documents.append(replace(item, events=events, triggers=list(triggers)))
        return labels

    def prepared(self, documents: Sequence[Document]) -> list[EventDocument]:
        """The documents parsed, with given or tagged entities, and any given triggers."""
        given = list(map(self._given, documents))
        tagged = iter(self.tag([item.document for item, annotated in given if not annotated]))
        named = [item.document if annotated else next(tagged) for item, annotated in given]
        parsed = event_scenes.with_dependencies(named, self.schema.needs_entities)
        return [replace(item, document=d) for (item, _), d in zip(given, parsed, strict=True)]

    def tag(self, documents: Sequence[Document]) -> list[Document]:
        """The documents with the tagger's entities in place of their own."""
        split = event_scenes.with_sentences(documents)
        groups = [list(map(Tokens.of, sentences_of(document))) for document in split]
        decisions = self._decide(tokens.evidence for group in groups for tokens in group)
        return [
            replace(document, entities=[e for t in group for e in t.names(next(decisions))])
            for document, group in zip(documents, groups, strict=True)
        ]

    def is_tagged(self, document: Document) -> bool:
        """Whether its entities are left to the tagger."""
        return not self._given(document)[1]

    def _given(self, document: Document) -> tuple[EventDocument, bool]:
        """In an `.ann` with no events, only the schema can tell a trigger from an entity."""
        given, has_entities = read_given(document, self._given_triggers, self._encoding)
        types = self.schema.types
        triggers = [Trigger(e.type, e.start, e.end) for e in document.entities if e.type in types]
        entities = [entity for entity in document.entities if entity.type not in types]
        kept = [t for t in (*given.triggers, *triggers) if self._given_triggers and t.type in types]
        given = replace(given, document=replace(document, entities=entities), triggers=kept)
        return given, bool(entities) if triggers else has_entities

    def scenes(self, given: EventDocument, every: bool = False) -> Iterator[Scene]:
        """The sentences of a prepared document that can have events, or `every` one."""
        sparing = self.schema.needs_entities and not every
        for scene, triggers in event_scenes.scenes(given.document, given.triggers, sparing):
            if self._given_triggers:
                nodes = placed(scene, triggers, self.schema.nests, self.schema.minor_tags)
                scene = replace(scene, given=nodes)
            yield scene

    def readings(self, waiting: Iterator[Scene], conflicts: list[str]) -> Iterator[Reading]:
        for scenes in portions(waiting, lambda scene: len(scene.tags)):
            decisions = self.reasoner.decide(self.link_problems(scenes))
            graphs = [Graph.of(decision.atoms, decision.scores) for decision in decisions]
            pairs = zip(scenes, graphs, strict=True)
            wholes = self._decide(s.evidence("wholes", **g.facts()) for s, g in pairs if g.types)
            for scene, graph, links in zip(scenes, graphs, decisions, strict=True):
                decision = next(wholes) if graph.types else links
                if decision.conflict:
                    conflicts.append(conflict(scene.sentence, decision, "events"))
                    yield Reading([], ())
                else:
                    events = whole_events(scene, graph, decision, self.schema)
                    yield Reading(events, (links, decision))

    def link_problems(self, scenes: Sequence[Scene], every: bool = False) -> list[Evidence]:
        """The evidence of the stage "links", with the likely paths' analyses, or `every` one's."""
        return [
            scene.evidence("links", **path_facts(self.grammars, paths, every))
            for scene, paths in with_paths(self.reasoner.grounder, scenes)
        ]

    def _decide(self, problems: Iterator[Evidence]) -> Iterator[Decision]:
        while batch := list(islice(problems, _SENTENCES)):
            yield from self.reasoner.decide(batch)
