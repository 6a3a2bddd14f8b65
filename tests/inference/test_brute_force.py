"""On random programs, the engine's best world scores what the best of all worlds does.

The reference below shares nothing with the engine: it evaluates each formula for every value of
its variables, in every world.
"""

import operator
import os
import random
import re
from itertools import product

import pytest

from rolelogic import RolelogicError
from rolelogic.grounding.exclusion import exclusions
from rolelogic.inference import anytime, ledger, relaxation
from rolelogic.markov_logic import MarkovLogic

DOMAINS = {"thing": ["A", "B", "C"], "label": ["X", "Y"]}
VARIABLES = {"x": "thing", "y": "thing", "z": "thing", "r": "label", "s": "label"}
TYPES = VARIABLES | {"t": "label"}
OBSERVED = {"red": ["thing"], "near": ["thing", "thing"], "fits": ["thing", "label"]}
DERIVED = {"far": ["thing", "thing"], "leads": ["thing", "thing"]}
HIDDEN = [
    {"on": ["thing"], "tag": ["thing", "label"]},
    {"link": ["thing", "thing"]},
    {"on": ["thing"], "pair": ["label", "label", "label"]},
]
COMPARE = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    "!=": operator.ne,
}
PRELUDE = """
type thing = {A, B, C}
type label = {X, Y}
any_thing(A). any_thing(B). any_thing(C). any_label(X). any_label(Y).
red(thing)
near(thing, thing)
fits(thing, label)
size(thing, float!)
leads(x, y) :- near(x, y).
leads(x, z) :- leads(x, y), near(y, z).
far(x, y) :- any_thing(x), any_thing(y), !leads(x, y).
"""


def closure(pairs):
    pairs = set(pairs)
    while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= more
    return pairs


def subformulae(formula):
    yield formula
    for part in formula[1:]:
        if isinstance(part, tuple):
            yield from subformulae(part)


def variables(formula):
    match formula:
        case ("atom", _, terms) | ("differ", _, terms):
            return {term for term in terms if term in VARIABLES}
        case ("EXIST" | "FORALL" | "count", name, body, *_):
            return variables(body) - {name}
    return set().union(*map(variables, formula[1:]))


def text(formula, names):
    """`names` renames each counted variable, which must occur nowhere else."""
    match formula:
        case ("atom", predicate, terms):
            return f"{predicate}({', '.join(names.get(term, term) for term in terms)})"
        case ("differ", _, terms):
            return " != ".join(names.get(term, term) for term in terms)
        case ("!", body):
            return f"!({text(body, names)})"
        case ("EXIST" | "FORALL" | "count" as kind, name, body, *limit):
            own = f"{name}{len(names)}"
            inner, guard = (
                text(body, names | {name: own, own: own}),
                f"any_{VARIABLES[name]}({own})",
            )
            if kind == "count":
                plain = body[0] == "atom" and name in body[2]
                return f"|{inner if plain else f'{guard} ^ ({inner})'}| {limit[0]} {limit[1]}"
            return f"({kind} {own} {guard} {'^' if kind == 'EXIST' else '=>'} ({inner}))"
    return f"({text(formula[1], names)} {formula[0]} {text(formula[2], names)})"


def holds(formula, values, true):
    match formula:
        case ("atom", predicate, terms):
            return (predicate, *(values.get(term, term) for term in terms)) in true
        case ("differ", _, terms):
            return len({values.get(term, term) for term in terms}) == 2
        case ("!", body):
            return not holds(body, values, true)
        case ("EXIST" | "FORALL" | "count" as kind, name, body, *limit):
            each = [holds(body, values | {name: v}, true) for v in DOMAINS[TYPES[name]]]
            if kind == "count":
                return COMPARE[limit[0]](sum(each), limit[1])
            return any(each) if kind == "EXIST" else all(each)
    left, right = holds(formula[1], values, true), holds(formula[2], values, true)
    return {"^": left and right, "v": left or right, "=>": right or not left, "<=>": left == right}[
        formula[0]
    ]


