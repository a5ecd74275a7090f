"""Keyword arguments that are the options of the command line, which also checks them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np

from ._behavior import StrPath


class Reading(TypedDict, total=False):
    """How to read a table that does not explain itself."""

    column: Mapping[str, str]
    column_unit: Mapping[str, str]
    header: Sequence[str]
    delimiter: Literal["comma", "semicolon", "tab", "bar", "space"]
    decimal: Literal["point", "comma"]
    date_order: Literal["dmy", "mdy"]
    frame_rate: float
    repeated: Literal["first", "last"]
    exercise: int
    timeout: str


class Subjects(Reading, total=False):
    """Whom to take from recordings, and where to simulate them."""

    pair: str | Sequence[str]
    team: Sequence[str]
    subject: str
    route: StrPath
    from_: float
    to: float
    scenario: StrPath
    mapping: StrPath
    seed: int


class Learning(Subjects, total=False):
    """How to search, and in which outside simulator."""

    method: Literal["induce", "thesis"]
    evaluations: int
    epochs: int
    individuals: bool
    type: str
    hla: str | Sequence[str]
    federation: str | Sequence[str]
    fom: StrPath | Sequence[StrPath]
    load: str
    real_time: bool
    tick_delay: str
    patience: str
    trust: StrPath
    start_rti: str
    start_simulator: str
    load_command: str
    external_evaluations: int
    repeats: int


def refuse_unknown(options: Mapping[str, Any], known: Any) -> None:
    for key in options.keys() - known.__optional_keys__:
        names = ", ".join(sorted(known.__optional_keys__))
        raise TypeError(f"there is no option `{key}`; there are {names}")


def command(inputs: Iterable[str], options: Mapping[str, Any], out: str = ".") -> list[str]:
    """The words of a `learn` command."""
    words = ["learn", f"--out={out}"]
    for key, given in options.items():
        option = "--" + key.rstrip("_").replace("_", "-")
        if isinstance(given, Mapping):
            given = [f"{name}={value}" for name, value in given.items()]
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        for value in given if is_list else [given]:
            if value is True or value is np.True_:
                words.append(option)
            elif value is not None and value is not False and value is not np.False_:
                text = os.fspath(value) if isinstance(value, os.PathLike) else value
                words.append(f"{option}={text}")
    return [*words, "--", *inputs]
