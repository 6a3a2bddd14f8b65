"""What the bytes of an output depend on. A run is resumed only while all of it is the same."""

import json
import os
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from rolelogic.formats.inputs import read_with
from rolelogic.formats.textfile import STANDARD_INPUT
from rolelogic.language.sources import Sources
from rolelogic.models.loading import Loaded
from rolelogic.models.release import digest, release
from rolelogic.runs.batches import Input

Basis = Mapping[str, str]  # by what a message calls each part
_SMALL = 4096  # bytes of input, which are labelled again as quickly as they are resumed


def can_be_read_again(source: Input) -> bool:
    return all(file != STANDARD_INPUT and os.path.isfile(file) for file in source.files)


def is_small(source: Input) -> bool:
    return len(source.files) < 10 and sum(map(os.path.getsize, source.files)) < _SMALL


def basis_of(source: Input, models: Sequence[Loaded], options: Mapping[str, object]) -> Basis:
    """Contents and names count, and not times or folders."""
    inputs = [path for file in source.files for path in read_with(Path(file))]
    names = sha256(b"\0".join(os.fsencode(path.name) for path in inputs)).hexdigest()
    learned = (p for model in models for p in sorted(model.folder.path.rglob("*")))
    named = (v for x in options.values() for v in (x if isinstance(x, list) else [x]))
    return {
        "the input": f"{names} {digest(inputs)}",
        "the rules": " ".join(_wording(model.sources) for model in models),
        "the model": digest(path for path in learned if path.suffix in (".npz", ".pcfg")),
        "the options": json.dumps(options, sort_keys=True, default=str),
        "the files that the options name": digest(
            Path(name) for name in named if isinstance(name, str) and os.path.isfile(name)
        ),
        "rolelogic itself": release(),
    }


def _wording(sources: Sources) -> str:
    texts = ("\n".join(source.lines) for source in sources.read)
    return sha256("\0".join(texts).encode(errors="replace")).hexdigest()
