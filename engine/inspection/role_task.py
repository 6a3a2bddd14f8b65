"""Semantic roles under inspection: the nodes are those of the constituency tree."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from rolelogic.evaluation.roles import Counts, score
from rolelogic.inspection.cases import Case, Node, Parse, Span, Subject, Task
from rolelogic.inspection.inspection import Inspection
from rolelogic.language.formulae import Value
from rolelogic.models.reasoner import Reasoner
from rolelogic.syntax.document import Document
from rolelogic.syntax.tree import Tree
from rolelogic.tasks.roles import corpus as role_corpus
from rolelogic.tasks.roles import frames as roles
from rolelogic.tasks.roles.examples import EVIDENCE_TRAITS
from rolelogic.tasks.roles.labeller import Labeller, with_entities
from rolelogic.tasks.roles.sequences import with_matches
from rolelogic.tasks.sequence_patterns import patterns_of


class RoleCase(Case):
    LINK, TRIGGER, UNPRUNED = roles.HIDDEN, "event_trigger", "candidate"

    @property
    def tree(self) -> Tree:
        assert self.sentence.tree is not None
        return self.sentence.tree

    @cached_property
    def triggers(self) -> list[int]:
        found = self.inspection.reasoning.ground.answers["reported_trigger"][self.problem]
        wanted = self.trigger and self.trigger.lower()
        return sorted(
            {int(p) for p, lemma in found if wanted in (None, lemma, self.words(p).lower())}
        )

    @cached_property
    def nodes(self) -> Mapping[int, Node]:
        pairs = enumerate(zip(self.tree.labels, self.tree.parents, strict=True), 1)
        return {n: Node(n, above + 1 or None, label, self.words(n)) for n, (label, above) in pairs}

    def span(self, node: Value) -> Span:
        return self.tree.starts[int(node) - 1], self.tree.ends[int(node) - 1]


class RoleTask(Task):
    EVIDENCE = EVIDENCE_TRAITS

    def __init__(self, labeller: Labeller) -> None:
        self._labeller, self.loaded = labeller, labeller.loaded

    def subjects(
        self, documents: Sequence[Document], parse: Parse, reasoner: Reasoner | None = None
    ) -> Iterator[Subject]:
        patterns = patterns_of((reasoner or self.loaded).program, self.loaded.sources)
        for document in map(with_entities, parse(self._labeller.named(documents), False)):
            yield from (
                Subject(*with_matches(s, patterns)) for s in document.sentences or () if s.tree
            )

    def annotated(
        self, given: str, form: str | None, encoding: str, parse: Parse
    ) -> Iterator[Subject]:
        documents = role_corpus.documents(given, form, encoding, lambda some: parse(some, False))
        sentences = [s for document in documents for s in document.sentences or () if s.tree]
        gold = any(frame.arguments for s in sentences for frame in s.frames or ())
        for sentence in sentences:
            known = roles.labelled(sentence).gold if gold and sentence.frames is not None else None
            yield Subject(sentence, roles.evidence(sentence), known)

    def cases(
        self,
        subjects: Sequence[Subject],
        trigger: str | None = None,
        reasoner: Reasoner | None = None,
    ) -> list[Case]:
        inspection = Inspection(reasoner or self.reasoner, [one.evidence for one in subjects])
        numbered = enumerate(subjects)
        return [RoleCase(inspection, k, one, trigger, least=self.least) for k, one in numbered]

    def counts(self, cases: Sequence[Case]) -> Counts:
        inspection = cases[0].inspection
        decisions = list(inspection.reasoner.decisions(inspection.reasoning))
        known = (case for case in cases if case.subject.gold is not None)
        pairs = ((c.sentence, roles.with_frames(c.sentence, decisions[c.problem])) for c in known)
        return score(pairs).overall


TASK = RoleTask
