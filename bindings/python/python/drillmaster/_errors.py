"""What can go wrong."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._result import Result


class Error(Exception):
    """A failure, with a message that names the cause."""

    __module__ = "drillmaster"


class InputError(Error, ValueError):
    """An argument or a file is at fault. The message says how to mend it."""

    __module__ = "drillmaster"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C has ended a long call. `result` is its best so far, if it had one."""

    __module__ = "drillmaster"

    def __init__(self, result: Result | None = None) -> None:
        super().__init__(*(["the best so far is this exception's `result`"] if result else []))
        self.result = result
