"""Running behaviors in your own simulator, with leaves that are written in Python."""

from __future__ import annotations

import math
from collections.abc import Generator, Hashable, Iterable, Mapping
from enum import Enum
from typing import Any

import numpy as np

from . import _native
from ._behavior import Behavior, StrPath, as_behavior
from ._errors import Error, InputError
from ._jobs import seed_of
from ._values import Kind
from ._vocabulary import Vocabulary, Word


class Status(Enum):
    """How a tick of an action or a behavior has ended."""

    SUCCESS = 0
    FAILURE = 1
    RUNNING = 2


class Runtime:
    """Runs behaviors for any objects of yours. The vocabulary's functions are their leaves.

    Values of the type `entity` are those objects. Variables are read and set in meters, seconds
    and degrees.
    """

    __module__ = "drillmaster"

    def __init__(self, vocabulary: Vocabulary, *, seed: int = 1) -> None:
        self._native = _native.Runtime(vocabulary._words(), seed_of(seed))
        self._leaves = _Leaves(vocabulary)

    def add(
        self,
        entity: object,
        behavior: Behavior | StrPath,
        arguments: Mapping[str, object] | None = None,
        *,
        name: str | None = None,
        groups: Mapping[str, int] | None = None,
    ) -> None:
        """Has an object run a behavior, from the next tick on.

        `arguments` set its parameters. `name` picks an `individual` block. Those with the same
        number in `groups`, as in `{"side": 1}`, share that kind of blackboard.
        """
        own = as_behavior(behavior)
        loaded = self._runtime.text(own.name)
        if loaded is None:
            self._runtime.load(own.name, own.text)
        elif loaded != own.text:
            raise InputError(
                f"another behavior is called `{own.name}`; give this one its own `name`, "
                "or `reload` it"
            )
        number = self._leaves.number(entity)
        self._runtime.add(number, own.name, name, list((groups or {}).items()))
        try:
            for key, value in (arguments or {}).items():
                self.set(entity, key, value)
        except Exception:
            self.remove(entity)
            raise

    def remove(self, entity: object) -> None:
        """Halts what an entity is doing, and ticks it no more."""
        self._runtime.remove(self._leaves.known(entity), self._leaves)

    def tick(self, now: float) -> None:
        """Ticks every entity once, at this simulation time in seconds.

        A leaf that raises an exception fails. The first such exception is raised after the tick.
        """
        if not math.isfinite(now):
            raise InputError(f"the time must be a number of seconds, not {now}")
        self._runtime.tick(now, self._leaves)

    def status(self, entity: object) -> Status | None:
        """How an entity's last tick ended; None before its first."""
        status = self._runtime.status(self._leaves.known(entity))
        return None if status is None else Status(status)

    def get(self, entity: object, name: str) -> Any:
        """An entity's value of a parameter or blackboard variable."""
        value, type_ = self._runtime.get(self._leaves.known(entity), name)
        return self._leaves.decode(Kind(type_), value)

    def set(self, entity: object, name: str, value: object) -> None:
        """Changes such a value."""
        number = self._leaves.known(entity)
        kind = Kind(self._runtime.get(number, name)[1])
        self._runtime.set(number, name, self._leaves.encode(kind, value))

    def send(self, entity: object, message: str, value: float = 0.0) -> None:
        """Puts a message in an entity's inbox."""
        self._runtime.send(self._leaves.known(entity), message, value)

    def watch(self, entity: object) -> None:
        """From now on, keeps the reasons for what an entity does."""
        self._runtime.watch(self._leaves.known(entity))

    def why(self, entity: object) -> str:
        """What a watched entity's present action rests on, one reason to a line."""
        return self._runtime.why(self._leaves.known(entity))

    def reload(self, behavior: Behavior | StrPath) -> None:
        """Takes up a new text for the behavior of this name. Actions that are still there go on."""
        own = as_behavior(behavior)
        self._runtime.reload(own.name, own.text, self._leaves)

    @property
    def entities(self) -> list[Any]:
        """Every object that it has met, in order, whether or not that runs a behavior."""
        return list(self._leaves.entities)

    def save(self) -> bytes:
        """The behaviors and all that they remember. Save `entities` beside it."""
        return self._runtime.save()

    def restore(self, saved: bytes, entities: Iterable[object]) -> None:
        """Goes on from a save, with the `entities` of then. Running generators start afresh."""
        leaves = _Leaves(self._leaves.vocabulary)
        for entity in entities:
            leaves.number(entity)
        self._runtime.restore(saved)
        self._leaves = leaves

    @property
    def _runtime(self) -> _native.Runtime:
        if self._leaves.is_called:
            raise Error("a leaf cannot use the runtime that is ticking it; do that after the tick")
        return self._native


