"""The hand-written half of a path grammar: its non-lexical rules, from a Lark file.

>>> sorted(load_structure("unidirectional").lengths)
['component', 'core']
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from importlib.resources import files
from pathlib import Path

from rolelogic.errors import input_error
from rolelogic.rule_files import read_text

START = "start"
SYMBOL = "SYMBOL"
LONGEST = 50  # symbols in a sequence; a longer one has no parse
POSITIVE = ("unigram", "unidirectional", "bidirectional")
NEGATIVE = "negative"

Symbols = tuple[str, ...]
Rule = tuple[str, Symbols]  # a parent and its children


@dataclass(frozen=True, slots=True, eq=False)
class Structure:
    """A repetition is a rule of its own, with a name that ends in `+`."""

    rules: Sequence[Rule]
    # For each lexical symbol, the lengths of its items, with their prior probabilities.
    lengths: Mapping[str, Mapping[int, float]]


def load_structure(source: str | Path) -> Structure:
    """A shipped grammar by its name, or any Lark file by its path."""
    shipped = source in (*POSITIVE, NEGATIVE)
    file = files("rolelogic.grammars") / f"{source}.lark" if shipped else Path(source)
    return parse_structure(read_text(Path(str(file))), str(file))


def parse_structure(text: str, name: str) -> Structure:
    """A rule made of `SYMBOL` alone is lexical; the others arrange the lexical ones."""
    bodies = _lark_rules(text, name)

    def is_plain(symbol: str, parent: str) -> bool:
        if symbol in (SYMBOL, parent):
            return symbol == SYMBOL or parent.startswith("__")
        return symbol.startswith("__") and is_lexical(symbol)

    def is_lexical(parent: str) -> bool:
        return all(is_plain(child, parent) for body in bodies[parent] for child in body)

    def line(parent: str) -> int | None:
        written = re.sub(r"^__(.*)_[a-z]+_\d+$", r"\1", parent)
        found = re.search(rf"^[ \t?!]*{re.escape(written)}\s*:", text, re.MULTILINE)
        return text.count("\n", 0, found.start()) + 1 if found else None

    for parent, options in bodies.items():
        if () in options:
            problem = f"{parent} can match nothing; put the ? or * where {parent} is used"
            raise input_error(name, line(parent), problem)
    lexical = [parent for parent in bodies if not parent.startswith("__") and is_lexical(parent)]
    arranging = [parent for parent in bodies if not is_lexical(parent)]
    rules = [(parent, body) for parent in arranging for body in bodies[parent]]
    for parent, body in rules:
        if not set(body) <= {*lexical, *arranging}:
            problem = (
                "a rule holds either other rules or SYMBOL alone, and no other terminal; "
                "give the symbols a rule of their own, like component: SYMBOL+"
            )
            raise input_error(name, line(parent), problem)
    names = _repetition_names(arranging, bodies)
    rules = [(names.get(a, a), tuple(names.get(b, b) for b in body)) for a, body in rules]
    lengths = {parent: _lengths(parent, bodies) for parent in lexical}
    return checked(Structure(rules, lengths), name)


def checked(structure: Structure, name: str) -> Structure:
    """The structure, if no sequence can have endlessly many parses under it."""
    graph: TopologicalSorter[str] = TopologicalSorter()
    for parent, body in structure.rules:
        if len(body) == 1:
            graph.add(parent, *body)
    try:
        graph.prepare()
    except CycleError as error:
        problem = f"the rules {' -> '.join(error.args[1])} form a cycle; remove one of them"
        raise input_error(name, None, problem) from None
    return structure


def _lark_rules(text: str, name: str) -> dict[str, list[Symbols]]:
    from lark import Lark, LarkError

    try:
        compiled = Lark(text, start=START, source_path=name).rules
    except (LarkError, OSError, RecursionError) as error:
        problem = str(error).strip().partition("\n")[0]
        place = re.search(r"line (\d+)", problem)
        problem = f"this is not a Lark grammar with a rule `start`: {problem}"
        raise input_error(name, int(place[1]) if place else None, problem) from None
    bodies: dict[str, list[Symbols]] = {}
    for rule in compiled:
        body = tuple(str(symbol.name) for symbol in rule.expansion)
        bodies.setdefault(str(rule.origin.name), []).append(body)
    if START not in bodies:
        raise input_error(name, None, "there is no rule `start`; add one, like start: component+")
    return bodies


def _repetition_names(
    parents: Sequence[str], bodies: Mapping[str, list[Symbols]]
) -> dict[str, str]:
    """`component+` for Lark's `__start_star_0`."""
    names: dict[str, str] = {}
    for parent in parents:
        if parent.startswith("__"):
            once = [body for body in bodies[parent] if body[0] != parent]
            name = "|".join(",".join(names.get(child, child) for child in body) for body in once)
            name = name if name.isidentifier() else f"({name})"
            repeats = len(once) < len(bodies[parent]) and f"{name}+" not in names.values()
            names[parent] = f"{name}+" if repeats else parent
    return names


def _lengths(lexical: str, bodies: Mapping[str, list[Symbols]]) -> dict[int, float]:
    """The chance of each length when the alternatives of every rule are equally likely."""
    known: dict[tuple[Symbols, int], float] = {}

    def chance(symbols: Symbols, length: int) -> float:
        if len(symbols) > length:
            return 0.0
        if symbols[0] == SYMBOL:
            return chance(symbols[1:], length - 1) if symbols[1:] else float(length == 1)
        if (symbols, length) not in known:
            options = bodies[symbols[0]]
            total = sum(chance(body + symbols[1:], length) for body in options)
            known[symbols, length] = total / len(options)
        return known[symbols, length]

    return {n: p for n in range(1, LONGEST + 1) if (p := chance((lexical,), n))}
