"""A model from a stranger reads and writes only in its own folder."""

import json
import os
from pathlib import Path

import pytest

from rolelogic.commands.main import main
from rolelogic.errors import RolelogicError
from rolelogic.models.folder import ModelFolder

PROGRAM = "Rains(day)\nWet(day)\nRains(d) => Wet(d)\n"


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("private").mkdir()
    Path("private/notes").write_text("not for the model")
    Path("model/mined").mkdir(parents=True)
    Path("model/model.mln").write_text(PROGRAM)
    name_rules("model.mln")
    Path("a.db").write_text("Rains(Mon)\nWet(Mon)\n")


def name_rules(*rules):
    manifest = {"format": 1, "task": "markov logic", "rules": rules}
    Path("model/manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("name", ["../private/notes", "../model/model.mln", "model.mln", "a\0b"])
def test_the_manifest_names_only_files_below_it(name):
    name_rules(os.path.abspath(f"model/{name}") if name == "model.mln" else name)
    with pytest.raises(RolelogicError, match="leads outside the model"):
        ModelFolder.open("model")


@pytest.mark.parametrize(
    "name", ["manifest.json", "model.mln", "weights.npz", "mined/Theme.pcfg", "mined/model.mln"]
)
def test_no_link_is_followed_out_of_the_folder(name):
    Path("model", name).unlink(missing_ok=True)
    Path("model", name).symlink_to(Path("private/notes").absolute())
    with pytest.raises(RolelogicError, match=f"'{name}' leads outside the model"):
        ModelFolder.open("model")


def test_the_folder_may_be_a_link_and_hold_links_within_itself():
    Path("model/same.mln").symlink_to("model.mln")
    name_rules("same.mln")
    Path("link").symlink_to("model")
    assert [file.text for file in ModelFolder.open("link").sources().files] == [PROGRAM]


def test_a_pipe_is_refused_before_it_can_block():
    os.mkfifo("model/weights.npz")
    with pytest.raises(RolelogicError, match="a pipe or a device"):
        ModelFolder.open("model")


def test_training_writes_through_no_link(capsys):
    Path("program.mln").write_text(PROGRAM)
    Path("more.mln").write_text("1.0 Wet(d)\n")
    Path("out").mkdir()
    Path("out/added").symlink_to("../private")
    options = ["--model", "program.mln", "--rules", "more.mln", "--query", "Wet", "-o", "out"]
    assert main(["train", "a.db", *options]) == 1
    assert "'added/1/more.mln' leads outside" in capsys.readouterr().err
    assert os.listdir("private") == ["notes"]
