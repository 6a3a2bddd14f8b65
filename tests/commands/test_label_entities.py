"""Identifiers reach every output that has a place for them."""

import json
import re
from pathlib import Path

import pytest

PUBTATOR = "7|t|JAK2 binds to STAT5.\n7\t0\t4\tJAK2\tGene\t3717\n\n"
FORMATS = ["text", "jsonl", "tsv", "html", "brat"]


def written(path):
    files = sorted(Path(path).iterdir()) if Path(path).is_dir() else [Path(path)]
    return "".join(file.read_text() for file in files)


@pytest.mark.parametrize(
    ("model", "form"),
    [*(("roles", f) for f in FORMATS), *(("events", f) for f in (*FORMATS, "bionlp", "table"))],
)
def test_of_the_input_and_of_a_dictionary(cli, model, form):
    Path("a.txt").write_text(PUBTATOR)
    Path("n.tsv").write_text("STAT5\tProtein\tHGNC:11366\n")
    options = ["--model", model, "--format", form, "--dictionary", "n.tsv"]
    assert cli("label", "a.txt", *options, "-o", "out") == (0, "", "")
    assert "3717" in written("out") and "HGNC:11366" in written("out")
    if form in ("brat", "bionlp"):
        again = json.loads(cli("label", "out", "--format", "jsonl")[1])
        assert [e["identifier"] for e in again["entities"]] == ["Gene:3717", "HGNC:11366"]


@pytest.mark.parametrize("model", ["roles", "events"])
def test_html_leaves_out_the_labels_that_other_formats_do(cli, model):
    Path("a.txt").write_text("IL-4 induces the expression of CD23 and the phosphorylation of Jak3.")
    command = ["label", "a.txt", "--model", model, "--format"]

    def links(*more):
        frames = json.loads(cli(*command, "jsonl", *more)[1])["frames"]
        pairs = ((f, a) for f in frames for a in f["arguments"])
        found = {(f["trigger"]["start"], a["start"], a["role"]) for f, a in pairs}
        return found, {
            (a if model == "roles" else f)["score"] for f in frames for a in f["arguments"]
        }

    every, scores = links()
    least = ["--min-score", max(scores)]
    kept = links(*least)[0]
    drawn = re.findall(r'data-key="\d+ (?:role|link) [^"]*"', cli(*command, "html", *least)[1])
    assert 0 < len(set(drawn)) == len(kept) < len(every)
