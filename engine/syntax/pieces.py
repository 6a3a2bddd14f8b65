"""A long raw text in pieces, so that it is labelled in bounded memory and on every worker."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace

from rolelogic.syntax.document import Document

LONG = 200_000  # characters; more than a full paper has
PIECE = 20_000


def pieces(
    document: Document, named: Callable[[Document], Document] = lambda piece: piece
) -> Iterator[Document]:
    """They end at a break where one is near, and else with a sentence.

    `named` adds the mentions that a piece will be given, which may change where sentences end.
    """
    text, breaks = document.text, document.breaks
    if len(text) <= LONG or document.sentences is not None or document.entities:
        yield document
        return
    start = number = 0
    while start < len(text):
        end = start + PIECE
        last = breaks[k - 1] if (k := bisect_right(breaks, end)) else 0
        if end + PIECE >= len(text):
            end = len(text)
        elif last > start:
            end = last
        else:  # The window's last sentence is cut off, and may hide the end of the one before.
            starts = _starts(_piece(document, start, end, 0))[1:-1]
            end = starts[-1] if starts else _next_space(text, end)
        piece = _piece(document, start, end, number)
        yield piece
        start, number = end, number + len(_starts(named(piece)))


def _piece(document: Document, start: int, end: int, number: int) -> Document:
    breaks = document.breaks
    own = [k - start for k in breaks[bisect_right(breaks, start) : bisect_left(breaks, end)]]
    text = document.text[start:end]
    return replace(document, text=text, breaks=own, start=start, first_sentence=number)


def _starts(piece: Document) -> list[int]:
    from rolelogic.syntax.parser import segment

    return [sentence.offsets[0] for sentence in next(segment([piece]))]


def _next_space(text: str, offset: int) -> int:
    return next((k for k in range(offset, len(text)) if text[k].isspace()), len(text))
