"""How many sentences cross into Prolog at once, where cost grows with their length squared."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
_PAIRS = 400_000  # of tokens, since any two may have a path: ten sentences of 200


def portions(
    items: Iterable[Item], tokens: Callable[[Item], int], most: int = 256
) -> Iterator[list[Item]]:
    portion: list[Item] = []
    pairs = 0
    for item in items:
        own = tokens(item) ** 2
        if portion and (len(portion) == most or pairs + own > _PAIRS):
            yield portion
            portion, pairs = [], 0
        portion.append(item)
        pairs += own
    if portion:
        yield portion
