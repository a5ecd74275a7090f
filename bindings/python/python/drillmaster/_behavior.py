"""The text of a `.drill` file."""

from __future__ import annotations

import logging
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeAlias

from . import _native
from ._errors import InputError
from ._vocabulary import Vocabulary

StrPath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Behavior:
    """The text of a `.drill` file. A notebook draws it.

    Its syntax is checked at once, and its words wherever it is used. `vocabulary` is None for the
    built-in world. Messages call it `name`.
    """

    text: str
    vocabulary: Vocabulary | None = field(default=None, compare=False)
    name: str = field(default="behavior.drill", compare=False)

    def __post_init__(self) -> None:
        _native.check(self.name, self.text, False, None)

    @classmethod
    def load(cls, path: StrPath, vocabulary: Vocabulary | None = None) -> Self:
        """Reads a file."""
        try:
            return cls(Path(path).read_bytes().decode(), vocabulary, os.fspath(path))
        except (OSError, UnicodeDecodeError) as error:
            raise InputError(f"cannot read {os.fspath(path)}: {error}") from error

    def save(self, path: StrPath) -> None:
        """Writes its text, replacing any file in one step.

        A name that ends in `.xml`, `.dot` or `.mmd` gives BehaviorTree.CPP, DOT or Mermaid.
        """
        text, ending = self.text, Path(path).suffix.lower()
        if ending in (".xml", ".dot", ".mmd"):
            self.check()
            text, notes = _native.translate(text, ending, self._words())
            for note in notes:
                logging.getLogger("drillmaster").warning("%s: %s", os.fspath(path), note)
        _native.write_text(os.fspath(path), text)

    def check(self) -> None:
        """Raises `InputError` unless its names, types and units fit its vocabulary."""
        _native.check(self.name, self.text, True, self._words())

    def svg(self) -> str:
        """A picture of its trees, networks and models."""
        return _native.draw(self.text, self._words())

    def in_words(self) -> str:
        """What it does, in plain sentences."""
        return _native.in_words(self.text, self._words())

    def _words(self) -> _native.Vocabulary | None:
        return self.vocabulary._words() if self.vocabulary else None

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Behavior {self.name}>\n{self.text.rstrip()}"


def as_behavior(given: Behavior | StrPath) -> Behavior:
    if not isinstance(given, Behavior | str | os.PathLike):
        kind = type(given).__name__
        raise TypeError(
            f"give a Behavior, such as a result's `best`, or its file, and not a {kind}"
        )
    if isinstance(given, str) and "\n" in given:
        raise InputError("this is taken as a file's name; give a behavior's text as Behavior(text)")
    return given if isinstance(given, Behavior) else Behavior.load(given)
