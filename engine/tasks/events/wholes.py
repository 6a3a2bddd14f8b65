"""From triggers and single links to whole events, and back.

The arguments of an event are a largest set of a trigger's links of which each two are `together`.
An argument that is a trigger stands for each of its events in turn.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import Any

from rolelogic.errors import warn
from rolelogic.language.program import Row
from rolelogic.models.reasoner import Decision
from rolelogic.syntax.document import Entity
from rolelogic.syntax.events import Event, EventArgument, Trigger, anchor
from rolelogic.tasks.events.scenes import Scene
from rolelogic.tasks.events.schema import EventSchema

MOST = 500  # events of one trigger; nested lists multiply

_NEGATION, _SPECULATION = "Negation", "Speculation"


@dataclass(frozen=True, slots=True)
class Graph:
    """The triggers and links of a sentence by node, each with its label and its score."""

    types: Mapping[int, tuple[str, float]]
    links: Mapping[int, Mapping[int, tuple[str, float]]]  # by trigger, then by argument

    @classmethod
    def of(cls, atoms: Iterable[tuple[str, Any]], scores: Iterable[float]) -> "Graph":
        types: dict[int, tuple[str, float]] = {}
        links: dict[int, dict[int, tuple[str, float]]] = {}
        for (name, row), score in zip(atoms, scores, strict=False):
            if name == "event":
                types[row[0]] = row[1], score
            elif name == "link":
                links.setdefault(row[0], {})[row[1]] = row[2], score
        return cls(types, links)

    def rows(self) -> tuple[list[Row], list[Row]]:
        """The atoms of `event`, and those of `link`."""
        links = self.links.items()
        return (
            [(t, name) for t, (name, _) in self.types.items()],
            [(t, i, role) for t, own in links for i, (role, _) in own.items()],
        )

    def facts(self) -> dict[str, list[Row]]:
        return dict(zip(("found_event", "found_link"), self.rows(), strict=True))


def whole_events(
    scene: Scene, graph: Graph, decision: Decision, schema: EventSchema
) -> list[Event]:
    """Each event comes after those that are its arguments. `decision` is of the stage "wholes"."""
    atoms: Any = decision.atoms
    pairs = {(row[0], *sorted(row[1:3])) for name, row in atoms if name == "together"}
    marks = {row for name, row in atoms if name == "marked"}
    extents: Any = {t: (first, last) for t, first, last in decision.answers["told_extent"]}
    done: dict[int, Sequence[Entity | Event]] = {i: [e] for i, e in scene.entities.items()}
    events: list[Event] = []

    def filling(node: int) -> Sequence[Entity | Event]:
        if node not in done:
            done[node] = ()  # A model may leave out the formula against cycles.
            own = list(islice(events_of(node), MOST + 1)) if node in graph.types else []
            if len(own) > MOST:
                place = scene.sentence.origin or scene.sentence.document
                warn(place, f"the trigger at {own[0].trigger.start} has over {MOST} events; cut")
            done[node] = own[:MOST]
            events.extend(own[:MOST])
        return done[node]

    def events_of(t: int) -> Iterator[Event]:
        name, own_score = graph.types[t]
        span = scene.characters(*extents.get(t, [scene.token(t)] * 2))
        trigger = (scene.given or {}).get(t) or Trigger(name, *span)
        links = {i: link for i, link in graph.links.get(t, {}).items() if filling(i)}
        near = {i: {j for j in links if (t, *sorted((i, j))) in pairs} for i in links}
        needed = {role for own, role in schema.needs if own == name}
        for clique in islice(_cliques(frozenset(), set(links), set(), near), MOST + 1):
            group = sorted(clique, key=lambda i: (links[i][0] not in needed, links[i][0], i))
            if not needed <= {links[i][0] for i in group}:
                continue
            negated, speculated = (
                any((t, i, mark) in marks for i in group or [t])
                for mark in (_NEGATION, _SPECULATION)
            )
            score = own_score + min((links[i][1] for i in group), default=0.0)
            for targets in product(*map(filling, group)):
                arguments = [
                    EventArgument(links[i][0], target, links[i][1])
                    for i, target in zip(group, targets, strict=True)
                ]
                inner = (x.score for x in targets if isinstance(x, Event) and x.score is not None)
                yield Event(trigger, tuple(arguments), negated, speculated, min([score, *inner]))

    for t in sorted(graph.types, key=scene.token):
        filling(t)
    return events


def _cliques(
    chosen: frozenset[int], waiting: set[int], tried: set[int], near: Mapping[int, Set[int]]
) -> Iterator[frozenset[int]]:
    """Bron and Kerbosch's search with a pivot, on a stack: a clique may be a long list."""
    stack = [(chosen, waiting, tried)]
    while stack:
        chosen, waiting, tried = stack.pop()
        if not (waiting or tried):
            yield chosen
            continue
        pivot = max(sorted(waiting | tried), key=lambda i: len(near[i] & waiting))
        branches = []
        for i in sorted(waiting - near[pivot]):
            branches.append((chosen | {i}, waiting & near[i], tried & near[i]))
            waiting, tried = waiting - {i}, tried | {i}
        stack += reversed(branches)


def gold_atoms(
    scene: Scene, triggers: Mapping[int, Trigger], events: Iterable[Event], schema: EventSchema
) -> tuple[Graph, dict[str, list[Row]]]:
    """The graph of the events that these triggers have, and the atoms that make them whole.

    A link is marked if every event that has it is. Arguments in other sentences are left out.
    """
    nodes: dict[Entity | Trigger, int] = {item: i for i, item in scene.entities.items()}
    nodes |= {item: t for t, item in triggers.items()}
    roles = {(name, role) for name, role, _ in schema.takes}
    links: dict[int, dict[int, tuple[str, float]]] = {}
    together: set[Row] = set()
    holders: dict[tuple[int, int], list[Event]] = defaultdict(list)
    for event in events:
        t = nodes[event.trigger]
        own = {
            nodes[anchor(item.target)]: item.role
            for item in event.arguments
            if anchor(item.target) in nodes and (event.type, item.role) in roles
        }
        links.setdefault(t, {}).update((i, (role, 0.0)) for i, role in own.items())
        together.update((t, i, j, "Event") for i, j in combinations(sorted(own), 2))
        for i in own if event.arguments else [t]:
            holders[t, i].append(event)
    marked: list[Row] = [
        (*link, mark)
        for link, own_events in holders.items()
        for mark, flag in ((_NEGATION, "negated"), (_SPECULATION, "speculated"))
        if all(getattr(event, flag) for event in own_events)
    ]
    graph = Graph({t: (item.type, 0.0) for t, item in triggers.items()}, links)
    return graph, {"together": sorted(together), "marked": marked}
