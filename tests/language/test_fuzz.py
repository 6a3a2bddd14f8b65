"""No rule text gives a traceback: it is refused with a message, or it grounds and solves."""

import os
import random
import re

import pytest

from rolelogic.errors import RolelogicError
from rolelogic.grounding.bridge import PrologError
from rolelogic.language.checker import diagnose
from rolelogic.language.examples import read_examples
from rolelogic.language.sources import read_sources
from rolelogic.markov_logic import MarkovLogic

ROUNDS = int(os.environ.get("ROLELOGIC_FUZZ_ROUNDS", "120"))
PRELUDE = """type node = index
type tag = {A, B}
hidden mark(node, tag) from near within item
hidden link(node, node)
word(node, text!)
edge(node, node)
near(node, tag)
item(i) :- word(i, _).
"""
STATEMENTS = [
    'near(i, A) :- edge(i, j), !word(j, "b").',
    'stop("a").  stop("b").',
    "reach(i, j) :- edge(i, j) v (edge(i, k), reach(k, j)).",
    "chain(i, j) :- link(i, j).",
    "cached size(node, int!)",
    "size(i, n) :- word(i, w), length(w, m), n = m * 2 - 1, n < 9.",
    "degree(i, n) :- item(i), n = |edge(i, j)|.",
    'odd(w) :- word(_, w), matches(w, "^a"), concat(w, "x", u), u != "b".',
    "near(i, +t) ^ word(i, +w) => mark(i, +t)",
    '3.0 word(i, "a") => mark(i, B)',
    "-1.5 edge(i, j) ^ mark(i, t) <=> mark(j, t)",
    "item(i) => |mark(i, t)| <= 1.",
    "mark(i, A) => EXIST j (link(i, j) ^ j > i).",
    "0.5 word(i, w) ^ length(w, n) => link(i, i) scaled by n",
    "link(i, j) ^ link(j, k) => link(i, k).",
    "FORALL j (edge(1, j) => link(1, j)).",
    "hidden pick(node, tag!)",
    "mine [support = 2] near(i, +t) :- item(i), word(i, +w).",
    '// example: a b\n// must: A "a" for "b"',
    '#include "other.mln"',
]
ALCHEMY_PRELUDE = "*word(node, tag)\nedge(node, node)\nlink(node, node)\nmark(node, tag!)\n"
ALCHEMY = [
    "tag = {A, B}",
    "node = {1, ..., 3}",
    "1.5 word(i, t) => mark(i, t)",
    "-0.5 edge(i, j), mark(i, t) <=> mark(j, t)",
    "2 *edge(i, j) => link(i, j)",
    "word(i, +t) => mark(i, +w)",
    "link(i, j) ^ link(j, k) => link(i, k).",
    "1 EXIST j link(i, j) v [i = 2]",
    "0.5 greaterThan(i, j) ^ i + 1 != j => !link(i, j)",
    'mark(1, "A").',
    "near(i) :- edge(i, j), |edge(j, k)| > 0.",
]
EVIDENCE = [
    "word(1, A)",
    'word(2, "b c")',
    "edge(1, 2)",
    "!edge(2, 1)",
    "?edge(2, 2)",
    "link(1, 1)",
]
_TOKEN = re.compile(r'"[^"]*"|\d+\.\d+|\w+|:-|<=>|=>|[<>!]=|\n|\S')
PIECES = [t for s in STATEMENTS for t in _TOKEN.findall(s)]
PIECES += [*"\"\\'“γ∀¬\0\r\t\x0c\u2028\ufeff{}[]%/_0", "/*", "*/", "//", "1e999", "2.5", "9" * 30]


def kind(token):
    known = token in ("word", "edge", "link", "mark", "near", "item", "length", "concat")
    return "name" if known else "term" if re.fullmatch(r'[a-zAB_]|".*|[\d.]*\d', token) else "sign"


def mutated(rng, statement, pieces=PIECES):
    """Most changes keep to a token's kind, so that they get past the parser."""
    tokens = _TOKEN.findall(statement)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        at, roll = rng.randrange(len(tokens)), rng.random()
        if roll < 0.7:
            tokens[at] = rng.choice([p for p in pieces if kind(p) == kind(tokens[at])])
        elif roll < 0.85:
            tokens.insert(at, rng.choice(pieces))
        else:
            tokens[at] = ""
    return " ".join(tokens).replace("# include", "#include").replace("/ /", "//")


@pytest.mark.parametrize("seed", range(3))
def test_no_rule_text_gives_a_traceback(seed, solve):
    rng = random.Random(seed)
    refused = 0
    for _ in range(ROUNDS):
        lines = [mutated(rng, s) for s in rng.sample(STATEMENTS, rng.randint(1, 3))]
        text = PRELUDE + "\n".join(lines + lines[-1:] * rng.choice([0, 0, 0, 8]))
        try:
            sources = read_sources(texts={"fuzz.mln": text})
            found = diagnose(sources, {"word": (), "edge": ()})
            if sources.statements:
                found += read_examples(sources.statements[0].place.source)[1]
            assert all(re.match(r"fuzz\.mln:\d+:\d+: ", str(d)) for d in found)
            solve(text, word=[(1, "a"), (2, "b")], edge=[(1, 2), (2, 1)])
        except Exception as error:
            if not isinstance(error, RolelogicError) or isinstance(error, PrologError):
                error.add_note(text.removeprefix(PRELUDE))
                raise
            refused += 1
    assert ROUNDS / 10 < refused < ROUNDS * 9 / 10


def test_no_program_of_alchemys_gives_a_traceback(tmp_path):
    pieces = [token for line in ALCHEMY + EVIDENCE for token in _TOKEN.findall(line)] + PIECES[-20:]
    program, evidence, solved = tmp_path / "a.mln", tmp_path / "a.db", 0
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        rules = [_rejoined(mutated(rng, s, pieces)) for s in rng.sample(ALCHEMY, rng.randint(1, 3))]
        facts = [*rng.sample(EVIDENCE, 3), mutated(rng, rng.choice(EVIDENCE), pieces)]
        program.write_text(ALCHEMY_PRELUDE + "\n".join(rules + rules[-1:] * rng.choice([0, 0, 8])))
        evidence.write_text("\n".join(facts))
        try:
            network = MarkovLogic(program)
            network.ground(evidence, "mark,link")
            network.infer(evidence, "mark,link").explain()
            solved += 1
        except Exception as error:
            if not isinstance(error, RolelogicError) or isinstance(error, PrologError):
                error.add_note("\n".join([f"seed {seed}", *rules, *facts]))
                raise
    assert ROUNDS / 10 < solved < ROUNDS * 9 / 10


def _rejoined(text):
    return text.replace(". . .", "...").replace(" (", "(").replace("* ", "*").replace("- ", "-")
