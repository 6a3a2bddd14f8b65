"""The role experiment. Each trial has a new process, so that its peak memory is its own."""

import logging
import signal
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, product
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from rolelogic.errors import RolelogicError
from rolelogic.evaluation.resampling import Split, Unit, split
from rolelogic.experiments.role_trials import CONFIGURATIONS, Trial, rules_of, trial
from rolelogic.language.sources import Sources

Study = dict[str, list[Trial]]  # by configuration, a trial for each resample
_Task = tuple[int, str]  # a resample and a configuration


@dataclass(frozen=True, slots=True)
class Plan:
    units: Sequence[Unit]
    resamples: int
    seed: int


def study(plan: Plan, jobs: int) -> Study:
    """`jobs` trials run at once."""
    done: dict[_Task, Trial] = {}
    with closing(_run(plan, jobs)) as finished:
        for (resample, name), result in finished:
            done[resample, name] = result
            if all((resample, other) in done for other in CONFIGURATIONS):
                logging.getLogger("rolelogic").info("Finished resample %d.", resample + 1)
    return {name: [done[k, name] for k in range(plan.resamples)] for name in CONFIGURATIONS}


def _run(plan: Plan, jobs: int) -> Generator[tuple[_Task, Trial], None, None]:
    context = get_context("forkserver")  # which imports the libraries once for all the trials
    context.set_forkserver_preload([__name__])
    rules = {name: rules_of(name) for name in CONFIGURATIONS}
    waiting = product(range(plan.resamples), CONFIGURATIONS)
    running: dict[Any, tuple[_Task, BaseProcess]] = {}
    try:
        while True:
            for resample, name in islice(waiting, jobs - len(running)):
                ours, theirs = context.Pipe(duplex=False)
                work = rules[name], split(plan.units, resample, plan.seed), theirs
                worker = context.Process(target=_work, args=work, daemon=True)
                worker.start()
                theirs.close()
                running[ours] = (resample, name), worker
            if not running:
                return
            ready: list[Any] = wait(running)
            for pipe in ready:
                task, process = running[pipe]
                yield task, _receive(pipe, task[1])
                process.join()
                del running[pipe]
    finally:
        for _, process in running.values():
            process.kill()
            process.join()


def _receive(pipe: Connection, name: str) -> Trial:
    try:
        message: Trial | str = pipe.recv()
    except EOFError:
        remedy = "if memory ran out, lower --jobs or --documents"
        raise RolelogicError(f"error: the process for {name} died; {remedy}") from None
    if isinstance(message, str):
        raise RolelogicError(f"{message}\n  (in the configuration {name})")
    return message


def _work(sources: Sources, sides: Split, pipe: Connection) -> None:
    """Sends the trial, or the text of an error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        pipe.send(trial(sources, sides))
    except RolelogicError as error:
        pipe.send(str(error))
