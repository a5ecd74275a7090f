"""A search as plain data, from which the driver and each Ray actor build the same one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._behavior import Behavior
from ._errors import InputError
from ._parcel import Parcel

if TYPE_CHECKING:
    from ._practice import World

# Columns, notes, and events as JSON.
Table: TypeAlias = tuple[
    list[tuple[str, list[float] | list[str]]], list[tuple[str, str]], list[str]
]


@dataclass(frozen=True)
class LearningTask:
    words: list[str]
    recordings: dict[str, Table] = field(default_factory=dict)
    objectives: list[tuple[str, Callable[[bytes], float] | None]] = field(default_factory=list)
    leaves: list[str] | None = None
    parcel: Parcel | None = None

    def packed(self) -> LearningTask:
        return replace(self, parcel=Parcel.of(self.words))

    def worker(self, number: int, scratch: str) -> _native.Worker:
        words = self.parcel.unpack(self.words, scratch) if self.parcel else self.words
        return _native.Worker.of_learning(replace(self, words=words), number)


@dataclass(frozen=True)
class PracticeTask:
    world: World
    name: str
    leaves: list[str]
    start: tuple[str, str] | None
    population: int
    generations: int
    seeds: int
    test_seeds: int
    max_nodes: int
    seed: int

    @property
    def words(self) -> _native.Vocabulary:
        return self.world.vocabulary._words()

    @property
    def never_fails(self) -> bool:
        return self.world.actions_never_fail

    def play(self, text: str, seed: int) -> float:
        reward = self.world.play(Behavior(text, self.world.vocabulary, "candidate"), seed)
        try:
            return float(reward)
        except (TypeError, ValueError):
            raise InputError(f"`play` must give the episode's reward, not {reward!r}") from None

    def packed(self) -> PracticeTask:
        return self

    def worker(self, number: int, scratch: str) -> _native.Worker:
        return _native.Worker.of_practice(self)
