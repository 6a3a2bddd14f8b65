"""The commands of inspection with the shipped model of events."""

import re
from decimal import Decimal
from pathlib import Path

import pytest

from rolelogic.commands.main import main
from rolelogic.formats import plain
from rolelogic.inspection.explanations import explain
from rolelogic.inspection.parses import parse
from rolelogic.inspection.tasks import open_task
from rolelogic.inspection.why_not import WhyNot, concerns, occurrences

TEXT = "IL-4 does not induce the expression of CD23. We saw the zorbing of STAT5.\n"
A1 = "T1\tProtein 0 4\tIL-4\nT2\tProtein 39 43\tCD23\nT3\tProtein 67 72\tSTAT5\n"
A2 = (
    "T4\tPositive_regulation 14 20\tinduce\nT5\tGene_expression 25 35\texpression\n"
    "T6\tPhosphorylation 56 63\tzorbing\nE1\tGene_expression:T5 Theme:T2\n"
    "E2\tPositive_regulation:T4 Theme:E1 Cause:T1\nE3\tPhosphorylation:T6 Theme:T3\n"
    "M1\tNegation E2\n"
)
RULES = """\
3.0 word(t, "zorbing") => event(t, "Phosphorylation")
9.0 markable(t, i) ^ word(t, "induce") => marked(t, i, "Speculation")
"""


@pytest.fixture(scope="module")
def cases():
    task = open_task("events")
    return task.cases(list(task.subjects([plain.document("d", TEXT)], parse)))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in {"d.txt": TEXT, "d.a1": A1, "d.a2": A2, "my.mln": RULES}.items():
        Path(name).write_text(text)

    def command(name, *options):
        assert main([name, "d.txt", "--model", "events", *options]) == 0
        return "\n".join(" ".join(line.split()) for line in capsys.readouterr().out.splitlines())

    return command


def test_types_links_and_marks_are_explained_and_add_up(cases):
    text = "\n".join(explain([case for case in cases if case.shown]))
    labels = re.findall(r"^ +(\w+) (.*): score (\S+)\n((?: +[-+]\d.*\n)+)", text, re.MULTILINE)
    kinds = {"Positive_regulation", "Gene_expression", "Theme", "Cause", "Negation", "Pair"}
    assert {label[0] for label in labels} >= kinds
    for _, _, score, lines in labels:
        assert sum(Decimal(line.split()[0]) for line in lines.splitlines()) == Decimal(score)
    assert "NOT Positive_regulation (induce)" in text


def test_a_links_path_is_split_into_the_grammars_components(cases):
    case = cases[0]
    links = [atom for atom in case.labels if case.is_link(atom)]
    assert len(links) == 3
    for path, split in map(case.notes, links):
        assert "core[" in split
        assert (
            len(" ".join(re.findall(r"\[(.*?)\](?: |$)", split)).split()) == len(path.split()) - 1
        )


@pytest.mark.parametrize(
    ("role", "text", "answer"),
    [
        ("Phosphorylation", "zorbing", "No pattern proposed Phosphorylation"),
        ("Transcription", "expression", 'to Gene_expression "expression"'),
        ("Theme", "CD23", "It was given this role."),
        ("Theme", "does", "Pruned"),
        ("Theme", "STAT5", "No event"),
        ("Speculation", "induce", "Lost by"),
    ],
)
def test_why_not(cases, role, text, answer):
    chosen = [case for case in cases if occurrences(case.sentence, text) and concerns(case, role)]
    (case,) = chosen
    assert answer in "\n".join(WhyNot(case, role).lines(text))


def test_diff_names_the_rules_and_judges_by_the_a2(run):
    out = run("diff", "--rules", "my.mln")
    assert "[zorbing] of STAT5 . (fixed; gold: Phosphorylation)\nby my.mln:1" in out
    assert "[STAT5] . (fixed; gold: Theme)\nfollowing another change, by my.mln:1" in out
    assert re.search(r"\+ induce: Speculation .*\(broke; gold: Negation\)\nby my.mln:2", out)
    assert "2 of 2 sentence(s) differ" in out
    assert re.search(r"Recall \S+ -> 100.00", out)


def test_ground_lists_and_exports(run):
    out = run("ground", "--trigger", "expression")
    assert re.search(r'\d+ pobj NN "CD23"\n\d+ Protein "CD23"', out)
    assert re.search(r"\* Gene_expression \S+ rules/events/", out)
    run("ground", "--export", "out", "--sentence", "0")
    assert "_link_" in Path("out/program.lp").read_text()
    rules = Path("out/rules.tsv").read_text()
    assert "rules/events/global.mln" in rules and "names.mln" not in rules


def test_the_taggers_decisions_are_explained_where_it_ran(run):
    assert "tagger" not in run("explain")
    Path("d.a1").unlink()
    Path("d.a2").unlink()
    out = run("explain", "--sentence", "0")
    assert 'The names that the tagger finds\n\nProtein "IL-4", Protein "CD23"' in out
    assert re.search(r'Protein "CD23": score \+\S+\n\+\S+ .* rules/events/names.mln:\d+', out)
    assert 'Theme "CD23"' in out
    assert "Lost by" in run("explain", "--why-not", "Protein", "zorbing")
