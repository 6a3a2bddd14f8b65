"""Each trigger with each argument that its sentence offers, and the path between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rolelogic.errors import input_error
from rolelogic.paths.dependencies import WordTree, head_of, shortest_path, split_words
from rolelogic.paths.structure import Symbols
from rolelogic.syntax.document import Document, Entity, Sentence
from rolelogic.syntax.events import Link, Schema, Trigger, kind_of


@dataclass(frozen=True, slots=True)
class Candidate:
    """A link that the schema allows."""

    link: Link
    path: Symbols


def word_tree(sentence: Sentence, entities: Sequence[Entity]) -> WordTree:
    """The sentence's dependencies, with `[PROTEIN]` for the words of an entity of type Protein."""
    if sentence.dependencies is None:
        problem = "the sentence has no dependencies; fill in the columns HEAD and DEPREL"
        raise input_error(sentence.origin or sentence.document, None, problem)
    names = [(item.start, item.end, f"[{item.type.upper()}]") for item in entities]
    heads, relations = sentence.dependencies.heads, sentence.dependencies.relations
    return split_words(sentence.words, sentence.offsets, heads, relations, names)


def candidates(
    document: Document, triggers: Sequence[Trigger], schema: Schema
) -> Iterator[Candidate]:
    """The candidates in the order of the text. A mention is in the sentence where it starts."""
    if document.sentences is None and triggers:
        problem = "paths need dependencies; put a .conllu of the same name beside this file"
        raise input_error(document.origin, None, problem)
    roles: dict[str, list[tuple[str, frozenset[str]]]] = {}
    for (event_type, role), kinds in schema.items():
        roles.setdefault(event_type, []).append((role, kinds))
    for sentence in document.sentences or ():
        start, end = sentence.characters(0, len(sentence.words))
        sources = [trigger for trigger in triggers if start <= trigger.start < end]
        if not sources:
            continue
        entities = [entity for entity in document.entities if start <= entity.start < end]
        tree = word_tree(sentence, entities)
        mentions: list[Entity | Trigger] = [*entities, *sources]
        heads = {
            mention: head
            for mention in sorted(mentions, key=lambda item: (item.start, item.end, item.type))
            if (head := head_of(tree, mention.start, mention.end)) is not None
        }
        for trigger in (mention for mention in heads if isinstance(mention, Trigger)):
            for target, head in heads.items():
                path = shortest_path(tree, heads[trigger], head)
                for role, kinds in roles.get(trigger.type, ()):
                    if kind_of(target) in kinds and target != trigger:
                        yield Candidate(Link(trigger, role, target), path)
