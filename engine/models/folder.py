"""A model is a folder: `manifest.json`, rule files, `mined/` and `weights.npz`."""

import json
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from typing import Any

from rolelogic.errors import input_error
from rolelogic.language.sources import RuleFile, Sources
from rolelogic.language.statements import Mining
from rolelogic.learning.settings import Settings
from rolelogic.rule_files import is_address, is_inside, library, read_text

FORMAT = 1
MANIFEST = "manifest.json"
MARKOV_LOGIC = "markov logic"  # the task of a program that is the user's own
MINED = Path("mined")
ADDED = Path("added")
_DATA = ("*.json", "*.npz", "mined", "mined/*")  # what loading may open, beside the rule files
_log = logging.getLogger("rolelogic")


@dataclass(frozen=True, slots=True)
class Manifest:
    task: str
    rules: Sequence[str] = ("model.mln",)
    training: Settings = Settings()  # noqa: RUF009 (it is frozen)
    data: Sequence[Mapping[str, Any]] = ()  # what it was trained on, with licences
    written: Mapping[str, str] | None = None  # the hash of each rule file as training left it
    query: Sequence[str] = ()  # of a Markov logic program: the predicates that it was trained for


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, model: str | Path) -> "ModelFolder":
        """`model` is a folder, or the name of a shipped model."""
        shipped = [path.parent.name for path in sorted(library().glob(f"*/{MANIFEST}"))]
        path = library() / model if model in shipped else Path(model)
        if not (path / MANIFEST).is_file():
            problem = f"it has no {MANIFEST}" if path.is_dir() else "there is no such folder"
            choices = f"name {', '.join(shipped)}, or a folder made by `train`"
            raise input_error(path, None, f"this is not a model: {problem}; {choices}")
        for found in (found for pattern in _DATA for found in path.glob(pattern)):
            _own(path, found.relative_to(path))
        manifest = _read_manifest(path / MANIFEST)
        for name in manifest.rules:
            _own(path, Path(name))
        return cls(path, manifest)

    def sources(self, added: Iterable[str | Path] = (), alchemy: bool = False) -> Sources:
        """The rules that people wrote: the model's, and then those `added`."""
        sources = Sources([self.path, library()], alchemy=alchemy)
        for name in self.manifest.rules:
            sources.add_file(self.path / name, Path(name))
        for path in map(Path, added):
            homes = (ADDED / str(n) if n > 1 else ADDED for n in range(1, len(sources.files) + 3))
            taken = {file.address.parent for file in sources.files if file.named}
            sources.add_file(path, next(home for home in homes if home not in taken) / path.name)
        return sources

    def with_mined(self, sources: Sources) -> Sources:
        sources = sources.copy()
        for address in mined_addresses(sources).values():
            if (self.path / address).exists():
                sources.add_file(self.path / address, address)
            else:
                sources.absent.append(self.path / address)
        return sources

    def added(self, sources: Sources, rules: Iterable[str | Path]) -> list[RuleFile]:
        """Of `sources`, the files `rules` and those that only they include."""
        paths, own = set(map(os.path.realpath, rules)), len(set(self.manifest.rules))
        named = accumulate(file.named for file in sources.files)  # an include follows its file
        return [
            file
            for file, count in zip(sources.files, named, strict=True)
            if file.real in paths or (count > own and not file.address.is_relative_to(MINED))
        ]


def _own(folder: Path, address: Path) -> Path:
    """A model may come from a stranger, so no name or link in it leads to another's file."""
    path = folder / address
    if not (is_address(str(address)) and is_inside(path, folder)):
        problem = f"{str(address)!r} leads outside the model; put a copy of the file in its folder"
        raise input_error(folder, None, problem)
    if os.path.exists(path) and not (path.is_file() or path.is_dir()):
        raise input_error(path, None, "this is a pipe or a device; remove it from the model")
    return path


def mined_addresses(sources: Sources) -> dict[int, Path]:
    """For each file with `mine` statements, by its rank, where the mined rules are kept."""
    ranks = {s.place.source.rank for s in sources.statements if isinstance(s, Mining)}
    return {
        file.source.rank: MINED / "-".join(file.address.parts)
        for file in sources.files
        if file.source.rank in ranks
    }


def _read_manifest(path: Path) -> Manifest:
    try:
        record = json.loads(read_text(path))
        version = record.pop("format")
        if version != FORMAT:
            problem = f"this model has format {version}, and this release reads {FORMAT}"
            raise input_error(path, None, f"{problem}; upgrade rolelogic")
        manifest = Manifest(**{**record, "training": Settings(**record.get("training", {}))})
        names = [
            manifest.task,
            *manifest.rules,
            *manifest.query,
            *(manifest.written or {}).values(),
        ]
        if isinstance(manifest.rules, str) or not all(isinstance(name, str) for name in names):
            raise TypeError("`task` is a name, and `rules` a list of file names")
    except json.JSONDecodeError as error:
        raise input_error(path, error.lineno, f"the manifest is damaged: {error.msg}") from None
    except KeyError as error:
        raise input_error(path, None, f"the manifest is damaged: it has no {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        reason = str(error).rpartition("__init__() ")[2]
        raise input_error(path, None, f"the manifest is damaged: {reason}") from None
    return manifest


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _edited(folder: Path, address: Path) -> bool:
    """Whether the file there is something other than what training wrote."""
    path = _own(folder, address)
    if not path.exists():
        return False
    written = _own(folder, Path(MANIFEST)).is_file() and _read_manifest(folder / MANIFEST).written
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return not written or written.get(address.as_posix()) != _hash(text)


def copies(sources: Sources, source: Path, target: Path) -> list[RuleFile]:
    """The rule files that a model in `target` needs. Refuses to overwrite a user's work there."""
    in_place = target.resolve() == source.resolve()
    needed = [f for f in sources.files if f.path.resolve() != (target / f.address).resolve()]
    if in_place:
        needed = [f for f in needed if f.address.is_relative_to(ADDED)]
    for file in needed:
        there = target / file.address
        if _edited(target, file.address) and there.read_text("utf-8-sig", "replace") != file.text:
            remedy = f"to train these rules, pass --model {target}; or choose another -o"
            raise input_error(there, None, f"training would overwrite this edited file; {remedy}")
    return needed


def write(
    draft: Path,
    target: Path,
    model: ModelFolder,
    sources: Sources,
    mined: Mapping[Path, str],
    weights: tuple[str, bytes],
) -> None:
    """Fill `draft` with the files that are to go into `target`."""
    texts = {file.address: file.text for file in copies(sources, model.path, target)} | dict(mined)
    written = {address.as_posix(): _hash(text) for address, text in texts.items()}
    for address in (a for a in mined if _edited(target, a)):
        names = (address.with_name(f"{address.name}.edited-{n}") for n in range(1, 10_000))
        kept = next(name for name in names if not (target / name).exists())
        texts[kept] = (target / address).read_text("utf-8-sig", "replace")
        _log.warning("%s had been edited; your version is kept as %s", target / address, kept.name)
    rules = [file.address.as_posix() for file in sources.files if file.named]
    manifest = replace(model.manifest, rules=rules, written=dict(sorted(written.items())))
    texts[Path(MANIFEST)] = json.dumps({"format": FORMAT, **asdict(manifest)}, indent=2) + "\n"
    for address, text in texts.items():
        (draft / address).parent.mkdir(parents=True, exist_ok=True)
        (draft / address).write_text(text, encoding="utf-8")
    (draft / weights[0]).write_bytes(weights[1])
