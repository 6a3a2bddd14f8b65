"""Places in rule files, and the messages that point at them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from rolelogic.errors import RolelogicError
from rolelogic.rule_files import short_name

_QUOTED_WIDTH = 160


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    """A rule file. `rank` orders the files, so that one added later can override a function."""

    name: str
    lines: Sequence[str] = field(repr=False)
    rank: int = 0


@dataclass(frozen=True, slots=True)
class Place:
    """Lines and columns count from 1."""

    source: Source
    line: int
    column: int = 1
    width: int = 1

    def __str__(self) -> str:
        return f"{short_name(self.source.name)}:{self.line}"

    def on_line(self, line: int) -> "Place":
        return replace(self, line=line)


NOWHERE = Place(Source("<built in>", [""]), 1)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    place: Place
    problem: str
    advice: str = ""
    severity: str = "error"

    def __str__(self) -> str:
        place = self.place
        line = place.source.lines[place.line - 1].rstrip()
        skipped = max(0, min(place.column - _QUOTED_WIDTH // 2, len(line) - _QUOTED_WIDTH))
        line = "".join(c if c.isprintable() else " " for c in line[skipped:][:_QUOTED_WIDTH])
        caret = " " * (place.column - 1 - skipped) + "^" * min(place.width, _QUOTED_WIDTH // 2)
        return (
            f"{place}:{place.column}: {self.severity}: {self.problem}\n"
            f"  {line.rstrip()}\n"
            f"  {caret} {self.advice}".rstrip()
        )


class RuleError(RolelogicError):
    """Every fault found in a set of rule files."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = in_order(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(
        dict.fromkeys(diagnostics),
        key=lambda d: (d.place.source.rank, d.place.line, d.place.column),
    )


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a slip for."""
    by_lower_case = {k.lower(): k for k in known}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[close[0]] if close else None
