"""The table of statements: events, then the roles of their triggers, then rules/statements/."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from rolelogic.formats.statement_table import Stated, Statement
from rolelogic.grounding.grounder import Grounder
from rolelogic.grounding.storage import Evidence
from rolelogic.language.program import Row
from rolelogic.models.folder import library
from rolelogic.syntax.document import Document, Sentence
from rolelogic.syntax.events import EventDocument
from rolelogic.syntax.lemmas import lemma
from rolelogic.tasks.dispatch import LabelOptions, Labels
from rolelogic.tasks.event_curation import CuratedLabeller
from rolelogic.tasks.event_scenes import scene
from rolelogic.tasks.labeller import Labeller
from rolelogic.tasks.portions import portions
from rolelogic.tasks.statement_rows import QUERIES, Claims


class StatementLabeller:
    """It can be sent to a worker until its first use."""

    def __init__(self, options: LabelOptions) -> None:
        rules = [library() / "statements" / "table.mln", *options.rules]
        self.events = CuratedLabeller(replace(options, rules=rules, min_score=None))
        self.loaded, self._least = self.events.loaded, options.min_score
        self._roles = Labeller(rules=options.role_rules)
        self.models = [self.loaded, self._roles.loaded]

    @cached_property
    def _grounder(self) -> Grounder:
        return Grounder(self.loaded.program, QUERIES, hidden=False)

    @cached_property
    def _words(self) -> frozenset[str]:
        (answers,) = self._ask([Evidence({"stage": [("schema",)]})])
        return frozenset(word for (word,) in answers["statement_word"])

    def label(self, documents: Sequence[Document]) -> Labels[Stated]:
        found = self.events.label(documents)
        stated = self.stated(found.documents)
        return Labels(stated.documents, found.conflicts + stated.conflicts)

    def stated(self, found: Sequence[EventDocument], with_roles: bool = True) -> Labels[Stated]:
        """The statements of documents that have their events, whether found or annotated."""
        minor = self.events.schema.minor_tags
        groups = [
            [
                Claims.of(scene(sentence, entities), events, minor)
                for sentence, entities, events in item.sentences()
                if events or (with_roles and self._has_word(sentence))
            ]
            for item in self._parsed(found, with_roles)
        ]
        labels: Labels[Stated] = Labels([], [])
        rows = self._rows((c for group in groups for c in group), with_roles, labels.conflicts)
        for item, group in zip(found, groups, strict=True):
            own = (row for sentence in islice(rows, len(group)) for row in sentence)
            kept = [row for row in own if self._least is None or row.score >= self._least]
            labels.documents.append(Stated(item.document, kept))
        return labels

    def _has_word(self, sentence: Sentence) -> bool:
        return any(map(self._is_relation, sentence.words))

    def _is_relation(self, word: str) -> bool:
        last = word.rpartition("-")[2]
        return not self._words.isdisjoint(lemma(last, tag) for tag in ("VBZ", "VBD", "VBG"))

    def _parsed(self, found: Sequence[EventDocument], with_roles: bool) -> list[EventDocument]:
        """The event model leaves a sentence unparsed if it has no entity."""
        from rolelogic.syntax.parser import parse

        def choose(document: Document) -> Iterator[bool]:
            for sentence in document.sentences or ():
                yield sentence.dependencies is None and (not with_roles or self._has_word(sentence))

        parsed = parse([item.document for item in found], True, choose)
        return [replace(item, document=d) for item, d in zip(found, parsed, strict=True)]

    def _rows(
        self, waiting: Iterator[Claims], with_roles: bool, conflicts: list[str]
    ) -> Iterator[list[Statement]]:
        for batch in portions(waiting, lambda claims: len(claims.scene.tags)):
            roles = self._role_facts(batch, conflicts) if with_roles else [[] for _ in batch]
            pairs = list(zip(batch, roles, strict=True))
            answers = self._ask(c.evidence("statements", r) for c, r in pairs if c.triggers or r)
            for claims, own in pairs:
                yield claims.statements(next(answers)) if claims.triggers or own else []

    def _role_facts(self, batch: Sequence[Claims], conflicts: list[str]) -> list[list[Row]]:
        answers = self._ask(claims.evidence("triggers") for claims in batch)
        pairs = [(c, [t for (t,) in a["wants_roles"]]) for c, a in zip(batch, answers, strict=True)]
        if not (asked := [claims.asking(tokens) for claims, tokens in pairs if tokens]):
            return [[] for _ in batch]
        labels = self._roles.label([Document("", "", asked)])
        conflicts += labels.conflicts
        done = iter(labels.documents[0].sentences or ())
        return [list(c.roles(tokens, next(done))) if tokens else [] for c, tokens in pairs]

    def _ask(self, problems: Iterable[Evidence]) -> Iterator[dict[str, Sequence[Any]]]:
        numbered = dict(enumerate(problems))
        answers = self._grounder.ground(numbered).answers if numbered else {}
        return ({name: rows[k] for name, rows in answers.items()} for k in numbered)
