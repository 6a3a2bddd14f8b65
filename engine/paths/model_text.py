"""A learned model as text that a person can read and edit.

sequence combined
0.23 positive
0.61 start -> core              a rule
0.004 core = induced -amod      an item
0.77 negative
…
"""

from collections.abc import Iterator
from pathlib import Path

from rolelogic.errors import input_error
from rolelogic.paths.grammar import Grammar
from rolelogic.paths.model import PathModel
from rolelogic.paths.sequences import KINDS
from rolelogic.paths.structure import Structure, Symbols, checked
from rolelogic.rule_files import read_text

_SIDES = ("positive", "negative")

_Line = tuple[int, float, str, str, Symbols]  # number, probability, parent, arrow, children


def format_model(model: PathModel) -> str:
    """The items of each lexical symbol come most probable first."""
    lines = [
        "// A learned path grammar. Each line gives a probability: of a rule (->) or an item (=).",
        f"sequence {model.kind}",
        f"\n{model.prior:.9g} positive",
        *_lines(model.positive),
        f"\n{1 - model.prior:.9g} negative",
        *_lines(model.negative),
    ]
    return "\n".join(lines) + "\n"


def load_model(path: Path) -> PathModel:
    """Needs neither Lark nor the file that the rules came from."""
    return parse_model(read_text(path), str(path))


def parse_model(text: str, name: str) -> PathModel:
    """The inverse of `format_model`."""
    kind = ""
    priors: dict[str, float] = {}
    sides: dict[str, list[_Line]] = {}
    current: list[_Line] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        match line.split():
            case []:
                pass
            case [first, *_] if first.startswith("//"):
                pass
            case ["sequence", given] if given in KINDS and not kind:
                kind = given
            case [share, side] if side in _SIDES and side not in sides:
                priors[side] = _probability(share, name, number)
                current = sides[side] = []
            case [share, parent, "->" | "=" as arrow, *body] if body and current is not None:
                current.append((number, _probability(share, name, number), parent, arrow, (*body,)))
            case _:
                problem = (
                    "expected `sequence combined`, `0.2 positive` or `0.8 negative` once each, "
                    "or below those a line like `0.6 start -> core` or `0.1 core = induced -amod`"
                )
                raise input_error(name, number, problem)
    if not kind or len(sides) < len(_SIDES):
        problem = "the line `sequence`, `positive` or `negative` is missing; learn the model again"
        raise input_error(name, None, problem)
    positive, negative = (_grammar(sides[side], name) for side in _SIDES)
    return PathModel(kind, priors["positive"] / sum(priors.values()), positive, negative)


def _lines(grammar: Grammar) -> Iterator[str]:
    for (parent, body), probability in zip(grammar.structure.rules, grammar.rules, strict=True):
        if probability:
            yield f"{probability:<12.6g} {parent} -> {' '.join(body)}"
    for parent, items in grammar.items.items():
        for text, probability in sorted(items.items(), key=lambda item: -item[1]):
            yield f"{probability:<12.6g} {parent} = {' '.join(text)}"


def _probability(text: str, name: str, line: int) -> float:
    try:
        if 0 < (value := float(text)) <= 1:
            return value
    except ValueError:
        pass
    raise input_error(name, line, f"{text[:20]!r} must be a probability above 0 and at most 1")


def _grammar(lines: list[_Line], name: str) -> Grammar:
    items: dict[str, dict[Symbols, float]] = {}
    rules: dict[tuple[str, Symbols], float] = {}
    arrows = {parent: arrow for _, _, parent, arrow, _ in reversed(lines)}
    for number, probability, parent, arrow, body in lines:
        if arrow != arrows[parent]:
            raise input_error(name, number, f"{parent} has both rules and items; rename one")
        if body in items.get(parent, ()) or (parent, body) in rules:
            raise input_error(name, number, "an earlier line has this too; remove one of them")
        if arrow == "=":
            items.setdefault(parent, {})[body] = probability
        elif missing := [child for child in body if child not in arrows]:
            raise input_error(name, number, f"{missing[0]} has no rule and no item; add one")
        else:
            rules[parent, body] = probability
    # The priors of the lengths serve induction alone.
    lengths = {parent: dict.fromkeys(map(len, texts), 1.0) for parent, texts in items.items()}
    return Grammar(checked(Structure(list(rules), lengths), name), list(rules.values()), items)
