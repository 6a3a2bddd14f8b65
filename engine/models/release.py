"""Hashes that tell whether two runs, or two machines, have the same files and the same code."""

from collections.abc import Iterable
from hashlib import file_digest, sha256
from importlib.resources import files
from pathlib import Path

from rolelogic.rule_files import library

_CODE = (".py", ".pl", ".lark", ".npz", ".json", ".toml", ".html", ".css", ".js")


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
    folders = {path.parent.name: [path.parent] for path in root.glob("*/__init__.py")}
    folders.pop("rules", None)  # Each run knows the rule files of its own models.
    folders["grammars"] = [Path(str(files("rolelogic.grammars")))]  # elsewhere in a checkout
    folders["syntax"].append(library() / "text")
    chosen = (folder for name in packages or sorted(folders) for folder in folders[name])
    below = (path for folder in chosen for path in sorted(folder.rglob("*")))
    return digest(path for path in (*sorted(root.glob("*.py")), *below) if path.suffix in _CODE)
