"""Bad records and broken files: what is reported, and what is at -o afterwards."""

import gzip
import json
import os
import signal
from pathlib import Path

import pytest

from rolelogic.models import reasoner
from rolelogic.tasks.roles.labeller import Labeller

TREE = "(S (NP (NN TNF)) (VP (VBZ binds) (NP (PRP it))))\n"


def record(key, text="TNF binds it."):
    return json.dumps({"pmid": key, "abstract": text}) + "\n"


def labelled(path):
    return [json.loads(line)["document"] for line in Path(path).read_text().splitlines()]


def label(cli, *arguments):
    status, _, err = cli("label", *arguments, "--format", "jsonl", "-o", "out", "--jobs", 1)
    return status, err


def test_a_bad_record_is_reported_counted_and_listed(cli):
    Path("a.jsonl").write_text(record(1) + '{"pmid": 2, "abstract": "cut\n' + record(3))
    status, err = label(cli, "a.jsonl")
    assert status == 3 and labelled("out") == ["1", "3"]
    assert "a.jsonl:2: error: the JSON is broken" in err and "1 record(s) were skipped" in err
    assert "[skipped document 2]" in Path("out.skipped").read_text()
    Path("a.jsonl").write_text(record(1))
    assert label(cli, "a.jsonl") == (0, "")
    assert sorted(os.listdir()) == ["a.jsonl", "out"]


def test_a_broken_file_costs_no_other_and_never_an_earlier_result(cli):
    Path("a.mrg").write_text(TREE + "(S (NP")
    Path("b.mrg").write_text(TREE)
    status, err = label(cli, "a.mrg", "b.mrg")
    assert status == 3 and "a.mrg:2: error" in err and labelled("out") == ["b"]
    Path("out").write_text("old")
    status, err = label(cli, "a.mrg", "b.mrg")
    assert status == 1 and "out is not written" in err
    assert Path("out").read_text() == "old" and labelled("out.incomplete") == ["b"]


def test_what_a_cut_off_file_gave_is_set_aside(cli):
    padded = (json.dumps({"id": k, "text": "A binds B.", "x": "y" * 9000}) for k in range(40))
    Path("a.jsonl.gz").write_bytes(gzip.compress("\n".join(padded).encode())[:-20])
    status, err = label(cli, "a.jsonl.gz")
    assert status == 1 and "cut off" in err and not Path("out").exists()
    assert labelled("out.incomplete")[:3] == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.mrg", "(S " * 50_000 + "(NN a)" + ")" * 50_000, "nested more than"),
        ("a.mrg", "(S " + "(NN a) " * 50_000 + ")", "50,000 words"),
        ("a.mrg", "(S " + ("(S " * 400 + "(NN a)" + ")" * 400) * 9 + ")", "3,611 nodes"),
        ("a.txt", "TNF binds it and " * 60_000, "no full stop"),
        ("a.txt", "a" * 1_000_000, "no full stop"),
        ("a.txt", "1 2 3.\n" * 1000, "nothing to label"),
        (
            "a.xml",
            '<!DOCTYPE PubmedArticle [<!ENTITY e0 "ha">'
            + "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(12))
            + "]><PubmedArticle><M><PMID>1</PMID><ArticleTitle>&e12;</ArticleTitle></M>"
            + "</PubmedArticle>",
            "entit",
        ),
    ],
    ids=["deep", "wide", "large", "endless", "one word", "no text", "entities"],
)
def test_past_a_limit_nothing_is_labelled_or_left_behind(cli, name, text, message):
    Path(name).write_text(text)
    status, err = label(cli, name)
    assert status == 1 and err.startswith(name) and message in err
    assert os.listdir() == [name]


def test_a_long_but_real_sentence_is_labelled(cli):
    genes = ", ".join(f"IL-{k}" for k in range(300))
    Path("a.txt").write_text(f"TNF activates {genes} and STAT6.")
    assert label(cli, "a.txt") == (0, "")
    assert '"role": "ARG0"' in Path("out").read_text()


def test_too_many_candidates_cost_one_sentence_and_many_are_labelled_in_goes(cli, monkeypatch):
    verbs = "(S " + "(VBZ binds) (NP (NN IL2)) " * 150 + ")\n"
    Path("a.mrg").write_text(TREE * 30 + verbs + TREE * 30)
    monkeypatch.setattr(reasoner, "ROOM", 100_000)  # for about twenty of the small trees
    status, err = label(cli, "a.mrg")
    assert status == 3 and "a.mrg:31: error: no roles were given" in err and "candidates" in err
    frames = [json.loads(line)["frames"] for line in Path("out").read_text().splitlines()]
    assert [len(f[0]["arguments"]) if f else None for f in frames] == [2] * 30 + [None] + [2] * 30


@pytest.fixture
def failing(monkeypatch):
    """Labelling raises for a batch that has the word "poison"."""
    label = Labeller.label

    def faulty(self, documents):
        if any("poison" in document.text for document in documents):
            raise IndexError("a bug")
        return label(self, documents)

    monkeypatch.setattr(Labeller, "label", faulty)


def test_a_document_that_cannot_be_labelled_costs_only_itself(cli, failing):
    Path("a.jsonl").write_text(record(1) + record(2, "It is poison.") + record(3))
    status, err = label(cli, "a.jsonl")
    assert status == 3 and labelled("out") == ["1", "3"]
    assert "a.jsonl:2: error: labelling failed with IndexError: a bug [skipped document 2]" in err


def test_a_run_in_which_everything_fails_stops_early(cli, failing):
    Path("a.jsonl").write_text("".join(record(k, "It is poison.") for k in range(50)))
    status, err = label(cli, "a.jsonl")
    assert status == 1 and "3 documents in a row" in err and os.listdir() == ["a.jsonl"]


def test_a_crash_with_one_job_costs_only_its_document(cli, monkeypatch):
    label_well = Labeller.label

    def crashing(self, documents):
        if any("poison" in document.text for document in documents):
            os.kill(os.getpid(), signal.SIGKILL)
        return label_well(self, documents)

    monkeypatch.setattr(Labeller, "label", crashing)
    Path("a.jsonl").write_text(record(1, "It is poison.") + record(2))
    status, err = label(cli, "a.jsonl")
    assert status == 3 and labelled("out") == ["2"] and "[skipped document 1]" in err
