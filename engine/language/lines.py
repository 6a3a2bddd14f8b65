"""Cutting a rule file into logical lines, and gathering the lines of one shape.

A statement ends with its line, unless that line is unfinished or the next begins with an
operator. Lines that differ only in their quoted text are parsed once, as a table.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

STRING = r'"(?:[^"\\\n]|\\.)*"'
QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_COMMENT = re.compile(rf"{STRING}|//.*|(/\*(?s:.*?)\*/)")
_ENDS_OPEN = re.compile(
    r"""(?:[-,^=<>+*/%\]∧∨⇒⇔¬≤≥≠!] | [\w)|"]\s+v | \)v | \b(?:from|within|scaled\s+by)
        | (?:\bEXISTS?|\bFORALL|[∃∀])\s*\w+(?:\s*,\s*\w+)* | ^[-+]?\d+(?:\.\d+)?)$""",
    re.VERBOSE,
)
_BEGINS_WITH_OPERATOR = re.compile(
    r"[,^=<>*/%∧∨⇒⇔≤≥≠)]|:-|!=|\.(?!\d)|[-+]\s+\w+\s*(?:$|[^\w\s(])|(?:v|from|within|scaled)\s"
)
# No statement has two operands side by side, so a forgotten bracket spoils only its own line.
_TWO_STATEMENTS = re.compile(r'[\w)"](?:[\w#](?<!v)|v\w)')


@dataclass(slots=True)
class Shape:
    """Logical lines with the same text outside their quotes."""

    code: str
    height: int
    lines: list[int]
    rows: list[Sequence[str]]


def without_block_comments(text: str) -> str:
    """Blank out `/* … */`, keeping every line and column in its place."""
    if "/*" not in text:
        return text
    return _COMMENT.sub(lambda m: re.sub(r".", " ", m[1]) if m[1] else m[0], text)


def unescape(text: str) -> str:
    r"""Only `\"` and `\\` are escapes, so that a regular expression reads as it does elsewhere."""
    return re.sub(r'\\(["\\])', r"\1", text) if "\\" in text else text


def shapes(lines: Sequence[str], starred: bool = False) -> list[Shape]:
    """With `starred`, a statement may begin with `*` and end with `]`."""
    found: dict[str, Shape] = {}
    for number, code, values in _logical_lines(lines, starred):
        shape = found.get(code)
        if shape is None:
            shape = found[code] = Shape(code, code.count("\n") + 1, [], [])
        shape.lines.append(number)
        shape.rows.append(values)
    return list(found.values())


def _logical_lines(lines: Sequence[str], starred: bool) -> Iterator[tuple[int, str, list[str]]]:
    """Each one's first line number, its code with the quotes emptied, and what they held."""
    first = last = 0
    code = ""
    values: list[str] = []
    for number, line in enumerate(lines, 1):
        escaped = "\\" in line
        pieces = QUOTED.split(line) if escaped else line.split('"')
        more = '""'.join(pieces[::2]).partition("//")[0].strip()
        if len(pieces) % 2 == 0 and "//" not in "".join(pieces[::2]):
            more += '"'  # an unclosed quote, for the parser to report
        if not more:
            continue
        quoted = pieces[1 : 2 * more.count('""') : 2]
        if escaped:
            quoted = [unescape(text) for text in quoted]
        if starred and code:
            joins = _joins(code.replace("[", "(").replace("]", ")"), more.lstrip("*"))
        else:
            joins = bool(code) and _joins(code, more)
        if joins:
            code += "\n" * (number - last) + more
            values += quoted
        else:
            if code:
                yield first, code, values
            first, code, values = number, more, quoted
        last = number
    if code:
        yield first, code, values


@lru_cache(maxsize=256)
def _joins(code: str, following: str) -> bool:
    if code.endswith("."):
        return False
    unclosed = sum(map(code.count, "([{")) > sum(map(code.count, ")]}")) or code.count("|") % 2
    return bool(
        (unclosed and not _TWO_STATEMENTS.match(code[-1] + following[:2]))
        or _ENDS_OPEN.search(code[-200:])
        or _BEGINS_WITH_OPERATOR.match(following)
    )
