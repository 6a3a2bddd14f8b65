import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from rolelogic.grounding.compiler import compile_program
from rolelogic.language.checker import check
from rolelogic.language.sources import Sources
from rolelogic.models import checked


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives the facts of `f`, and whether the rules had to be checked."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checked, "user_cache_path", lambda name: tmp_path / name)
    Path("library").mkdir()
    Path("library/f.mln").write_text('f(text)\nf("a").')
    Path("m.mln").write_text('#include "f.mln"' + "\n" * 2000)

    def facts():
        sources = Sources([Path("library")])

        def read():
            sources.add_file(Path("m.mln"), Path("m.mln"))
            return sources, compile_program(check(sources))

        return checked.cached("key", read)[1].program.predicates["f"].facts, bool(sources.files)

    return facts


def test_an_edit_or_a_nearer_include_acts_on_the_next_run(load):
    assert [load(), load()] == [([("a",)], True), ([("a",)], False)]
    Path("library/f.mln").write_text('f(text)\nf("b").')
    assert load() == ([("b",)], True)
    Path("f.mln").write_text('f(text)\nf("c").')
    assert load() == ([("c",)], True)


def test_a_damaged_entry_is_replaced(load):
    load()
    (entry,) = Path("rolelogic/checked").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert [load()[1], load()[1]] == [True, False]


def test_another_process_does_not_reuse_a_programs_variable_names(program):
    rules = program("g(text, text)\nf(text)\nf(x) :- g(x, _).")
    (used,) = rules.predicates["f"].clauses[0].body.variables
    script = (
        "import pickle, sys; pickle.load(sys.stdin.buffer);"
        "from rolelogic.language.formulae import fresh; print(fresh())"
    )
    name = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(rules))
    assert int(name.split(b"#")[1]) > int(used.split("#")[1])
