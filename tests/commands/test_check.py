from pathlib import Path

import pytest

from rolelogic.commands.main import main
from rolelogic.language import checker
from rolelogic.language.diagnostics import RuleError, Source
from rolelogic.language.examples import read_examples
from rolelogic.language.sources import shipped_sources
from rolelogic.rule_files import library

TREE = "(S (NP (NN TNF)) (VP (VBZ binds)\n//   (PP (IN despite) (NP (NN zinc)))))"
RULE = 'sibling(p, i) ^ firstword(i, "despite") => role(p, i, "ARGM-X").\n'


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """The exit status, the summary, and the first line of each message about the test's files."""
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        (tmp_path / "my.mln").write_text(text, encoding="utf-8")
        status = main(["check", "my.mln", *options])
        out, err = capsys.readouterr()
        return status, out, [line for line in err.splitlines() if line.startswith(("my", "part"))]

    return run


def test_the_shipped_rules_have_no_warnings_and_their_examples_pass(capsys):
    assert main(["check", "--strict"]) == 0, capsys.readouterr().err
    assert "passed" in capsys.readouterr().out


def test_errors_and_warnings_come_at_once_and_from_includes_too(check, tmp_path):
    (tmp_path / "part.mln").write_text('1 sibling(p, i) ^ firstword(i, "In") => role(p, i, "A")')
    text = '#include "part.mln"\n1 frstword(i, "in") => role(i, i, "A")\n1 sibling(p, i =>\n'
    status, summary, messages = check(text + "// example: It binds.\n// must: A")
    assert status == 1
    assert summary == "2 files: 2 errors, 1 warning, 1 example not run\n"
    assert [m.split(" ")[0] for m in messages] == ["my.mln:2:3:", "my.mln:3:10:", "part.mln:1:32:"]


def test_warnings_fail_only_when_strict(check):
    text = "pattern_match(p, i, +r) ^ form(i, +w) ^ lemma(p, +l) => role(p, i, +r)\nspare(1)."
    status, _, messages = check(text)
    assert status == 0
    assert messages == [
        "my.mln:1:1: warning: this formula needs training",
        "my.mln:2:1: warning: no rule uses spare",
    ]
    assert check(text, "--strict")[0] == 1


def test_each_claim_of_an_example_is_tested(check):
    status, summary, messages = check(
        f"// example: {TREE}\n"
        '// must: ARGM-X "Despite  zinc" for "bind"\n'
        '// must not: ARGM-X "TNF"\n'
        '// must not: ARGM-X for "zinc"\n'
        f"// example: {TREE}\n"
        '// must: ARGM-X "zinc"\n'
        '// must not: ARGM-X for "binds"\n'
        '// must not: ARGM-X "copper"\n'
        '// must not: ARGM-X for "bound"\n'
        '// must: ARGM-X for "zinc"\n'
        "// example: (S (NP (NN TNF))\n"
        "// must: ARG0\n"
        f"// example: {TREE.replace('zinc', 'lead')}\n"
        "// must: ARGM-X\n"
        f'{RULE}lastword(i, "lead") => !role(p, i, r).'
    )
    assert status == 1
    assert summary.endswith("1 of 4 examples passed\n")
    assert messages[:-1] == [
        "my.mln:8:10: error: the example does not get ARGM-X",
        "my.mln:9:14: error: the example gets ARGM-X",
        'my.mln:10:14: error: the example does not have the words "copper"',
        'my.mln:11:14: error: "bound" is not a trigger of this example',
        'my.mln:12:10: error: "zinc" is not a trigger of this example',
        "my.mln:13:13: error: cannot read this example",
    ]
    assert messages[-1].startswith("my.mln:15:13: error: no roles were given, as these hard rules")


def test_an_example_may_be_a_sentence(check):
    text = '// example: TNF binds DNA despite zinc.\n// must: ARGM-X "despite zinc" for "binds"\n'
    status, summary, _ = check(text + RULE)
    assert (status, summary.endswith("1 of 1 example passed\n")) == (0, True)


def test_a_file_of_the_model_may_be_named(capsys):
    assert main(["check", str(library() / "roles" / "collective.mln")]) == 0
    assert capsys.readouterr().out.startswith("1 file: 0 errors")


def test_a_missing_file(tmp_path, capsys):
    assert main(["check", str(tmp_path / "none.mln")]) == 1
    assert "none.mln: error: cannot read the file" in capsys.readouterr().err


def test_faulty_and_switched_off_examples():
    lines = [
        "// example: No claim follows.",
        "p(1).",
        "// must: A",
        "// example: It binds.",
        "//   must: A in vitro",
        "// example:",
        "//   must not: A",
        "",
        "// // example: Switched off.",
        "// //   must: A",
        "/*",
        "// example: So is this.",
        "*/",
    ]
    examples, faults = read_examples(Source("my.mln", lines))
    assert examples == []
    assert sorted((fault.place.line, fault.problem) for fault in faults) == [
        (1, "this example tests nothing"),
        (3, "this claim has no example"),
        (5, "cannot read this claim"),
        (6, "this example is empty"),
    ]


@pytest.mark.parametrize("above_the_package", [False, True])
def test_messages_call_a_shipped_file_by_its_short_name(above_the_package, tmp_path, monkeypatch):
    (tmp_path / "my.mln").write_text('word("a").')
    monkeypatch.chdir(library().parents[1] if above_the_package else tmp_path)
    sources = shipped_sources(Path("syntax", "tree.mln"))
    sources.add_file(tmp_path / "my.mln", Path("my.mln"))
    with pytest.raises(RuleError, match=r"see word\(node, word\) at rules/syntax/tree.mln:\d+"):
        checker.check(sources)
