"""Waiting for work that runs on other threads."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._errors import InputError, Interrupted

if TYPE_CHECKING:
    from ._result import Result

Progress: TypeAlias = Callable[[int, int, float], object]

log = logging.getLogger("drillmaster")

# Seconds between two looks at signals, logs and progress.
_GLANCE = 0.05
# Seconds that Ctrl-C waits for the best so far.
_GRACE = 3.0


def pass_on_logs() -> None:
    for level, message in _native.take_logs():
        log.log(level, "%s", message)


def wait(job: _native.Job, progress: Progress | None = None) -> Any:
    """The job's value. On any exception, such as Ctrl-C, the job is given up."""
    try:
        return _follow(job, progress)
    finally:
        job.abandon()


def wait_for_result(
    job: _native.Job, make: Callable[[_native.Output], Result], progress: Progress | None = None
) -> Result:
    """The same for a job that can end early, with its best so far."""
    try:
        try:
            output = _follow(job, progress)
        except KeyboardInterrupt:
            job.stop()
            try:
                output = job.wait(_GRACE)
            except Exception:
                # Ctrl-C may also have reached programs that the job depends on.
                output = None
            raise Interrupted(output and make(output)) from None
        return make(output)
    finally:
        job.abandon()


def _follow(job: _native.Job, progress: Progress | None) -> Any:
    while True:
        try:
            value = job.wait(_GLANCE)
        finally:
            pass_on_logs()
        if progress and (news := job.take_progress()):
            progress(*news)
        if value is not None:
            return value


def count(name: str, value: int, most: int, least: int = 1) -> int:
    """Refuses a setting that is out of range."""
    if not least <= value <= most:
        raise InputError(f"`{name}` must be from {least} to {most}, not {value}")
    return value


def thread_count(threads: int | None) -> int:
    return 0 if threads is None else count("threads", threads, 1024)


def seed_of(seed: int) -> int:
    return count("seed", seed, 2**64 - 1, least=0)
