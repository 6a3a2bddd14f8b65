"""Keeps checked and compiled programs in the user's cache folder, as Python keeps its `.pyc` files.

An entry is used only while every rule file has the same text. No model can supply one.
"""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from rolelogic.errors import RolelogicError
from rolelogic.grounding.compiler import Compiled
from rolelogic.language.sources import Sources, shown_name
from rolelogic.models.release import release
from rolelogic.rule_files import read_text

Checked = tuple[Sources, Compiled]
_KEPT = 8
_WORTH_KEEPING = 2000  # lines of rules


def cached(key: object, check: Callable[[], Checked]) -> Checked:
    """The result of `check`. `key` has all that it depends on, beside the text of the files."""
    path = user_cache_path("rolelogic") / "checked" / _name(key)
    found = _read(path)
    if found is None:
        found = check()
        if sum(len(source.lines) for source in found[0].read) >= _WORTH_KEEPING:
            with suppress(OSError, RecursionError):
                _write(path, found)
    return found


def _name(key: object) -> str:
    code = release("language", "grammars", "grounding", "models")
    return sha256(ascii((sys.version, __file__, code, key)).encode()).hexdigest()[:32]


def _read(path: Path) -> Checked | None:
    with suppress(OSError, RolelogicError), path.open("rb") as file:
        status = os.fstat(file.fileno())
        digest, content = file.read(32), file.read()
        if status.st_uid == os.getuid() and sha256(content).digest() == digest:
            found: Checked = pickle.loads(content)
            return found if _is_current(found[0]) else None
    return None


def _is_current(sources: Sources) -> bool:
    return not any(map(os.path.lexists, sources.absent)) and all(
        (file.real, file.source.name) == (os.path.realpath(file.path), shown_name(file.path))
        and read_text(file.path) == file.text
        for file in sources.files
    )


def _write(path: Path, found: Checked) -> None:
    content = pickle.dumps(found, pickle.HIGHEST_PROTOCOL)
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.write_bytes(sha256(content).digest() + content)
    for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_KEPT]:
        old.unlink()
