"""Semantic roles: sentences to facts, and the true `role` atoms to frames."""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter
from typing import Any

from rolelogic.errors import input_error
from rolelogic.grounding.storage import Evidence
from rolelogic.language.program import Program, Row
from rolelogic.learning.examples import Labelled
from rolelogic.models.folder import ModelFolder
from rolelogic.models.reasoner import Decision
from rolelogic.syntax.document import Argument, Frame, Sentence
from rolelogic.tasks.roles import trees

EVIDENCE = (
    *trees.PREDICATES,
    *("triggers_given", "given_trigger", "entity_mention", "sequence_span", "sequence_role"),
)
HIDDEN = "role"
QUERIES = ("reported_trigger", "role_meaning")
TRIGGER_PIECE = "C-V"


def require_schema(model: ModelFolder, program: Program) -> None:
    """Refuses a model whose rules do not give what `with_frames` reads."""
    arities = {HIDDEN: 3, "reported_trigger": 2, "role_meaning": 3}
    for name, arity in arities.items():
        if name not in program.predicates or program.predicates[name].arity != arity:
            problem = f"this is no model of roles: its rules lack {name}/{arity}"
            raise input_error(model.path, None, f'{problem}; #include "roles/schema.mln"')


def evidence(sentence: Sentence) -> Evidence:
    """Of the frames that came with the sentence, only the heads and the lemmas are read."""
    facts: dict[str, list[Row]] = {}
    if sentence.frames is not None:
        assert sentence.tree is not None
        lemmas = {sentence.tree.leaves[f.head] + 1: f.lemma.lower() for f in sentence.frames}
        facts = {"triggers_given": [()], "given_trigger": list(lemmas.items())}
    if sentence.entities:
        facts["entity_mention"] = list(trees.entity_mentions(sentence))
    return Evidence(facts, columns=trees.tree_columns(sentence))


def labelled(sentence: Sentence) -> Labelled:
    """An argument belongs to the highest node with its span. One that has none is unreachable."""
    tree = sentence.tree
    assert tree is not None
    spans = list(enumerate(zip(tree.starts, tree.ends, strict=True), 1))
    nodes = {span: node for node, span in reversed(spans)}
    gold: list[Row] = [
        (tree.leaves[frame.head] + 1, nodes.get((a.start, a.end), len(spans) + 1 + a.start), a.role)
        for frame in sentence.frames or ()
        for a in _pieces(frame)
    ]
    return Labelled(evidence(sentence), {HIDDEN: gold})


def _pieces(frame: Frame) -> Iterator[Argument]:
    """The words of a trigger beside its head are pieces of it, as a detached particle is."""
    yield from frame.arguments
    for word in range(frame.start, frame.end):
        if word != frame.head:
            yield Argument(TRIGGER_PIECE, word, word + 1)


def with_frames(sentence: Sentence, decision: Decision, least: float | None = None) -> Sentence:
    """With no argument that scores under `least`."""
    tree = sentence.tree
    assert tree is not None
    answers: Any = decision.answers
    meanings = {(p, role): text for p, role, text in answers["role_meaning"]}
    arguments: dict[Any, list[Argument]] = {}
    for (name, row), score in zip(decision.atoms, decision.scores, strict=True):
        if name == HIDDEN and (least is None or round(score, 3) >= least):
            p, node, role = row[0], int(row[1]) - 1, str(row[2])
            found = Argument(
                role, tree.starts[node], tree.ends[node], score, meanings.get((p, role))
            )
            arguments.setdefault(p, []).append(found)
    frames = [
        _frame(tree.starts[p - 1], lemma, arguments.get(p, []))
        for p, lemma in dict(answers["reported_trigger"]).items()
    ]
    return replace(sentence, frames=frames)


def _frame(head: int, lemma: str, arguments: list[Argument]) -> Frame:
    start, end = head, head + 1
    arguments.sort(key=attrgetter("start", "end"))
    pieces = [a for a in arguments if a.role == TRIGGER_PIECE]
    for piece in sorted(pieces, key=lambda a: abs(a.start - head)):
        if piece.start == end or piece.end == start:
            start, end = min(start, piece.start), max(end, piece.end)
            arguments.remove(piece)
    return Frame(head, start, end, lemma, _joined(arguments))


def _joined(arguments: list[Argument]) -> list[Argument]:
    """Pieces of one argument that touch, as the words of a flat noun phrase do, are one span."""
    joined: list[Argument] = []
    for piece in arguments:
        last = joined[-1] if joined else None
        if last and last.end == piece.start and piece.role == "C-" + last.role.removeprefix("C-"):
            joined[-1] = replace(last, end=piece.end)
        else:
            joined.append(piece)
    return joined