class Case:
    def __init__(self, seed):
        self.random = draw = random.Random(seed)
        self.hidden = draw.choice(HIDDEN)
        self.facts = {name: self.some(types, 0.5) for name, types in OBSERVED.items()}
        self.facts["size"] = [(thing, draw.choice([-1.5, 0, 1, 2])) for thing in DOMAINS["thing"]]
        self.lines = [PRELUDE]
        self.open = []
        for name, types in self.hidden.items():
            atoms, source = self.some(types, 1), ""
            if len(types) > 1 and (len(types) > 2 or draw.random() < 0.5):
                atoms = self.facts[f"may_{name}"] = self.some(types, 0.7)
                self.lines.append(f"may_{name}({', '.join(types)})")
                source = f" from may_{name}"
            self.lines.append(f"hidden {name}({', '.join(types)}){source}")
            self.open += [(name, *row) for row in atoms]
        self.rules = []
        for atom in self.open:
            self.add(("atom", atom[0], list(atom[1:])), round(draw.uniform(-2, 2), 2), None)
        for _ in range(draw.randint(1, 4)):
            self.add_random()
        self.acyclic = "link" in self.hidden and draw.choice([None, None, "hard", 0.7])
        if self.acyclic:
            self.lines += ["up(x, y) :- link(x, y).", "up(x, z) :- up(x, y), link(y, z)."]
            self.lines.append("!up(x, x)." if self.acyclic == "hard" else "0.7 !up(x, x)")
        self.given = [atom for atom in self.open if draw.random() < 0.04]
        self.denied = [atom for atom in self.open if draw.random() < 0.04]

    def some(self, types, share):
        return [row for row in product(*map(DOMAINS.get, types)) if self.random.random() < share]

    def atom(self, signatures):
        name = self.random.choice(sorted(signatures))
        options = [
            [v for v in VARIABLES if VARIABLES[v] == t] * 3 + DOMAINS[t] for t in signatures[name]
        ]
        return ("atom", name, list(map(self.random.choice, options)))

    def formula(self, depth):
        draw = self.random
        kind = draw.choice(["atom", "!", "^", "v", "=>", "=>", "<=>", "EXIST", "FORALL", "count"])
        if depth == 0 or kind == "atom":
            if draw.random() < 0.07:
                return ("differ", "", ["x", "y"])
            return self.atom(draw.choice([self.hidden] * 3 + [OBSERVED, DERIVED]))
        body = self.formula(depth - 1)
        if kind == "!":
            return (kind, body)
        if kind.isalpha() and kind != "v":
            name = draw.choice(sorted(variables(body)) or ["x"])
            limit = (draw.choice(sorted(COMPARE)), draw.randint(0, 2)) if kind == "count" else ()
            return (kind, name, body, *limit)
        return (kind, body, self.formula(depth - 1))

    def add_random(self):
        formula = ("",)
        # A rule with one hidden atom would propose it, so those are drawn only without `from`.
        least = 2 if any(name.startswith("may_") for name in self.facts) else 1
        while sum(f[0] == "atom" and f[1] in self.hidden for f in subformulae(formula)) < least:
            formula = self.formula(self.random.randint(1, 3))
        weight = None if self.random.random() < 0.3 else round(self.random.uniform(-2, 2), 2)
        scaled = weight is not None and "x" in variables(formula) and self.random.random() < 0.3
        self.add(formula, weight, "x" if scaled else None)

    def add(self, formula, weight, scale):
        """Some variables of plain hidden atoms go unguarded, to range over their types."""
        plain = formula[0] in "v^=>" and all(f[0] == "atom" for f in formula[1:])
        unguarded = {t for f in formula[1:] if plain and f[1] in self.hidden for t in f[2]}
        guards = [f"any_{VARIABLES[v]}({v})" for v in sorted(variables(formula) - unguarded)]
        guards += [f"size({scale}, n)"] if scale else []
        line = " => ".join([*guards, text(formula, {})])
        line = f"{line}." if weight is None else f"{weight} {line}{' scaled by n' * bool(scale)}"
        self.lines.append(line)
        self.rules.append((formula, weight, scale))

    def score(self, world):
        """None where a hard formula fails."""
        if not set(self.given) <= world or world & set(self.denied):
            return None
        leads = closure(self.facts["near"])
        true = world | {(name, *row) for name in OBSERVED for row in self.facts[name]}
        pairs = product(DOMAINS["thing"], repeat=2)
        true |= {("leads" if pair in leads else "far", *pair) for pair in pairs}
        total = 0.0
        if self.acyclic:
            loops = sum(a == b for a, b in closure(atom[1:] for atom in world))
            if loops and self.acyclic == "hard":
                return None
            total -= 0.7 * loops
        for formula, weight, scale in reversed(self.rules):
            names = sorted(variables(formula))
            for row in product(*(DOMAINS[VARIABLES[name]] for name in names)):
                values = dict(zip(names, row, strict=True))
                if holds(formula, values, true):
                    total += (weight or 0) * (
                        dict(self.facts["size"])[values[scale]] if scale else 1
                    )
                elif weight is None:
                    return None
        return total

    def best(self):
        worlds = (
            {atom for atom, true in zip(self.open, truths, strict=True) if true}
            for truths in product([False, True], repeat=len(self.open))
        )
        return max((s for s in map(self.score, worlds) if s is not None), default=None)

    def judge(self, found):
        best, rules = self.best(), "\n".join(self.lines)
        if best is None:
            assert found is None, rules
        else:
            assert found is not None, rules
            assert self.score(found) == pytest.approx(best, abs=1e-6), rules

    def one_label_at_most(self):
        """For each hidden predicate, the formula that `inference/sites.py` presolves."""
        for name, types in self.hidden.items():
            site = ["x" if t == "thing" else "rs"[k] for k, t in enumerate(types[:-1])]
            last = "z" if types[-1] == "thing" else "t"
            line = f"|{name}({', '.join([*site, last])})| <= 1."
            if site:
                k = next(k for k, own in enumerate(self.lines) if f"hidden {name}(" in own)
                self.lines[k] += f" within site_{name}"
                self.lines.append(f"site_{name}({', '.join(types[:-1])})")
                self.facts[f"site_{name}"] = self.some(types[:-1], 1)
                line = f"site_{name}({', '.join(site)}) => {line}"
            self.lines.append(line)
            atom = ("atom", name, [*site, last])
            self.rules.append((("count", last, atom, "<=", 1), None, None))


