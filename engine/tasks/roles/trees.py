"""A sentence as the facts that rules/syntax/tree.mln declares: tokens and tree structure only."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from rolelogic.language.formulae import Value
from rolelogic.language.program import Row
from rolelogic.syntax.document import Sentence
from rolelogic.syntax.lemmas import lemma

PREDICATES = (
    "constituent_type",
    "parent",
    "left_sibling",
    "span",
    "nth_token",
    "form",
    "word",
    "lemma",
)


def entity_mentions(sentence: Sentence) -> Iterator[Row]:
    """The facts of rules/syntax/entities.mln. A mention takes in each word that it touches."""
    assert sentence.tree is not None
    for entity in sentence.entities:
        words = (bisect_right(sentence.offsets, at) for at in (entity.start, entity.end - 1))
        first, last = (sentence.tree.leaves[max(k - 1, 0)] + 1 for k in words)
        yield first, last, entity.type, entity.identifier


def tree_columns(sentence: Sentence) -> dict[str, Sequence[Sequence[Value | None]]]:
    """Rule files number the nodes from 1, and `Tree` from 0."""
    tree = sentence.tree
    assert tree is not None
    size = len(tree.labels)
    lefts: list[int | None] = [None] * size
    latest: dict[int, int] = {}
    for node, parent in enumerate(tree.parents):
        lefts[node] = latest.get(parent)
        latest[parent] = node + 1
    forms: list[str | None] = [None] * size
    words, lemmas = forms.copy(), forms.copy()
    for k, (node, word) in enumerate(zip(tree.leaves, sentence.words, strict=True)):
        forms[node], words[node] = word, word.lower()
        lemmas[node] = (
            sentence.lemmas[k].lower() if sentence.lemmas else lemma(word, tree.labels[node])
        )
    return {
        "constituent_type": [tree.labels],
        "parent": [[parent + 1 or None for parent in tree.parents]],
        "left_sibling": [lefts],
        "span": [tree.starts, tree.ends],
        "nth_token": [[node + 1 for node in tree.leaves]],
        "form": [forms],
        "word": [words],
        "lemma": [lemmas],
    }
