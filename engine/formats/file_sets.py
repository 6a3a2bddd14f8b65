"""The formats that are a folder, with a set of files for each document.

A worker packs each set as a line of JSON, so that a run handles text whatever its format. The main
process names the files, and a resumed run unpacks the lines that it kept again.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from rolelogic.errors import input_error

Result = TypeVar("Result")
Use = tuple[str, ...]  # an entity's type; or an event's type, a role, and what fills it

_SUFFIXES = {".txt", ".ann", ".a1", ".a2"}


class FileSet(NamedTuple):
    document: str
    start: int  # of a later piece, which adds to the files of the one before
    texts: Mapping[str, str]  # by suffix; there is always a `.txt`
    spare: Sequence[str] = ()  # suffixes for which the input's file of the same name serves
    uses: Sequence[Use] = ()


@dataclass(frozen=True, slots=True)
class Folder(Generic[Result]):
    files: Callable[[Result], FileSet]
    configuration: Callable[[Sequence[Use]], str] | None = None  # brat's `annotation.conf`

    def write(self, document: Result) -> str:
        return json.dumps(self.files(document)) + "\n"

    def unpack(self, lines: Iterable[str], folder: Path) -> None:
        uses: set[Use] = set()
        taken: Counter[str] = Counter()
        name, document, end = "", None, 0
        for files in (_read(line, folder) for line in lines):
            if files.document != document or files.start < max(end, 1):
                name, document, end = _new_stem(files.document, taken), files.document, 0
            for suffix, text in files.texts.items():
                if suffix not in files.spare or name != file_stem(files.document):
                    # Offsets hold after a piece that was skipped.
                    lost = " " * (files.start - end) if suffix == ".txt" else ""
                    _append(folder / (name + suffix), lost + text)
            end = files.start + len(files.texts[".txt"])
            uses.update(map(tuple, files.uses))
        if self.configuration:
            _append(folder / "annotation.conf", self.configuration(sorted(uses)))


def file_stem(document: str) -> str:
    """A document's id as a file name that stays in its folder, on any system."""
    safe = re.sub(r"[^\w.-]|^[.-]", "_", document) or "_"
    return safe.encode()[-200:].decode(errors="ignore")


def _new_stem(document: str, taken: Counter[str]) -> str:
    """PubMed's update files repeat ids: the second 123 is 123-2."""
    stem = name = file_stem(document)
    while taken[name.casefold()]:
        taken[stem.casefold()] += 1
        name = f"{stem}-{taken[stem.casefold()]}"
    taken[name.casefold()] = 1
    return name


def _read(line: str, folder: Path) -> FileSet:
    try:
        files = FileSet(*json.loads(line))
        if {".txt"} <= set(files.texts) <= _SUFFIXES:
            return files
    except (ValueError, TypeError):
        pass
    raise input_error(folder.parent, None, "the unfinished run is damaged; delete this folder")


def _append(path: Path, text: str) -> None:
    with path.open("a", encoding="utf-8", errors="replace", newline="") as file:
        file.write(text)
