import re
from pathlib import Path

import pytest

from rolelogic.formats import limits
from rolelogic.formats.plain import document
from rolelogic.syntax import pieces

ABSTRACT = (Path(__file__).parents[2] / "examples" / "abstract.txt").read_text()
TEXT = f"{ABSTRACT}\n{' '.join(ABSTRACT.split())} {' '.join(ABSTRACT.split())}\n\nIt ends."


@pytest.mark.parametrize("model", ["roles", "events"])
def test_a_text_in_pieces_is_labelled_as_the_whole(cli, monkeypatch, model):
    Path("a.txt").write_text(TEXT)
    whole = cli("label", "a.txt", "--model", model, "--format", "jsonl", "--jobs", 1)[1]
    monkeypatch.setattr(pieces, "LONG", 0)
    monkeypatch.setattr(pieces, "PIECE", 220)
    parts = [piece.text for piece in pieces.pieces(document("a", TEXT))]
    assert len(parts) > 3 and "".join(parts) == TEXT
    divided = cli("label", "a.txt", "--model", model, "--format", "jsonl", "--jobs", 1)[1]
    ids = re.findall(r'"id": "(E[\d.]+)"', divided)
    assert len(ids) == len(set(ids)) and bool(ids) == (model == "events")
    assert re.sub(r'"E[\d.]+"', "", divided) == re.sub(r'"E[\d.]+"', "", whole)


def test_names_that_end_a_sentence_keep_the_numbers_and_brat_its_offsets(cli, monkeypatch):
    Path("a.txt").write_text("It binds p53 wt. cells.\n\nIt binds wt. Mice lack it.\n\n" * 8)
    Path("n.tsv").write_text("wt\tGenotype\tX:1\n")

    def outputs(folder):
        command = ["label", "a.txt", "--dictionary", "n.tsv", "--format"]
        assert cli(*command, "brat", "-o", folder)[0] == 0
        spans = re.findall(r"^T\d+\t(.*)", Path(folder, "a.ann").read_text(), re.MULTILINE)
        return cli(*command, "jsonl"), Path(folder, "a.txt").read_text(), sorted(spans)

    whole = outputs("whole")
    monkeypatch.setattr(pieces, "LONG", 0)
    monkeypatch.setattr(pieces, "PIECE", 60)
    monkeypatch.setattr(limits, "LONGEST_WHOLE", 200)
    assert outputs("divided") == whole
    status, _, err = cli("label", "a.txt", "--model", "events", "--format", "brat", "-o", "e")
    assert status == 1 and "divide it into documents" in err
