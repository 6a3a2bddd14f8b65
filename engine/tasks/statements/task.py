"""`--format table`: the task of events, with statements as its result."""

from dataclasses import replace
from typing import Any

from rolelogic.formats import statement_table
from rolelogic.tasks.dispatch import Stream, Task
from rolelogic.tasks.events import task as event_task
from rolelogic.tasks.statements.labeller import StatementLabeller

_EVENTS: Task[Any] = event_task.TASK

TASK = replace(
    _EVENTS,
    labeller=StatementLabeller,
    streams={"table": Stream(statement_table.write, statement_table.HEADER)},
    folders={},
    items=lambda found: found.statements,
    columns=statement_table.COLUMNS,
    rows=lambda found: found.statements,
)
