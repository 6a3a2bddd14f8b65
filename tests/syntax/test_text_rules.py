import doctest
import shutil
import subprocess
import sys

import pytest

from rolelogic.errors import RolelogicError
from rolelogic.rule_files import library
from rolelogic.syntax import text_rules
from rolelogic.syntax.text_rules import TextRules

_SEGMENT = """
import sys
from pathlib import Path
from rolelogic import rule_files
rule_files.library = lambda: Path(sys.argv[1])
from rolelogic.syntax.document import Document
from rolelogic.syntax.lemmas import lemma
from rolelogic.syntax.parser import segment
(sentences,) = segment([Document("a", "See Sect. B for phospho-STAT3.")])
print([s.words for s in sentences], lemma("zzlets", "NNS"))
"""


def test_the_example_in_the_docstring():
    assert doctest.testmod(text_rules) == (0, 1)


def test_an_edit_to_the_files_changes_words_sentences_and_lemmas(tmp_path):
    def result():
        command = [sys.executable, "-c", _SEGMENT, tmp_path]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    folder = shutil.copytree(library() / "text", tmp_path / "text")
    assert result() == "[['See', 'Sect', '.'], ['B', 'for', 'phospho', '-', 'STAT3', '.']] zzlet"
    for name, old, new in [
        ("words", "anti auto", "phospho anti auto"),
        ("words", "al approx", "Sect al approx"),
        ("lemmas", "[endings.noun]", "[endings.noun]\n'lets$' = 'ling'"),
    ]:
        path = folder / f"{name}.toml"
        path.write_text("\ufeff" + path.read_text("utf-8-sig").replace(old, new), "utf-8")
    assert result() == "[['See', 'Sect.', 'B', 'for', 'phospho-STAT3', '.']] zzling"


def test_a_list_stands_for_its_words_as_they_are_written():
    text = "[lists]\na = 'e.g c++'\nnone = ''\n[patterns]\nb = '{a} # why'\nc = 'x{b}y | {none}'"
    pattern = TextRules.parse(text, "t").pattern("c")
    found = [text for text in ("xe.gy", "xc++y", "xeagy", "xe.g", "") if pattern.fullmatch(text)]
    assert found == ["xe.gy", "xc++y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[lists]\na = b", r"this is not TOML: .*line 2"),
        ("[lists]\na = ['b']", r"\[lists\] is needed"),
        ("[lists]\n[patterns]\nb = ''", r"a is missing; add it under \[patterns\]"),
        ("[lists]\n[patterns]\na = '{c}'", "c is missing"),
        ("[lists]\n[patterns]\na = '{b}'\nb = '{a}'", "the pattern a contains itself"),
        ("[lists]\n[patterns]\na = '(b'", "the pattern a is no regular expression: missing \\)"),
    ],
)
def test_a_fault_names_the_file_and_the_entry(text, message):
    with pytest.raises(RolelogicError, match=f"^my.toml: error: {message}"):
        TextRules.parse(text, "my.toml").pattern("a")
