import random

import pytest

from rolelogic.grounding import cell_digests
from rolelogic.grounding.constants import CELL, cells
from rolelogic.language.identity import digest


@pytest.mark.parametrize("seed", range(3))
def test_each_cell_gets_its_own_digest_whatever_the_table_holds(seed, monkeypatch):
    """Cells that differ in one byte, at every length around a multiple of eight."""
    monkeypatch.setattr(cell_digests, "_BITS", 6)  # so that they push each other out
    draw = random.Random(seed)
    for count in (0, 1, 2000, 2000):
        texts = [
            "".join(draw.choices("aaaaaabγ\x02\ufdd1", k=draw.randrange(26))) for _ in range(count)
        ]
        stream = "".join(text + CELL for text in texts)
        assert cell_digests.stream_digests(stream).tolist() == list(map(digest, cells(stream)))
