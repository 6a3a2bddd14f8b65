"""Against a real scheduler and two workers on loopback, which work in a folder of their own."""

import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from rolelogic.rule_files import library
from rolelogic.runs import batches, journal

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Left to itself, Dask may look for its own address by connecting to a public one.
START = """
import runpy, sys
def only_loopback(event, arguments):
    if event == "socket.connect" and arguments[1][0] != "127.0.0.1":
        raise OSError("only loopback")
sys.addaudithook(only_loopback)
runpy.run_module("distributed.cli." + sys.argv.pop(1), run_name="__main__")
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and the processes of the workers."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-c", START, *arguments, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder))
            stack.callback(process.kill)
            return process

        scheduler = start("dask_scheduler", "--port", "0", "--scheduler-file", "s.json")
        file = folder / "s.json"
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        options = ["--no-nanny", "--nthreads", "2", "--local-directory", "."]
        workers = [start("dask_worker", address, *options) for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_the_model_the_rules_and_the_annotation_travel(cli, cluster):
    shutil.copytree(library() / "events", "m")
    Path("in").mkdir()
    Path("in/a.txt").write_text("TNF induces the phosphorylation of STAT3.")
    Path("in/a.a1").write_text("T7\tProtein 0 3\tTNF\nT9\tProtein 35 40\tSTAT3\n")
    Path("in/a.a2").write_text(
        "T10\tPositive_regulation 4 11\tinduces\nT11\tPhosphorylation 16 31\tphosphorylation\n"
    )
    Path("names.tsv").write_text("STAT3\tProtein\tHGNC:11364\n")
    options = ["--model", "m", "--given-triggers", "--dictionary", "names.tsv", "--format"]
    for more in (["html"], ["table"], ["bionlp", "-o", "out"]):
        command = ["label", "in", *options, *more]
        there = cli(*command, "--cluster", cluster[0])
        assert there[::2] == (0, "")
        if "out" in more:
            assert "Theme:T9" in Path("out/a.a2").read_text()
        else:
            assert there == cli(*command) and "HGNC:11364" in there[1]


def test_a_worker_killed_on_the_way_changes_nothing(cli, cluster, monkeypatch):
    address, workers = cluster
    tree = "(S (NP (NN IL-{})) (VP (VBZ binds) (NP (PRP it)) (PP (IN after) (NP (NN lysis)))))\n"
    Path("a.mrg").write_text("".join(map(tree.format, range(4000))))
    Path("my.mln").write_text('3.0 sibling(p, i) ^ firstword(i, "after") => role(p, i, "LATER")')
    command = ["label", "a.mrg", "--rules", "my.mln", "--format", "tsv", "--jobs", 1]
    assert cli(*command, "-o", "here")[0] == 0
    save = journal.Journal.save

    def save_and_kill(self, basis, progress):
        save(self, basis, progress)
        if progress.documents == 3:
            workers[0].kill()

    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1000)
    monkeypatch.setattr(journal.Journal, "save", save_and_kill)
    assert cli(*command, "-o", "there", "--cluster", address)[0] == 0
    assert workers[0].wait(5) == -9
    assert Path("there").read_text() == Path("here").read_text()
    assert Path("there").read_text().count("LATER") == 4000


def test_no_scheduler(cli, monkeypatch):
    monkeypatch.setattr("rolelogic.models.cluster._CONNECTING", 0.2)
    Path("a.txt").write_text("TNF binds it.")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        status, _, err = cli("label", "a.txt", "--cluster", f"127.0.0.1:{silent.getsockname()[1]}")
    assert status == 1 and "no Dask scheduler answers" in err
