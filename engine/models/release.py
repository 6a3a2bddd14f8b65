"""Hashes that tell whether two runs, or two machines, have the same files and the same code."""

from collections.abc import Iterable
from hashlib import file_digest, sha256
from importlib.resources import files
from pathlib import Path

# Rule files are not among these: each run and each model knows its own.
_CODE = (".py", ".pl", ".lark", ".npz", ".json", ".html", ".css", ".js")


def digest(paths: Iterable[Path]) -> str:
    """Of the contents of the files, in this order. One that cannot be read counts as such."""
    total = sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                total.update(file_digest(file, "sha256").digest())
        except OSError:
            total.update(b"unreadable")
    return total.hexdigest()


def release(*packages: str) -> str:
    """Of the code and data of these packages, or of all. A version misses an edited checkout."""
    root = Path(__file__).parents[1]
    folders = {path.parent.name: path.parent for path in root.glob("*/__init__.py")}
    folders["grammars"] = Path(str(files("rolelogic.grammars")))  # elsewhere in a checkout
    names = packages or sorted(folders.keys() - {"rules"})
    below = (path for name in names for path in sorted(folders[name].rglob("*")))
    return digest(path for path in (*sorted(root.glob("*.py")), *below) if path.suffix in _CODE)
