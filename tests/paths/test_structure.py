import pytest

from rolelogic.errors import RolelogicError
from rolelogic.paths.chart import chart
from rolelogic.paths.structure import LONGEST, load_structure

SYMBOL = "\nSYMBOL: /\\S+/\n"


@pytest.mark.parametrize(
    ("name", "parses"),
    [("unigram", 16), ("unidirectional", 16), ("bidirectional", 48), ("negative", 1)],
)
def test_parses_of_five_symbols(name, parses, every_parse):
    assert len(every_parse(load_structure(name), tuple("abcde"))) == parses


def test_item_lengths_come_from_the_lexical_rules():
    assert load_structure("negative").lengths == {"ncomponent": {1: 1.0}}
    lengths = load_structure("unigram").lengths["component"]
    assert [lengths[n] for n in (1, 2, 3)] == [0.5, 0.25, 0.125]


def test_the_chart_of_repetitions_is_quadratic_and_ends_at_the_limit():
    structure = load_structure("bidirectional")
    assert len(chart(structure, LONGEST).edges) < 3 * LONGEST**2
    assert not chart(structure, LONGEST + 1).edges
    assert not chart(structure, 0).edges


def test_a_file_saved_on_windows(tmp_path):
    file = tmp_path / "own.lark"
    file.write_text("start: a b*\na: SYMBOL\nb: SYMBOL+" + SYMBOL, "utf-8-sig", newline="\r\n")
    assert ("start", ("a", "b+")) in load_structure(file).rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start: a\na: SYMBOL*", r"own.lark:2: .*a can match nothing"),
        ("start: a SYMBOL\na: SYMBOL", r"own.lark:1: .*a rule of their own"),
        ('start: a\na: "of"', r"own.lark:2: .*no other terminal"),
        ("start: a | b\na: start\nb: SYMBOL", "form a cycle"),
        ("start: missing", "missing"),
        ("start: a\na: (SYMBOL", r"own.lark:2: .*not a Lark grammar"),
        ("path: SYMBOL", "start"),
    ],
)
def test_faults(tmp_path, text, message):
    (tmp_path / "own.lark").write_text(text + SYMBOL)
    with pytest.raises(RolelogicError, match=message):
        load_structure(tmp_path / "own.lark")


def test_a_missing_file(tmp_path):
    with pytest.raises(RolelogicError, match="cannot read the file"):
        load_structure(tmp_path / "none.lark")
