"""The entity tagger's atoms: `name_part(t, "B-Protein")` begins a name, and "I-Protein" goes on."""

from collections.abc import Iterable

from rolelogic.language.program import Row
from rolelogic.models.reasoner import Decision
from rolelogic.syntax.document import Entity
from rolelogic.tasks.event_scenes import Scene


def name_parts(scene: Scene, entities: Iterable[Entity]) -> list[Row]:
    """The gold atoms. Of entities that overlap, the longest is kept."""
    parts: dict[int, str] = {}
    for entity in sorted(entities, key=lambda item: item.start - item.end):
        tokens = scene.tokens(entity)
        if parts.keys().isdisjoint(tokens):
            parts |= {t: f"{'B' if t == tokens[0] else 'I'}-{entity.type}" for t in tokens}
    return list(parts.items())


def names(scene: Scene, decision: Decision) -> list[Entity]:
    """A part that continues no name begins one. A name has the score of its weakest part."""
    parts = sorted((int(row[0]), str(row[1])) for n, row in decision.atoms if n == "name_part")
    runs: list[tuple[str, int, int]] = []
    for token, label in parts:
        place, _, kind = label.partition("-")
        if place == "I" and runs and runs[-1][::2] == (kind, token - 1):
            runs[-1] = kind, runs[-1][1], token
        else:
            runs.append((kind, token, token))
    scores = {row[0]: x for (_, row), x in zip(decision.atoms, decision.scores, strict=True)}
    return [
        Entity(kind, *scene.characters(a, b), score=min(scores[t] for t in range(a, b + 1)))
        for kind, a, b in runs
    ]
