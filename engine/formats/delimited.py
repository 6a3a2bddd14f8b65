"""CSV and TSV with a header that names a title, abstract or text column."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from rolelogic.errors import input_error
from rolelogic.formats import fields
from rolelogic.formats.faults import Skip, refuse
from rolelogic.formats.textfile import LONGEST_RECORD
from rolelogic.syntax.document import Document

_SEPARATORS = "\t,;|"
HEADER_WITHIN = 20  # lines, to allow for a title and notes above it
UNCLOSED = 'a quoted cell here is not closed properly; end it with ", and write each " in it as ""'


@dataclass(frozen=True, slots=True)
class _Header:
    index: int  # of its line
    separator: str
    names: Sequence[str]
    fields: fields.Fields


def recognises(head: str) -> bool:
    """Whether a file that starts with `head` is a table, and not prose that has commas in it."""
    lines = list(islice(io.StringIO(head, newline=""), HEADER_WITHIN + 30))
    header = _find_header(lines[:HEADER_WITHIN])
    if header is None:
        widths = [line.strip().count("\t") for line in lines[:10] if line.strip()]
        return len(widths) > 2 and len(set(widths)) == 1 and widths[0] > 1
    if len(header.names) < 2:
        return False
    known = len(header.fields.ids) + len(header.fields.texts)
    if header.fields.ids or known == len(header.names):
        return True
    return not re.search(r"[,;] ", lines[header.index])


def read(lines: Iterator[str], name: str, skip: Skip = refuse) -> Iterator[Document]:
    """A document for each row."""
    top = list(islice(lines, HEADER_WITHIN))
    first = next((line.strip() for line in top if line.strip()), None)
    if first is None:
        return
    header = _find_header(top)
    if header is None:
        problem = (
            f"no column is named title, abstract or text (the table starts {first[:80]!r}); "
            "name one so in a header row, or pass --input-format text"
        )
        raise input_error(name, None, problem)
    rest = chain(top[header.index + 1 :], lines)
    yield from fields.documents(_records(rest, header, name, skip), name)


def header_candidates(lines: Sequence[str]) -> Iterator[tuple[int, str, list[str]]]:
    """The index of each line, with each separator and the cells that this gives."""
    csv.field_size_limit(LONGEST_RECORD)
    for index, line in enumerate(lines):
        for separator in _SEPARATORS if len(line) < 10_000 else "":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            yield index, separator, [cell.strip() for cell in cells]


def _find_header(lines: Sequence[str]) -> _Header | None:
    """The line and separator that give the most known columns; the first, if several do."""
    candidates = []
    for index, separator, names in header_candidates(lines):
        chosen = fields.choose(name for name in names if not set(name) & set(_SEPARATORS))
        if chosen.texts:
            candidates.append(_Header(index, separator, names, chosen))
    return max(
        candidates,
        key=lambda h: (len(h.fields.ids) + len(h.fields.texts), -h.index, len(h.names)),
        default=None,
    )


def _records(
    lines: Iterable[str], header: _Header, name: str, skip: Skip
) -> Iterator[tuple[int, Mapping[str, str], fields.Fields]]:
    width = len(header.names)
    for line, cells in _rows(lines, header, name, skip):
        stripped = [cell.strip() for cell in cells]
        if not any(stripped) or stripped == header.names:
            continue
        if width == 1:  # A lone column needs no separator, so a separator in it is text.
            cells = [header.separator.join(cells).rstrip(header.separator)]
        elif any(stripped[width:]):
            problem = (
                f"this row has {len(cells)} cells and the header has {width}; "
                f"put double quotes around a cell that holds {header.separator!r}"
            )
            skip(input_error(name, line, problem), _key(cells, header))
            continue
        # Reversed, so that the first of two columns with one name counts.
        yield line, dict(reversed(list(zip(header.names, cells, strict=False)))), header.fields


def _key(cells: Sequence[str], header: _Header) -> str:
    named = dict(zip(header.names, cells, strict=False))
    return next((named[key] for key in header.fields.ids if key in named), "")


def _rows(
    lines: Iterable[str], header: _Header, name: str, skip: Skip
) -> Iterator[tuple[int, list[str]]]:
    taken: list[str] = []
    again: list[str] = []  # lines that an unclosed quote had swallowed, the first of them last
    source = iter(lines)

    def take() -> str:
        line = again.pop() if again else next(source, "")
        taken.extend([line] if line else [])
        return line

    number, rows = header.index + 2, None
    while True:
        rows = rows or csv.reader(
            iter(take, ""),
            delimiter=header.separator,
            skipinitialspace=header.separator != "\t",
            strict=True,
        )
        number += len(taken)
        taken.clear()
        try:
            yield number, next(rows)
        except StopIteration:
            return
        except csv.Error:
            # Much TSV is written with no quoting at all, so that a cell may start with a quote.
            cells = taken[0].rstrip("\r\n").split(header.separator)
            if header.separator == "\t" and len(taken) == 1:
                yield number, cells
                continue
            skip(input_error(name, number, UNCLOSED), _key(cells, header))
            again += reversed(taken[1:])
            del taken[1:]
            rows = None
