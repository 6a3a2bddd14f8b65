"""The plot of the role experiment: scores, gains on the same resample, and costs."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from rolelogic.experiments.role_results import BASIC, figures
from rolelogic.experiments.role_study import Study


def plot(study: Study, path: Path) -> None:
    each = [[figures(trial) for trial in trials] for trials in study.values()]
    f1, seconds, megabytes = (
        np.array([[row[column] for row in rows] for rows in each])
        for column in ("f1", "training_cpu_s", "peak_memory_mb")
    )
    places = np.arange(len(study))
    figure = Figure(figsize=(12, 3.2), layout="constrained")
    scores, gains, time, memory = figure.subplots(1, 4, sharey=True)
    for axes, values in ((scores, f1), (gains, f1 - f1[list(study).index(BASIC)])):
        axes.plot(values, places, "o", color="C0", alpha=0.3, markersize=4)
        axes.plot(values.mean(axis=1), places, "|", color="black", markersize=18)
    gains.axvline(0, color="grey", linewidth=0.5)
    time.barh(places, seconds.mean(axis=1), height=0.5)
    memory.barh(places, megabytes.mean(axis=1), height=0.5)
    scores.set_xlabel("F1 of each resample, and the mean")
    gains.set_xlabel(f"F1 less that of {BASIC}")
    time.set_xlabel("training, CPU seconds")
    memory.set_xlabel("peak memory, MB")
    scores.set_yticks(places, list(study))
    scores.invert_yaxis()
    figure.savefig(path, dpi=120)
