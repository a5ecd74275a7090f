"""Learning from tracks, and trying behaviors in the built-in world."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

from . import _native
from ._behavior import Behavior, StrPath, as_behavior
from ._columns import is_rows
from ._errors import InputError
from ._jobs import Progress, seed_of, thread_count, wait, wait_for_result
from ._objective import Objective, Total
from ._options import Learning, Reading, Subjects, command, refuse_unknown
from ._ray import Ray, open_any
from ._recording import Recording
from ._result import Result
from ._tasks import LearningTask, Table
from ._vocabulary import texts


def learn(
    recordings: Any,
    *,
    hold_out: Any = (),
    start: Behavior | StrPath | None = None,
    compare: Behavior | StrPath | Sequence[Behavior | StrPath] = (),
    leaves: Iterable[str] | None = None,
    objective: str | Objective | Sequence[str | Objective] = (),
    out: StrPath | None = None,
    resume: bool = False,
    threads: int | None = None,
    ray: Ray | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[Learning],
) -> Result:
    """Learns a behavior from tracks, as `drillmaster learn` does.

    `recordings` is a file, a `Recording` or a data frame, or a list of those, or else an
    experiment's `.toml` file. `options` are the command's, as in `pair="anna:ben"`.

    `leaves` and `objective` take the place of an experiment's. An objective is a built-in one, an
    expression, or a function from a `Comparison` to the error at each tick. With `out` the result
    is saved there, beside a checkpoint from which `resume` goes on. `progress` is called with the
    steps done, their total, and the least error.
    """
    refuse_unknown(options, Learning)
    folder, memory = out_folder(out, resume), _Memory(options)
    with TemporaryDirectory() as scratch:
        inputs = memory.names(recordings)
        files = {
            "hold_out": memory.names(hold_out),
            "start": start and _file_of(start, scratch),
            "compare": [_file_of(behavior, scratch) for behavior in _several(compare)],
        }
        task = LearningTask(
            command(inputs, {**options, **files}, folder or "."),
            memory.tables,
            [_objective(one) for one in _several(objective)],
            None if leaves is None else texts(leaves),
        )
        if memory.tables and any(name.lower().endswith(".toml") for name in inputs):
            raise InputError("an experiment's file takes recordings from files; save them first")
        with open_any(ray, task) as farm:
            journal = None if folder is None else (folder, resume)
            job = _native.learn(task, journal, farm, thread_count(threads))
            return wait_for_result(job, partial(Result, out=folder), progress)


def score(
    behaviors: Behavior | StrPath | Sequence[Behavior | StrPath],
    recordings: Any,
    *,
    threads: int | None = None,
    **options: Unpack[Subjects],
) -> Result:
    """Compares behaviors with recorded subjects, side by side, as `drillmaster score` does."""
    given = [(it.name, it.text) for it in map(as_behavior, _several(behaviors))]
    if not given:
        raise InputError("there is no behavior to score")
    job = _native.score(_selecting(recordings, options), given, thread_count(threads))
    return Result(wait(job))


def replay(behavior: Behavior | StrPath, recording: Any, **options: Unpack[Subjects]) -> Recording:
    """Simulates the subject while all else is replayed, as `drillmaster replay` does."""
    own = as_behavior(behavior)
    table = wait(_native.replay(_selecting(recording, options), (own.name, own.text)))
    return Recording._of(table, "replay")


def run(
    scenario: StrPath, *, swap: Mapping[str, Behavior | StrPath] | None = None, seed: int = 1
) -> Result:
    """Runs a scenario's file. `swap` puts other behaviors in the place of files that it names."""
    with TemporaryDirectory() as scratch:
        swaps = [(name, _file_of(other, scratch)) for name, other in (swap or {}).items()]
        return wait_for_result(_native.run(os.fspath(scenario), swaps, seed_of(seed)), Result)


def out_folder(out: StrPath | None, resume: bool) -> str | None:
    if out is None:
        if resume:
            raise InputError("`resume` goes on from the checkpoint in a folder; name it with `out`")
        return None
    if os.path.isfile(out):
        raise InputError(f"{os.fspath(out)} is a file; name a folder for the results")
    return os.fspath(out)


class _Memory:
    """Gives recordings in memory the names under which the command finds them."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.tables: dict[str, Table] = {}
        self._reading = {key: options[key] for key in options.keys() & Reading.__optional_keys__}

    def names(self, recordings: Any) -> list[str]:
        several = [recordings] if is_rows(recordings) else _several(recordings)
        return [self._name(one) for one in several]

    def _name(self, given: Any) -> str:
        if isinstance(given, str | os.PathLike):
            return str(os.fspath(given))
        recording = given if isinstance(given, Recording) else Recording(given, **self._reading)
        name, number = recording.name, 1
        while name in self.tables or os.path.lexists(name):
            number += 1
            name = f"{recording.name} {number}"
        self.tables[name] = recording._table
        return name


def _selecting(recordings: Any, options: Mapping[str, Any]) -> LearningTask:
    refuse_unknown(options, Subjects)
    memory = _Memory(options)
    return LearningTask(command(memory.names(recordings), options), memory.tables)


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple | Iterator) else [given]


def _file_of(behavior: Behavior | StrPath, scratch: str) -> str:
    if not isinstance(behavior, Behavior):
        return os.fspath(behavior)
    path = Path(scratch, str(len(os.listdir(scratch)) + 1), Path(behavior.name).name or "behavior")
    behavior.save(path)
    return str(path)


def _objective(given: str | Objective) -> tuple[str, Total | None]:
    if isinstance(given, str):
        return given, None
    name = getattr(given, "__name__", type(given).__name__)
    return name, Total(name, given)
