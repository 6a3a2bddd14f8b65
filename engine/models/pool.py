"""What `Workers` needs of the processes of this machine, or of a cluster."""

from collections.abc import Callable
from typing import Any, Protocol

RARELY = 500_000  # objects between two collections of cycles; facts and trees make none


class Died:
    """In place of a result: the worker died."""


class Pool(Protocol):
    """Where batches run. It replaces the workers that die."""

    def size(self) -> int: ...

    def assign(self, job: Callable[[Any], Any]) -> None:
        """The job of the batches to come. Each worker gets a copy."""

    def submit(self, batch: Any) -> Any:
        """Gives a future."""

    def wait(self, futures: list[Any]) -> None: ...

    def result(self, future: Any) -> Any:
        """What the job returned or raised, or `Died`."""

    def close(self) -> None: ...
