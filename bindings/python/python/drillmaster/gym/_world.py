"""A Gymnasium environment as a world."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, Self, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from .._behavior import Behavior
from .._errors import InputError
from .._jobs import count
from .._policy import Policy
from .._practice import World
from .._values import name_and_unit, new_name
from .._vocabulary import Vocabulary, texts
from . import _leaves
from ._spaces import components, flatten, unflatten

Env: TypeAlias = gymnasium.Env[Any, Any]
Controller: TypeAlias = Callable[[Any], Any]

# Of one action word.
_MOST_ARGUMENTS = 16
# Bounds beyond this only stand for none.
_LARGEST_BOUND = 1e6
# Random episodes, and the steps of each, that show how far unbounded observations go.
_PROBING = (10, 200)


class GymWorld(World):
    """A Gymnasium environment with numeric observations.

    `env` is its id, a function that makes one, or the environment itself, which then plays one
    episode at a time. `observations` names its numbers, with any units, as in `angle: rad`.
    `actions` names the choices of a `Discrete` space; any other has the action `act(...)`. Episodes
    end after at most `steps`: by default the environment's own limit, or else 1000.
    """

    __module__ = "drillmaster.gym"

    actions_never_fail = True

    def __init__(
        self,
        env: Env | Callable[[], Env] | str,
        *,
        observations: Sequence[str] | None = None,
        actions: Sequence[str] | None = None,
        steps: int | None = None,
    ) -> None:
        self._make: Callable[[], Env] | None = None
        if isinstance(env, gymnasium.Env):
            first = env
        elif isinstance(env, str):
            first = gymnasium.make(env)
            # Its spec also works on a machine where the id has not been registered.
            self._make = partial(gymnasium.make, first.spec or env)
        elif callable(env):
            first, self._make = env(), env
        else:
            raise TypeError(f"{env!r} is no World, no Gymnasium environment and no id of one")
        self._idle, self._turn = [first], threading.Lock()
        self._name = first.spec.id if first.spec else type(first.unwrapped).__name__
        limit = (first.spec and first.spec.max_episode_steps) or 1000
        self._steps = limit if steps is None else count("steps", steps, 10**9)
        self._observed, self._acted = first.observation_space, first.action_space
        self._commands = components(self._acted)
        self.vocabulary = Vocabulary()
        self._declare(observations, actions)

    def _declare(self, observations: Sequence[str] | None, actions: Sequence[str] | None) -> None:
        words, names, space = self.vocabulary, set[str](), self._acted
        if isinstance(space, Discrete):
            choices = list(range(int(space.start), int(space.start + space.n)))
            for name, choice in zip(_named("actions", actions, choices), choices, strict=True):
                words.action(new_name(name, "action", names))
                words._actions[-1].label = choice
        else:
            starts = range(0, len(self._commands), _MOST_ARGUMENTS)
            for name, start in zip(
                _named("actions", actions, ["act"] * len(starts)), starts, strict=True
            ):
                own = range(start, min(start + _MOST_ARGUMENTS, len(self._commands)))
                parameters = ", ".join(f"value_{at}: number" for at in own)
                words.action(f"{new_name(name, 'action', names)}({parameters})")
        usual = [it.key or at for at, it in enumerate(components(self._observed))]
        for header in _named("observations", observations, usual):
            name, unit = name_and_unit(header)
            words.observation(f"{new_name(name, 'observation', names)}: {unit}")
            words._observations[-1].label = header

    @property
    def name(self) -> str:
        """The environment's id."""
        return self._name

    def policy(self, behavior: Behavior, *, seed: int = 1) -> Controller:
        """For one episode, a function from the environment's observation to its next action.

        Each action lasts one step, which is a second on the behavior's clock. If the behavior takes
        none, the last one goes on: at first the first choice, or zeros.
        """
        policy = Policy(Behavior(behavior.text, self.vocabulary, behavior.name), seed=seed)
        first = int(self._acted.start) if isinstance(self._acted, Discrete) else None
        choice, numbers = 0, [0.0] * len(self._commands)

        def act(observation: Any) -> Any:
            nonlocal choice
            for choice, arguments in policy._decide(flatten(self._observed, observation)):
                start = choice * _MOST_ARGUMENTS
                numbers[start : start + len(arguments)] = arguments
            return unflatten(self._acted, iter(numbers)) if first is None else first + choice

        return act

    def play(self, behavior: Behavior, seed: int) -> float:
        """The sum of the rewards of one episode."""
        steps = self._episode(self.policy(behavior, seed=seed), seed, self._steps)
        return sum(reward for _, _, reward in steps)

    def record(
        self, controller: Controller, seeds: Iterable[int] = range(10)
    ) -> tuple[NDArray[np.float64], NDArray[Any]]:
        """The observations and actions of an episode with each seed, for `imitate`."""
        steps = [it for seed in seeds for it in self._episode(controller, int(seed), self._steps)]
        actions = np.array([flatten(self._acted, action) for _, action, _ in steps])
        if isinstance(self._acted, Discrete):
            actions = actions.ravel().astype(int)
        return np.array([seen for seen, _, _ in steps]), actions

    def leaves(self) -> list[str]:
        """Each action, and comparisons of each observation and of sums of two."""
        words, ranges = self.vocabulary, self._ranges()
        leaves = []
        for index, word in enumerate(words._actions):
            parts = self._commands[index * _MOST_ARGUMENTS :][:_MOST_ARGUMENTS]
            if word.parameters:
                leaves += _leaves.commands(word, parts, words._observations, ranges)
            else:
                leaves.append(word.name)
        return leaves + _leaves.conditions(words._observations, ranges)

    def close(self) -> None:
        """Closes the environments that it has made. So does the end of a `with` block."""
        while self._make and self._idle:
            self._idle.pop().close()

    def _ranges(self) -> list[tuple[float, float]]:
        bounds = np.array([(it.low, it.high) for it in components(self._observed)])
        is_open = (np.abs(bounds) > _LARGEST_BOUND).any(axis=1)
        if is_open.any():
            self._acted.seed(0)
            episodes, steps = _PROBING
            seen = [
                step[0]
                for seed in range(episodes)
                for step in self._episode(lambda _: self._acted.sample(), seed, steps)
            ]
            known = np.nan_to_num(seen, posinf=0.0, neginf=0.0)
            bounds[is_open] = np.column_stack([known.min(axis=0), known.max(axis=0)])[is_open]
        return [(low, high) for low, high in bounds.tolist()]

    def _episode(
        self, controller: Controller, seed: int, steps: int
    ) -> list[tuple[list[float], Any, float]]:
        """What was seen, done and earned at each step."""
        history = []
        with self._borrowed() as env:
            observation, _ = env.reset(seed=seed)
            for _ in range(min(steps, self._steps)):
                seen, action = flatten(self._observed, observation), controller(observation)
                observation, reward, terminated, truncated, _ = env.step(action)
                history.append((seen, action, float(reward)))
                if terminated or truncated:
                    break
        return history

    @contextmanager
    def _borrowed(self) -> Iterator[Env]:
        with nullcontext() if self._make else self._turn:
            try:
                env = self._idle.pop()
            except IndexError:
                assert self._make, "a lone environment is taken in turns"
                env = self._make()
            try:
                yield env
            finally:
                self._idle.append(env)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_turn": None, "_idle": [] if self._make else self._idle}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _turn=threading.Lock())


def _named(what: str, given: Sequence[str] | None, usual: Sequence[object]) -> Sequence[object]:
    names = usual if given is None else texts(given)
    if len(names) != len(usual):
        raise InputError(f"the environment has {len(usual)} {what}, and {len(names)} are named")
    return names
