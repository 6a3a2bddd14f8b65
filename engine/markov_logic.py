"""Markov logic programs from Python, in our notation, Alchemy's or Tuffy's.

>>> import rolelogic
>>> program = rolelogic.MarkovLogic.from_text('''
...     *Friends(person, person)
...     Smokes(person)
...     1.5 Friends(x, y) ^ Smokes(x) => Smokes(y)
...     -0.5 Smokes(x)
... ''')
>>> world = program.infer({"Friends": [("Ann", "Bob")], "Smokes": ["Ann"]}, "Smokes")
>>> world.atoms, world.cost, world.optimal
({'Smokes': [('Ann',), ('Bob',)]}, 0.5, True)
"""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rolelogic.errors import RolelogicError
from rolelogic.formats.databases import FALSE, TRUE, UNKNOWN, Database
from rolelogic.inference.effort import Outcome
from rolelogic.inspection.networks import explain_lines, ground_lines
from rolelogic.language.formulae import number
from rolelogic.language.program import Row
from rolelogic.tasks.networks.inference import Inference
from rolelogic.tasks.networks.posing import Network, Question
from rolelogic.tasks.networks.supervision import effort_for, supervised

if TYPE_CHECKING:
    import pandas as pd

Source = str | Path | Mapping[str, Any]
Evidence = Source | Sequence[Source]
"""A `.db` file, or by predicate a DataFrame or any rows, with the arguments in order.

`"!P"` names false atoms and `"?P"` unknown ones. A DataFrame may instead have a further column,
`truth`, of True, False or missing values. Several sources are read as one database.
"""
Names = str | Sequence[str]


@dataclass(frozen=True)
class World:
    """The best world that was found. It satisfies every hard formula."""

    atoms: dict[str, list[Row]]  # by query predicate, those that are true
    cost: float
    bound: float  # no world costs less
    optimal: bool  # proved
    _inference: Inference = field(repr=False, compare=False)
    _outcome: Outcome = field(repr=False, compare=False)

    def table(self, predicate: str) -> "pd.DataFrame":
        """A row for each true atom. The columns are named for the types, numbered if one recurs."""
        import pandas as pd

        if predicate not in self.atoms:
            raise RolelogicError(f"error: {predicate} was not in the query")
        types = self._inference.posed.program.predicates[predicate].types
        columns = [
            f"{name}{types[:k].count(name) + 1}" if types.count(name) > 1 else name
            for k, name in enumerate(types)
        ]
        return pd.DataFrame(self.atoms[predicate], columns=columns)

    def explain(self, everything: bool = False) -> str:
        """What `rolelogic explain` prints."""
        return "\n".join(explain_lines(self._inference, self._outcome, everything))


class MarkovLogic:
    """A program's file, or a folder that training made from one."""

    def __init__(self, program: str | Path, rules: Iterable[str | Path] = ()) -> None:
        self._network = Network(program, rules)
        self._scratch: object = None

    @classmethod
    def from_text(cls, text: str) -> "MarkovLogic":
        scratch = tempfile.TemporaryDirectory()
        path = Path(scratch.name, "program.mln")
        path.write_text(text, encoding="utf-8")
        program = cls(path)
        program._scratch = scratch  # training copies the file
        return program

    def infer(
        self,
        evidence: Evidence = (),
        query: Names = (),
        *,
        time_limit: float | None = None,
        open: Names = (),
        closed: Names = (),
    ) -> World:
        """Ctrl-C and the time limit end the search, once Prolog or the solver next returns."""
        effort = effort_for(time_limit)
        inference = self._inference(evidence, query, open, closed)
        with supervised(effort):
            outcome = inference.run(effort)
        atoms: dict[str, list[Row]] = {name: [] for name in inference.posed.patterns}
        for name, row in inference.true_atoms(outcome):
            atoms[name].append(row)
        return World(atoms, outcome.cost, outcome.bound, outcome.optimal, inference, outcome)

    def ground(
        self, evidence: Evidence = (), query: Names = (), *, open: Names = (), closed: Names = ()
    ) -> str:
        """What `rolelogic ground --all` prints."""
        inference = self._inference(evidence, query, open, closed)
        return "\n".join(ground_lines(inference, lambda _: True, None))

    def train(
        self,
        databases: Sequence[Evidence],
        query: Names,
        output: str | Path,
        epochs: int | None = None,
    ) -> "MarkovLogic":
        """Each database is one example, with the true atoms of the query among its facts."""
        from rolelogic.tasks.networks.training import train

        examples = [databases] if isinstance(databases, str | os.PathLike | Mapping) else databases
        if not examples:
            raise RolelogicError("error: training needs a database")
        read = [self._database(evidence) for evidence in examples]
        train(self._network, read, Question(_names(query)), Path(output), epochs)
        return MarkovLogic(output)

    def _inference(self, evidence: Evidence, *names: Names) -> Inference:
        posed = self._network.pose([self._database(evidence)], Question(*map(_names, names)))
        return Inference(posed, self._network.weights)

    def _database(self, evidence: Any) -> Database:
        database = self._network.database()
        for source in [evidence] if isinstance(evidence, str | os.PathLike | Mapping) else evidence:
            if not isinstance(source, Mapping):
                database.read(Path(source))
                continue
            for key, rows in source.items():
                name = key.lstrip(FALSE + UNKNOWN)
                for mark, row in _marked(key.removesuffix(name), name, rows, database):
                    if problem := database.add(mark, name, tuple(_text(name, c) for c in row)):
                        raise RolelogicError(f"error: {problem}")
        return database


def _names(names: Names) -> list[str]:
    return [str(names)] if isinstance(names, str | os.PathLike) else list(names)


def _marked(mark: str, name: str, rows: Any, database: Database) -> Iterator[tuple[str, Any]]:
    if mark not in (TRUE, FALSE, UNKNOWN) or isinstance(rows, str):
        raise RolelogicError(
            f"error: give {name}, !{name} or ?{name} a DataFrame or a list of rows"
        )
    marks = None
    if hasattr(rows, "itertuples"):
        if "truth" in rows and rows.shape[1] - 1 == database.arities.get(name) and not mark:
            truths = rows["truth"]
            if not truths.dropna().isin([True, False]).all():
                raise RolelogicError(f"error: the truth of {name} is True, False or missing")
            pairs = zip(truths.isna(), truths, strict=True)
            marks = [UNKNOWN if missing else TRUE if true else FALSE for missing, true in pairs]
            rows = rows.drop(columns="truth")
        rows = rows.itertuples(index=False, name=None)
    for k, row in enumerate(rows):
        alone = isinstance(row, str) or not isinstance(row, Iterable)
        yield marks[k] if marks else mark, (row,) if alone else row


def _text(predicate: str, cell: Any) -> str:
    if cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT")):
        raise RolelogicError(f"error: a row of {predicate} has a missing value")
    return str(number(float(cell))) if isinstance(cell, Real) and "." in str(cell) else str(cell)
