"""Events as frames, which is how the examples in rule files are tested.

A claim may name a role, an event type, Negation or Speculation. `[IL-2]` in an example is an
entity of the schema's commonest type, and `[zinc|Chemical]` one of another.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rolelogic.formats import plain
from rolelogic.syntax.document import Argument, Document, Entity, Frame, Sentence
from rolelogic.syntax.events import ANY_EVENT, Event, EventDocument, Trigger, anchor
from rolelogic.tasks.dispatch import Labels
from rolelogic.tasks.events.labeller import EventLabeller

_MARKED = re.compile(r"\[([^\[\]|]+)(?:\|([^\[\]|]+))?\]")


@dataclass(frozen=True, slots=True)
class ExampleLabeller:
    labeller: EventLabeller

    def label(self, documents: Sequence[Document]) -> Labels[Document]:
        takes = sorted(self.labeller.schema.takes)
        kinds = Counter(kind for _, _, kind in takes if kind != ANY_EVENT)
        usual = max(kinds, key=kinds.__getitem__, default="")
        labels = self.labeller.label([_with_entities(d, usual) for d in documents])
        return Labels(list(map(_with_frames, labels.documents)), labels.conflicts)


def _with_entities(document: Document, usual: str) -> Document:
    entities, removed = [], 0
    for match in _MARKED.finditer(document.text):
        start = match.start() - removed
        entities.append(Entity(match[2] or usual, start, start + len(match[1])))
        removed += len(match[0]) - len(match[1])
    if not entities:
        return document
    text = _MARKED.sub(r"\1", document.text)
    return replace(plain.document(document.id, text, document.origin), entities=entities)


def _with_frames(found: EventDocument) -> Document:
    sentences = [_sentence(sentence, events) for sentence, _, events in found.sentences()]
    return replace(found.document, sentences=sentences)


def _sentence(sentence: Sentence, events: Sequence[Event]) -> Sentence:
    """Its words are cut at the edges of the mentions."""
    mentions = [anchor(x) for e in events for x in (e, *(item.target for item in e.arguments))]
    edges = {edge for k in range(len(sentence.words)) for edge in sentence.characters(k, k + 1)}
    cuts = sorted(edges.union(*((mention.start, mention.end) for mention in mentions)))
    words = [sentence.text[a - cuts[0] : b - cuts[0]] for a, b in pairwise(cuts)]

    def argument(label: str, mention: Entity | Trigger) -> Argument:
        return Argument(label, cuts.index(mention.start), cuts.index(mention.end))

    frames = []
    for event in events:
        own = [event.type, *["Negation"] * event.negated, *["Speculation"] * event.speculated]
        arguments = [argument(label, event.trigger) for label in own]
        arguments += [argument(item.role, anchor(item.target)) for item in event.arguments]
        start, end = arguments[0].start, arguments[0].end
        frames.append(Frame(end - 1, start, end, "", arguments))
    return replace(sentence, words=words, offsets=cuts[:-1], frames=frames)
