"""`mine` and `experiment roles`, on a corpus that is small and regular."""

import csv
import json
import math
from dataclasses import replace
from itertools import product

import pytest

from rolelogic.commands.main import main
from rolelogic.errors import RolelogicError
from rolelogic.evaluation.roles import Counts, score
from rolelogic.experiments.role_results import results
from rolelogic.experiments.role_trials import CONFIGURATIONS, Trial, rules_of

SENTENCE = """\
{d} {n} 0 {agent} NN (TOP(S(NP*) - - (ARG0*)
{d} {n} 1 {verb}s VBZ (VP* {verb} {verb}.01 (V*)
{d} {n} 2 {target} NN (NP*) - - (ARG1*)
{d} {n} 3 in IN (PP* - - ({role}*
{d} {n} 4 {place} NNS (NP*))) - - *)
{d} {n} 5 . . *)) - - *

"""


def corpus(path, documents=6):
    """Whether "in pairs" is a place or a manner depends on the document, so scores vary."""
    words = product(["TNF", "IL-2", "ann@example.org"], ["bind", "block"], ["p53", "STAT6"])
    text = ""
    for n, (each, place) in enumerate(product(words, ["cells", "pairs"])):
        d = n * documents // 24
        role = "ARGM-MNR" if place == "pairs" and d % 2 else "ARGM-LOC"
        fields = dict(zip(("agent", "verb", "target"), each, strict=True))
        text += SENTENCE.format(d=f"doc{d}", n=n, role=role, place=place, **fields)
    path.write_text(text)
    return str(path)


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_mined_rules_are_sorted_and_load(tmp_path, capsys):
    source, output = corpus(tmp_path / "a.conll"), tmp_path / "found.mln"
    assert main(["mine", source, "--jobs", "1", "-o", str(output)]) == 0
    text = output.read_text()
    assert 'trigger_lemma(p, "bind").  // support 12, confidence 1.000' in text
    assert "example.org" not in text
    for paragraph in text.split("\n\n"):
        rules = [line for line in paragraph.splitlines() if not line.startswith("//")]
        assert rules == sorted(rules)
    assert main(["label", source, "--rules", str(output), "--jobs", "1"]) == 0
    assert "ARG0" in capsys.readouterr().out


def test_a_rule_mined_over_ones_own_feature_can_be_adopted(tmp_path, capsys):
    source, own = corpus(tmp_path / "a.conll"), tmp_path / "own.mln"
    feature = 'site(i, "cellular") :- lastword(i, "cells").\n'
    own.write_text(feature + "mine [support = 5] sibling(p, i) ^ site(i, +s) => role(p, i, +r)\n")
    assert main(["mine", source, "--rules", str(own), "--jobs", "1"]) == 0
    (rule,) = (line for line in capsys.readouterr().out.splitlines() if "site(" in line)
    assert rule.endswith('"cellular") => role(p, i, "ARGM-LOC")  // support 12, confidence 1.000')
    own.write_text(f"{feature}9.0 {rule.replace('ARGM-LOC', 'ARGM-CELL')}\n")
    assert main(["label", source, "--rules", str(own), "--format", "jsonl", "--jobs", "1"]) == 0
    (frame,) = json.loads(capsys.readouterr().out.splitlines()[0])["frames"]
    assert {a["role"]: a["text"] for a in frame["arguments"]}["ARGM-CELL"] == "in cells"


def test_mine_does_not_overwrite_its_rules(tmp_path, capsys):
    own = tmp_path / "own.mln"
    own.write_text("// mine\n")
    assert main(["mine", corpus(tmp_path / "a.conll"), "--rules", str(own), "-o", str(own)]) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert own.read_text() == "// mine\n"


def test_each_configuration_has_the_files_that_its_name_says():
    manual = {"pruning", "patterns", "path_pattern"}
    parts = {
        "basic": {"schema", "basic", "triggers"},
        "manual-patterns": manual,
        "patterns": {*manual, "conjunctions"},
        "collective": {"collective"},
    }
    for name in CONFIGURATIONS:
        paths = [file.path for file in rules_of(name).files]
        expected = set().union(*(parts[part] for part in name.split("+")))
        assert {path.stem for path in paths if path.parent.name == "roles"} == expected
        assert ("every_role" in {path.stem for path in paths}) == ("patterns" not in name)


