"""Large tables of facts, loaded into Prolog once and imported by every program that has them.

An edited program, and each question about a program, then loads only its rules.
"""

import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count

from rolelogic.grounding import bridge
from rolelogic.grounding.constants import quote
from rolelogic.language.program import Row

LARGE = 50  # rows
_KEPT = 64  # tables that stay loaded when no program has them
_numbers = count()
_unused: list[str] = []


@dataclass(frozen=True)
class FactTable:
    name: str  # in Prolog
    rows: tuple[Row, ...]

    def clauses(self) -> Iterator[str]:
        columns = [map(quote, column) for column in zip(*self.rows, strict=True)]
        if not columns:
            return (f"{self.name}." for _ in self.rows)
        return (f"{self.name}({row})." for row in map(",".join, zip(*columns, strict=True)))

    @cached_property
    def text(self) -> str:
        """Of a module that exports the table."""
        return "\n".join([*self.clauses(), f":- export({_indicator(self)})."])

    def __getstate__(self) -> dict[str, object]:
        """A cached program then loads without writing its tables out."""
        return {**vars(self), "text": self.text}


class Module:
    """A Prolog module, which is emptied some time after the last reference to it has gone."""

    def __init__(self) -> None:
        while _unused:
            bridge.request(f"unload({_unused.pop()})")
        self.name = f"program{next(_numbers)}"
        self._imported: list[Module] = []
        weakref.finalize(self, _unused.append, self.name)

    def share(self, tables: Iterable[FactTable]) -> str:
        """The directives that import the tables."""
        directives = []
        for table in tables:
            self._imported.append(_loaded(table))
            directives.append(f":- import({self._imported[-1].name}:{_indicator(table)}).\n")
        return "".join(directives)


@lru_cache(_KEPT)
def _loaded(table: FactTable) -> Module:
    module = Module()
    bridge.request(f"load({module.name})", table.text)
    return module


def _indicator(table: FactTable) -> str:
    return f"{table.name}/{len(table.rows[0])}"
