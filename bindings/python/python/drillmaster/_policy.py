"""A behavior as a function from observations to an action."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _native
from ._behavior import Behavior
from ._errors import InputError
from ._jobs import seed_of
from ._vocabulary import Word


class Policy:
    """Runs a behavior through one episode, in which each action lasts one step.

    Call it with a row of observations, in order or by name. It gives the action as the table had
    it, or else by name; for an action with parameters, its arguments. If the behavior takes none,
    the last one goes on, which is None at first. Its clock gains `step` seconds with each call.
    """

    __module__ = "drillmaster"

    def __init__(self, behavior: Behavior, *, seed: int = 1, step: float = 1.0) -> None:
        words = behavior.vocabulary
        if words is None:
            raise InputError(
                "a policy needs a behavior's words, as in Behavior.load(path, vocabulary)"
            )
        for word in words._observations:
            if word.parameters:
                raise InputError(f"`{word.name}` has parameters, so it needs a `Runtime`")
        self._observations, self._actions = words._observations, words._actions
        self._kinds = [word.result for word in self._observations if word.result]
        self._policy = _native.Policy(words._words(), behavior.name, behavior.text, seed_of(seed))
        self._step, self._steps = step, 0
        self._last: Any = None

    def __call__(self, observations: Any) -> Any:
        """The action for the next step."""
        for index, arguments in self._decide(observations):
            word = self._actions[index]
            values = [kind.decode(it) for kind, it in zip(word.parameters, arguments, strict=True)]
            self._last = np.array(values) if values else word.label
        return self._last

    def _decide(self, row: Any) -> list[tuple[int, list[float]]]:
        if hasattr(row, "columns"):
            raise InputError("a policy takes one row at a time, such as `frame.iloc[0]`")
        if hasattr(row, "keys"):
            row = [_cell(row, word) for word in self._observations]
        elif not isinstance(row, list | tuple):
            row = np.ravel(row).tolist()
        if len(row) != len(self._kinds):
            raise InputError(f"there are {len(self._kinds)} observations, and {len(row)} values")
        values = [kind.encode(value) for kind, value in zip(self._kinds, row, strict=True)]
        self._steps += 1
        return self._policy.decide(values, (self._steps - 1) * self._step)


def _cell(row: Any, word: Word) -> Any:
    for key in word.label, word.name:
        if key in row:
            return row[key]
    raise InputError(f"the observation `{word.label}` is missing; give None if it is unknown")
