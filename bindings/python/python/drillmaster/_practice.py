"""Learning from the reward that a world of your own gives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._behavior import Behavior, StrPath, as_behavior
from ._errors import InputError
from ._jobs import Progress, count, seed_of, thread_count, wait_for_result
from ._learning import out_folder
from ._ray import Ray, open_any
from ._result import Result
from ._tasks import PracticeTask
from ._vocabulary import Vocabulary, texts

if TYPE_CHECKING:
    import gymnasium

AnyWorld: TypeAlias = "World | gymnasium.Env[Any, Any] | str"


class World(ABC):
    """A simulator of your own, in which behaviors earn a reward.

    Give it a `vocabulary` and `play`. Each Ray actor gets a pickled copy, so open files and
    connections in `play`, and not before.
    """

    __module__ = "drillmaster"

    vocabulary: Vocabulary
    """The words that behaviors may use here."""

    actions_never_fail: bool = False
    """If so, the search drops whatever follows an action in a selector."""

    @abstractmethod
    def play(self, behavior: Behavior, seed: int) -> float:
        """Runs one episode and gives its reward; the same for the same behavior and seed."""

    def leaves(self) -> list[str]:
        """What trees are made of, such as `heat` and `temperature < 10..30`."""
        raise InputError('list what trees are made of, as in leaves=["heat", "warmth < 10..30"]')

    @property
    def name(self) -> str:
        """What reports call it. Checkpoints tell worlds apart by it."""
        return type(self).__name__


def practice(
    world: AnyWorld,
    *,
    leaves: Iterable[str] | None = None,
    start: Behavior | StrPath | None = None,
    population: int = 200,
    generations: int = 10,
    seeds: int = 8,
    test_seeds: int = 100,
    max_nodes: int = 20,
    seed: int = 1,
    out: StrPath | None = None,
    resume: bool = False,
    threads: int | None = 1,
    ray: Ray | str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Breeds the tree that earns most in a `World`, or in a Gymnasium environment or its id.

    Each generation has `population` new trees, and the promising ones play `seeds` episodes. The
    result is tested with the seeds from 1 to `test_seeds`, which the search never uses. `start` is
    a behavior to improve on, or to fill in where it is marked `@learn`.

    More `threads` call `play` side by side, which helps a world that waits or releases the
    interpreter lock. `progress` is called with the generations done, their total, and the best
    reward. `out`, `resume` and `ray` are as for `learn`.
    """
    folder, first = out_folder(out, resume), start and as_behavior(start)
    with _opened(world) as own:
        task = PracticeTask(
            own,
            own.name,
            own.leaves() if leaves is None else texts(leaves),
            (first.name, first.text) if first else None,
            count("population", population, 5000, least=2),
            count("generations", generations, 10_000),
            count("seeds", seeds, 10_000),
            count("test_seeds", test_seeds, 10_000),
            count("max_nodes", max_nodes, 200),
            seed_of(seed),
        )

        def report(done: int, total: int, cost: float) -> object:
            return progress and progress(done, total, -cost)

        with open_any(ray, task) as farm:
            journal = None if folder is None else (folder, resume)
            job = _native.practice(task, journal, farm, thread_count(threads))
            make = partial(Result, vocabulary=own.vocabulary, out=folder)
            return wait_for_result(job, make, report)


def evaluate(
    behavior: Behavior | StrPath, world: AnyWorld, seeds: Iterable[int] = range(1, 101)
) -> NDArray[np.float64]:
    """The reward of an episode with each seed."""
    given = as_behavior(behavior)
    with _opened(world) as own:
        bound = Behavior(given.text, own.vocabulary, given.name)
        return np.array([own.play(bound, int(seed)) for seed in seeds], dtype=float)


@contextmanager
def _opened(world: AnyWorld) -> Iterator[World]:
    if isinstance(world, World):
        if not isinstance(getattr(world, "vocabulary", None), Vocabulary):
            raise InputError(f"the world `{world.name}` needs a `vocabulary`")
        yield world
    else:
        from .gym import GymWorld

        with GymWorld(world) as own:
            yield own
