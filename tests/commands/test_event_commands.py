"""`label`, `train` and `evaluate` with events."""

import csv
import io
import json
from pathlib import Path

import pytest

import rolelogic
from rolelogic.commands.main import main
from rolelogic.grounding.grounder import Grounder
from rolelogic.language.checker import check
from rolelogic.models.folder import ModelFolder
from rolelogic.tasks.events.scenes import EVIDENCE
from rolelogic.tasks.events.schema import read_schema

TEXT = "IL-4 does not induce the expression of CD23.\n"
A1 = "T7\tProtein 0 4\tIL-4\nT3\tProtein 39 43\tCD23\n"
A2 = (
    "T8\tPositive_regulation 14 20\tinduce\nT9\tGene_expression 25 35\texpression\n"
    "E1\tGene_expression:T9 Theme:T3\nE2\tPositive_regulation:T8 Theme:E1 Cause:T7\n"
    "M1\tNegation E2\n"
)


def folder(path, **files):
    path.mkdir()
    for suffix, text in files.items():
        (path / f"d.{suffix}").write_text(text)
    return path


@pytest.fixture
def run(capsys):
    def command(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()[status]

    return command


@pytest.fixture
def label(run):
    return lambda *arguments, status=0: run(
        "label", "--model", "events", "--jobs", "1", *arguments, status=status
    )


def test_the_a2_keeps_the_ids_of_the_a1_and_scores_in_full(run, label, tmp_path):
    gold = folder(tmp_path / "gold", txt=TEXT, a1=A1, a2=A2)
    label(gold, "--format", "bionlp", "-o", tmp_path / "out")
    assert (tmp_path / "out" / "d.a2").read_text() == A2
    lines = run("evaluate", gold, tmp_path / "out").splitlines()
    assert [line.split()[-1] for line in lines if "ALL-TOTAL" in line] == ["100.00"] * 2


def test_answers_are_read_only_when_asked_and_then_only_the_triggers(label, tmp_path):
    odd = "T8\tRegulation 5 20\tdoes not induce\nT9\tTranscription 25 35\texpression\nE1\tX:T99\n"
    given = folder(tmp_path / "in", txt=TEXT, a1=A1, a2=odd)

    def triggers(*options):
        frames = json.loads(label(given, "--format", "jsonl", *options))["frames"]
        return [(frame["type"], frame["trigger"]["text"]) for frame in frames]

    assert triggers() == [("Gene_expression", "expression"), ("Positive_regulation", "induce")]
    assert triggers("--given-triggers") == [
        ("Transcription", "expression"),
        ("Regulation", "does not induce"),
    ]


def test_an_empty_a1_means_no_proteins(label, tmp_path):
    assert "no events" in label(folder(tmp_path / "in", txt=TEXT, a1=""))


def test_identifiers_from_pubtator_reach_the_table(label, tmp_path):
    file = tmp_path / "in.pubtator"
    file.write_text(f"1|t|{TEXT}1|a|\n1\t0\t4\tIL-4\tGene\t3565\n1\t39\t43\tCD23\tGene\t2208\n")
    rows = csv.DictReader(io.StringIO(label(file, "--format", "tsv")), delimiter="\t")
    keys = "event", "negated", "role", "text", "argument_event", "identifier"
    assert [tuple(row[key] for key in keys) for row in rows] == [
        ("E1", "false", "Theme", "CD23", "", "2208"),
        ("E2", "true", "Theme", "expression", "E1", ""),
        ("E2", "true", "Cause", "IL-4", "", "3565"),
    ]


def test_readable_text_nests_the_events(label, tmp_path):
    assert label(folder(tmp_path / "in", txt=TEXT, a1=A1)).splitlines()[2:6] == [
        "  NOT Positive_regulation (induce)",
        "    Theme  Gene_expression (expression)",
        "      Theme  CD23",
        "    Cause  IL-4",
    ]


def test_options_of_the_other_task_are_refused(run, label, tmp_path):
    given = folder(tmp_path / "in", txt=TEXT, a1=A1)
    assert "choose --format from" in label(given, "--format", "props", status=1)
    assert "needs an .a2" in label(given, "--given-triggers", status=1)
    assert "is for events" in run("label", given, "--given-triggers", status=1)


def test_the_api_gives_documents_with_events():
    model = rolelogic.load("events")
    (found,) = model.label("IL-10 inhibits the expression of ICAM-1.")
    assert [event.type for event in found.events] == ["Gene_expression", "Negative_regulation"]
    assert list(model.table("IL-10 inhibits the expression of ICAM-1.")["text"])[-1] == "IL-10"


def visit(place, name, host, guest):
    text = f"{guest} visited {host} yesterday.\n"
    a, b = len(guest), len(guest) + 9
    (place / f"{name}.txt").write_text(text)
    (place / f"{name}.ann").write_text(
        f"T1\tPerson 0 {a}\t{guest}\nT2\tCity {b} {b + len(host)}\t{host}\n"
        f"T3\tVisit {a + 1} {a + 8}\tvisited\nE1\tVisit:T3 Place:T2 Guest:T1\n"
    )


def test_a_schema_of_ones_own_needs_only_rule_files(run, tmp_path):
    model, corpus, new = (tmp_path / name for name in ("model", "corpus", "new"))
    for place in (model, corpus, new):
        place.mkdir()
    (model / "manifest.json").write_text('{"format": 1, "task": "events"}')
    (model / "model.mln").write_text(
        '#include "events/extractor.mln"\n'
        "takes(Visit, Place, City).  takes(Visit, Guest, Person).  needs(Visit, Place).\n"
    )
    for k, (host, guest) in enumerate(zip(["Rome", "Oslo"] * 4, ["Ann", "Bob"] * 4, strict=True)):
        visit(corpus, k, host, guest)
    visit(new, "d", "Lima", "Carla")
    run("train", corpus, "--model", model, "-o", tmp_path / "trained", "--jobs", "1")
    assert (tmp_path / "trained" / "mined" / "events-candidates.mln").exists()
    output = run("label", new, "--model", tmp_path / "trained", "--jobs", "1")
    assert output.splitlines()[2:5] == ["  Visit (visited)", "    Place  Lima", "    Guest  Carla"]
    refusal = run(
        "train", corpus, "--model", "events", "--keep-schema", "-o", tmp_path / "none", status=1
    )
    assert "no events of the model's types" in refusal


def test_a_cycle_in_a_training_file_is_reported_by_line(run, tmp_path):
    corpus = folder(tmp_path / "in", txt=TEXT, a1=A1, a2=A2.replace("Theme:T3", "Theme:E2"))
    message = run("train", corpus, "--model", "events", "-o", tmp_path / "m", status=1)
    assert "d.a2:3" in message
    assert "cycle" in message


def test_the_rule_of_the_manual_adds_a_type_without_training(run, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "events.md").read_text()
    rules = tmp_path / "my.mln"
    rules.write_text(manual.partition("```mln\n")[2].partition("```")[0])
    assert "1 of 1 example passed" in run("check", rules, "--model", "events")
    rules.write_text(rules.read_text().replace("3.0", "-3.0"))
    assert "does not get Dephosphorylation" in run("check", rules, "--model", "events", status=1)


def test_the_shipped_model_and_the_example_are_sound(run):
    assert "0 errors, 0 warnings" in run("check", "--model", "events", "--strict")
    sources = ModelFolder.open(Path(__file__).parents[2] / "examples" / "id11").sources()
    schema = read_schema(Grounder(check(sources, EVIDENCE), ["told"], hidden=False))
    assert ("Process", "Participant", "Organism") in schema.takes
    assert not schema.needs_entities
