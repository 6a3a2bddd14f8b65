"""What the treebank formats have in common: labels, escaped words, and text made from words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rolelogic.syntax.document import Document, Frame, Sentence
from rolelogic.syntax.tree import Tree

ROOTS = frozenset({"", "TOP", "ROOT", "S1"})
MAX_DEPTH = 1000
TOO_DEEP = f"this tree is nested more than {MAX_DEPTH} deep, which is the limit; split it"
PIECE = 256  # sentences

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES = {**BRACKETS, "\\/": "/", "\\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


class Label(NamedTuple):
    """`NP-SBJ-1` taken apart. A gapping index (`=2`) is dropped."""

    category: str
    functions: tuple[str, ...]
    indices: tuple[str, ...]


class Entry(NamedTuple):
    """A sentence as a treebank gives it, with its words still escaped."""

    document: str
    line: int
    words: Sequence[str]
    tree: Tree | None
    frames: Sequence[Frame] | None = None


@lru_cache(maxsize=4096)
def split_label(label: str) -> Label:
    """Tags that begin with a hyphen, such as -LRB- and -NONE-, stay whole."""
    if label.startswith(("-", "=")):
        return Label(label, (), ())
    category, *parts = re.sub(r"=\d+", "", label).split("-")
    return Label(
        category,
        tuple(part for part in parts if part and not part.isdigit()),
        tuple(part for part in parts if part.isdigit()),
    )


def unescape(word: str) -> str:
    """`Ca-LRB-2+-RRB-` is `Ca(2+)`."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], word)


def documents(entries: Iterable[Entry], name: str) -> Iterator[Document]:
    """Lay the sentences out, one to a line, in Documents of at most PIECE sentences.

    An entry with no words gives no sentence, but takes its number: pointers count it.
    """
    piece: list[Sentence] = []
    current = None
    number = offset = 0
    for document, line, words, tree, frames in entries:
        if piece and (document != current or len(piece) == PIECE):
            yield _document(piece)
            piece = []
        if document != current:
            current, number, offset = document, 0, 0
        if words:
            text = " ".join(words)
            if "B-" in text or "\\" in text:
                words = [unescape(word) if len(word) > 1 else word for word in words]
                text = " ".join(words)
            offsets = list(accumulate([len(word) + 1 for word in words], initial=offset))
            offset = offsets.pop()
            origin = f"{name}:{line}"
            piece.append(
                Sentence(document, number, text, words, offsets, tree, frames, origin=origin)
            )
        number += 1
    if piece:
        yield _document(piece)


def _document(piece: list[Sentence]) -> Document:
    first = piece[0]
    text = "".join([sentence.text + "\n" for sentence in piece])
    return Document(first.document, text, piece, origin=first.origin, start=first.offsets[0])
