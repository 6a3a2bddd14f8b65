"""A user's names: rows of a name, a type and, if there is one, an identifier."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

from rolelogic.errors import input_error
from rolelogic.formats.delimited import HEADER_WITHIN, UNCLOSED, header_candidates
from rolelogic.formats.textfile import read_lines
from rolelogic.syntax.document import Document, Entity

_PIECE = re.compile(r"(?:[^\W_]+[\u0300-\u036f]*)+|[^\s\-‐‑–]")  # so a hyphen is a space
_SHORT = 4  # characters; the case of a name that is no longer must match: "WAS", "Src"

_COLUMNS = ("name",), ("type",), ("identifier", "id")
_EXAMPLE = "JAK2<tab>Protein<tab>UniProt:O60674, or begin with a header like name,type,identifier"

_Key = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Dictionary:
    entries: Mapping[_Key, tuple[str, str]]  # the type and the identifier
    longest: Mapping[str, int]  # by a first piece in lower case, the most pieces of a name

    def find(self, document: Document) -> Iterator[Entity]:
        """The longest names from left to right, each of whole words."""
        pieces, end = list(_PIECE.finditer(document.text if self.entries else "")), 0
        for k, first in enumerate(pieces):
            most = self.longest.get(normalize("NFC", first[0]).lower(), 0) if k >= end else 0
            for size in range(most, 0, -1):
                run = pieces[k : k + size]
                start, stop = document.start + first.start(), document.start + run[-1].end()
                entry = self.entries.get(_key(piece[0] for piece in run))
                if entry and not any(start < place < stop for place in document.breaks):
                    yield Entity(entry[0], start, stop, entry[1])
                    end = k + size
                    break

    def over(self, document: Document) -> Document:
        """With these names in place of any entities that they overlap."""
        names = list(self.find(document))
        entities = [*names, *clear_of(names, document.entities)]
        return replace(document, entities=sorted(entities, key=lambda entity: entity.start))

    def under(self, document: Document) -> Document:
        """With these names where the document has no entity, and the identifiers that it lacks."""
        if not (names := list(self.find(document))):
            return document
        known = {(name.start, name.end): name.identifier for name in names}
        own = [
            replace(e, identifier=e.identifier or known.get((e.start, e.end), ""))
            for e in document.entities
        ]
        return replace(document, entities=[*own, *clear_of(own, names)])


def read(paths: Iterable[str | Path], encoding: str = "utf-8") -> Dictionary:
    """The identifiers of a name that is listed twice are joined by `|`. Its first type holds."""
    entries: dict[_Key, tuple[str, str]] = {}
    longest: dict[str, int] = {}
    for path in paths:
        for name, kind, identifier in _lines(Path(path), encoding):
            key = _key(_PIECE.findall(name))
            kind, earlier = entries.get(key, (kind, ""))
            identifiers = dict.fromkeys(filter(None, [*earlier.split("|"), identifier]))
            entries[key] = kind, "|".join(identifiers)
            longest[key[0].lower()] = max(len(key), longest.get(key[0].lower(), 0))
    return Dictionary(entries, longest)


def _lines(path: Path, encoding: str) -> Iterator[tuple[str, str, str]]:
    lines = ("\n" if line.lstrip().startswith("#") else line for line in read_lines(path, encoding))
    top = list(islice(lines, HEADER_WITHIN))
    headers = (
        (index + 1, separator, places)
        for index, separator, names in header_candidates(top)
        if (places := _places(names))
    )
    above, separator, places = next(headers, (0, "\t", [0, 1, 2]))
    rows = csv.reader(chain(top[above:], lines), delimiter=separator, strict=True)
    number = above + 1
    try:
        for row in rows:
            name, kind, identifier = (row[k].strip() if 0 <= k < len(row) else "" for k in places)
            if any(map(str.strip, row)) and not _places(row):
                if not (_PIECE.search(name) and kind):
                    problem = f"a name and a type are needed; write them as {_EXAMPLE}"
                    raise input_error(path, number, problem)
                yield name, kind, identifier
            number = above + rows.line_num + 1
    except csv.Error:
        raise input_error(path, number, UNCLOSED) from None


def _places(row: Sequence[str]) -> list[int] | None:
    """Where each of `_COLUMNS` is, if this row is a header. The identifier's may be -1."""
    names = [cell.strip().lower() for cell in row]
    places = [next((names.index(n) for n in own if n in names), -1) for own in _COLUMNS]
    return places if min(places[:2]) >= 0 else None


def _key(pieces: Iterable[str]) -> _Key:
    key = tuple(normalize("NFC", piece) for piece in pieces)
    return key if sum(map(len, key)) <= _SHORT else tuple(map(str.lower, key))


def clear_of(kept: Iterable[Entity], others: Iterable[Entity]) -> Iterator[Entity]:
    taken = {place for entity in kept for place in range(entity.start, entity.end)}
    return (entity for entity in others if taken.isdisjoint(range(entity.start, entity.end)))
