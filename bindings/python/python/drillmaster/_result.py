"""What a call has found: the files of a result folder."""

from __future__ import annotations

import html
import json
import os
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _native
from ._behavior import Behavior, StrPath
from ._recording import Recording
from ._vocabulary import Vocabulary


class Result:
    """What learning, scoring or a run has found. A notebook shows it with its tree."""

    __module__ = "drillmaster"

    def __init__(
        self, output: _native.Output, vocabulary: Vocabulary | None = None, out: str | None = None
    ) -> None:
        self._output, self._vocabulary, self._files = output, vocabulary, output.files()
        if out is not None:
            self.save(out)

    @property
    def best(self) -> Behavior:
        """The behavior that was learned."""
        return self._behavior("best.drill")

    @property
    def front(self) -> list[Behavior]:
        """The other trade-offs, such as between size and error."""
        return [self._behavior(name) for name in self._files if name.startswith("front/")]

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The contents of `summary.json`."""
        return dict(json.loads(self._text("summary.json")))

    @property
    def report(self) -> str:
        """The report, as one page of HTML."""
        return self._text("report.html")

    @cached_property
    def tracks(self) -> Recording:
        """What happened in the built-in world."""
        with TemporaryDirectory() as folder:
            for name in "tracks.csv", "events.jsonl":
                Path(folder, name).write_bytes(self._text(name).encode())
            return Recording.load(Path(folder, "tracks.csv"))

    def save(self, folder: StrPath) -> None:
        """Writes the result folder, as the command line does."""
        self._output.save(os.fspath(folder))

    def _text(self, name: str) -> str:
        if name not in self._files:
            raise AttributeError(f"this kind of result has no {name}")
        return self._files[name].decode()

    def _behavior(self, name: str) -> Behavior:
        return Behavior(self._text(name), self._vocabulary, name)

    def _repr_html_(self) -> str:
        picture = self.best.svg() if "best.drill" in self._files else ""
        account = html.escape(self._output.account)
        return f'<div>{picture}</div><pre style="white-space: pre-wrap">{account}</pre>'

    def __repr__(self) -> str:
        best = self._files.get("best.drill", b"").decode()
        return f"{best}\n{self._output.account}".strip()
