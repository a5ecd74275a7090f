"""The observations and actions of your own simulator, table or environment."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from . import _native
from ._errors import InputError
from ._values import Kind

Leaf = TypeVar("Leaf", bound=Callable[..., Any])


@dataclass
class Word:
    signature: str
    name: str
    parameters: list[Kind]
    result: Kind | None
    function: Callable[..., Any] | None = None
    # What the data calls it: an observation's header, or an action's value.
    label: Hashable = field(default=None)

    @classmethod
    def parse(cls, signature: str, is_action: bool) -> Word:
        name, parameters, result = _native.signature(signature, is_action)
        inside = signature[len(signature.partition("(")[0]) :]

        def kind(canonical: str, pattern: str, text: str) -> Kind:
            """With the unit as it was written, which the parser does not keep."""
            written = re.search(pattern + r"\s*:\s*([^\s,=():]+)\s*(?:[,=)]|$)", text)
            return Kind(written[1] if written and _native.unit_size(written[1]) else canonical)

        kinds = [kind(type_, rf"\b{re.escape(own)}", inside) for own, type_ in parameters]
        last = signature[signature.rfind(":") :]
        return cls(signature, name, kinds, kind(result, "", last) if result else None, label=name)


class Vocabulary:
    """What behaviors can read and do, each declared by its signature.

    A type is a unit such as `m/s`, or `number`, `bool`, `entity` or `choice(walk, run)`. Your code
    gives and gets quantities in the units that it has declared.

        words = Vocabulary(observations=["charge: %"])

        @words.observation("distance(to: entity = target): m")
        def distance(robot, to): ...

        @words.action("drive(pace: m/s = 1 m/s)")
        def drive(robot, pace): ...

    A word without a function is the entity's attribute, method or key of that name.
    """

    __module__ = "drillmaster"

    def __init__(self, observations: Iterable[str] = (), actions: Iterable[str] = ()) -> None:
        self._observations: list[Word] = []
        self._actions: list[Word] = []
        self._names: set[str] = set()
        self._compiled: _native.Vocabulary | None = None
        for signatures, declare in (observations, self.observation), (actions, self.action):
            for signature in texts(signatures):
                declare(signature)

    def observation(self, signature: str) -> Callable[[Leaf], Leaf]:
        """Declares an observation. As a decorator, it also says how to read it.

        The function takes the entity and the arguments, and gives the value, or None if that is
        unknown.
        """
        return self._declare(Word.parse(signature, is_action=False), self._observations)

    def action(self, signature: str) -> Callable[[Leaf], Leaf]:
        """Declares an action. As a decorator, it also says how to take it.

        The function takes the entity and the arguments. It gives a `Status`; None and True mean
        success, and False failure. A generator runs to its next `yield` on each tick, is sent that
        tick's arguments, and is closed if the action is halted.
        """
        return self._declare(Word.parse(signature, is_action=True), self._actions)

    @property
    def observations(self) -> list[str]:
        """The names of the observations, in order."""
        return [word.name for word in self._observations]

    @property
    def actions(self) -> list[str]:
        """The names of the actions, in order."""
        return [word.name for word in self._actions]

    def _declare(self, word: Word, words: list[Word]) -> Callable[[Leaf], Leaf]:
        if word.name in self._names:
            raise InputError(f"`{word.name}` is declared twice; give each word its own name")
        words.append(word)
        self._names.add(word.name)
        self._compiled = None

        def define(function: Leaf) -> Leaf:
            word.function = function
            return function

        return define

    def _signatures(self) -> tuple[list[str], list[str]]:
        return [it.signature for it in self._observations], [it.signature for it in self._actions]

    def _words(self) -> _native.Vocabulary:
        self._compiled = self._compiled or _native.Vocabulary(*self._signatures())
        return self._compiled

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_compiled": None}

    def __repr__(self) -> str:
        observations, actions = self._signatures()
        return f"Vocabulary(observations={observations}, actions={actions})"


def texts(given: Iterable[str]) -> list[str]:
    """A lone text is one item, and not a list of letters."""
    return [given] if isinstance(given, str) else list(given)
