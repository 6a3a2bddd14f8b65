"""The task of a model, by its manifest."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from rolelogic.inspection.cases import Task
from rolelogic.models.folder import ModelFolder
from rolelogic.tasks.dispatch import Labelling, LabelOptions, task_of

_MODULES = {"roles": "role_task", "events": "event_task"}


def open_task(
    model: str | Path = "roles", rules: Sequence[str | Path] = (), encoding: str = "utf-8"
) -> Task:
    folder = ModelFolder.open(model)
    labeller = task_of(folder).labeller(LabelOptions(model, rules, encoding=encoding))
    return inspecting(folder.manifest.task, labeller)


def inspecting(name: str, labeller: Labelling[Any], least: float | None = None) -> Task:
    """The task of this name, at work with a labeller of its own kind."""
    task: Task = import_module(f"rolelogic.inspection.{_MODULES[name]}").TASK(labeller)
    task.least = least
    return task
