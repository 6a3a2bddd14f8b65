import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rolelogic.rule_files import library
from rolelogic.runs import batches, journal, run

TREE = "(S (NP (NN IL-{})) (VP (VBZ binds) (NP (PRP it))))\n"
STATE = Path(".out.unfinished/state.json")
COMMAND = ["label", "in", "--format", "tsv", "--jobs", "1"]


@pytest.fixture
def interrupt(cli, monkeypatch):
    """Makes two files with bad records; runs a command until Ctrl-C in its nth batch."""
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 150)
    monkeypatch.setattr(journal, "_EVERY", 0)
    Path("in").mkdir()
    for name in "ab":
        texts = (
            {"id": f"{name}{k}", "text": f"IL-{k} activates STAT{k}.", "x": "y" * 300}
            for k in range(12)
        )
        lines = list(map(json.dumps, texts))
        lines[3] = "{broken"
        Path(f"in/{name}.jsonl").write_text("\n".join(lines))

    def until(n, *arguments):
        calls, note = iter(range(1, 1000)), journal.Journal.note

        def note_or_stop(self, messages):
            note(self, messages)
            if next(calls) == n:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(journal.Journal, "note", note_or_stop)
            status, _, err = cli(*arguments, "-o", "out")
        assert status == 130 and "go on with --resume" in err

    return until


def contents(path):
    path = Path(path)
    return {p.name: p.read_bytes() for p in path.iterdir()} if path.is_dir() else path.read_bytes()


@pytest.mark.parametrize(
    "more",
    [[], ["--format", "html"], *(["--model", "events", "--format", f] for f in ("brat", "table"))],
)
def test_a_resumed_run_gives_the_bytes_of_an_unbroken_one(cli, interrupt, more):
    assert cli(*COMMAND, *more, "-o", "whole")[0] == 3
    interrupt(2, *COMMAND, *more)
    interrupt(3, *COMMAND, *more, "--resume")
    assert not Path("out").exists()
    with open(STATE.with_name("output"), "ab") as file:
        file.write(b"half a batch, written after the last checkpoint")
    status, _, err = cli(*COMMAND, *more, "-o", "out", "--resume")
    assert status == 3 and "resuming after" in err and "2 record(s) were skipped" in err
    assert "a.jsonl" not in err
    assert contents("out") == contents("whole")
    assert contents("out.skipped") == contents("whole.skipped")
    assert not STATE.parent.exists()


def test_a_change_is_refused_and_costs_nothing(cli, interrupt):
    shutil.copytree(library() / "roles", "m")
    Path("my.mln").write_text('#include "more.mln"')
    Path("more.mln").write_text("// one")
    command = [*COMMAND, "--model", "m", "--rules", "my.mln"]
    interrupt(2, *command)
    changes = [("in/a.jsonl", "input"), ("in/b.jsonl", "input")]
    changes += [("more.mln", "rules"), ("m/weights.npz", "model")]
    for name, part in changes:
        old = Path(name).read_bytes()
        Path(name).write_bytes(old.replace(b"IL", b"Il") if part == "input" else old + b" ")
        status, _, err = cli(*command, "-o", "out", "--resume")
        assert status == 1 and f"a change in the {part};" in err
        Path(name).write_bytes(old)
    assert "change in the options" in cli(*command, "-o", "out", "--resume", "--format", "jsonl")[2]
    assert "resuming after" in cli(*command, "-o", "out", "--resume")[2]


def test_a_forgotten_resume_does_not_cost_a_long_run(cli, interrupt, monkeypatch):
    interrupt(2, *COMMAND)
    monkeypatch.setattr(run, "_PRECIOUS", 3)
    status, _, err = cli(*COMMAND, "-o", "out")
    assert status == 1 and "add --resume" in err and STATE.exists()


def test_a_planted_journal_writes_nowhere_else(cli, interrupt):
    interrupt(2, *COMMAND, "--format", "brat")
    with open(STATE.with_name("output"), "r+b") as file:
        file.write(b'["a", 0, {".txt": "", "/../../../planted": ""}]\n')
    status, _, err = cli(*COMMAND, "--format", "brat", "-o", "out", "--resume")
    assert status == 1 and "damaged" in err and not Path("planted").exists()


def test_a_planted_link_is_not_written_through(cli):
    Path("a.mrg").write_text(TREE)
    Path("mine").write_text("kept")
    STATE.parent.mkdir()
    STATE.with_name("output").symlink_to("../mine")
    assert cli("label", "a.mrg", "-o", "out")[0] == 1 and Path("mine").read_text() == "kept"


def test_resume_needs_files(cli):
    Path("a.mrg").write_text(TREE)
    assert "--resume needs -o" in cli("label", "a.mrg", "--resume")[2]
    assert "--resume needs -o" in cli("label", "-", "-o", "out", "--resume")[2]


def test_a_full_disk_and_then_kill_9(cli):
    Path("in").write_text("".join(map(TREE.format, range(6000))))
    assert cli(*COMMAND, "-o", "whole")[0] == 0
    Path("out").write_text("old")
    command = [sys.executable, "-m", "rolelogic", *COMMAND, "-o", "out", "--resume"]
    limit = (os.path.getsize("whole") * 2 // 5,) * 2
    full = subprocess.run(
        command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
        capture_output=True,
        text=True,
    )
    assert full.returncode == 1 and "cannot write here" in full.stderr
    assert "Traceback" not in full.stderr
    before = STATE.read_text()
    with subprocess.Popen(command) as process:
        while process.poll() is None and STATE.read_text() == before:
            time.sleep(0.005)
        process.send_signal(signal.SIGSTOP)
        assert "another run is writing" in cli(*COMMAND, "-o", "out", "--resume")[2]
        process.kill()
    assert Path("out").read_text() == "old"
    status, _, err = cli(*COMMAND, "-o", "out", "--resume")
    assert status == 0 and "resuming after" in err and contents("out") == contents("whole")
