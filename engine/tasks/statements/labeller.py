"""The table of statements: events, then the roles of their triggers, then rules/statements/."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from rolelogic.formats.statement_table import Stated
from rolelogic.grounding.grounder import Grounder
from rolelogic.grounding.storage import Evidence
from rolelogic.models.reasoner import Reasoner
from rolelogic.rule_files import library
from rolelogic.syntax.document import Document, Sentence
from rolelogic.syntax.events import EventDocument, sentences_of
from rolelogic.tasks.dispatch import LabelOptions, Labels
from rolelogic.tasks.events import schema as event_schema
from rolelogic.tasks.events.curation import CuratedLabeller
from rolelogic.tasks.events.scenes import bare_scene, scene, with_dependencies
from rolelogic.tasks.portions import portions
from rolelogic.tasks.roles.labeller import Labeller
from rolelogic.tasks.statements.odds import Weigher, probability
from rolelogic.tasks.statements.rows import QUERIES, WANTED, Claims, Draft, table


class _Events(CuratedLabeller):
    ASKED = (*event_schema.QUERIES, WANTED)

    @cached_property
    def reasoner(self) -> Reasoner:
        return Weigher(self.loaded.compiled, self.loaded.weights)


class StatementLabeller:
    """It can be sent to a worker until its first use."""

    def __init__(self, options: LabelOptions) -> None:
        rules = [library() / "statements" / "table.mln", *options.rules]
        self.events = _Events(replace(options, rules=rules, min_score=None))
        self.loaded, self._least = self.events.loaded, options.min_score
        self._roles = Labeller(rules=options.role_rules)
        self.models = [self.loaded, self._roles.loaded]

    @cached_property
    def _grounder(self) -> Grounder:
        return Grounder(self.loaded.program, QUERIES, hidden=False)

    @cached_property
    def _weights(self) -> dict[str, float]:
        (answers,) = self._ask([Evidence({"stage": [("schema",)]})])
        return dict(answers["statement_weight"])

    def label(self, documents: Sequence[Document]) -> Labels[Stated]:
        labels: Labels[Stated] = Labels([], [])
        read, groups = self.claims(documents, labels.conflicts)
        groups = self.with_roles(groups, labels.conflicts)
        for document, drafts in zip(read, self.drafts(groups), strict=True):
            rows = table((draft, probability(draft.clues, self._weights)) for draft in drafts)
            kept = [row for row in rows if self._least is None or row.score >= self._least]
            labels.documents.append(Stated(document, kept))
        return labels

    def annotated(self, gold: Sequence[EventDocument]) -> list[Stated]:
        """What annotated events state by themselves, with no roles. These rows are certain."""
        minor = self.events.schema.minor_tags
        parsed = with_dependencies([item.document for item in gold])
        groups = [
            [
                Claims.of(scene(sentence, entities), events, minor)
                for sentence, entities, events in replace(item, document=document).sentences()
                if events
            ]
            for item, document in zip(gold, parsed, strict=True)
        ]
        pairs = zip(parsed, self.drafts(groups), strict=True)
        return [Stated(document, table((draft, 1.0) for draft in own)) for document, own in pairs]

    def claims(
        self, documents: Sequence[Document], conflicts: list[str]
    ) -> tuple[list[Document], list[list[Claims]]]:
        """The documents as they were read, and for each the sentences that may state something."""
        given, minor = self.events.prepared(documents), self.events.schema.minor_tags
        scenes = [list(self.events.scenes(item)) for item in given]
        readings = self.events.readings((s for own in scenes for s in own), conflicts)
        groups = [
            [
                Claims.of(s, r.events, minor, r.decisions)
                for s, r in zip(own, readings, strict=False)
            ]
            for own in scenes
        ]
        rest = []
        for item, own in zip(given, scenes, strict=True):
            seen = {s.sentence.number for s in own}
            rest.append([s for s in sentences_of(item.document) if s.number not in seen])
        others = [list(map(scene, own)) for own in self._worth_parsing(rest)]
        answers = self._ask(s.evidence("triggers") for own in others for s in own)
        for group, own in zip(groups, others, strict=True):
            group += (Claims.of(s, (), minor).wanting(next(answers)) for s in own)
        return [item.document for item in given], groups

    def _worth_parsing(self, groups: Sequence[Sequence[Sentence]]) -> list[list[Sentence]]:
        """The event model passes over a sentence with no entity."""
        answers = self._ask(bare_scene(s).evidence("words") for group in groups for s in group)
        kept = [[s for s in group if next(answers)["worth_parsing"]] for group in groups]
        return list(map(sentences_of, with_dependencies([Document("", "", own) for own in kept])))

    def with_roles(
        self, groups: Sequence[Sequence[Claims]], conflicts: list[str]
    ) -> list[list[Claims]]:
        """Each sentence with the roles that the rules want, if it has any of those or an event."""
        every = [claims for group in groups for claims in group]
        asked = [claims.asking() for claims in every if claims.wanted]
        labels = self._roles.label([Document("", "", asked)] if asked else [])
        conflicts += labels.conflicts
        done = (sentence for document in labels.documents for sentence in sentences_of(document))
        found = (claims.with_roles(next(done)) if claims.wanted else claims for claims in every)
        return [[c for c in islice(found, len(own)) if c.triggers or c.roles] for own in groups]

    def drafts(self, groups: Sequence[Sequence[Claims]]) -> list[list[Draft]]:
        """For each document, its rows with their clues and as yet no score."""
        answers = self._ask(c.evidence() for group in groups for c in group)
        return [[draft for c in group for draft in c.drafts(next(answers))] for group in groups]

    def _ask(self, problems: Iterable[Evidence]) -> Iterator[dict[str, Sequence[Any]]]:
        for portion in portions(problems, _tokens):
            batch = dict(enumerate(portion))
            answers = self._grounder.ground(batch).answers
            yield from ({name: rows[k] for name, rows in answers.items()} for k in batch)


def _tokens(problem: Evidence) -> int:
    return sum(map(len, problem.columns.get("word", ())))
