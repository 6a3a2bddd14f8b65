import gzip
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rolelogic.commands.main import main

EXAMPLES = Path(__file__).parents[2] / "examples"
SMOKERS = """
Friends(person, person)
Smokes(person)
Cancer(person)
1.5 Smokes(x) => Cancer(x)
1.1 Friends(x, y) => (Smokes(x) <=> Smokes(y))
-0.25 Cancer(x)
"""
FRIENDS = "Friends(Ann, Bob)\nSmokes(Ann)\n!Friends(Cy, Ann)\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def infer(run):
    def command(program, evidence, query, *options, verb="infer"):
        Path("p.mln").write_text(program)
        Path("e.db").write_text(evidence)
        status, out, err = run(verb, "p.mln", "e.db", "--query", query, *options)
        return (out.splitlines(), err) if status == 0 else (None, err)

    return command


def test_atoms_cost_and_proof(infer):
    atoms, err = infer(SMOKERS, FRIENDS, "Smokes,Cancer")
    assert atoms == ["Cancer(Ann)", "Cancer(Bob)", "Smokes(Ann)", "Smokes(Bob)"]
    assert err.splitlines()[-1] == "cost 0.5, bound 0.5, optimal"
    assert infer(SMOKERS, FRIENDS, "Smokes", "--inferred-only")[0] == ["Smokes(Bob)"]
    assert infer(SMOKERS, FRIENDS, "Smokes(Bob), Cancer(Cy)")[0] == ["Smokes(Bob)"]


def test_alchemy_closes_what_has_evidence_and_tuffy_what_is_starred(infer):
    both = ["Cancer(Ann)", "Cancer(Bob)"]
    starred = SMOKERS.replace("Friends(person", "*Friends(person")
    assert infer(SMOKERS, FRIENDS, "Cancer")[0] == both[:1]
    assert infer(SMOKERS, FRIENDS, "Cancer", "--open", "Smokes")[0] == both
    assert infer(SMOKERS, FRIENDS + "?Smokes(Bob)", "Cancer")[0] == both
    assert infer(SMOKERS, FRIENDS + "?Smokes(Cy)", "Cancer")[0] == both[:1]
    assert infer(starred, FRIENDS, "Cancer")[0] == both
    assert infer(starred, FRIENDS, "Cancer", "--closed", "Smokes")[0] == both[:1]


@pytest.mark.parametrize(
    ("program", "evidence", "expected"),
    [
        ("d = {1, ..., 4}\nP(d)\n1 x > 2 => P(x)\n-.5 P(x)", "", "P(3) P(4)"),
        ("d = {1,...,3}\nP(d)\n1 greaterThan(x, 2) <=> P(x)", "", "P(3)"),
        ("d = {1,...,3}\nP(d)\nP(1).\n2 P(x) ^ y = x + 2 => P(y)\n-1 P(x)", "", "P(1) P(3)"),
        ("d = {A, 7,\n 3rd}\nP(d)\n1 P(7)\n1 P(3rd)\n-1e-1 P(x)", "", "P(3rd) P(7)"),
        ("d = {A, B}\nP(d)\n1 x != A => P(x)\n-0.1 P(x)\n0 P(A)", "", "P(B)"),
        ("d = {A, B, C}\nP(d!)\n1 P(A)\n2 P(B)", "", "P(B)"),
        ("P(d)\n1 P(D_-B_Weissman)\n1 P(O'Neil)", "", "P(D_-B_Weissman) P(O'Neil)"),
        ("P(d)\nQ(d)\n1 Q(x) => P(x)", 'Q("a, b")  Q(J._Doe) // x', 'P(J._Doe) P("a, b")'),
        ("P(d)\nQ(d)\n1 Q(x) => P(x)", "Q(007)\r\n/* Q(1)\n*/Q(7)\r\n", "P(007) P(7)"),
        ("P(d)\nQ(d)\n1 *Q(x) ^ P(x)\n-0.9 P(x)", "Q(A)\n!Q(B)", "P(A) P(B)"),
        ("P(d)\nQ(d)\n*Q(x) => P(x).", "Q(A)\n!Q(B)", "P(A) P(B)"),
        ("P(d)\nR(d, d)\n1 P(x) <=> Exist y R(x, y)", "R(A, B)", "P(A)"),
        ("P(d)\nR(d, d)\n1 P(x) <=> forall y !R(x, y)", "R(A, B)", "P(B)"),
        ("P(D)\n*R(D, D)\n1 R(x, y), [x != y] => P(x)\n-.1 P(x)", "R(A, A)\nR(B, A)", "P(B)"),
        ("P(d)\n*Q(d)\n1 !Q(x) v P(x) v [x = A]\n-.1 P(x)", "Q(A)\nQ(B)", "P(B)"),
        ("P(d)\n1.79769e+308 P(A)\n-5 P(x)", "", "P(A)"),
        ('P(d)\nQ(d)\n1 Q(x) => P(x)\n1 P("bo")', "Q(al)", 'P(al) P("bo")'),
        ("P(d)\n*Age(d, a)\n1 Age(x, n) ^ n > 3 => P(x)", "", ""),
        ("d = {1,...,200}\nP(d)\nUnused(d, d, d)\n1 P(7)", "", "P(7)"),
        ("P (d)\nv1(d)\n*has-v(d)\n1 (!has-v(v))v P(v)v v1(v)\n-1 v1(x)", "has-v(A)", "P(A)"),
        ("P(number)\n1. P(One)", "", "P(One)"),
        ("P(d)\nR(d, d)\nS(x) :- R(x, y), R(y, x).\n1 S(x) => P(x)", "R(A, A)\nR(B, A)", "P(A)"),
        ("P(d)\n1 P(A)\n2 P(B)\n|P(x)| <= 1.", "", "P(B)"),
        ("hidden P(d)\nn(d, float!)\n1 n(x, s) => P(x) scaled by s", "n(A, 2)\nn(B, -1)", "P(A)"),
        (
            "P(d)\n"
            + "".join(f"{k % 2 - 0.5} P(C{k})\n" for k in range(18))
            + "-.6 P(x)\n.2 P(C3)",
            "",
            "P(C3)",
        ),
    ],
)
def test_notation(infer, program, evidence, expected):
    atoms, err = infer(program, evidence, "P")
    assert atoms is not None, err
    assert " ".join(atoms) == expected


