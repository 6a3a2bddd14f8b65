"""The hidden folder in which an output grows, with the record of how far it has got.

output       the text so far; for a format of many files, a line for each document
skipped      the messages so far
state.json   what the run depends on, and how much of those two files is safely on the disk
lock         held by the run
"""

import errno
import fcntl
import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rolelogic.errors import input_error
from rolelogic.runs.batches import Position

OUTPUT, SKIPPED, _STATE = "output", "skipped", "state.json"
HEADING = b"# rolelogic left these out:\n"
_EVERY = 1.0  # seconds between two checkpoints, at least


@dataclass(slots=True)
class Progress:
    position: Position = (0, 0)  # the end of the last batch
    documents: int = 0
    sentences: int = 0
    faults: dict[str, int] = field(default_factory=dict)  # by kind
    rules_failed: bool = False
    any_text: bool = False


@dataclass(frozen=True, slots=True)
class Checkpoint:
    basis: Mapping[str, str]
    progress: Progress
    sizes: Mapping[str, int]


class Journal:
    """Only one run at a time has the folder. The lock goes with its process, however that ends."""

    def __init__(self, folder: Path, output: str) -> None:
        self.folder, self._due = folder, 0.0
        folder.mkdir(0o700, exist_ok=True)
        if any(path.is_symlink() for path in (folder, *folder.iterdir())):
            raise input_error(folder, None, "this is a link or holds one; delete it")
        self.files = {name: open(folder / name, "ab") for name in (OUTPUT, SKIPPED)}  # noqa: SIM115
        self._lock = open(folder / "lock", "ab")  # noqa: SIM115
        try:  # Unlike that of flock, this lock does not pass to the workers, which may end later.
            fcntl.lockf(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.EACCES):  # Some file systems have no locks.
                self.close()
                problem = "another run is writing this; wait for it, or choose another -o"
                raise input_error(output, None, problem) from None

    def last(self) -> Checkpoint | None:
        """None also if it is damaged, or the files lack what it promises."""
        try:
            record = json.loads((self.folder / _STATE).read_bytes())
            progress = Progress(**record["progress"])
            sizes = {name: int(record["sizes"][name]) for name in self.files}
            if all((self.folder / name).stat().st_size >= sizes[name] >= 0 for name in sizes):
                return Checkpoint(dict(record["basis"]), progress, sizes)
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return None

    def rewind(self, checkpoint: Checkpoint | None) -> None:
        """Drop all that came after the checkpoint, or everything."""
        if checkpoint is None:
            (self.folder / _STATE).unlink(missing_ok=True)
        for name, file in self.files.items():
            file.seek(file.truncate(checkpoint.sizes[name] if checkpoint else 0))

    def note(self, messages: Iterable[str]) -> None:
        """What was left out, a line each."""
        file = self.files[SKIPPED]
        for message in messages:
            line = re.sub(r"\s*[\r\n]\s*", " ", message) + "\n"
            file.write(HEADING * (file.tell() == 0) + line.encode(errors="replace"))

    def save(self, basis: Mapping[str, str], progress: Progress) -> None:
        """The files reach the disk before the state that counts on them."""
        if time.monotonic() < self._due:
            return
        self.sync()
        sizes = {name: os.fstat(file.fileno()).st_size for name, file in self.files.items()}
        with open(self.folder / f"{_STATE}.new", "w", encoding="utf-8") as file:
            json.dump(asdict(Checkpoint(basis, progress, sizes)), file)
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, self.folder / _STATE)
        self._due = time.monotonic() + _EVERY if progress.documents else 0.0

    def sync(self) -> None:
        for file in self.files.values():
            file.flush()
            os.fsync(file.fileno())

    def close(self) -> None:
        for file in (*self.files.values(), self._lock):
            with suppress(OSError):  # On a full disk, what is left in the buffer is lost.
                file.close()

    def remove(self) -> None:
        self.close()
        shutil.rmtree(self.folder, ignore_errors=True)