def test_the_experiment(tmp_path, capsys):
    source, out = corpus(tmp_path / "a.conll"), tmp_path / "out"
    options = ["--resamples", "1", "--documents", "5", "--jobs", "2", "-o", str(out)]
    assert main(["experiment", "roles", source, *options]) == 0
    report = capsys.readouterr().out
    assert "20 verbal propositions in 5 of 6 document(s)" in report
    assert report == (out / "report.txt").read_text()
    assert (out / "results.png").read_bytes().startswith(b"\x89PNG")
    means = {row["configuration"]: row for row in rows(out / "results.csv")}
    assert tuple(means) == CONFIGURATIONS
    each = rows(out / "resamples.csv")
    assert {(r["training_propositions"], r["test_propositions"]) for r in each} == {("16", "4")}
    for name, row in means.items():
        assert [r["f1"] for r in each if r["configuration"] == name] == [row["f1"]]
        assert row["paired_t"] == ""  # One resample has no variance.
        assert float(row["argx_f1"]) > 60
        assert float(row["peak_memory_mb"]) > float(row["idle_memory_mb"]) > 0
    candidates = [float(row["candidates_per_proposition"]) for row in means.values()]
    assert candidates[0] == candidates[3] > 5 * candidates[1]
    assert float(means["basic"]["pattern_recall"]) == 100


def test_comparisons_are_between_the_same_resamples():
    def trials(*correct):
        blank = score([])
        scores = [
            replace(blank, propositions=1, roles={"ARG0": Counts(n, 100 - n, 100 - n)})
            for n in correct
        ]
        return [Trial(each, 4, 1, 1, 1, 1.0, 1.0, 1.0, 1.0) for each in scores]

    study = dict.fromkeys(CONFIGURATIONS, trials(50, 60, 70)) | {
        "basic+patterns": trials(51, 62, 73)
    }
    row = next(r for r in results(study) if r["configuration"] == "basic+patterns")
    assert (row["f1"], row["difference"], row["f1_sd"]) == pytest.approx((62, 2, 11))
    assert row["thesis_t"] == pytest.approx(2 / math.sqrt((121 + 100) / 3))
    assert row["paired_t"] == pytest.approx(2 / math.sqrt(1 / 3))
    assert row["corrected_t"] == pytest.approx(2 / math.sqrt(1 / 3 + 1 / 4))


def test_one_document_is_cut_into_blocks(tmp_path, capsys, monkeypatch):
    plans = []

    def refuse(plan, jobs):
        plans.append(plan)
        raise RolelogicError("error: stopped")

    monkeypatch.setattr("rolelogic.experiments.role_study.study", refuse)
    source, out = corpus(tmp_path / "a.conll", documents=1), tmp_path / "out"
    assert main(["experiment", "roles", source, "-o", str(out)]) == 1
    assert (len(plans[0].units), plans[0].resamples) == (20, 30)
    assert "20 blocks of sentences" in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize(
    ("sentences", "message"), [(1, "take two sentences"), (2, "(in the configuration basic)")]
)
def test_a_corpus_that_teaches_nothing_is_an_error(tmp_path, capsys, sentences, message):
    """The one argument is no constituent, so no configuration can propose it."""
    lines = ["0 It PRP (TOP(S(NP*) - - (ARG0*", "1 then RB (ADVP*) - - *)"]
    lines.append("2 binds VBZ (VP*))) bind bind.01 (V*)")
    source = tmp_path / "a.conll"
    source.write_text("\n".join("".join(f"d {n} {x}\n" for x in lines) for n in range(sentences)))
    assert main(["experiment", "roles", str(source), "--jobs", "1", "-o", str(tmp_path / "o")]) == 1
    assert message in capsys.readouterr().err