class _Leaves:
    """The host, as the compiled runtime calls it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.entities: list[Any] = []
        self.is_called = False
        self._numbers: dict[Hashable, int] = {}
        self._running: dict[tuple[int, int], Generator[Any, Any, Any]] = {}

    def number(self, entity: object) -> int:
        number = self._numbers.setdefault(_identity(entity), len(self.entities))
        if number == len(self.entities):
            self.entities.append(entity)
        return number

    def known(self, entity: object) -> int:
        if _identity(entity) not in self._numbers:
            raise InputError(f"{entity!r} has not been added")
        return self._numbers[_identity(entity)]

    def encode(self, kind: Kind, value: object) -> float:
        is_entity = kind.text == "entity" and value is not None
        return self.number(value) if is_entity else kind.encode(value)

    def decode(self, kind: Kind, number: float) -> Any:
        value = kind.decode(number)
        return self._entity(value) if kind.text == "entity" and value is not None else value

    def observe(self, entity: int, index: int, arguments: list[float]) -> float:
        word = self.vocabulary._observations[index]
        assert word.result, "an observation has a type"
        with self:
            value = self._call(word, entity, self._arguments(word, arguments))
        try:
            return self.encode(word.result, value)
        except (TypeError, ValueError) as error:
            raise InputError(f"the observation `{word.name}`: {error}") from None

    def act(self, entity: int, index: int, numbers: list[float], is_starting: bool) -> int:
        word, key = self.vocabulary._actions[index], (entity, index)
        arguments, run = self._arguments(word, numbers), self._running.get(key)
        if run and is_starting:
            raise Error(f"`{word.name}` is a generator, so it cannot run twice in one parallel")
        with self:
            result = self._running.pop(key) if run else self._call(word, entity, arguments)
            if isinstance(result, Generator):
                try:
                    result.send(tuple(arguments) if run else None)
                except StopIteration as end:
                    result = end.value
                else:
                    self._running[key], result = result, Status.RUNNING
        if result is None or isinstance(result, bool | np.bool_):
            result = Status.SUCCESS if result is None or result else Status.FAILURE
        if not isinstance(result, Status):
            raise InputError(f"`{word.name}` must give a Status, a bool or None, not {result!r}")
        return result.value

    def halt(self, entity: int, index: int) -> None:
        if run := self._running.pop((entity, index), None):
            with self:
                run.close()

    def _entity(self, number: int) -> Any:
        if number >= len(self.entities):
            raise InputError("the save has more entities than `restore` was given")
        return self.entities[number]

    def _arguments(self, word: Word, numbers: list[float]) -> list[Any]:
        return [self.decode(*pair) for pair in zip(word.parameters, numbers, strict=True)]

    def _call(self, word: Word, number: int, arguments: list[Any]) -> Any:
        entity = self._entity(number)
        if word.function:
            return word.function(entity, *arguments)
        member = entity[word.name] if isinstance(entity, Mapping) else getattr(entity, word.name)
        is_value = word.result and not (word.parameters or callable(member))
        return member if is_value else member(*arguments)

    def __enter__(self) -> None:
        self.is_called = True

    def __exit__(self, *_: object) -> None:
        self.is_called = False


def _identity(entity: object) -> Hashable:
    """Names and numbers are told apart by value, and anything else by being the same object."""
    return entity if isinstance(entity, str | int | np.integer) else (id(entity),)
