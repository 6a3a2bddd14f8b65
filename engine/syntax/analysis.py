"""What the network says of a sentence, and how that is fitted to words that a user chose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from rolelogic.syntax.document import Dependencies
from rolelogic.syntax.text_rules import TextRules
from rolelogic.syntax.tokens import head_piece
from rolelogic.syntax.tree import Tree

Span = tuple[int, int]
_MODIFIERS = TextRules.named("words").table("modifier_phrases")
_MODIFIED = TextRules.named("words").words("modified_tags")


@dataclass(frozen=True, slots=True)
class Analysis:
    """`spans` are in preorder, and include each word's. Their labels run from the outermost in."""

    tags: Sequence[str]
    spans: Mapping[Span, Sequence[str]]
    dependencies: Dependencies | None


def build_tree(spans: Mapping[Span, Sequence[str]], tags: Sequence[str]) -> Tree:
    """The tree with the spans of an analysis and these tags."""
    nodes = [("TOP", -1, 0, len(tags))]
    leaves = []
    parent = 0
    for (start, end), chain in spans.items():
        while nodes[parent][3] < end:
            parent = nodes[parent][1]
        for label in chain:
            nodes.append((label, parent, start, end))
            parent = len(nodes) - 1
        if end - start == 1:
            leaves.append(len(nodes))
            nodes.append((tags[start], parent, start, end))
    labels, parents, starts, ends = zip(*nodes, strict=True)
    return Tree(list(labels), list(parents), list(starts), list(ends), leaves)


def concatenate(parts: Sequence[Analysis]) -> Analysis:
    """One analysis of a sentence that was parsed in parts, which become the children of an S."""
    if len(parts) == 1:
        return parts[0]
    tags: list[str] = []
    spans: dict[Span, Sequence[str]] = {(0, sum(len(part.tags) for part in parts)): ["S"]}
    heads: list[int] = []
    relations: list[str] = []
    for part in parts:
        shift = len(tags)
        tags += part.tags
        spans |= {(a + shift, b + shift): chain for (a, b), chain in part.spans.items()}
        if arcs := part.dependencies:
            root = heads.index(-1) if heads else -1
            heads += [root if head < 0 else head + shift for head in arcs.heads]
            relations += ["dep" if shift and name == "root" else name for name in arcs.relations]
    return Analysis(tags, spans, Dependencies(heads, relations) if heads else None)


def regroup(analysis: Analysis, words: Sequence[Sequence[str]]) -> Analysis:
    """The analysis of whole words, such as "IL-2-induced", from that of their pieces."""
    if len(words) == len(analysis.tags):
        return analysis
    bounds = list(accumulate(map(len, words), initial=0))
    word_at = {bound: k for k, bound in enumerate(bounds)}
    spans = {
        (word_at[start], word_at[end]): chain
        for (start, end), chain in analysis.spans.items()
        if start in word_at and end in word_at
    }
    tags = [analysis.tags[at + head_piece(word)] for at, word in zip(bounds, words, strict=False)]
    for k, word in enumerate(words):
        chain = spans.setdefault((k, k + 1), [])
        if len(word) > 1 and chain and chain[-1] in _MODIFIERS:
            tags[k] = _MODIFIERS[chain[-1]] or tags[k]
            if k + 1 < len(words) and tags[k + 1] in _MODIFIED:
                spans[k, k + 1] = chain[:-1]  # the phrase only held the modifier's pieces together
    ordered = {span: spans[span] for span in sorted(spans, key=preorder)}
    arcs = analysis.dependencies
    return Analysis(tags, ordered, _regroup_arcs(arcs, bounds) if arcs else None)


def preorder(span: Span) -> tuple[int, int]:
    """A sort key that puts a span before those inside it."""
    return span[0], -span[1]


def _regroup_arcs(arcs: Dependencies, bounds: Sequence[int]) -> Dependencies:
    """A word takes the arc of its piece that is nearest the root, which cannot make a cycle."""
    depths = {-1: 0}
    for piece in range(len(arcs.heads)):
        path = [piece]
        while path[-1] not in depths:
            path.append(arcs.heads[path[-1]])
        depths |= {node: depth for depth, node in enumerate(reversed(path), depths[path[-1]])}
    words = [range(start, end) for start, end in pairwise(bounds)]
    owner = {piece: k for k, word in enumerate(words) for piece in word} | {-1: -1}
    tops = [min(word, key=depths.__getitem__) for word in words]
    return Dependencies([owner[arcs.heads[k]] for k in tops], [arcs.relations[k] for k in tops])
