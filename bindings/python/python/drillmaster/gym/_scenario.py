"""A scenario as a Gymnasium environment."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .. import _native
from .._behavior import StrPath
from .._errors import InputError
from .._jobs import pass_on_logs
from .._vocabulary import texts

# Observations are cut off here, since a space should have bounds.
_LARGEST = 1e9


class ScenarioEnv(gymnasium.Env[NDArray[np.float64], int]):
    """A scenario in which the agent takes the place of one entity's behavior.

    `observations` are expressions and `actions` nodes, as in that behavior's first tree. By default
    they sense and pursue its `target`, or else the nearest enemy. An observation is in meters,
    seconds and degrees, and 0 where it is unknown. A step is one tick of the entity.

    The reward is each step's gain in what `maximize` names, less that in what `minimize` names: a
    measure, an end condition, `"SIDE lost"` or `"duration"`. `info` has all of these.
    """

    __module__ = "drillmaster.gym"

    def __init__(
        self,
        scenario: StrPath,
        entity: str,
        *,
        observations: Sequence[str] | None = None,
        actions: Sequence[str] | None = None,
        maximize: str | None = None,
        minimize: str | None = None,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError("a scenario has no `render_mode`")
        path, other = os.fspath(scenario), "target"
        if observations is None or actions is None:
            try:
                _native.Environment(path, entity, ["distance(target)"], [])
            except InputError:
                other = "nearest_enemy"
        senses = [f"{word}({other})" for word in ("known", "distance", "bearing", "closing_speed")]
        moves = ["wait", f"move_to_target({other})", f"turn_to_target({other})"]
        self.observations = [*senses, "speed"] if observations is None else texts(observations)
        self.actions = moves if actions is None else texts(actions)
        if not (self.observations and self.actions):
            raise InputError("an environment needs at least one observation and one action")
        self._run = _native.Environment(path, entity, self.observations, self.actions)
        pass_on_logs()

        is_flag = np.array([kind == "bool" for kind in self._run.types()])
        self.observation_space = spaces.Box(
            np.where(is_flag, 0.0, -_LARGEST), np.where(is_flag, 1.0, _LARGEST), dtype=np.float64
        )
        self.action_space = spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        self._aims = [it for it in ((maximize, 1.0), (minimize, -1.0)) if it[0] is not None]
        known = self._run.standing()[1]
        for name, _ in self._aims:
            if name not in known:
                raise InputError(f"the scenario has no `{name}`; it has: {', '.join(known)}")
        self._worth, self._has_ended = 0.0, True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float64], dict[str, Any]]:
        """Starts the run that `drillmaster run --seed` has for this seed, or else a random one."""
        super().reset(seed=seed)
        self._run.reset(int(self.np_random.integers(2**63)) if seed is None else seed % 2**64)
        self._worth, self._has_ended = 0.0, False
        return self._observe(), self._take_stock()

    def step(self, action: int) -> tuple[NDArray[np.float64], float, bool, bool, dict[str, Any]]:
        """It terminates on an end condition or the entity's loss, and is truncated by time."""
        if self._has_ended:
            raise gymnasium.error.ResetNeeded("call `reset` to start an episode")
        if not self.action_space.contains(action):
            raise InputError(f"{action!r} is no action; give 0 to {len(self.actions) - 1}")
        is_decided, self._has_ended = self._run.step(int(action))
        before, info = self._worth, self._take_stock()
        is_cut_off = self._has_ended and not is_decided
        return self._observe(), self._worth - before, is_decided, is_cut_off, info

    def _observe(self) -> NDArray[np.float64]:
        return np.asarray(np.nan_to_num(self._run.observe()).clip(-_LARGEST, _LARGEST))

    def _take_stock(self) -> dict[str, Any]:
        outcome, numbers = self._run.standing()
        worth = sum(sign * numbers[str(name)] for name, sign in self._aims)
        if math.isfinite(worth):
            self._worth = float(worth)
        known = {name: value for name, value in numbers.items() if not math.isnan(value)}
        return {"outcome": outcome, "measures": known}