class AlchemyCase(Case):
    """In Alchemy's notation, where variables range over their types without being told to."""

    def __init__(self, seed):
        self.random = draw = random.Random(seed)
        self.hidden = draw.choice(HIDDEN)
        self.facts = {name: self.some(types, 0.5) for name, types in OBSERVED.items()}
        self.lines = [f"{name} = {{{', '.join(values)}}}" for name, values in DOMAINS.items()]
        self.lines += [f"*{name}({', '.join(types)})" for name, types in OBSERVED.items()]
        self.open = [(n, *row) for n, types in self.hidden.items() for row in self.some(types, 1)]
        self.rules, self.acyclic = [], None
        for name, types in self.hidden.items():
            one = len(types) == 2 and draw.random() < 0.3
            self.lines.append(f"{name}({', '.join(types)}{'!' * one})")
            if one:
                last = "z" if types[-1] == "thing" else "t"
                self.rules.append(
                    (("count", last, ("atom", name, ["x", last]), "=", 1), None, None)
                )
        for atom in self.open:
            self.add(("atom", atom[0], list(atom[1:])), round(draw.uniform(-2, 2), 2), None)
        for _ in range(draw.randint(1, 4)):
            formula = ("count",)
            while any(f[0] == "count" or f[1] in list(DERIVED) for f in subformulae(formula)) or (
                "differ" in str(formula)
            ):
                formula = self.formula(draw.randint(1, 3))
            hard = draw.random() < 0.15 and (variables(formula) or formula[0] not in ("atom", "!"))
            self.add(formula, None if hard else round(draw.uniform(-2, 2), 2), None)  # no facts
        if "link" in self.hidden:  # pairs that make cliques
            pair = ("^", ("atom", "link", ["x", "y"]), ("atom", "link", ["x", "z"]))
            pair = ("^", pair, ("differ", "", ["y", "z"]))
            self.add(("!", pair), draw.choice([None, 0.2, 0.4]), None)
        self.given = [atom for atom in self.open if draw.random() < 0.1]
        self.denied = [a for a in self.open if draw.random() < 0.1 and a not in self.given]

    def add(self, formula, weight, scale):
        line = re.sub(r"any_\w+\(\w+\) (\^|=>) ", "", text(formula, {}))
        self.lines.append(f"{line}." if weight is None else f"{weight} {line}")
        self.rules.append((formula, weight, scale))


def by_predicate(atoms):
    return {name: [atom[1:] for atom in atoms if atom[0] == name] for name, *_ in atoms}


def seeds(count, *more):
    count = int(os.environ.get("ROLELOGIC_CASES", count))
    return pytest.mark.parametrize("seed", sorted({*range(count), *more}))


def solved(case, solve):
    rules = "\n".join(case.lines)
    return solve(rules, false=by_predicate(case.denied), **case.facts, **by_predicate(case.given))


@seeds(150)
def test_best_world_scores_as_brute_force(seed, solve, monkeypatch):
    if seed % 3 == 0:
        monkeypatch.setattr(relaxation, "SEARCH_BUDGET", 0)  # every part goes to HiGHS
    case = Case(seed)
    case.judge(solved(case, solve))


@seeds(30)
def test_the_presolve_of_one_label_loses_nothing(seed, solve, program):
    case = Case(1000 + seed)
    case.one_label_at_most()
    assert exclusions(program("\n".join(case.lines))).keys() == case.hidden.keys()
    case.judge(solved(case, solve))


@seeds(20, 74)  # 74 has a test of a recursive predicate that succeeds twice
@pytest.mark.parametrize("kind", [Case, AlchemyCase])
def test_infer_scores_as_brute_force(kind, seed, monkeypatch):
    if seed % 3 == 1:  # all that can be is grounded lazily, a few cuts at a time
        for name in ("FULL_CLAUSES", "FULL_CHAINS", "FULL_GATES"):
            monkeypatch.setattr(ledger, name, -1)
        monkeypatch.setattr(anytime, "CUTS_AT_ONCE", 2)
    if seed % 2:
        monkeypatch.setattr(anytime, "SEARCHED_ROWS", 0)
    if seed % 5 == 4:
        monkeypatch.setattr(anytime, "ROWS_AT_FIRST", 0)
    case = kind(2000 + seed)
    case.denied = [atom for atom in case.denied if atom not in case.given]
    denied = {f"!{name}": rows for name, rows in by_predicate(case.denied).items()}
    evidence = case.facts | by_predicate(case.given) | denied
    try:
        world = MarkovLogic.from_text("\n".join(case.lines)).infer(evidence, list(case.hidden))
    except RolelogicError as error:
        assert "no world satisfies" in str(error)
        case.judge(None)
    else:
        assert world.optimal
        case.judge({(name, *row) for name, rows in world.atoms.items() for row in rows})
