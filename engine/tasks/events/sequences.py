"""Token patterns for events: they make entities, and then propose triggers and links."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rolelogic.formats.dictionaries import clear_of
from rolelogic.language.program import Row
from rolelogic.syntax.document import Document, Entity
from rolelogic.syntax.events import Trigger
from rolelogic.syntax.sequences import Group, Pattern, Token
from rolelogic.tasks.events.scenes import Scene, placed, scenes
from rolelogic.tasks.sequence_patterns import TRIGGER


def with_entities(document: Document, patterns: Sequence[Pattern]) -> Document:
    """A group such as `[Theme:Protein …]` is an entity, in place of any that it overlaps."""
    entities = list(document.entities)
    for scene, _ in scenes(document, ()):
        for group in (group for groups in _matches(scene, patterns) for group in groups):
            role, _, kind = group.label.partition(":")
            made = Entity(kind, *scene.characters(group.start + 1, group.end))
            if (
                kind
                and role != TRIGGER
                and made not in (replace(e, identifier="") for e in entities)
            ):
                entities = [*clear_of([made], entities), made]
    return replace(document, entities=entities)


def with_matches(scene: Scene, patterns: Sequence[Pattern], minor_tags: frozenset[str]) -> Scene:
    """The scene, with the facts of rules/events/sequences.mln."""

    def head(group: Group) -> int:
        span = Trigger("", *scene.characters(group.start + 1, group.end))
        return min(placed(scene, [span], bool, minor_tags))

    def nodes(group: Group) -> list[int]:
        start, end = scene.characters(group.start + 1, group.end)
        inside = [i for i, e in scene.entities.items() if e.start < end and start < e.end]
        return inside or [head(group)]

    facts: dict[str, list[Row]] = {"sequence_span": [], "sequence_event": [], "sequence_link": []}
    for groups in _matches(scene, patterns):
        parts = [(group, *group.label.partition(":")[::2]) for group in groups]
        own = [(i, role) for group, role, _ in parts if role != TRIGGER for i in nodes(group)]
        facts["sequence_span"] += own
        for group, kind in ((group, kind) for group, role, kind in parts if role == TRIGGER):
            facts["sequence_event"].append((head(group), kind, group.start + 1, group.end))
            facts["sequence_link"] += [(head(group), *argument) for argument in own]
    return scene.with_facts(**facts)


def _matches(scene: Scene, patterns: Sequence[Pattern]) -> Iterator[list[Group]]:
    kinds: list[list[str]] = [[] for _ in scene.tags]
    for entity in scene.entities.values():
        for token in scene.tokens(entity):
            kinds[token - 1].append(entity.type)
    forms, lemmas = (map(str, scene.columns[name][0]) for name in ("form", "lemma"))
    tokens = list(map(Token, forms, lemmas, scene.tags, kinds))
    return (groups for pattern in patterns for groups in pattern.find(tokens))
