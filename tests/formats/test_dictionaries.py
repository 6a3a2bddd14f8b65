from dataclasses import replace

import pytest

from rolelogic.errors import RolelogicError
from rolelogic.formats import dictionaries, plain
from rolelogic.syntax.document import Entity


@pytest.fixture
def names(tmp_path):
    lines = ["name\ttype\tidentifier", "# a note", "IL-2\tProtein\tA", "IL-2 receptor\tProtein\tB"]
    lines += ["WAS\tProtein", "aspirin\tChemical\tC", "Aspirin\tDrug\tD", ""]
    (tmp_path / "names.tsv").write_text("\n".join(lines))
    return dictionaries.read([tmp_path / "names.tsv"])


def test_the_longest_name_of_whole_words_and_the_case_of_short_ones(names):
    text = "ASPIRIN was on IL 2 Receptor, IL-2-induced WAS and IL-21."
    found = names.find(plain.document("a", text))
    assert [(text[e.start : e.end], e.type, e.identifier) for e in found] == [
        ("ASPIRIN", "Chemical", "C|D"),
        ("IL 2 Receptor", "Protein", "B"),
        ("IL-2", "Protein", "A"),
        ("WAS", "Protein", ""),
    ]


def test_it_overrides_a_tagger_and_yields_to_annotation(names):
    own = [Entity("Gene", 0, 4), Entity("Gene", 18, 25)]
    document = replace(plain.document("a", "IL-2 receptor and aspirin"), entities=own)
    assert [e.identifier for e in names.over(document).entities] == ["B", "C|D"]
    assert names.under(document).entities == [own[0], Entity("Gene", 18, 25, "C|D")]


def test_a_line_with_no_type_is_reported(tmp_path):
    (tmp_path / "names.tsv").write_text("TNF\tProtein\nJAK2,Protein\n")
    with pytest.raises(RolelogicError, match=r"names.tsv:2: .*a name and a type"):
        dictionaries.read([tmp_path / "names.tsv"])


@pytest.mark.parametrize(
    "saved",
    [
        '\ufeff"name"\t"type"\t"identifier"\r\n"Löf, 2"\t"Protein"\t"A"\r\n\t\t\r\n',
        'Our names,,\n,,\nName,Type,ID\n"Löf, 2",Protein,A\nName,Type,ID\n',
        "# exported today\rID;Note;Type;Name\rA;new;Protein;Löf, 2\r",
        "Lo\u0308f, 2 \t Protein\tA",
    ],
)
def test_a_dictionary_as_spreadsheets_save_it(tmp_path, saved):
    (tmp_path / "names").write_bytes(saved.encode())
    names = dictionaries.read([tmp_path / "names"])
    assert names.entries == {("löf", ",", "2"): ("Protein", "A")}
    assert len(list(names.find(plain.document("a", "Löf, 2 or Lo\u0308f, 2")))) == 2


def test_an_open_quote_swallows_no_names(tmp_path):
    (tmp_path / "names.tsv").write_text('TNF\tProtein\n"JAK2\tProtein\nSrc\tProtein\n')
    with pytest.raises(RolelogicError, match=r"names.tsv:2: .*not closed"):
        dictionaries.read([tmp_path / "names.tsv"])
