"""From what the user names (files, folders, `-`) to the files that hold documents."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rolelogic.errors import input_error
from rolelogic.formats.propbank import TREE_SUFFIXES
from rolelogic.formats.textfile import STANDARD_INPUT, beside

# Files with these extensions belong to the `.txt` of the same name.
COMPANIONS = (".ann", ".a1", ".a2", ".rel", ".conllu")
_NOT_A_DOCUMENT = re.compile(
    r"(?:\.|~\$).*|(?:licen[cs]e|readme|copying)(?:[._-].*)?|.*(?:\.conf|\.md5|\.ids|~)"
    r"|__macosx|thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)


def find_files(inputs: Sequence[str | Path], with_companions: bool = True) -> list[str | Path]:
    """The file of each document, or of each set of them. A companion stands for its `.txt`."""
    files: list[str | Path] = []
    owners: set[Path] = set()
    named = set(map(Path, inputs))
    for given in inputs:
        if given == STANDARD_INPUT:
            files.append(STANDARD_INPUT)
            continue
        if not os.path.exists(given):
            raise input_error(given, None, "there is no such file or folder; check the name")
        in_folder = os.path.isdir(given)
        for path in _walk(Path(given), set()) if in_folder else [Path(given)]:
            owner = _owner(path)
            # Trees that are named on their own are wanted without what lies beside them.
            follows = with_companions and path.suffix.lower() in COMPANIONS
            if owner and (in_folder or follows or owner in named):
                path = owner
            if path not in owners:
                files.append(path)
                owners.add(path)
    return files


def has_companions(path: Path) -> bool:
    """Whether `path` is a `.txt` with annotation beside it."""
    return path.suffix.lower() == ".txt" and any(beside(path, suffix) for suffix in COMPANIONS)


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # A link may lead back up.
        return
    seen.add(folder.resolve())
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise input_error(folder, None, f"cannot read the folder: {error.strerror}") from None
    for path in paths:
        if not _NOT_A_DOCUMENT.fullmatch(path.name):
            yield from _walk(path, seen) if os.path.isdir(path) else [path]


def _owner(path: Path) -> Path | None:
    """The file that this one is read with, if it is a companion."""
    suffix = path.suffix.lower()
    if suffix in COMPANIONS:
        return beside(path, ".txt")
    if suffix in TREE_SUFFIXES:
        return beside(path, ".prop") or (beside(path, ".txt") if beside(path, ".ann") else None)
    return None
