"""Files that people edit: where the shipped ones are, what messages call them, and their text."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path

from rolelogic.errors import input_error


@cache
def library() -> Path:
    """The shipped rules. Any rule file may include from them."""
    return Path(str(files("rolelogic.rules")))


@cache
def short_name(name: str | Path) -> str:
    """A shipped file is `rules/…`, wherever the package is installed."""
    path = Path(name)
    shipped = path.is_relative_to(library())
    return str("rules" / path.relative_to(library())) if shipped else str(name)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether it stays so when links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def is_address(name: str) -> bool:
    """Whether `name` leads down from a folder, so that a copy can have the same place."""
    return not ("\0" in name or os.path.isabs(name) or os.pardir in Path(name).parts)


def read_text(path: Path) -> str:
    """With `\\n` for its line ends, and without a byte order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        problem = f"cannot read the file: {error.strerror}"
        raise input_error(short_name(path), None, problem) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise input_error(short_name(path), line, "this is not UTF-8; save it as UTF-8") from None
