"""The files of the role experiment, and its tables for the terminal."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rolelogic.experiments.role_plot import plot
from rolelogic.experiments.role_results import Row, comparisons, resamples, results
from rolelogic.experiments.role_study import Study
from rolelogic.formats.spreadsheets import Cell, write_csv

_TESTS = {
    "against": "against",
    "difference": "ΔF",
    **{f"{test}_{x}": f"{test} {x}" for test in ("thesis", "paired", "corrected") for x in "tp"},
}
_COSTS = {
    "pattern_recall": "pattern recall",
    "candidates_per_proposition": "candidates",
    "training_cpu_s": "train s",
    "labelling_cpu_ms_per_proposition": "label ms",
    "peak_memory_mb": "peak MB",
    "idle_memory_mb": "idle MB",
}


def write_report(study: Study, heading: str, folder: Path) -> str:
    """Fill the folder, and give the text of its `report.txt`."""
    means, compared = list(results(study)), list(comparisons(study))
    _write_csv(folder / "results.csv", means)
    _write_csv(folder / "comparisons.csv", compared)
    _write_csv(folder / "resamples.csv", list(resamples(study)))
    plot(study, folder / "results.png")
    arguments = _scores({"argx_": "ARGX", "argm_": "ARGM", "": "all"})
    propositions = _scores({"argx_proposition_": "ARGX", "proposition_": "all"})
    lines = [
        heading,
        "\nArguments, in percent (means over the resamples)",
        *_table(means, arguments),
        "\nPropositions with every argument right",
        *_table(means, propositions),
        "\nOverall F, by one-sided t-tests: the thesis's (unpaired), paired, and paired with a",
        "correction for the documents that resamples share",
        *_table([row for row in compared if row["measure"] == "f1"], _TESTS),
        "\nCosts. Times are CPU time; candidates and labelling are for each proposition",
        *_table(means, _COSTS),
    ]
    report = "\n".join(lines) + "\n"
    (folder / "report.txt").write_text(report, encoding="utf-8")
    return report


def _scores(measures: Mapping[str, str]) -> dict[str, str]:
    return {
        prefix + part: title
        for prefix, name in measures.items()
        for part, title in (("precision", f"{name} P"), ("recall", "R"), ("f1", "F"))
    }


def _digits(column: str) -> int:
    return 4 if column.endswith("_p") else 2


def _rounded(row: Row, column: str) -> Cell:
    value = row[column]
    if not isinstance(value, float):
        return value
    return None if math.isnan(value) else round(value, _digits(column))


def _cell(row: Row, column: str) -> str:
    value = _rounded(row, column)
    if isinstance(value, float):
        return f"{value:.{_digits(column)}f}"
    return "-" if value is None else str(value)


def _table(rows: Sequence[Row], titles: Mapping[str, str]) -> Iterator[str]:
    columns = []
    for column, title in {"configuration": "configuration", **titles}.items():
        cells = [title, *(_cell(row, column) for row in rows)]
        align = str.ljust if isinstance(rows[0][column], str) else str.rjust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return map("  ".join, zip(*columns, strict=True))


def _write_csv(path: Path, rows: Sequence[Row]) -> None:
    write_csv(path, [{column: _rounded(row, column) for column in row} for row in rows])
