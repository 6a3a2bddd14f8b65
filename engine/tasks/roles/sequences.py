"""Token patterns for roles. The tree is mended so that each matched span is a constituent."""

from collections.abc import Sequence
from dataclasses import replace

from rolelogic.grounding.storage import Evidence
from rolelogic.language.program import Row
from rolelogic.learning.examples import Labelled
from rolelogic.syntax.analysis import Span, build_tree, preorder
from rolelogic.syntax.document import Sentence
from rolelogic.syntax.lemmas import lemma
from rolelogic.syntax.sequences import Pattern, Token
from rolelogic.syntax.tree import Tree
from rolelogic.tasks.roles import frames as roles
from rolelogic.tasks.sequence_patterns import TRIGGER

_MENDED = "X"  # the treebank's label for a constituent of no known kind


def with_matches(sentence: Sentence, patterns: Sequence[Pattern]) -> tuple[Sentence, Evidence]:
    """The sentence with the tree that the evidence is of, and the evidence."""
    tokens = _tokens(sentence) if patterns else []
    if not (matches := [groups for pattern in patterns for groups in pattern.find(tokens)]):
        return sentence, roles.evidence(sentence)
    assert sentence.tree is not None
    wanted = [(g.start, g.end) for groups in matches for g in groups if g.label != TRIGGER]
    tree = _mended(sentence.tree, wanted)
    sentence = replace(sentence, tree=tree)
    nodes = {(tree.starts[k], tree.ends[k]): k + 1 for k in range(len(tree.labels) - 1, 0, -1)}
    facts: dict[str, list[Row]] = {"sequence_span": [], "sequence_role": [], "given_trigger": []}
    for groups in matches:
        own = [(nodes[g[1:]], g.label) for g in groups if g.label != TRIGGER and g[1:] in nodes]
        facts["sequence_span"] += own
        for trigger in (g for g in groups if g.label == TRIGGER):
            head, *rest = (tree.leaves[k] + 1 for k in range(trigger.start, trigger.end))
            pieces = [(node, roles.TRIGGER_PIECE) for node in rest]
            facts["sequence_role"] += [(head, *argument) for argument in own + pieces]
            facts["given_trigger"].append((head, ""))
    evidence = roles.evidence(sentence)  # Where the input names its predicates, those stand.
    return sentence, replace(evidence, facts={**facts, **evidence.facts})


def labelled(patterns: Sequence[Pattern], sentence: Sentence) -> Labelled:
    """The problem that labelling would meet, with the gold roles on the mended tree."""
    mended, evidence = with_matches(sentence, patterns)
    return replace(roles.labelled(mended), evidence=evidence)


def _tokens(sentence: Sentence) -> list[Token]:
    assert sentence.tree is not None
    tokens = []
    for k, (word, leaf) in enumerate(zip(sentence.words, sentence.tree.leaves, strict=True)):
        tag, (start, end) = sentence.tree.labels[leaf], sentence.characters(k, k + 1)
        kinds = [e.type for e in sentence.entities if e.start < end and start < e.end]
        tokens.append(Token(word, lemma(word, tag), tag, kinds))
    return tokens


def _mended(tree: Tree, wanted: Sequence[Span]) -> Tree:
    """Constituents that cross a wanted span are dissolved. Of two such spans, the later stays."""
    leaves = set(tree.leaves)
    spans: dict[Span, list[str]] = {}
    for node in range(1, len(tree.labels)):
        chain = spans.setdefault((tree.starts[node], tree.ends[node]), [])
        chain += [tree.labels[node]] * (node not in leaves)
    if all(span in spans for span in wanted):
        return tree
    for a, b in wanted:
        spans = {(c, d): v for (c, d), v in spans.items() if not (a < c < b < d or c < a < d < b)}
        spans.setdefault((a, b), [_MENDED])
    tags = [tree.labels[leaf] for leaf in tree.leaves]
    return build_tree({span: spans[span] for span in sorted(spans, key=preorder)}, tags)
