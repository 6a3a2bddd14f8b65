"""Learned weights, by the 64-bit keys of `language/identity.py`. They hold no training text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rolelogic.grounding.ground_program import Indices, runs
from rolelogic.language.identity import Keys

NO_LABEL = 0  # the column of a weight that does not depend on the atom's label


@dataclass(frozen=True)
class KeyIndex:
    """Finds keys among sorted ones. Hashes spread evenly, so their top bits say where to look."""

    keys: Keys

    @cached_property
    def _buckets(self) -> tuple[np.uint64, NDArray[np.int32], Keys]:
        bits = len(self.keys).bit_length() + 1
        shift = np.uint64(64 - bits)
        tops = (self.keys >> shift).view(np.intp)
        steps = np.diff(tops, prepend=-1, append=(1 << bits) - 1)
        starts = np.repeat(np.arange(len(steps), dtype=np.int32), steps)
        return shift, starts, np.append(self.keys, np.uint64(2**64 - 1))

    def find(self, keys: Keys) -> Indices:
        """The place of each key, or `len(self.keys)` where it is absent."""
        shift, starts, ordered = self._buckets
        places = starts[(keys >> shift).view(np.intp)].astype(np.intp)
        found = ordered[places]
        behind = np.flatnonzero(found < keys)
        while len(behind):
            places[behind] += 1
            found[behind] = ahead = ordered[places[behind]]
            behind = behind[ahead < keys[behind]]
        return np.where(found == keys, places, len(self.keys))


@dataclass(frozen=True)
class Weights:
    """A sparse matrix by rows: a row for each key, a column for each label after `NO_LABEL`."""

    keys: Keys = field(default_factory=lambda: np.zeros(0, np.uint64))
    sizes: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))
    columns: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))
    values: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))
    labels: Sequence[str] = ()
    global_weights: dict[int, float] = field(default_factory=dict)

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    @cached_property
    def starts(self) -> NDArray[np.int32]:
        """Of each row, and of one empty row more, for the keys that are absent."""
        return np.cumsum(np.concatenate([[0], self.sizes, [0]]), dtype=np.int32)

    def dense(self, keys: Keys) -> tuple[NDArray[np.float32], Indices]:
        """The rows of these keys as a full matrix, and each key's place. The last row is empty."""
        found = self.index.find(keys)
        places = np.zeros(len(self.keys) + 1, np.int32)
        places[found] = places[-1] = 1
        used = np.flatnonzero(places)
        places[used] = np.arange(len(used))
        matrix = np.zeros((len(used), len(self.labels) + 2), np.float32)
        rows, cells = runs(self.starts[used], self.starts[used + 1] - self.starts[used])
        matrix[rows, self.columns[cells]] = self.values[cells]
        return matrix, places[found].astype(np.intp)

    def columns_of(self, labels: Sequence[object]) -> Indices:
        """A label that training never saw gets the column after the last, which is empty."""
        known = {label: column for column, label in enumerate(self.labels, 1)}
        return np.array([known.get(str(label), len(known) + 1) for label in labels], np.intp)
