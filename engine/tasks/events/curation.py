"""An event model with what a user adds: dictionaries, token patterns and a least score."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rolelogic.formats import dictionaries
from rolelogic.syntax.document import Document
from rolelogic.syntax.events import EventDocument
from rolelogic.syntax.sequences import Pattern
from rolelogic.tasks.dispatch import LabelOptions, Labels
from rolelogic.tasks.events.labeller import EventLabeller
from rolelogic.tasks.events.scenes import Scene, with_dependencies
from rolelogic.tasks.events.sequences import with_entities, with_matches
from rolelogic.tasks.sequence_patterns import patterns_of


class CuratedLabeller(EventLabeller):
    """A dictionary overrides the tagger, and yields to entities that came with the input."""

    def __init__(self, options: LabelOptions) -> None:
        self._dictionary = dictionaries.read(options.dictionaries, options.encoding)
        self._least = options.min_score
        super().__init__(options.model, options.rules, options.given_triggers, options.encoding)
        self._patterns()  # A fault comes before the work.

    def label(self, documents: Sequence[Document]) -> Labels[EventDocument]:
        labels = super().label(documents)
        return Labels(list(map(self._confident, labels.documents)), labels.conflicts)

    def prepared(self, documents: Sequence[Document]) -> list[EventDocument]:
        given = super().prepared(documents)
        if not (patterns := self._patterns()):
            return given
        parsed = with_dependencies([item.document for item in given])
        pairs = zip(given, parsed, strict=True)
        return [replace(item, document=with_entities(d, patterns)) for item, d in pairs]

    def scenes(self, given: EventDocument, every: bool = False) -> Iterator[Scene]:
        patterns = self._patterns()
        for scene in super().scenes(given, every):
            yield with_matches(scene, patterns, self.schema.minor_tags) if patterns else scene

    def _patterns(self) -> list[Pattern]:
        return patterns_of(self.loaded.program, self.loaded.sources)

    def tag(self, documents: Sequence[Document]) -> list[Document]:
        return list(map(self._dictionary.over, super().tag(documents)))

    def _given(self, document: Document) -> tuple[EventDocument, bool]:
        given, annotated = super()._given(document)
        if annotated:
            named = self._dictionary.under(given.document)
            now = dict(zip(given.document.entities, named.entities, strict=False))
            ids = {now.get(entity, entity): key for entity, key in given.entity_ids.items()}
            given = replace(given, document=named, entity_ids=ids)
        return given, annotated

    def _confident(self, found: EventDocument) -> EventDocument:
        """No event outscores one inside it, so those that stay keep their arguments."""
        if self._least is None:
            return found
        events = [e for e in found.events if e.score is None or round(e.score, 3) >= self._least]
        used = {event.trigger for event in events}
        triggers = [t for t in found.triggers if self._given_triggers or t in used]
        return replace(found, events=events, triggers=triggers)
