"""Events under inspection: two cases for each sentence, as `label` solves two problems.

The first decides the triggers and their links. Its sequel groups the links, and marks them.
"""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from rolelogic.evaluation.roles import Counts
from rolelogic.formats import event_readable
from rolelogic.formats.inputs import read_documents
from rolelogic.formats.standoff_events import read_events
from rolelogic.formats.textfile import beside
from rolelogic.inspection.cases import Case, Meant, Node, Parse, Span, Subject, Task
from rolelogic.inspection.inspection import Inspection
from rolelogic.inspection.name_case import NameCase, name_subject
from rolelogic.inspection.rules import rows_of
from rolelogic.language.formulae import Value
from rolelogic.language.program import Row
from rolelogic.models.reasoner import Decision, Reasoner
from rolelogic.syntax.document import Document, Entity
from rolelogic.syntax.events import Event, EventDocument
from rolelogic.tasks.events import corpus as event_corpus
from rolelogic.tasks.events import task as event_task
from rolelogic.tasks.events.grammars import symbols
from rolelogic.tasks.events.labeller import EventLabeller
from rolelogic.tasks.events.names import NAMED
from rolelogic.tasks.events.scenes import Scene
from rolelogic.tasks.events.wholes import Graph, gold_atoms, whole_events
from rolelogic.tasks.roles.labeller import batches
from rolelogic.tasks.sequence_patterns import patterns_of

_EVENT, _LINK, _MARK, _PAIR = "event", "link", "marked", "together"


@dataclass(frozen=True, slots=True)
class _Tagged(Subject):
    """A sentence whose entities are the tagger's."""


@dataclass(frozen=True)
class _Batch:
    """What the cases of one inspection share."""

    inspection: Inspection
    labeller: EventLabeller
    graphs: Sequence[Graph]  # by sentence

    @property
    def kinds(self) -> set[str]:
        return set(self.labeller.schema.kinds.values())

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(self.inspection.reasoner.decisions(self.inspection.reasoning))

    @cached_property
    def paths(self) -> dict[tuple[Value, ...], list[Row]]:
        """By problem, trigger and argument: each grammar's name, with the path that it read."""
        atom = self.inspection.program.predicates["grammar_path"].atom()
        (answers,) = self.inspection.ask([atom], range(0, 2 * len(self.graphs), 2))
        found: dict[tuple[Value, ...], list[Row]] = {}
        for problem, values in answers.items():
            for t, i, name, path in rows_of(atom, values):
                found.setdefault((problem, t, i), []).append((name, path))
        return found


