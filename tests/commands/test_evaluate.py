import argparse
from itertools import product

import pytest

from rolelogic.commands import evaluate
from rolelogic.commands.main import main
from rolelogic.errors import RolelogicError
from rolelogic.formats import brat_role_writer, conll, jsonl, props

GOLD = """\
d 0 0 TNF   NN  (TOP(S(NP*) -    -       (ARG0*)
d 0 1 binds VBZ (VP*        bind bind.01 (V*)
d 0 2 p50   NN  (NP*))))    -    -       (ARG1*)
"""


def run(capsys, *paths):
    parser = argparse.ArgumentParser()
    evaluate.configure(parser)
    assert evaluate.run(parser.parse_args(map(str, paths))) == 0
    return capsys.readouterr().out


def row(output, name):
    return next(line.split()[1:] for line in output.split("\n") if line.split()[:1] == [name])


def save(folder, text):
    (document,) = conll.read(text.split("\n"), "d")
    (folder / "brat").mkdir(parents=True)
    brat_role_writer.BRAT.unpack([brat_role_writer.BRAT.write(document)], folder / "brat")
    (folder / "conll").write_text(text)
    (folder / "props").write_text("\ufeff" + props.write(document.sentences[0]), newline="\r\n")
    (folder / "jsonl").write_text(jsonl.write(document.sentences[0]))
    return folder


@pytest.mark.parametrize(
    ("left", "right"), list(product(["conll", "props", "jsonl", "brat"], repeat=2))
)
def test_any_format_on_either_side(tmp_path, capsys, left, right):
    gold = save(tmp_path / "gold", GOLD) / left
    predicted = save(tmp_path / "predicted", GOLD.replace("(ARG1*)", "*")) / right
    if {left, right} == {"props", "brat"}:
        with pytest.raises(RolelogicError, match="props have no words"):
            run(capsys, gold, predicted)
    else:
        output = run(capsys, gold, predicted)
        assert row(output, "Overall") == ["1", "0", "1", "100.00", "50.00", "66.67"]


@pytest.mark.parametrize("text", ["", "TNF binds p50.", "(S (NN TNF) (VBZ binds))"])
def test_a_file_without_roles(tmp_path, capsys, text):
    (tmp_path / "x").write_text(text)
    with pytest.raises(RolelogicError, match="holds no roles"):
        run(capsys, tmp_path / "x", tmp_path / "x")


def test_an_empty_props_file(tmp_path, capsys):
    (tmp_path / "x.props").touch()
    with pytest.raises(RolelogicError, match="holds no roles"):
        run(capsys, tmp_path / "x.props", tmp_path / "x.props")


def test_brat_of_another_text(tmp_path, capsys):
    gold, other = save(tmp_path / "a", GOLD), save(tmp_path / "b", GOLD.replace("p50", "DNA"))
    with pytest.raises(RolelogicError, match="lacks 1 word"):
        run(capsys, gold / "conll", other / "brat")


def test_the_official_table(shared, capsys):
    folder = shared / "scorers/roles"
    output = run(capsys, folder / "gold.props", folder / "system.props")
    assert output.startswith((folder / "expected.txt").read_text())
    by_class = run(capsys, shared / "corpora/ewt/dev.conll", folder / "system.props")
    assert row(by_class, "Verbal") == row(output, "Overall")


def test_the_report_does_not_replace_a_side(tmp_path, capsys):
    (tmp_path / "a.props").write_text("bind (V*)\n")
    side = str(tmp_path / "a.props")
    assert main(["evaluate", side, side, "-o", side]) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert (tmp_path / "a.props").read_text() == "bind (V*)\n"
