"""A sentence's events and roles as the facts of rules/statements/, and its answers as rows."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

from rolelogic.formats.statement_table import UNTYPED, Statement
from rolelogic.grounding.storage import Evidence
from rolelogic.language.program import Row
from rolelogic.models.reasoner import Decision
from rolelogic.syntax.document import Entity, Frame, Sentence
from rolelogic.syntax.events import Event, Trigger
from rolelogic.tasks.events.scenes import Scene, placed
from rolelogic.tasks.statements.odds import Clues, score_facts

WANTED = "wants_roles"
QUERIES = (
    *("statement_weight", "worth_parsing", WANTED),
    *("statement", "statement_text", "statement_phrase", "statement_extent", "statement_clue"),
)
_MARKS = ("negated", "speculated")

_SIGNS = re.compile(r" ?([^\w\s,.;:()\[\]]{2,})")  # as tokens of their own, or as none


@dataclass(frozen=True, slots=True)
class Draft:
    """A row with no score yet, and the clues to one."""

    row: Statement
    place: int  # of its trigger
    clues: Clues


def table(scored: Iterable[tuple[Draft, float]]) -> list[Statement]:
    """In the order of the text. Of rows that differ only in their score, the best is kept."""
    best = {
        d.row: (d.place, x) for d, x in sorted(scored, key=lambda pair: (pair[1], pair[0].place))
    }
    order = sorted(best, key=lambda r: (best[r][0], r.agent_start or 0, r.target_start, str(r)))
    return [row._replace(score=round(best[row][1], 3)) for row in order]


@dataclass(frozen=True, slots=True)
class Claims:
    """A scene with its whole events, which are nodes after its entities."""

    scene: Scene
    triggers: Mapping[int, Trigger]  # by the event's node
    facts: Mapping[str, Sequence[Row]]
    scores: Mapping[str, Sequence[Row]]
    wanted: frozenset[int] = frozenset()  # the tokens to find roles for
    roles: Sequence[Row] = ()

    @classmethod
    def of(
        cls,
        scene: Scene,
        events: Iterable[Event],
        minor_tags: frozenset[str],
        decisions: Sequence[Decision] = (),
    ) -> "Claims":
        """An event with an argument in another sentence, as annotation may have, lacks that one."""
        heads = {e: t for e in events for t in placed(scene, [e.trigger], bool, minor_tags)}
        own = dict(enumerate(heads, 2 * len(scene.tags) + len(scene.entities) + 1))
        nodes: dict[Entity | Event, int] = {item: i for i, item in scene.entities.items()}
        nodes.update((event, node) for node, event in own.items())
        facts: dict[str, Sequence[Row]] = {
            "event_at": [(node, heads[e], e.type) for node, e in own.items()],
            "event_mark": [
                (n, mark) for n, e in own.items() for mark in _MARKS if getattr(e, mark)
            ],
            "event_argument": [
                (node, item.role, nodes[item.target])
                for node, event in own.items()
                for item in event.arguments
                if item.target in nodes
            ],
        }
        triggers = {node: event.trigger for node, event in own.items()}
        claims = cls(scene, triggers, facts, score_facts(decisions[0]) if own and decisions else {})
        return claims.wanting(*(decision.answers for decision in decisions))

    def wanting(self, *answers: Mapping[str, Sequence[Any]]) -> "Claims":
        return replace(self, wanted=frozenset(t for own in answers for (t,) in own[WANTED]))

    def evidence(self) -> Evidence:
        tree, entities = self.scene.tree, self.scene.entities.items()
        runs = (_SIGNS.match(self._text(end, min(end + 8, tree.ends[-1]))) for end in tree.ends)
        return self.scene.evidence(
            "statements",
            semantic_role=self.roles,
            signs_after=[(t, run[1]) for t, run in enumerate(runs, 1) if run],
            name_score=[(i, round(e.score, 3)) for i, e in entities if e.score is not None],
            **self.facts,
            **self.scores,
        )

    def asking(self) -> Sentence:
        """The sentence, with the wanted words as its only predicates."""
        words = sorted({self._word(token) for token in self.wanted})
        frames = [Frame(k, k, k + 1, "") for k in words]
        return replace(self.scene.sentence, frames=frames, entities=[*self.scene.entities.values()])

    def with_roles(self, labelled: Sentence) -> "Claims":
        """Once the sentence from `asking` has been labelled."""
        return replace(self, roles=list(self._roles(labelled)))

    def _roles(self, labelled: Sentence) -> Iterator[Row]:
        frames = {frame.head: frame for frame in labelled.frames or ()}
        for token in sorted(self.wanted):
            frame = frames.get(self._word(token))
            for item in frame.arguments if frame else ():
                span = self.scene.tokens(Entity("", *labelled.characters(item.start, item.end)))
                if span:
                    yield token, item.role, span[0], span[-1], round(item.score or 0.0, 4)

    def drafts(self, answers: Mapping[str, Sequence[Any]]) -> Iterator[Draft]:
        scene, sentence = self.scene, self.scene.sentence
        extents = {(claim, node): span for claim, node, *span in answers["statement_extent"]}
        texts: dict[tuple[int, int, int, str], list[str]] = defaultdict(list)
        for claim, agent, target, column, text in sorted(answers["statement_text"]):
            texts[claim, agent, target, column].append(text)
        spans: dict[tuple[int, int, str], list[tuple[int, int]]] = defaultdict(list)
        for claim, agent, column, first, last in answers["statement_phrase"]:
            spans[claim, agent, column].append(scene.characters(first, last))
        clues: dict[tuple[int, int, int], list[tuple[str, float]]] = defaultdict(list)
        for claim, agent, target, name, value in sorted(answers["statement_clue"]):
            clues[claim, agent, target].append((name, value))

        def mention(claim: int, node: int) -> Entity:
            if node in scene.entities:
                return scene.entities[node]
            return Entity(UNTYPED, *scene.characters(*extents[claim, node]))

        for claim, by, relation, on in answers["statement"]:
            agent, target = None if by == claim else mention(claim, by), mention(claim, on)
            trigger = self.triggers.get(claim) or Trigger(relation, *scene.characters(claim, claim))
            location, time, perturbation = (
                "; ".join(
                    [
                        *starmap(self._text, _widest(spans[claim, by, column])),
                        *texts[claim, by, on, column],
                    ]
                )
                for column in ("location", "time", "perturbation")
            )
            row = Statement(
                document=sentence.document,
                agent=self._text(agent.start, agent.end) if agent else "",
                agent_id=agent.identifier if agent else "",
                relation=relation,
                target=self._text(target.start, target.end),
                target_id=target.identifier,
                location=location,
                time=time,
                negated=bool(texts[claim, by, on, "negated"]),
                speculated=bool(texts[claim, by, on, "speculated"]),
                perturbation=perturbation,
                score=0.0,
                agent_type=agent.type if agent else "",
                target_type=target.type,
                agent_event="; ".join(texts[claim, by, on, "agent_event"]),
                nested=bool(texts[claim, by, on, "nested"]),
                trigger=self._text(trigger.start, trigger.end),
                agent_start=agent.start if agent else None,
                agent_end=agent.end if agent else None,
                target_start=target.start,
                target_end=target.end,
                sentence_number=sentence.number,
                sentence=sentence.text,
            )
            yield Draft(row, trigger.start, clues[claim, by, on])

    def _word(self, token: int) -> int:
        return bisect_right(self.scene.sentence.offsets, self.scene.tree.starts[token - 1]) - 1

    def _text(self, start: int, end: int) -> str:
        base = self.scene.sentence.offsets[0]
        return self.scene.sentence.text[start - base : end - base]


def _widest(spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """From left to right, without those that lie inside another."""
    reached = -1
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > reached:
            yield start, end
            reached = end