def test_includes_and_gzip(run):
    Path("p.mln").write_text('#include "more.mln"\n#include "own.db"\n1 Q(x) => P(x)')
    Path("more.mln").write_text("P(d)\n*Q(d)")
    Path("own.db").write_text("Q(A)")
    Path("e.db.gz").write_bytes(gzip.compress(b"Q(B)"))
    Path("query.db").write_text("P(x)\n//Q")
    assert run("infer", "p.mln", "e.db.gz", "-q", "query.db")[:2] == (0, "P(A)\nP(B)\n")


@pytest.mark.parametrize(
    ("program", "evidence", "message"),
    [
        ("P(d)\nd MotherOf(d)", "", "p.mln:2:1: error: functions are not supported"),
        ("P(d)\n1 P(MotherOf(x))", "", "p.mln:2:5: error: functions are not supported"),
        ("P(d)\nEXIST! x P(x).", "", "EXIST! is not supported"),
        ("P(d name)", "", "named arguments are not supported"),
        ("P(d)\n1 Q(x)", "", "p.mln:2:3: error: unknown predicate Q/1"),
        ("P(d)\n1 P(x) v y = z", "", "unsafe variable y"),
        ("*P(d)", "", "the query predicate P has a closed world"),
        ("p(d)", "", "no predicate P; did you mean p?"),
        ("P(d)", "P(A)\n0.8 P(B)", "e.db:2: error: soft evidence is not supported"),
        ("P(d)", "A = MotherOf(B)", "e.db:1: error: functions are not supported"),
        ("P(d)", "P(A, B)", "e.db:1: error: P takes 1 argument, not 2"),
        ("P(d)", "P(A,)", "e.db:1: error: expected an atom"),
        ("P(d)", "P(A)\n!P(A)", "e.db:2: error: P(A) is given as both true and false"),
        ("P(d)", "Q(A)", "e.db:1: error: unknown predicate Q"),
        ("P(d)\n1 P(B)\nP(A).\n!P(x).", "", "together:\n  p.mln:3: P(A).\n  p.mln:4: !P(x).\n"),
        (
            "P(d)\n*Q(d)\n!Q(x).",
            "Q(A)",
            "together:\n  p.mln:3: !Q(x).\n    the evidence alone breaks !Q(A)",
        ),
        ("P(d!)", "P(A)\nP(B)", "p.mln:1: P(d!)"),
        ("d = {1,...,200}\nP(d, d, d)", "", "p.mln:2:1: error: P has 8,000,000 atoms"),
        (
            "d = {1,...,100}\nP(d, d)\n1 P(a, b) v P(c, d) v P(e, f)",
            "",
            "p.mln:3:1: error: this formula is too large to ground: it has about 1,000,000,000,000",
        ),
    ],
)
def test_refusals(infer, program, evidence, message):
    atoms, err = infer(program, evidence, "P")
    assert atoms is None
    assert message in err


