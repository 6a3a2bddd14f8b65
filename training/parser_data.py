"""The training treebanks, brought to the parser's one convention (docs/parser.md)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rolelogic.formats import conll, conllu, penn
from rolelogic.syntax.document import Dependencies, Sentence
from rolelogic.syntax.lemmas import lemma
from rolelogic.syntax.tokens import PREFIXES, head_piece, split_word
from rolelogic.syntax.tree import Tree

SOURCES = [
    {"corpus": "GENIA treebank, training split", "by": "GENIA Project", "licence": "CC BY 3.0"},
    {"corpus": "CRAFT, training split", "by": "University of Colorado", "licence": "CC BY 3.0"},
    {
        "corpus": "English Web Treebank, training split",
        "by": "LDC, in the PropBank and Universal Dependencies releases",
        "licence": "CC BY-SA 4.0",
    },
    {
        "corpus": "MASC",
        "by": "American National Corpus, in the PropBank release",
        "licence": "CC BY-SA 4.0; text reported as CC BY 3.0",
    },
]
LAYOUT = ("TITLE", "HEADING", "CAPTION")  # CRAFT's nodes for a sentence's place in the paper
_TRANSCRIPT = {"CODE", "SU", "EDITED"}
_MARKS = {"-": "HYPH", "/": "HYPH", "(": "-LRB-", "[": "-LRB-", ")": "-RRB-", "]": "-RRB-"}


@dataclass(frozen=True)
class Example:
    """A sentence to learn from. A span's labels are joined by spaces, the outermost first."""

    words: Sequence[str]
    tags: Sequence[str]
    spans: dict[tuple[int, int], str]
    heads: Sequence[int]  # empty where the treebank has no dependencies
    relations: Sequence[str]


@dataclass
class _Node:
    label: str
    children: list["_Node"] = field(default_factory=list)
    word: str = ""
    source: int = 0  # the treebank's word that this is, or is a piece of


def read(path: Path) -> list[Sentence]:
    """The sentences of a treebank file, or of a folder's CoNLL-U files."""
    if path.is_dir():
        return [sentence for file in sorted(path.glob("*.conllu")) for sentence in read(file)]
    reader = {".trees": penn, ".conll": conll, ".conllu": conllu}[path.suffix]
    with path.open(encoding="utf-8") as lines:
        return [s for document in reader.read(lines, path.name) for s in document.sentences]


def examples(corpora: Path) -> Iterator[Example]:
    """Every training sentence."""
    names = ("craft/train.trees", "ewt/train.conll", "masc/written.conll", "masc/spoken.conll")
    others = [sentence for name in names for sentence in read(corpora / name)]
    genia = read(corpora / "genia/train.trees")
    analysed = read(corpora / "ge09/train") + read(corpora / "genia/extra-train.conllu")
    dependencies = {_letters(sentence): sentence.dependencies for sentence in analysed}
    usual = _usual_tags(others + genia)
    for sentence in others:
        if sentence.tree and _TRANSCRIPT.isdisjoint(sentence.tree.labels):
            yield convert(sentence, usual)
    for sentence in genia:
        yield convert(sentence, usual, dependencies.get(_letters(sentence)), genia=True)


def convert(
    sentence: Sentence,
    usual_tags: Mapping[str, str],
    dependencies: Dependencies | None = None,
    genia: bool = False,
) -> Example:
    """The sentence with its words split and joined as the tokenizer would."""
    assert sentence.tree
    root = _nest(sentence.tree, sentence.words)
    if genia:
        _relabel(root)
    else:
        _join_prefixes(root)
    _split(root, usual_tags)
    leaves: list[_Node] = []
    spans: dict[tuple[int, int], str] = {}
    _flatten(root, leaves, spans)
    arcs = _arcs(leaves, dependencies) if dependencies else ([], [])
    return Example([leaf.word for leaf in leaves], [leaf.label for leaf in leaves], spans, *arcs)


def _letters(sentence: Sentence) -> tuple[str, ...]:
    """The words, without what the two GENIA releases spell differently."""
    return tuple(re.sub(r"-[LR][RSC]B-|\W", "", word) for word in sentence.words)


