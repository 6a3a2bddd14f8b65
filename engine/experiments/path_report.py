"""The files of the path experiment: its tables, and the grammars that it learned."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from rolelogic.evaluation.roles import Counts
from rolelogic.evaluation.significance import paired_t
from rolelogic.experiments.path_study import Study
from rolelogic.formats.file_sets import file_stem
from rolelogic.formats.spreadsheets import write_csv
from rolelogic.paths.experiment import BASELINE, Configuration
from rolelogic.paths.model_text import format_model
from rolelogic.paths.sequences import KINDS
from rolelogic.paths.viterbi import best_parse

SIGNIFICANCE = 0.1  # the paper's level
SHOWN = 12  # components of each lexical symbol in the report

Row = Mapping[str, str | float]


def write_report(study: Study, folder: Path) -> str:
    """Fill the folder, and give the text of its `report.md`."""
    sequences, results = list(_sequences(study)), list(_results(study))
    components = list(_components(study))
    write_csv(folder / "sequences.csv", sequences)
    write_csv(folder / "results.csv", results)
    write_csv(folder / "classifiers.csv", list(_classifiers(study)))
    write_csv(folder / "components.csv", components)
    for (method, relation), models in study.models.items():
        (folder / "grammars" / method).mkdir(parents=True, exist_ok=True)
        for model in models:
            name = file_stem(".".join((*relation, model.kind)))
            file = folder / "grammars" / method / f"{name}.pcfg"
            file.write_text(format_model(model), encoding="utf-8")
    labels = Counter(example.label for found in study.training.values() for example in found)
    report = "\n".join(
        [
            "## Table 1. Distinct training sequences (and sequences for each distinct one)\n",
            f"{labels[True]} positive paths and {labels[False]} negative ones.\n",
            *_table(sequences, ["sequence", "positive", "negative", "total"]),
            "## Table 2. The classifiers, in percent\n",
            "p: one-sided paired t-test against n-gram, on the accuracy of each classifier.\n",
            *_table(results, ["configuration", "accuracy", "f1", "f1_all_links", "p"]),
            _verdict(results),
            f"## The most used components of the {study.featured} grammar\n",
            *_commonest(components),
        ]
    )
    (folder / "report.md").write_text(report, encoding="utf-8")
    return report


def _sequences(study: Study) -> Iterator[Row]:
    """A sequence counts once for each classifier that has it, with no word hidden."""
    for kind, places in KINDS.items():
        found = Counter(
            (example.label, relation, example.path[places])
            for relation, examples in study.training.items()
            for example in examples
        )
        row = {"sequence": kind}
        for name, labels in (("positive", [True]), ("negative", [False]), ("total", [True, False])):
            times = [count for (label, _, _), count in found.items() if label in labels]
            row[name] = f"{len(times)} ({sum(times) / max(len(times), 1):.2f})"
        yield row


def _results(study: Study) -> Iterator[Row]:
    baseline = [each.right / each.paths for each in study.results[Configuration(BASELINE)].values()]
    for configuration, by_relation in study.results.items():
        results = by_relation.values()
        counts = sum((each.counts for each in results), Counts())
        test = paired_t([each.right / each.paths for each in results], baseline)
        tested = bool(configuration.grammar and test.degrees)
        accuracy = 100 * sum(each.right for each in results) / sum(each.paths for each in results)
        all_links = Counts(counts.correct, counts.excess, study.links - counts.correct)
        yield {
            "configuration": str(configuration),
            "method": configuration.method,
            "grammar": configuration.grammar,
            "k": configuration.width or "",
            "accuracy": round(accuracy, 2),
            "precision": round(counts.precision, 2),
            "recall": round(counts.recall, 2),
            "f1": round(counts.f1, 2),
            "f1_all_links": round(all_links.f1, 2),
            "t": round(test.t, 2) if tested else "",
            "p": round(test.p, 3) if tested else "",
        }


def _classifiers(study: Study) -> Iterator[Row]:
    for configuration, by_relation in study.results.items():
        for (event_type, role), result in by_relation.items():
            yield {
                "configuration": str(configuration),
                "type": event_type,
                "role": role,
                "paths": result.paths,
                "cost": result.cost,
                "accuracy": round(100 * result.right / result.paths, 2),
                "f1": round(result.counts.f1, 2),
            }


def _components(study: Study) -> Iterator[Row]:
    """The items of the combined grammars. The probability is a mean over the positive paths."""
    mass: dict[tuple[str, str, str], float] = {}
    uses: Counter[tuple[str, str, str]] = Counter()
    for (method, relation), models in study.models.items():
        grammar = next(model.positive for model in models if model.kind == "combined")
        paths = [example.path for example in study.training[relation] if example.label]
        for symbol, items in grammar.items.items():
            for text, probability in items.items():
                key = (method, symbol, " ".join(text))
                mass[key] = mass.get(key, 0.0) + probability * len(paths)
        for parse in filter(None, (best_parse(grammar, path) for path in paths)):
            uses.update((method, symbol, " ".join(text)) for symbol, text in parse.components)
    total = sum(example.label for found in study.training.values() for example in found)
    for key in sorted(mass, key=lambda key: (*key[:2], -uses[key], -mass[key])):
        row: Row = dict(zip(("method", "symbol", "component"), key, strict=True))
        yield {**row, "uses": uses[key], "probability": float(f"{mass[key] / total:.3g}")}


def _commonest(components: Iterable[Row]) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for row in components:
        if row["uses"]:
            shown = groups.setdefault(f"{row['method']}, {row['symbol']}", [])
            shown.append(f"`{row['component']}` {row['uses']}")
    yield "With their uses in the best parses of the positive training paths.\n"
    yield from (f"- {name}: {', '.join(shown[:SHOWN])}\n" for name, shown in groups.items())


def _verdict(results: Sequence[Row]) -> str:
    baseline, *others = results
    alone = (row for row in others if not str(row["configuration"]).endswith(f"+ {BASELINE}"))
    best = max(alone, key=lambda row: float(str(row["accuracy"])))
    lead = float(str(best["accuracy"])) - float(str(baseline["accuracy"]))
    significant = lead > 0 and best["p"] != "" and float(str(best["p"])) < SIGNIFICANCE
    return (
        f"The best grammar is {best['configuration']}, with {lead:+.2f} points of accuracy. "
        f"It {'beats' if significant else 'does not beat'} the n-grams at the "
        f"{SIGNIFICANCE:.0%} level.\n"
    )


def _table(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[str]:
    yield f"| {' | '.join(columns)} |"
    yield "|---" * len(columns) + "|"
    yield from (f"| {' | '.join(str(row[column]) for column in columns)} |" for row in rows)
    yield ""
