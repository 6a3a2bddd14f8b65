"""Rule-derived roles for a treebank that has traces and function tags, by rules/derived/."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from rolelogic.grounding.grounder import Grounder
from rolelogic.grounding.storage import Evidence
from rolelogic.language.checker import check
from rolelogic.language.program import Row
from rolelogic.language.sources import shipped_sources
from rolelogic.syntax.document import Argument, Frame, Sentence
from rolelogic.tasks.roles import trees

EVIDENCE = (*trees.PREDICATES, "function_tag", "trace", "trace_tag", "trace_antecedent")
QUERIES = ("derived_trigger", "derived_role")
_RULES = Path("derived", "derived.mln")
_BATCH = 256  # sentences


def derive(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The same sentences, each with a frame for every predicate that the rules are sure of."""
    derived: list[Sentence] = []
    for start in range(0, len(sentences), _BATCH):
        batch = sentences[start : start + _BATCH]
        answers = _grounder().ground(dict(enumerate(map(evidence, batch)))).answers
        derived += map(_with_frames, batch, *(answers[name] for name in QUERIES))
    return derived


def evidence(sentence: Sentence) -> Evidence:
    """The facts that rules/derived/treebank.mln declares. Nodes and traces count from 1."""
    tree = sentence.tree
    assert tree is not None
    traces = list(enumerate(tree.traces, 1))
    facts: dict[str, list[Row]] = {
        "function_tag": [(node + 1, tag) for node, tags in tree.functions.items() for tag in tags],
        "trace": [(k, t.kind, t.label, t.parent + 1) for k, t in traces],
        "trace_tag": [(k, tag) for k, t in traces for tag in t.functions],
        "trace_antecedent": [(k, t.antecedent + 1) for k, t in traces if t.antecedent is not None],
    }
    return Evidence(facts, columns=trees.tree_columns(sentence))


@cache
def _grounder() -> Grounder:
    return Grounder(check(shipped_sources(_RULES), EVIDENCE), QUERIES, hidden=False)


def _with_frames(sentence: Sentence, triggers: list[Row], roles: list[Row]) -> Sentence:
    tree = sentence.tree
    assert tree is not None
    arguments: dict[int, list[Argument]] = defaultdict(list)
    for p, node, role in sorted(set(roles)):
        at = int(node) - 1
        arguments[int(p)].append(Argument(str(role), tree.starts[at], tree.ends[at]))
    frames = []
    for p, lemma in sorted(set(triggers)):
        head = tree.starts[int(p) - 1]
        frames.append(Frame(head, head, head + 1, str(lemma), arguments[int(p)]))
    return replace(sentence, frames=frames)
