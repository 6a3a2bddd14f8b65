"""Each `diagnostics/NAME.mln` gives exactly the messages in `NAME.err`."""

from pathlib import Path

import pytest

from rolelogic.errors import RolelogicError
from rolelogic.language.checker import check, diagnose
from rolelogic.language.diagnostics import RuleError
from rolelogic.language.parser import MAX_NESTING
from rolelogic.language.ranges import LOWER_CASE, ONE_WORD
from rolelogic.language.sources import MAX_INCLUDE_DEPTH, read_sources

CASES = Path(__file__).parent / "diagnostics"
EVIDENCE = {"sibling": (), "firstword": (set(), {LOWER_CASE, ONE_WORD})}


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.mln")))
def test_messages(name, monkeypatch):
    monkeypatch.chdir(CASES)
    found = diagnose(read_sources([Path(f"{name}.mln")]), EVIDENCE)
    assert "".join(f"{d}\n" for d in found) == Path(f"{name}.err").read_text(encoding="utf-8")


def test_check_raises_all_the_errors_together():
    with pytest.raises(RuleError) as raised:
        check(read_sources([CASES / "all_at_once.mln"]))
    assert [d.place.line for d in raised.value.diagnostics] == [2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    "body",
    [
        "n = " + "1 + (" * MAX_NESTING + "1" + ")" * MAX_NESTING,
        "n = 1" + " + 1" * 3000,
        ", ".join(["n = 1"] * 1000),
        "(n = 1 <=> " * 30 + "n = 1" + ")" * 30,
    ],
    ids=["deep", "long sum", "wide", "exponential"],
)
def test_a_statement_has_a_bounded_size(program, body):
    with pytest.raises(RuleError, match=r"rules.mln:1:1: error: a statement may nest") as raised:
        program(f"p(n) :- {body}.")
    assert len(str(raised.value)) < 400


def test_the_caret_finds_its_place_in_a_long_line(program):
    with pytest.raises(RuleError) as raised:
        program("q(1).\n\tp(n) :- " + "q(n), " * 100 + "missing(n)" + ", q(n)" * 100 + ".")
    _, quoted, caret = str(raised.value).split("\n")
    assert quoted[caret.index("^") : caret.rindex("^") + 1] == "missing"


def test_includes_have_a_bounded_depth(tmp_path):
    for n in range(MAX_INCLUDE_DEPTH + 2):
        (tmp_path / f"{n}.mln").write_text(f'#include "{n + 1}.mln"')
    with pytest.raises(RuleError, match=rf"{MAX_INCLUDE_DEPTH}.mln:1:10: error: includes may nest"):
        check(read_sources([tmp_path / "0.mln"]))


def test_an_include_does_not_follow_a_link_out_of_its_folder(tmp_path):
    (tmp_path / "private.txt").write_text("not for the message")
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/link.mln").symlink_to(tmp_path / "private.txt")
    (tmp_path / "rules/main.mln").write_text('#include "link.mln"')
    with pytest.raises(RuleError, match="cannot leave") as raised:
        check(read_sources([tmp_path / "rules/main.mln"]))
    assert "not for the message" not in str(raised.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "my.mln: error: cannot read the file"),
        ('p("a").\np("é").'.encode("cp1252"), "my.mln:2: error: this is not UTF-8"),
        ('p("a").'.encode("utf-16"), "my.mln:1: error: this is not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read(tmp_path, content, message):
    if content:
        (tmp_path / "my.mln").write_bytes(content)
    with pytest.raises(RolelogicError, match=message):
        read_sources([tmp_path / "my.mln"])
