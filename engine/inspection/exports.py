"""An inspection for other tools: tables, Prolog text, and an LP file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from rolelogic.formats.spreadsheets import append_tsv
from rolelogic.inspection.inspection import Inspection
from rolelogic.inspection.listing import SECTIONS, Listing

_LONGEST_NAME = 200  # the format allows 255 characters


def append_listings(folder: Path, listings: Sequence[Listing], sections: Iterable[str]) -> None:
    for name in sections:
        rows: Iterable[Sequence[Any]] = (
            (listing.case.sentence.document, listing.case.sentence.number, *record)
            for listing in listings
            for record in getattr(listing, name)
        )
        append_tsv(folder / f"{name}.tsv", ["document", "sentence", *SECTIONS[name]], rows)


def prolog_program(inspection: Inspection, titles: Sequence[str]) -> str:
    """The runtime, the compiled rules and the facts of the problems, as one file for `swipl`."""
    grounder = inspection.reasoner.grounder
    runtime = files("rolelogic.grounding").joinpath("runtime.pl").read_text("utf-8")
    own = files("rolelogic.inspection")
    grounder.restore(own.joinpath("keep_matches.pl").read_text("utf-8"))
    parts = [
        own.joinpath("standalone.pl").read_text("utf-8"),
        re.sub(r"^:- module\(.*\n", "", runtime, flags=re.MULTILINE),
        "%   The rules, compiled.\n",
        grounder.compiled.text,
        *(clause for table in grounder.compiled.tables for clause in table.clauses()),
        "%   The facts and the candidates of each problem.",
        *(f"%   {number}: {title}" for number, title in enumerate(titles)),
        grounder.save(),
    ]
    return "\n".join(parts)


def integer_program(inspection: Inspection) -> str:
    """In LP format: a 0-1 variable for each candidate, and the rows of the cutting planes."""
    objective: dict[str, float] = {}
    constraints = []
    for problem in range(len(inspection.problems)):
        own = inspection.atoms_of(problem)
        relaxation = inspection.relaxation(problem)
        scores = relaxation.scores[1:]
        atoms = [(name, *row) for name, row in map(inspection.names.__getitem__, own)]
        atoms += [("auxiliary",)] * (len(scores) - len(own))
        names = [_name(f"s{problem}", *atom, f"v{k}") for k, atom in enumerate(atoms, 1)]
        objective.update(zip(names, scores, strict=True))
        for k, row in enumerate(relaxation.rows):
            # A row is over flips, and a variable whose score prefers 1 is flipped by being 0.
            turned = {v for v in row.terms if scores[v - 1] > 0}
            terms = {names[v - 1]: -n if v in turned else n for v, n in row.terms.items()}
            need = row.need - sum(row.terms[v] for v in turned)
            place = inspection.program.formulae[row.formula].place
            name = _name(f"s{problem}", Path(place.source.name).stem, place.line, f"c{k}")
            constraints += [f" {name}:", *_terms(terms), f"  >= {need}"]
    lines = ["Maximize", " score:", *_terms(objective), "Subject To", *constraints]
    return "\n".join([*lines, "Binaries", *(f" {name}" for name in objective), "End", ""])


def _terms(terms: Mapping[str, float]) -> list[str]:
    return [f"  {size:+} {name}" for name, size in terms.items()] or ["  0 nothing"]


def _name(*parts: object) -> str:
    """The last part makes the name unique."""
    start = re.sub(r"\W", "_", "_".join(map(str, parts[:-1])), flags=re.ASCII)
    return f"{start[:_LONGEST_NAME]}_{parts[-1]}"
