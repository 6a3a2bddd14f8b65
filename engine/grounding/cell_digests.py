"""The digest of each cell of a stream, without making a Python string of each.

Most cells were seen before. NumPy gives every cell a quick hash, by which a table of fixed size
remembers its digest.

>>> stream_digests("NP\\x01a longer cell\\x01").tolist() == [digest("NP"), digest("a longer cell")]
True
"""

import numpy as np

from rolelogic.grounding.constants import CELL, restore
from rolelogic.grounding.ground_program import Indices
from rolelogic.language.identity import Keys, digest

_BITS = 18
_ODD = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_table = np.zeros((1 << _BITS, 2), np.uint64)  # a quick hash, which is never 0, and its digest


def stream_digests(stream: str) -> Keys:
    data = stream.encode(errors="surrogatepass") + bytes(8)
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(CELL))
    starts = np.append(0, ends[:-1] + 1)[: len(ends)]
    quick = _quick(data, starts, ends - starts) | np.uint64(1)
    known, found = _table.take((quick >> np.uint64(64 - _BITS)).view(np.intp), axis=0).T
    missed = np.flatnonzero(known != quick)
    new, first, same = np.unique(quick[missed], return_index=True, return_inverse=True)
    spans = zip(starts[missed[first]].tolist(), ends[missed[first]].tolist(), strict=True)
    texts = (data[start:end].decode(errors="surrogatepass") for start, end in spans)
    added = np.array([digest(t if t.isascii() else restore(t)) for t in texts], np.uint64)
    found[missed] = added[same]
    _table[new >> np.uint64(64 - _BITS)] = np.column_stack([new, added])
    return np.asarray(found, np.uint64)


def _quick(data: bytes, starts: Indices, sizes: Indices) -> Keys:
    """Eight bytes at a time."""
    words: Keys = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    hashes = _mixed(
        sizes.view(np.uint64) * _ODD + (words[starts] & _MASKS.take(sizes, mode="clip"))
    )
    longer, done = np.flatnonzero(sizes > 8), 8
    while len(longer):
        left = sizes[longer] - done
        more = words[starts[longer] + done] & _MASKS.take(left, mode="clip")
        hashes[longer] = _mixed(hashes[longer] + more)
        longer, done = longer[left > 8], done + 8
    return hashes


def _mixed(values: Keys) -> Keys:
    for _ in range(2):
        values ^= values >> np.uint64(32)
        values *= _ODD
    return values
