import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from rolelogic.rule_files import library

EXAMPLES = Path(__file__).parents[2] / "examples"
TREES = EXAMPLES / "sentences.trees"
COLUMNS = """\
d 0 0 TNF       NN  (TOP(S(NP*) -        -           {}
d 0 1 activates VBZ (VP*        activate activate.01 (V*)
d 0 2 and       CC  *           -        -           *
d 0 3 binds     VBZ *           -        -           *
d 0 4 it        PRP (NP*))))    -        -           {}
"""


def roles(jsonl):
    frames = [frame for line in jsonl.splitlines() for frame in json.loads(line)["frames"]]
    return {(f["trigger"]["text"], a["role"], a["text"]) for f in frames for a in f["arguments"]}


def test_the_shipped_model_labels_trees_with_no_warning(cli):
    status, out, err = cli("label", TREES, "--format", "jsonl")
    assert (status, err) == (0, "")
    assert roles(out) >= {
        ("activates", "ARG0", "IL-4"),
        ("activates", "ARG1", "STAT6"),
        ("activates", "ARGM-LOC", "in human T cells"),
        ("phosphorylated", "ARG0", "by JAK2"),
        ("phosphorylated", "ARG1", "The receptor"),
        ("phosphorylated", "ARGM-NEG", "not"),
        ("phosphorylated", "ARGM-TMP", "after 24 h"),
    }
    assert "was" not in {trigger for trigger, _, _ in roles(out)}


def test_every_span_of_raw_text_is_the_text_at_its_offsets(cli):
    _, out, _ = cli("label", EXAMPLES / "abstract.txt", "--format", "jsonl")
    text = (EXAMPLES / "abstract.txt").read_text()
    sentences = list(map(json.loads, out.splitlines()))
    frames = [frame for sentence in sentences for frame in sentence["frames"]]
    spans = [*sentences, *(s for f in frames for s in (f["trigger"], *f["arguments"]))]
    assert all(text[span["start"] : span["end"]] == span["text"] for span in spans)
    assert ("phosphorylates", "ARG0", "JAK1") in roles(out)


def test_named_predicates_are_kept_and_their_roles_are_not_read(cli):
    Path("a.conll").write_text(COLUMNS.format("(ARG3*)", "(ARGM-TMP*)"))
    _, out, _ = cli("label", "a.conll", "--format", "jsonl")
    assert roles(out) == {("activates", "ARG0", "TNF"), ("activates", "ARG1", "it")}


def test_traces_and_function_tags_change_nothing(cli):
    tagged = TREES.read_text().replace("(PP", "(PP-TMP").replace("(S (NP", "(S (NP-SBJ-1")
    Path("sentences.trees").write_text(tagged.replace("ated)", "ated) (NP (-NONE- *-1))"))
    assert cli("label", "sentences.trees") == cli("label", TREES)


def test_an_experts_rule_acts_at_once_even_for_a_new_role(cli):
    rule = '3.0 sibling(p, i) ^ firstword(i, "after") => role(p, i, "ARGM-DELAY")'
    Path("my.mln").write_bytes(f"\ufeff// mine\r\n{rule}\r\n".encode())
    _, out, err = cli("label", TREES, "--rules", "my.mln", "--format", "jsonl")
    assert ("phosphorylated", "ARGM-DELAY", "after 24 h") in roles(out) and not err


def test_the_commented_examples_of_expert_mln_are_sound(cli):
    lines = (library() / "roles" / "expert.mln").read_text().splitlines()
    rules = [line[3:] for line in lines if re.match(r"// (\d\.\d )?\w+\(", line)]
    assert len(rules) >= 4
    Path("my.mln").write_text("\n".join(rules))
    assert cli("label", TREES, "--rules", "my.mln")[::2] == (0, "")


def test_a_formula_with_no_weight_is_named_as_untrained(cli):
    Path("my.mln").write_text("\npattern_match(p, i, +r) ^ form(i, +w) => role(p, i, +r)")
    status, _, err = cli("label", TREES, "--rules", "my.mln")
    assert status == 0 and "my.mln:2:1: warning: this formula needs training" in err


def test_contradicting_hard_rules_cost_only_their_sentence(cli):
    rule = 'sibling(p, i) ^ firstword(i, "after") => role(p, i, "{}").\n'
    Path("my.mln").write_text(rule.format("A") + rule.format("B"))
    status, out, err = cli("label", TREES, "--rules", "my.mln", "--format", "jsonl")
    assert status == 3 and "my.mln:1" in err and "my.mln:2" in err and "The receptor" in err
    assert {trigger for trigger, _, _ in roles(out)} == {"activates"}


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"a.mrg": "(S (NP (NN a)))\n(S (NP (NN b)"}, [], "a.mrg:2: error"),
        ({"a.mrg": COLUMNS.format("*", "")}, [], "a.mrg:5: error"),
        ({"m.mln": "\n1.0 frstword(i, w) => role(p, i, w)"}, ["--rules", "m.mln"], "m.mln:2:5"),
        ({}, ["--rules", "none.mln"], "none.mln: error"),
        ({}, ["--model", "none"], "none: error: this is not a model"),
        ({"m/manifest.json": "{\n,"}, ["--model", "m"], "manifest.json:2: error"),
        ({"m/manifest.json": '{"format": 9}'}, ["--model", "m"], "upgrade"),
        ({"m/manifest.json": '{"format": 1, "task": "roles"}'}, ["--model", "m"], "no weights"),
        (
            {"m/manifest.json": '{"format": 1, "task": "roles"}', "m/weights.npz": "PK"},
            ["--model", "m"],
            "weights.npz: error: the weights are damaged",
        ),
    ],
)
def test_bad_input_is_named_and_the_old_result_stays(cli, files, options, message):
    Path("m").mkdir()
    for name, text in {"a.mrg": TREES.read_text(), "out": "old", **files}.items():
        Path(name).write_text(text)
    status, _, err = cli("label", "a.mrg", "-o", "out", *options)
    assert status == 1 and message in err
    assert Path("out").read_text() == "old"


def test_the_output_cannot_replace_an_input(cli):
    Path("a.txt").write_text("TNF binds it.")
    assert cli("label", "a.txt", "-o", "./a.txt")[0] == 1
    assert Path("a.txt").read_text() == "TNF binds it."


def test_two_workers_give_the_bytes_of_one(cli):
    Path("a.mrg").write_text(TREES.read_text() * 900)
    one, two = (cli("label", "a.mrg", "--format", "tsv", "--jobs", n) for n in (1, 2))
    assert one == two and one[1].count("\n") > 6000


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "a.mrg").write_text(TREES.read_text() * 300)
    command = [sys.executable, "-m", "rolelogic", "label", tmp_path / "a.mrg", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"IL-4" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_model_holds_no_address():
    texts = [path.read_text() for path in (library() / "roles" / "mined").iterdir()]
    assert texts and not any(re.search(r"\w@\w|://|www\.|\.com\b", text) for text in texts)


def test_accuracy_on_the_development_split(cli, shared):
    gold = shared / "corpora" / "ewt" / "dev.conll"
    assert cli("label", gold, "--format", "props", "-o", "dev.props")[0] == 0
    verbal = re.search(r"\n +Verbal .* (\S+)\n", cli("evaluate", gold, "dev.props")[1])
    assert float(verbal[1]) >= 89.5