def _usual_tags(sentences: Sequence[Sentence]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        if tree := sentence.tree:
            for word, leaf in zip(sentence.words, tree.leaves, strict=True):
                counts[word][tree.labels[leaf]] += 1
    return {word: tags.most_common(1)[0][0] for word, tags in counts.items()}


def _nest(tree: Tree, words: Sequence[str]) -> _Node:
    nodes = [_Node(label) for label in tree.labels]
    for node, parent in zip(nodes[1:], tree.parents[1:], strict=True):
        nodes[parent].children.append(node)
    for place, leaf in enumerate(tree.leaves):
        nodes[leaf].word, nodes[leaf].source = words[place], place
        nodes[leaf].label = nodes[leaf].label.split("|")[0]  # GENIA leaves a few tags open
    return nodes[0]


def _relabel(node: _Node) -> None:
    """GENIA writes NP for a noun's nominal modifier, and TO for the preposition."""
    nouns = [k for k, child in enumerate(node.children) if child.label.startswith("NN")]
    for place, child in enumerate(node.children):
        modifier = node.label == "NP" and nouns and place < nouns[-1]
        nominal = child.label == "NP" and child.children[-1].label != "POS"
        if nominal and (modifier or node.label == "NML"):
            child.label = "NML"
        if child.label == "TO" and node.label in ("PP", "WHPP"):
            child.label = "IN"
    for child in node.children:
        _relabel(child)


def _join_prefixes(node: _Node) -> None:
    children = node.children
    for place in reversed(range(len(children) - 2)):
        if children[place].word.lower() in PREFIXES and place + 2 < len(children):
            prefix, hyphen, stem = children[place : place + 3]
            if hyphen.word == "-" and stem.word.isalpha():
                stem.word = f"{prefix.word}-{stem.word}"
                del children[place : place + 2]
    for child in children:
        _join_prefixes(child)


def _split(node: _Node, usual_tags: Mapping[str, str]) -> None:
    children = []
    for child in node.children:
        _split(child, usual_tags)
        pieces = _pieces(child, usual_tags)
        last = child is node.children[-1]
        adjective = child.label.startswith(("JJ", "VB"))
        whole = len(pieces) < 3 or (last and (node.label == "ADJP" or not adjective))
        if adjective and len(pieces) > 4 and pieces[-2].label == "HYPH":
            pieces[:-2] = [_Node("NML", pieces[:-2])]  # IL-2-induced
        if whole or len(node.children) == 1 or node.label not in ("NP", "NML", "ADJP"):
            children += pieces
        else:
            nominal = not adjective or pieces[-1].label.startswith(("NN", "CD"))
            children.append(_Node("NML" if nominal else "ADJP", pieces))
    node.children = children


def _pieces(leaf: _Node, usual_tags: Mapping[str, str]) -> list[_Node]:
    words = split_word(leaf.word)
    if len(words) == 1:
        return [leaf]
    pieces = [_Node(_piece_tag(word, usual_tags), word=word, source=leaf.source) for word in words]
    head = _head(pieces)
    if leaf.label in ("JJ", "VBN", "VBG") and head is not pieces[0]:
        for tag, ending in (("VBN", "(ed|en|wn|ound|t)$"), ("VBG", "ing$")):
            if re.search(ending, head.word) and lemma(head.word, tag) != head.word.lower():
                head.label = tag
    elif head.label != "CD":
        head.label = leaf.label
    return pieces


def _piece_tag(word: str, usual_tags: Mapping[str, str]) -> str:
    if word in _MARKS:
        return _MARKS[word]
    if re.fullmatch(r"[\d.,]+\d|\d", word):
        return "CD"
    tag = usual_tags.get(word, "NN")
    symbol = word.isalpha() and (len(word) == 1 or word.isupper())
    return "NN" if symbol or tag in ("VB", "VBP", "NNP", "LS") else tag


def _head(pieces: Sequence[_Node]) -> _Node:
    return pieces[head_piece([piece.word for piece in pieces])]


def _flatten(node: _Node, leaves: list[_Node], spans: dict[tuple[int, int], str]) -> None:
    start = len(leaves)
    if not node.children:
        leaves.append(node)
    for child in node.children:
        _flatten(child, leaves, spans)
    if node.children and node.label not in ("TOP", *LAYOUT):
        span = start, len(leaves)
        spans[span] = f"{node.label} {spans.get(span, '')}".strip()


def _arcs(leaves: Sequence[_Node], whole: Dependencies) -> tuple[list[int], list[str]]:
    """A split word's head piece takes its arcs, and governs the other pieces."""
    pieces = defaultdict(list)
    for leaf in leaves:
        pieces[leaf.source].append(leaf)
    places = {id(leaf): place for place, leaf in enumerate(leaves)}
    head_of = {source: places[id(_head(group))] for source, group in pieces.items()} | {-1: -1}
    heads, relations = [], []
    for place, leaf in enumerate(leaves):
        own = head_of[leaf.source]
        heads.append(head_of[whole.heads[leaf.source]] if place == own else own)
        if place == own:
            relations.append(whole.relations[leaf.source])
        elif not any(map(str.isalnum, leaf.word)):
            relations.append("punct")
        elif leaves[own].label.startswith(("JJ", "VB")):
            relations.append("npadvmod")
        else:
            relations.append("num" if leaf.label == "CD" else "nn")
    return heads, relations