def test_train_then_infer_explain_ground_and_check(run):
    program, labelled, new = (
        EXAMPLES / "papers" / name for name in ("papers.mln", "labelled.db", "unlabelled.db")
    )
    status, out, err = run("check", program)
    assert (status, err.count("needs training")) == (0, 2)
    assert run("train", labelled, "--model", program, "--query", "Topic", "-o", "m")[0] == 0
    assert run("check", "m", "--strict")[0] == 0
    assert "Topic(N4, Botany)\n" in run("infer", "m", new)[1]
    out = run("explain", new, "--model", "m", "--why-not", "Topic", "N4, Geology")[1]
    assert out.startswith("Topic(N4, Geology) is false")
    assert "papers.mln:17  Cites(N4, N3) => (Topic(N4, Geology) <=> Topic(N3, Geology))" in out
    out = run("ground", program, new, "--query", "Topic", "--summary")[1]
    assert "Topic: open, 18 to decide" in out
    status, _, err = run("label", new, "--model", "m")
    assert status == 1
    assert "Traceback" not in err


def test_check_reports_every_fault_of_a_program(run):
    Path("p.mln").write_text("*word(t)\nP(t)\n1 word(x) => Pp(x)\n1 P(x, x)\n1 P(x) & P(y)")
    assert run("check", "p.mln")[:2] == (1, "p.mln: 3 errors, 0 warnings\n")


def test_the_entity_resolution_example(run):
    folder = EXAMPLES / "duplicates"
    _, out, _ = run("infer", folder / "duplicates.mln", folder / "customers.db", "-q", "Same")
    pairs = [pair for pair in re.findall(r"R(\d), R(\d)", out) if pair[0] < pair[1]]
    assert list(map("".join, pairs)) == ["12", "13", "23", "56"]


@pytest.mark.parametrize(
    ("name", "query", "cost"), [("rc", "category", 5141.24), ("lp-uwcse", "advisedBy", 17439.86)]
)
def test_tuffys_samples(run, shared, name, query, cost):
    folder = shared / "corpora" / "mln" / name
    files = folder / "prog.mln", folder / "evidence.db"
    _, _, err = run("infer", *files, "-q", query, "--time-limit", "300")
    assert float(re.search(r"cost ([\d.]+)", err)[1]) == pytest.approx(cost, abs=0.01)


@pytest.mark.parametrize("ending", ["interrupted", "time limit"])
def test_a_search_that_is_cut_short_gives_a_lawful_world(tmp_path, ending):
    """Colouring a dense graph with too few colours, which no solver closes in seconds."""
    draw = random.Random(0)
    edges = [(a, b) for a in range(120) for b in range(a) if draw.random() < 0.2]
    (tmp_path / "p.mln").write_text(
        "c = {R, G, B}\n*Edge(n, n)\nHas(n, c!)\n1 Edge(x, y) ^ Has(x, c) => !Has(y, c)"
    )
    (tmp_path / "e.db").write_text("".join(f"Edge({a}, {b})\n" for a, b in edges))
    command = [sys.executable, "-m", "rolelogic", "infer", "p.mln", "e.db", "-q", "Has"]
    command += ["--time-limit", "60" if ending == "interrupted" else "6"]
    start = time.monotonic()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        if ending == "interrupted":
            next(line for line in process.stderr if "best so far" in line)
            process.send_signal(signal.SIGINT)
        out, err = process.stdout.read(), process.stderr.read()
    assert time.monotonic() - start < 30
    assert process.returncode == (130 if ending == "interrupted" else 0)
    assert ending in err
    assert "optimal" not in err
    colours = dict(re.findall(r"Has\((\d+), (\w)\)", out))
    assert len(colours) == len(out.splitlines()) == 120
    clashes = sum(colours[str(a)] == colours[str(b)] for a, b in edges)
    assert f"cost {clashes}, " in err
