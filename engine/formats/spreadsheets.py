"""Files of rows in which no text can become a spreadsheet's formula."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rolelogic.formats.tsv import line

Cell = str | float | None


def append_tsv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A new file gets a header."""
    with path.open("a", encoding="utf-8", newline="") as file:
        for row in rows if file.tell() else [columns, *rows]:
            file.write(line(row))


def write_csv(path: Path, rows: Sequence[Mapping[str, Cell]]) -> None:
    """The keys of the first row are the header."""
    table = [*map(list, rows[:1]), *(row.values() for row in rows)]
    # `line` quotes for a tab, which the reader undoes; the writer then quotes for a comma.
    cells = csv.reader(map(line, table), delimiter="\t")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(cells)
