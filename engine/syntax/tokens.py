"""Text to words, by rules/text/words.toml."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rolelogic.syntax.document import Document
from rolelogic.syntax.text_rules import TextRules

_RULES = TextRules.named("words")
PREFIXES = _RULES.words("prefixes")
_WORD, _GENUS, _JOINT = map(_RULES.pattern, ("word", "genus", "joint"))
if _WORD.match(""):
    raise _RULES.error("the pattern word fits an empty text; let each alternative take a character")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b-\u200f\u2060\ufeff\ud800-\udfff]")


def tokenize(documents: Iterable[Document]) -> Iterator[list[tuple[int, int]]]:
    """The start and end of each word in each text. None crosses a break or an entity's edge."""
    for document in documents:
        text = _INVISIBLE.sub(" ", document.text)
        mentions = (k for e in document.entities for k in (e.start, e.end))
        edges = {*document.breaks, *(k - document.start for k in mentions)}
        stops = {match.end() - 1 for match in _GENUS.finditer(text)} - edges
        words: list[tuple[int, int]] = []
        for start, end in map(re.Match.span, _WORD.finditer(text)):
            if start in stops and end - start == 1:
                words[-1] = words[-1][0], end
            elif edges and (inside := edges.intersection(range(start + 1, end))):
                for a, b in pairwise([start, *sorted(inside), end]):
                    words += [match.span() for match in _WORD.finditer(text, a, b)]
            else:
                words.append((start, end))
        yield words


def split_word(word: str) -> list[str]:
    """The pieces that a word from a corpus with another convention has in ours."""
    if _JOINT.search(word) and any(map(str.isalnum, word)):
        return [match[0] for match in _WORD.finditer(word)]
    return [word]


def head_piece(pieces: Sequence[str]) -> int:
    """Which piece of a split word stands for it: the last with a letter."""
    ranks = [(any(map(str.isalpha, p)), p.isalnum(), k) for k, p in enumerate(pieces)]
    return max(ranks)[-1]
