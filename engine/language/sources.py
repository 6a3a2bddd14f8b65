"""Reading rule files and the files that they include."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rolelogic.language.diagnostics import Diagnostic, Source, nearest
from rolelogic.language.formulae import FreshNames
from rolelogic.language.statements import Include, Statement
from rolelogic.rule_files import is_address, is_inside, library, read_text

MAX_INCLUDE_DEPTH = 50


@dataclass(frozen=True, slots=True)
class RuleFile:
    path: Path
    address: Path  # where a copy goes, so that the includes between the copies still resolve
    source: Source
    named: bool  # by the caller, and not by an include
    real: str  # the path, with links followed

    @property
    def text(self) -> str:
        return "\n".join(self.source.lines)


@dataclass(slots=True)
class Sources:
    """`folders` are where an include is looked for, when it is not beside its file."""

    folders: Sequence[Path] = ()
    files: list[RuleFile] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    faults: list[Diagnostic] = field(default_factory=list)
    read: list[Source] = field(default_factory=list)  # files and texts alike
    absent: list[Path] = field(default_factory=list)  # where a file was looked for in vain
    depth: int = 0  # of the includes being read
    names: FreshNames = field(default_factory=FreshNames)
    alchemy: bool = False  # the files are in the notation of Alchemy and Tuffy

    def copy(self) -> "Sources":
        lists = [*self.files], [*self.statements], [*self.faults], [*self.read], [*self.absent]
        return Sources(self.folders, *lists, alchemy=self.alchemy)

    def add_file(
        self, path: Path, address: Path, named: bool = True, text: str | None = None
    ) -> None:
        """A file is read once, however often it is named. `text` stands in for what it holds."""
        real = os.path.realpath(path)
        if not any(real == file.real for file in self.files):
            shown = shown_name(path)
            source = self._source(read_text(path) if text is None else text, shown)
            self.files.append(RuleFile(path, address, source, named, real))
            self._take(self.files[-1].source, self.files[-1])

    def add_text(self, text: str, name: str) -> None:
        self._take(self._source(text, name), None)

    def _source(self, text: str, name: str) -> Source:
        self.read.append(Source(name, text.split("\n"), len(self.read) + 1))
        return self.read[-1]

    def _take(self, source: Source, file: RuleFile | None) -> None:
        # A program from the cache needs no Lark.
        if not self.alchemy:
            from rolelogic.language.parser import parse
        elif file and not file.named and file.path.suffix == ".db":
            return  # included evidence
        else:
            from rolelogic.language.alchemy import parse

        statements, faults = parse(source)
        self.faults += faults
        for statement in statements:
            if not isinstance(statement, Include):
                self.statements.append(statement)
            elif self.depth == MAX_INCLUDE_DEPTH:
                problem = f"includes may nest {MAX_INCLUDE_DEPTH} deep"
                self.faults.append(Diagnostic(statement.place, problem, "list them in one file"))
            else:
                self.depth += 1
                self._include(statement, file)
                self.depth -= 1

    def _include(self, include: Include, file: RuleFile | None) -> None:
        homes = [(file.path.parent, file.address.parent)] if file else []
        homes += [(folder, Path()) for folder in self.folders]
        for folder, address in homes:
            path = folder / include.path
            if not (is_address(include.path) and is_inside(path, folder)):
                problem = "an include cannot leave its file's folder"
                advice = "move the file into this folder, or add it with --rules"
                self.faults.append(Diagnostic(include.place, problem, advice))
                return
            if os.path.isfile(path):
                self.add_file(path, address / include.path, named=False)
                return
            self.absent.append(path)
        close = nearest(include.path, (p.name for folder, _ in homes for p in folder.glob("*.mln")))
        advice = f'did you mean "{close}"?' if close else "name a file beside this one"
        self.faults.append(Diagnostic(include.place, f"there is no file {include.path}", advice))


def shown_name(path: Path) -> str:
    """From the working folder. A shipped file keeps its path, by which `short_name` knows it."""
    shipped = path.is_relative_to(library())
    return str(path) if shipped else str(path).removeprefix(os.getcwd() + os.sep)


def shipped_sources(address: Path) -> Sources:
    """The statements of a shipped file that is no model."""
    sources = Sources([library()])
    sources.add_file(library() / address, address)
    return sources


def read_sources(paths: Iterable[Path] = (), texts: Mapping[str, str] | None = None) -> Sources:
    """The statements of rule files, and of `texts` by name."""
    sources = Sources()
    for path in paths:
        sources.add_file(path, Path(path.name))
    for name, text in (texts or {}).items():
        sources.add_text(text, name)
    return sources
