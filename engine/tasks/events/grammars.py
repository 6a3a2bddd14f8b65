"""Path grammars as evidence. The rules say which paths each grammar reads (`grammar_path`)."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from rolelogic.errors import RolelogicError
from rolelogic.language.program import Row
from rolelogic.paths.model import Analysis, PathModel, learn_model
from rolelogic.paths.model_text import format_model, parse_model
from rolelogic.paths.structure import Symbols
from rolelogic.rule_files import read_text

FOLDS = 4
_LEAST = 1.0  # the pseudo-count that an item of several symbols needs; it keeps the files small

Grammars = Mapping[str, PathModel]
Example = tuple[int, Symbols, bool]  # the fold, the path, and whether it expresses the role


def address(name: str) -> Path:
    """Where a model keeps the grammar."""
    if not re.fullmatch(r"\w[\w-]{0,99}", name):
        problem = f"{name[:40]!r} cannot name a path grammar, as it is the name of a file"
        raise RolelogicError(f"error: {problem}; use letters, digits, _ and -")
    return Path("mined") / f"{name}.pcfg"


def grammar_texts(folder: Path) -> dict[Path, str]:
    """The files of a model's grammars, which are parsed where they are used."""
    return {file: read_text(file) for file in (folder / "mined").glob("*.pcfg")}


def load_grammars(folder: Path, names: Iterable[str], texts: Mapping[Path, str]) -> Grammars:
    """A grammar for which training had no paths has no file, and gives no evidence."""
    files = {name: folder / address(name) for name in names}
    return {name: parse_model(texts[f], str(f)) for name, f in files.items() if f in texts}


def grammar_files(grammars: Grammars) -> dict[Path, str]:
    return {address(name): format_model(model) for name, model in grammars.items()}


def symbols(path: object) -> Symbols:
    return tuple(str(path).split())


def learn_grammars(
    examples: Mapping[str, Sequence[Example]], wanted: Callable[[int], bool] = lambda fold: True
) -> Grammars:
    """From the examples of the `wanted` folds. A grammar needs paths on both sides."""
    grammars = {}
    for name, own in examples.items():
        kept = [(path, label) for fold, path, label in own if wanted(fold)]
        labels = [label for _, label in kept]
        if any(labels) and not all(labels):
            grammars[name] = learn_model([path for path, _ in kept], labels, least=_LEAST)
    return grammars


def path_facts(
    grammars: Grammars, paths: Iterable[Row], every: bool = False
) -> dict[str, list[Row]]:
    """`paths` are the answers to `told_path`. One that no grammar reads has even odds.

    The rules ignore a path with less than its least odds, so it is sent only for `every`.
    """
    facts: list[Row] = []
    for trigger, argument, name, path, least in paths:
        model = grammars.get(str(name))
        analysis = model.analyse(symbols(path)) if model else Analysis((), None)
        odds = round(analysis.score or 0.0, 1)
        if every or odds >= float(least):
            parts = "  ".join([f"{kind} = {' '.join(own)}" for kind, own in analysis.components])
            facts.append((trigger, argument, name, odds, parts))
    return {"path_analysis": facts}
