"""`train --adapt`, `--folds`, and the schema that a corpus brings."""

import logging
import re

import pytest

import rolelogic
from rolelogic.commands.main import main

PAIRS = [("Aspirin", "COX1"), ("Biotin", "ACC1"), ("Heme", "BACH1"), ("Zinc", "MTF1")] * 2
CONF = """[entities]
Protein
Chemical
Ion
[events]
<SMALL>=Chemical|Ion
!Changes
\tDecoration\tTarget:Protein, Agent?:<SMALL>
"""


@pytest.fixture
def corpus(tmp_path):
    (place := tmp_path / "corpus").mkdir()
    for k, (drug, protein) in enumerate(PAIRS):
        a, b = len(drug), len(drug) + len(" decorates ")
        end = b + len(protein)
        # The team annotates no expression.
        (place / f"{k}.txt").write_text(f"{drug} decorates {protein}. We saw expression of IL-2.")
        (place / f"{k}.ann").write_text(
            f"T1\tChemical 0 {a}\t{drug}\nT2\tProtein {b} {end}\t{protein}\n"
            f"T3\tDecoration {a + 1} {b - 1}\tdecorates\nE1\tDecoration:T3 Target:T2 Agent:T1\n"
            f"T4\tProtein {end + 23} {end + 25};{end + 26} {end + 27}\tIL 2\n"
            "R1\tPart Arg1:T1 Arg2:T2\nA1\tConfidence E1 High\n"
        )
    (place / "unread.txt").write_text("Iron decorates IRP1.")
    (place / "unread.ann").write_text("")
    (place / "annotation.conf").write_text(CONF)
    return place


def train(*arguments):
    return main(["train", *map(str, arguments), "--jobs", "1"])


def test_adapting_learns_a_type_and_keeps_those_not_annotated(corpus, tmp_path, capsys, caplog):
    caplog.set_level(logging.INFO)
    assert train(corpus, "--model", "events", "--adapt", "-o", tmp_path / "m") == 0
    err = capsys.readouterr().err
    for told in ("8 Part relation", "8 Confidence attribute", "8 gap", "1 text(s) with no"):
        assert f"skipped {told}" in err + caplog.text
    assert (tmp_path / "m" / "added" / "corpus_schema.mln").read_text().splitlines()[1:] == [
        'takes("Decoration", "Agent", "Chemical").',
        'takes("Decoration", "Agent", "Ion").',
        'takes("Decoration", "Target", "Protein").',
        'needs("Decoration", "Target").',
    ]
    (found,) = rolelogic.load(tmp_path / "m").label(corpus / "0.txt")
    assert [event.type for event in found.events] == ["Decoration", "Gene_expression"]
    table = rolelogic.load(tmp_path / "m").statements("IL-10 inhibits the expression of ICAM-1.")
    assert list(table["relation"]) == ["Negative_regulation of Gene_expression"]


def test_folds_score_the_annotated_types_before_and_after(corpus, capsys):
    assert train(corpus, "--model", "events", "--folds", 2) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:]]
    assert rows == [[name, "8", *["0.0"] * 3, *["100.0"] * 3] for name in ("Decoration", "Overall")]


def test_a_corpus_with_no_event_is_refused(corpus, tmp_path, capsys):
    for file in corpus.glob("?.ann"):
        file.write_text(file.read_text().partition("T3")[0])
    assert train(corpus, "--model", "events", "--adapt", "-o", tmp_path / "m") == 1
    assert "no events to learn from" in capsys.readouterr().err
    assert not (tmp_path / "m").exists()


def test_a_faulty_configuration_is_reported_by_line(corpus, tmp_path, capsys):
    (corpus / "annotation.conf").write_text("[events]\nDecoration\tTarget Protein\n")
    assert train(corpus, "--model", "events", "-o", tmp_path / "m") == 1
    assert "annotation.conf:2" in capsys.readouterr().err


def test_adapting_roles_learns_a_role_and_keeps_the_rest(tmp_path, capsys):
    rows = [
        ("{}", "NN", "(TOP(S(NP*)", "-", "-", "(ARG0*)"),
        ("acts", "VBZ", "(VP*", "act", "act.01", "(V*)"),
        ("despite", "IN", "(PP*", "-", "-", "(ARGM-CONCESSION*"),
        ("{}", "NN", "(NP*)))))", "-", "-", "*)"),
    ]
    block = "".join(f"d{{k}} 0 {n} {' '.join(row)}\n" for n, row in enumerate(rows))
    text = "\n".join(block.format(*pair, k=k) for k, pair in enumerate(PAIRS * 3))
    (tmp_path / "own.conll").write_text(text + "\n")
    assert train(tmp_path / "own.conll", "--adapt", "-o", tmp_path / "m") == 0
    table = rolelogic.load(tmp_path / "m").table(
        ["Iron acts despite zinc.", "It did not bind DNA."]
    )
    assert list(table["role"]) == ["ARG0", "ARGM-CONCESSION", "ARG0", "ARGM-NEG", "ARG1"]


@pytest.mark.parametrize(("folds", "told"), [(1, "2 or more"), (9, "cannot make 9 folds")])
def test_folds_that_cannot_be_made(corpus, capsys, folds, told):
    assert train(corpus, "--model", "events", "--folds", folds) == 1
    assert told in capsys.readouterr().err


def test_events_are_trained_with_the_matches_of_token_patterns(corpus, tmp_path):
    """A formula on the matches gets a weight only if training has them."""
    (rules := tmp_path / "my.mln").write_text(
        '#include "events/sequences.mln"\nsequence("[verb decorates]").\n'
        'trigger_match(t, +e) ^ sequence_span(t, "verb") => event(t, +e)\n'
    )
    assert train(corpus, "--model", "events", "--rules", rules, "-o", tmp_path / "m") == 0
    out = tmp_path / "why.txt"
    explain = ["explain", corpus / "0.txt", "--model", tmp_path / "m", "--all", "-o", out]
    assert main(list(map(str, explain))) == 0
    assert re.search(r'\+0\.\d*[1-9]\d* +sequence_span\(t, "verb"\)', out.read_text())


def test_roles_are_trained_with_the_matches_of_token_patterns(tmp_path, caplog):
    """Only the pattern makes a constituent of "despite zinc"."""
    caplog.set_level(logging.INFO)
    rows = [
        "Iron NN (TOP(S(NP*) - - (ARG0*)",
        "acts VBZ (VP* act act.01 (V*)",
        "despite IN *) - - (ARGM-CONCESSION*",
        "zinc NN (NP*))) - - *)",
    ]
    (conll := tmp_path / "own.conll").write_text(
        "".join(f"d 0 {n} {r}\n" for n, r in enumerate(rows))
    )
    (rules := tmp_path / "my.mln").write_text(
        '#include "syntax/sequences.mln"\n'
        'sequence("[ARG0 _] [trigger act] [ARGM-CONCESSION despite _]").\n'
    )
    assert train(conll, "--rules", rules, "--epochs", 1, "-o", tmp_path / "m") == 0
    assert "Of 2 gold labels, 0 are no candidate" in caplog.text
