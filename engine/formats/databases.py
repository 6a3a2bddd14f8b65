"""Evidence as Alchemy and Tuffy have it: a ground atom a line, `!` if false and `?` if unknown."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rolelogic.errors import RolelogicError, input_error
from rolelogic.formats.textfile import display_name, read_text
from rolelogic.language.diagnostics import nearest
from rolelogic.language.lines import STRING, unescape, without_block_comments
from rolelogic.language.printer import constant_text

TRUE, FALSE, UNKNOWN = "", "!", "?"
Texts = tuple[str, ...]

_PLAIN = re.compile(r"([!?]?)([\w'-]+)\(([^\s\"()]+(?:(?<=,) [^\s\"()]+)*)\)\s*")
_ATOM = re.compile(rf"\s*([!?]?)\s*([^\W\d][\w'-]*)\s*\(((?:{STRING}|[^\"()])*)\)\s*\.?\s*")
_ARGUMENT = re.compile(rf"\s*({STRING}|[^\s\",]+)\s*(?:,|$)")
_BARE = re.compile(r"[A-Z0-9][\w'.-]*|-\d[\d.e+-]*")
_WORD = re.compile(r'[^\s",()]+')
_REFUSED = {
    r"[-+]?[\d.]+(?:e-?\d+)?\s+!?\w": "soft evidence is not supported; give the atom a weight in "
    "the program, as in: 1.4 Smokes(Anna)",
    r"\S+\s*=\s*\w+\s*\(|[^(]*\([^)\"]*\(": "functions are not supported; use a predicate with "
    "one more argument",
    r"#include": "#include is not supported in evidence; name each file on the command line",
    r">>": "several databases in one file are not supported; give each its own file",
}


@dataclass(slots=True)
class Database:
    """Atoms by their mark and their predicate, each with the text of its constants."""

    arities: Mapping[str, int]
    atoms: dict[str, dict[str, dict[Texts, None]]] = field(
        default_factory=lambda: {TRUE: {}, FALSE: {}, UNKNOWN: {}}
    )
    spellings: dict[str, str] = field(default_factory=dict)  # of what was written in quotes

    def rows(self, predicate: str, mark: str = TRUE) -> Iterable[Texts]:
        return self.atoms[mark].get(predicate, ())

    def predicates(self) -> set[str]:
        return {name for marked in self.atoms.values() for name in marked}

    def add(self, mark: str, predicate: str, row: Texts) -> str | None:
        """What is wrong with the atom, if anything is."""
        arity = self.arities.get(predicate)
        if arity is None:
            close = nearest(predicate, self.arities)
            advice = f"did you mean {close}?" if close else "declare it in the program"
            return f"unknown predicate {predicate}; {advice}"
        if len(row) != arity:
            return f"{predicate} takes {arity} argument{'s' * (arity != 1)}, not {len(row)}"
        if mark != UNKNOWN and row in self.atoms[TRUE if mark else FALSE].get(predicate, ()):
            return f"{predicate}({', '.join(row)}) is given as both true and false"
        self.atoms[mark].setdefault(predicate, {})[row] = None
        return None

    def read(self, path: str | Path, encoding: str = "utf-8") -> None:
        lines = _code(path, encoding).split("\n")
        for number, line in enumerate(lines, 1):
            if (plain := _PLAIN.fullmatch(line)) and ",," not in f",{plain[3]},":
                problem = self.add(plain[1], plain[2], tuple(plain[3].replace(" ", "").split(",")))
            else:
                problem = self._read_line(line)
            if problem:
                raise input_error(display_name(path), number, problem)

    def _read_line(self, line: str) -> str | None:
        start = 0
        while (rest := line[start:].strip()) and not rest.startswith("//"):
            match = _ATOM.match(line, start)
            written = arguments(match[3]) if match else None
            if match is None or written is None:
                refusals = (text for form, text in _REFUSED.items() if re.match(form, rest))
                return next(refusals, f"expected an atom such as Friends(Anna, Bob): {rest[:60]!r}")
            row = tuple(map(unquoted, written))
            self.spellings.update((v, w) for v, w in zip(row, written, strict=True) if v != w)
            if problem := self.add(match[1], match[2], row):
                return problem
            start = match.end()
        return None


def _code(path: str | Path, encoding: str = "utf-8") -> str:
    return without_block_comments(re.sub(r"\r\n?", "\n", read_text(path, encoding)))


def arguments(text: str) -> list[str] | None:
    """As they are written; None if this is no list of arguments."""
    found: list[str] = []
    start = 0
    while text[start:].strip():
        if (match := _ARGUMENT.match(text, start)) is None:
            return None
        found.append(match[1])
        start = match.end()
    return None if text.rstrip().endswith(",") else found


def unquoted(written: str) -> str:
    return unescape(written[1:-1]) if written[0] == '"' else written


def spelled(text: str, in_program: bool = False) -> str:
    """A constant, in quotes only if it needs them. In a program, a name in lower case does."""
    return text if (_BARE if in_program else _WORD).fullmatch(text) else constant_text(text)


def read_queries(texts: Iterable[str]) -> Iterator[tuple[str, list[str] | None]]:
    """Each predicate, with its arguments if it has any. A text may name a file of them."""
    for given in texts:
        text = given
        if re.search(r"[./\\]", given.partition("(")[0]):
            text = re.sub(rf"({STRING})|//.*", r"\1", _code(given))
        query = re.compile(rf"[\s,]*([^\W\d][\w'-]*)(?:[ \t]*\(((?:{STRING}|[^\"()])*)\))?[\s,]*")
        start = 0
        while start < len(text.rstrip()) or not start:
            match = query.match(text, start)
            written = arguments(match[2]) if match and match[2] else None
            if match is None or (match[2] and written is None):
                advice = "give a predicate, an atom such as Topic(p, Sport), or a file of them"
                raise RolelogicError(f"error: cannot read the query {given!r}; {advice}")
            yield match[1], written
            start = match.end()
