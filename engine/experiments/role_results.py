"""The figures of the role experiment, as rows: by resample, by configuration, and compared."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

from rolelogic.evaluation.significance import TTest, paired_t, unpaired_t
from rolelogic.experiments.role_study import Study
from rolelogic.experiments.role_trials import CONFIGURATIONS, Trial

Row = dict[str, str | float]

BASIC, _MANUAL, _PATTERNS, _COLLECTIVE, _BOTH = CONFIGURATIONS
# The prefix of each measure's columns, and its name in `Scores`.
MEASURES = {
    "": "overall",
    "argx_": "argx",
    "argm_": "argm",
    "proposition_": "whole_propositions",
    "argx_proposition_": "argx_propositions",
}
# Those of the thesis's Tables 4.1 and 4.3, and its whole system against its best.
_PAIRS = (
    *((name, BASIC) for name in CONFIGURATIONS[1:]),
    (_PATTERNS, _MANUAL),
    (_BOTH, _PATTERNS),
    (_BOTH, _COLLECTIVE),
)


def figures(trial: Trial) -> dict[str, float]:
    scores = {
        prefix + part: getattr(getattr(trial.scores, measure), part)
        for prefix, measure in MEASURES.items()
        for part in ("precision", "recall", "f1")
    }
    tested = trial.scores.propositions
    return scores | {
        "pattern_recall": 100 * trial.proposed / max(trial.gold, 1),
        "candidates_per_proposition": trial.candidates / tested,
        "training_propositions": trial.training_propositions,
        "test_propositions": tested,
        "training_cpu_s": trial.training_time,
        "labelling_cpu_ms_per_proposition": 1000 * trial.labelling_time / tested,
        "peak_memory_mb": trial.memory,
        "idle_memory_mb": trial.idle_memory,
    }


def resamples(study: Study) -> Iterator[Row]:
    for name, trials in study.items():
        for number, trial in enumerate(trials, 1):
            yield {"configuration": name, "resample": number, **figures(trial)}


def results(study: Study) -> Iterator[Row]:
    """Means over the resamples. The tests are of the overall F1, against `basic`."""
    for name, trials in study.items():
        each = [figures(trial) for trial in trials]
        tests = _compared(trials, study[BASIC], "f1")
        yield {
            "configuration": name,
            **{column: fmean(row[column] for row in each) for column in each[0]},
            "resamples": len(trials),
            "f1_sd": stdev(row["f1"] for row in each) if len(each) > 1 else math.nan,
            **(dict.fromkeys(tests, math.nan) if name == BASIC else tests),
        }


def comparisons(study: Study) -> Iterator[Row]:
    for name, other in _PAIRS:
        for column in (f"{prefix}f1" for prefix in MEASURES):
            tests = _compared(study[name], study[other], column)
            yield {"configuration": name, "against": other, "measure": column, **tests}


def _compared(first: Sequence[Trial], second: Sequence[Trial], column: str) -> dict[str, float]:
    ours, theirs = ([figures(trial)[column] for trial in side] for side in (first, second))
    paired = paired_t(ours, theirs)
    # Resamples share documents, which the paired test takes for more evidence than it is.
    # Nadeau and Bengio's correction widens the variance by the ratio of test to training.
    ratio = sum(t.scores.propositions for t in first) / sum(t.training_propositions for t in first)
    corrected = TTest(paired.t / math.sqrt(1 + len(first) * ratio), paired.degrees)
    row = {"difference": fmean(ours) - fmean(theirs)}
    tests = {"thesis": unpaired_t(ours, theirs), "paired": paired, "corrected": corrected}
    for name, test in tests.items():
        row |= {f"{name}_t": test.t, f"{name}_p": test.p}
    return row
