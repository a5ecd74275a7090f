"""Objectives that are written in Python."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Array: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Comparison:
    """A stretch of a recording beside its simulation, with a row for each tick.

    Positions have the columns x and y. Units are meters and seconds.
    """

    time: Array
    recorded_distance: Array
    recorded_speed: Array
    simulated_speed: Array
    recorded: Array
    simulated: Array
    target: Array

    @property
    def simulated_distance(self) -> Array:
        """From the simulated subject to the target."""
        return np.asarray(np.linalg.norm(self.simulated - self.target, axis=1))


Objective: TypeAlias = Callable[[Comparison], ArrayLike]


@dataclass(frozen=True)
class Total:
    """An objective as the search calls it: from rows of ten numbers to the sum of their errors."""

    name: str
    objective: Objective

    def __call__(self, packed: bytes) -> float:
        rows = np.frombuffer(packed).reshape(-1, 10)
        time, distance, recorded_speed, simulated_speed = rows[:, :4].T
        recorded, simulated, target = np.hsplit(rows[:, 4:], 3)
        given = self.objective(
            Comparison(time, distance, recorded_speed, simulated_speed, recorded, simulated, target)
        )
        errors = np.asarray(given, dtype=float)
        if given is None or errors.shape not in {(), time.shape} or (errors < 0).any():
            raise InputError(
                f"the objective `{self.name}` must give an error for each tick, or their mean, "
                "and none below 0"
            )
        return float(errors.mean()) * len(rows)
