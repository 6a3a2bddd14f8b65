"""The one error that reaches the command line, which prints it without a traceback."""

import logging


class RolelogicError(Exception):
    """A fault that the user can mend. The message says where, what, and what to do."""


def input_error(source: object, line: int | None, problem: str) -> RolelogicError:
    """An error in the file `source`, at `line` (counted from 1) where there is one."""
    place = f"{source}:{line}" if line else f"{source}"
    return RolelogicError(f"{place}: error: {problem}")


def warn(place: object, problem: str) -> None:
    """Tell the user of something in the input that does not stop the run."""
    logging.getLogger("rolelogic").warning("%s: warning: %s", place, problem)
