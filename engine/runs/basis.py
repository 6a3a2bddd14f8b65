"""What the bytes of an output depend on. A run is resumed only while all of it is the same."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from rolelogic.formats.inputs import read_with
from rolelogic.formats.textfile import STANDARD_INPUT
from rolelogic.language.sources import Sources
from rolelogic.models.loading import Loaded
from rolelogic.models.release import digest, release
from rolelogic.runs.batches import Input, Position

_SMALL = 4096  # bytes of input, which are labelled again as quickly as they are resumed


def can_be_read_again(source: Input) -> bool:
    return all(file != STANDARD_INPUT and os.path.isfile(file) for file in source.files)


def is_small(source: Input) -> bool:
    return len(source.files) < 10 and sum(map(os.path.getsize, source.files)) < _SMALL


class Basis:
    """Contents count, and not times or folders.

    An input file is hashed when the run gets to it, so a run starts at once however long its input
    is. Until then nothing that is written depends on it, and its name and size stand for it.
    """

    def __init__(
        self, source: Input, models: Sequence[Loaded], options: Mapping[str, object]
    ) -> None:
        self._files, self._reached = source.files, 0
        self._input = sha256()
        for path in _with_companions(source.files):
            self._input.update(b"%s\0%d\0" % (os.fsencode(path.name), path.stat().st_size))
        learned = (p for model in models for p in sorted(model.folder.path.rglob("*")))
        named = (v for x in options.values() for v in (x if isinstance(x, list) else [x]))
        self._rest = {
            "the rules": " ".join(_wording(model.sources) for model in models),
            "the model": digest(path for path in learned if path.suffix in (".npz", ".pcfg")),
            "the options": json.dumps(options, sort_keys=True, default=str),
            "the files that the options name": digest(
                Path(name) for name in named if isinstance(name, str) and os.path.isfile(name)
            ),
            "rolelogic itself": release(),
        }

    def at(self, position: Position) -> dict[str, str]:
        """Of the output so far, by what a message calls each part. Positions never go back."""
        number, records = position
        for file in self._files[self._reached : number + (records > 0)]:
            self._input.update(digest(_with_companions([file])).encode())
            self._reached += 1
        return {"the input": self._input.hexdigest(), **self._rest}


def _with_companions(files: Iterable[str | Path]) -> Iterable[Path]:
    return (path for file in files for path in read_with(Path(file)))


def _wording(sources: Sources) -> str:
    texts = ("\n".join(source.lines) for source in sources.read)
    return sha256("\0".join(texts).encode(errors="replace")).hexdigest()