@dataclass(frozen=True, kw_only=True)
class _SceneCase(Case):
    """The nodes are those of a `Scene`, in its tree of dependencies."""

    batch: _Batch

    VARIABLE = "t"

    @property
    def scene(self) -> Scene:
        scene: Scene = self.subject.detail
        return scene

    @cached_property
    def triggers(self) -> list[int]:
        names = self.inspection.names
        found = {int(names[atom][1][0]) for atom in self.inspection.atoms_of(self.problem)}
        return sorted(t for t in found if self.trigger is None or self._is_named(t))

    def _is_named(self, node: int) -> bool:
        lemma = self.scene.columns["lemma"][0][self.span(node)[0]]
        return (self.trigger or "").lower() in (self.words(node).lower(), lemma)

    @cached_property
    def nodes(self) -> Mapping[int, Node]:
        scene, size = self.scene, len(self.scene.tags)
        found = []
        for t, (head, relation) in enumerate(
            zip(scene.tree.heads, scene.tree.relations, strict=True), 1
        ):
            found.append((t, head + 1 or None, f"{relation} {scene.tags[t - 1]}"))
            found.append((t + size, t, "second reading"))
        anchors = scene.columns["anchor"][0]
        found += [
            (i, int(anchors[i - 1] or 0), entity.type) for i, entity in scene.entities.items()
        ]
        return {node: Node(node, above, kind, self.words(node)) for node, above, kind in found}

    @cached_property
    def depths(self) -> Mapping[int, int]:
        """A second reading is shown only where it is a candidate."""
        size, children = len(self.scene.tags), dict[int | None, list[int]]()
        for node, parent, *_ in self.nodes.values():
            if not size < node <= 2 * size or node in self.triggers:
                children.setdefault(parent, []).append(node)
        found, waiting = {}, [(node, 0) for node in reversed(children.get(None, []))]
        while waiting:
            node, found[node] = waiting.pop()
            below = sorted(children.get(node, ()), key=lambda n: (n <= size, n), reverse=True)
            waiting += [(child, found[node] + 1) for child in below]
        return found

    def span(self, node: Value) -> Span:
        if entity := self.scene.entities.get(int(node)):
            tokens = self.scene.tokens(entity)
            return tokens[0] - 1, tokens[-1]
        token = self.scene.token(int(node))
        return token - 1, token

    def nodes_at(self, span: Span) -> list[int]:
        """A phrase stands for its head. An entity there comes first."""
        head = 1 + min(range(*span), key=self.scene.tree.depths.__getitem__)
        entities = [i for i in self.scene.entities if head - 1 in range(*self.span(i))]
        return [*entities, head, head + len(self.scene.tags)]

    @cached_property
    def events(self) -> list[Event]:
        """The whole events of the sentence, less those that score under `least`."""
        k, least = self.problem // 2, self.least
        graph, decision = self.batch.graphs[k], self.batch.decisions[2 * k + 1]
        if decision.conflict or not graph.types:
            return []
        events = whole_events(self.scene, graph, decision, self.batch.labeller.schema)
        return [e for e in events if least is None or round(e.score or 0, 3) >= least]

    def reaches(self, atom: int, least: float) -> bool:
        """A type, a link or a mark stays with the events that have it."""
        t, i, _ = self.parts(atom)
        own = [event for event in self.events if self._stands_for(t, event)]
        targets = (item.target for event in own for item in event.arguments)
        return bool(own) if i == t else any(self._stands_for(i, target) for target in targets)

    def _stands_for(self, node: int, target: Entity | Event) -> bool:
        if node in self.scene.entities or isinstance(target, Entity):
            return self.scene.entities.get(node) == target
        kind = self.batch.graphs[self.problem // 2].types.get(node, ("",))[0]
        return kind == target.type and self.scene.token(node) in self.scene.tokens(target.trigger)

    def _is_mark(self, role: str) -> bool:
        predicate = self.inspection.program.predicates.get("mark")
        return predicate is not None and (role,) in predicate.facts


class LinkCase(_SceneCase):
    LINK, TYPE, UNPRUNED = _LINK, _EVENT, "allowed"

    @cached_property
    def active(self) -> list[int]:
        world, scores = self.inspection.world, self.inspection.scores
        types = (a for a in self.atoms if not self.is_link(a) and (world[a] or scores[a] > 0))
        return self.triggers if self.trigger else sorted({self.parts(a)[0] for a in types})

    def answers_for(self, role: str) -> bool:
        tagged = isinstance(self.subject, _Tagged)
        return not (self._is_mark(role) or (tagged and role in self.batch.kinds))

    def meant(self, role: str, nodes: Sequence[int]) -> Iterator[Meant]:
        if all(role != own for _, own, _ in self.batch.labeller.schema.takes):
            yield _EVENT, [(t, role) for t in nodes if t not in self.scene.entities]
        else:
            for t in self.active:
                rows: list[Row] = [(t, i, role) for i in nodes if i != t]
                if rows:
                    yield _LINK, rows

    def notes(self, atom: int) -> Iterator[str]:
        t, i, role = self.parts(atom)
        labeller = self.batch.labeller
        for name, path in (
            self.batch.paths.get((self.problem, t, i), ()) if self.is_link(atom) else ()
        ):
            grammar = labeller.grammars.get(str(name))
            if grammar and labeller.schema.grammars.get(str(name)) == role:
                analysis = grammar.analyse(symbols(path))
                odds = "no parse" if analysis.score is None else f"log odds {analysis.score:+.1f}"
                yield f"Path: {path}"
                split = " ".join(f"{kind}[{' '.join(part)}]" for kind, part in analysis.components)
                yield f"  by the grammar {name}, {odds}" + f": {split}" * bool(split)


class WholeCase(_SceneCase):
    LINK, IS_SEQUEL = _MARK, True

    @property
    def heading(self) -> str:
        return f"{self.place} The whole events, with their groups and marks"

    @cached_property
    def active(self) -> list[int]:
        return sorted({self.parts(atom)[0] for atom in self.labels})

    def is_label(self, predicate: str) -> bool:
        return predicate in (_MARK, _PAIR)

    def role_of(self, name: str, row: Row) -> str:
        return f"Pair {self.quoted(row[1])} +" if name == _PAIR else str(row[-1])

    def answers_for(self, role: str) -> bool:
        return self._is_mark(role)

    def meant(self, role: str, nodes: Sequence[int]) -> Iterator[Meant]:
        """The words may be those of the trigger or of the argument."""
        links = dict.fromkeys(self.parts(a)[:2] for a in self.atoms if self.is_link(a))
        for t, i in links:
            if t in nodes or i in nodes:
                yield _MARK, [(t, i, role)]

    def outcome(self) -> Iterator[str]:
        sentence = self.scene.sentence
        if self.events:
            alone = Document(
                sentence.document, sentence.text, [sentence], start=sentence.offsets[0]
            )
            lines = event_readable.write(EventDocument(alone, self.events)).split("\n")[2:]
            yield from (line.removeprefix("  ") for line in lines if line)


class EventTask(Task):
    EVIDENCE = event_task.TASK.evidence
    DEPENDENCIES = STAGED = True
    UNSEEN = (NAMED,)

    def __init__(self, labeller: EventLabeller) -> None:
        self._labeller, self.loaded = labeller, labeller.loaded

    def _by(self, reasoner: Reasoner | None) -> EventLabeller:
        """The labeller with other rules, which may state another schema."""
        own = self._labeller
        own.reasoner = self.reasoner
        if reasoner is None:
            return own
        other = copy.copy(own)
        other.loaded = replace(own.loaded, compiled=reasoner.grounder.compiled)
        vars(other).update(reasoner=reasoner, grammars=own.grammars)
        vars(other).pop("schema", None)
        return other

    def subjects(
        self, documents: Sequence[Document], parse: Parse, reasoner: Reasoner | None = None
    ) -> Iterator[Subject]:
        labeller = self._by(reasoner)
        parsed = parse(documents, True)
        for document, ready in zip(parsed, labeller.prepared(parsed), strict=True):
            kind = _Tagged if labeller.is_tagged(document) else Subject
            yield from (_subject(scene, kind) for scene in labeller.scenes(ready, every=True))

    def annotated(
        self, given: str, form: str | None, encoding: str, parse: Parse
    ) -> Iterator[Subject]:
        labeller = self._by(None)
        schema, patterns = labeller.schema, patterns_of(self.loaded.program, self.loaded.sources)
        for batch in batches(read_documents([given], input_format=form, encoding=encoding)):
            for ready in labeller.prepared(parse(batch, True)):
                known = _gold(ready.document, encoding)
                if known is None:
                    yield from map(_subject, labeller.scenes(ready, every=True))
                    continue
                for scene, triggers, events in event_corpus.annotated(known, schema, patterns):
                    graph, wholes = gold_atoms(scene, triggers, events, schema)
                    rows = dict(zip((_EVENT, _LINK), graph.rows(), strict=True))
                    yield replace(_subject(scene), gold=rows | wholes)

    def cases(
        self,
        subjects: Sequence[Subject],
        trigger: str | None = None,
        reasoner: Reasoner | None = None,
    ) -> list[Case]:
        return self._cases(self._by(reasoner), subjects, trigger, {})

    def explained(self, subjects: Sequence[Subject], trigger: str | None = None) -> list[Case]:
        tagged = (pair for pair in enumerate(subjects) if isinstance(pair[1], _Tagged))
        named = {k: name_subject(subject.detail.sentence) for k, subject in tagged}
        return self._cases(self._by(None), subjects, trigger, named)

    def _cases(
        self,
        labeller: EventLabeller,
        subjects: Sequence[Subject],
        trigger: str | None,
        named: Mapping[int, Subject],
    ) -> list[Case]:
        """`named` has the tagger's view of some subjects. Their problems follow all the others."""
        scenes = [subject.detail for subject in subjects]
        _ = labeller.schema  # is read now, as reading it later would end the inspection
        links = labeller.link_problems(scenes, every=True)
        graphs = [Graph.of(d.atoms, d.scores) for d in labeller.reasoner.decide(links)]
        wholes = [s.evidence("wholes", **g.facts()) for s, g in zip(scenes, graphs, strict=True)]
        problems = [problem for pair in zip(links, wholes, strict=True) for problem in pair]
        places = {k: place for place, k in enumerate(named, len(problems))}
        problems += [subject.evidence for subject in named.values()]
        inspection = Inspection(labeller.reasoner, problems)
        batch, found, least = _Batch(inspection, labeller, graphs), list[Case](), self.least
        for k, subject in enumerate(subjects):
            if k in named:
                found.append(NameCase(inspection, places[k], named[k], trigger, kinds=batch.kinds))
            sequel = WholeCase(inspection, 2 * k + 1, subject, trigger, None, least, batch=batch)
            first = LinkCase(inspection, 2 * k, subject, trigger, sequel, least, batch=batch)
            found += [first, sequel]
        return found

    def counts(self, cases: Sequence[Case]) -> Counts:
        """Of the types, the links and the marks, each as one label."""
        total = Counts()
        for case in (case for case in cases if case.subject.gold is not None):
            kinds = [name for name in (case.TYPE, case.LINK) if name]
            right = {(name, row) for name in kinds for row in (case.subject.gold or {})[name]}
            given = {
                n for n in map(case.inspection.names.__getitem__, case.labels) if n[0] in kinds
            }
            total += Counts(len(given & right), len(given - right), len(right - given))
        return total


TASK = EventTask


def _subject(scene: Scene, kind: type[Subject] = Subject) -> Subject:
    """Its sentence has the scene's tokens for words."""
    words = list(map(str, scene.columns["form"][0]))
    sentence, base = scene.sentence, scene.sentence.offsets[0]
    text = sentence.text[scene.tree.starts[0] - base :]
    cut = replace(sentence, text=text, words=words, offsets=scene.tree.starts, tree=None)
    cut = replace(cut, entities=list(scene.entities.values()))
    return kind(cut, scene.evidence("links"), detail=scene)


def _gold(document: Document, encoding: str) -> EventDocument | None:
    """An `.ann` with no events has only entities; an empty `.a2` says that there are none."""
    path = Path(document.origin)
    a2, ann = (
        beside(path, end) if path.suffix.lower() == ".txt" else None for end in (".a2", ".ann")
    )
    if (answers := a2 or ann) is None:
        return None
    known = read_events(document, answers, beside(path, ".a1"), encoding)
    return known if a2 or known.events else None
