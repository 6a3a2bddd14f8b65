"""A formula's identity: a 64-bit hash of its text, up to variable names and order of conjuncts.

Quoted constants and the values of `+` variables enter the hash as a sum, each times the salt of
its position. So a weight's key is cheap to compute for whole columns of values, and a rule has
the same identity alone as in a table.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from rolelogic.language.formulae import (
    And,
    Atom,
    Comparison,
    Constant,
    Count,
    Exists,
    Node,
    Or,
    Variable,
    children,
)
from rolelogic.language.remembering import remembered

Keys = NDArray[np.uint64]
MODULUS = 2**64
_ROUNDS = 3
_CACHED_HASHES = 50_000


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())


class _Digests(dict[str, bytes]):
    """Bytes are joined into an array faster than large integers are."""

    def __missing__(self, text: str) -> bytes:
        if len(self) > _CACHED_HASHES:
            self.clear()
        self[text] = value = digest(text).to_bytes(8, sys.byteorder)
        return value


_digests = _Digests()


def digests(texts: Collection[str]) -> Keys:
    return np.frombuffer(bytearray().join(map(_digests.__getitem__, texts)), np.uint64)


@dataclass(frozen=True, slots=True)
class Identity:
    shape: int
    salts: dict[str | int, int]  # of each variable by name, and each quoted constant by slot
    constants: dict[int, str]  # by slot; empty where they are part of the shape

    def key(self, without: Collection[int] = ()) -> int:
        """The hash with all the constants in it, except those in the slots `without`."""
        kept = (self.salts[s] * digest(v) for s, v in self.constants.items() if s not in without)
        return (self.shape + sum(kept)) % MODULUS


@remembered
def identify(node: Node, marks: dict[str, str]) -> Identity:
    """`marks` tells apart the variables that have a part to play: `+`, or the scale."""
    return _identify(node, marks, True) or _identify(node, marks, False)  # type: ignore[return-value]


def _identify(node: Node, marks: dict[str, str], abstract: bool) -> Identity | None:
    """None where two abstracted constants cannot be told apart by their positions."""
    colours: dict[str | int, str] = defaultdict(str)
    colours.update(marks.items())
    constants: dict[int, str] = {}
    uses: dict[str | int, list[str]] = defaultdict(list)

    def leaf(term: Node) -> str | int | None:
        if isinstance(term, Constant) and abstract and isinstance(term.value, str):
            slot = -1 - digest(term.value) if term.slot is None else term.slot
            constants[slot] = term.value
            return slot
        return term.name if isinstance(term, Variable) else None

    def render(part: Node, context: str) -> str:
        symbol = leaf(part)
        if symbol is not None:
            return type(symbol).__name__ + colours[symbol]
        if isinstance(part, Constant):
            return repr(part.value)
        name = part.predicate if isinstance(part, Atom) else getattr(part, "operator", "")
        name = type(part).__name__ + name
        unordered = isinstance(part, (And, Or))
        unordered |= isinstance(part, Comparison) and part.operator in ("=", "!=")
        below = children(part)
        texts = [render(child, context + name) for child in below]
        text = f"{name}({','.join(sorted(texts) if unordered else texts)})"
        for position, child in enumerate(below):
            if (symbol := leaf(child)) is not None:
                uses[symbol].append(f"{context}{text}{0 if unordered else position}")
        if isinstance(part, (Exists, Count)):
            for variable in part.variables:
                uses[variable].append(context + text)
        return text

    # Colour refinement: a symbol's colour sums up where it is used, and among which colours.
    for _ in range(_ROUNDS):
        render(node, "")
        colours.update({s: f"{digest(_joined([colours[s], *u])):x}" for s, u in uses.items()})
        uses.clear()
    shape = render(node, "")
    if len({colours[slot] for slot in constants}) < len(constants):
        return None
    salts: dict[str | int, int] = {}
    seen: list[str] = []
    for symbol, colour in colours.items():
        salts[symbol] = digest(f"{shape}{colour}{seen.count(colour)}") | 1
        seen.append(colour)
    return Identity(digest(shape), salts, constants)


def _joined(texts: Iterable[str]) -> str:
    return "\n".join(sorted(texts))
