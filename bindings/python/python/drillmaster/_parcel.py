"""The files of a `learn` command, for machines that do not have them."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

# Options that name what is written, and not what is read.
_OUTPUTS = ("--out", "--log-file")
# What the readers look for in a folder that is a recording.
_IN_A_FOLDER = ("tracks.csv*", "RawData.csv*", "*/RawData.csv*", "*.[gG][pP][xX]*")


@dataclass(frozen=True)
class Parcel:
    """Each file that the command names, and each that a TOML file among those names in turn."""

    folder: str
    files: dict[str, bytes]

    @classmethod
    def of(cls, words: list[str]) -> Parcel:
        parcel = cls(os.getcwd(), {})
        for before, word in pairwise(["", *words]):
            if before not in _OUTPUTS and word.partition("=")[0] not in _OUTPUTS:
                for piece in {word, word.partition("=")[2]} - {""}:
                    parcel._add(Path(os.path.abspath(piece)))
        return parcel

    def _add(self, path: Path) -> None:
        if os.path.isdir(path):
            for pattern in _IN_A_FOLDER:
                for file in path.glob(pattern):
                    self._add(file)
        elif os.path.isfile(path) and str(path) not in self.files and os.access(path, os.R_OK):
            contents = self.files[str(path)] = path.read_bytes()
            stem = Path(path.name.removesuffix(".gz")).stem
            names = ["events.jsonl" if stem == "tracks" else f"{stem}.events.jsonl"]
            if path.suffix.lower() == ".toml":
                names += _texts_of_toml(contents)
            elif path.suffix.lower() in {".asc", ".gz"}:
                names.append(f"{stem}.prj")
            for name in filter(None, names):
                self._add(Path(os.path.abspath(path.parent / name)))

    def unpack(self, words: list[str], scratch: str) -> list[str]:
        """Enters the command's folder, and gives the words for it there.

        That is the folder itself if this machine has the same files, so that any programs beside
        them are found too. Otherwise it is a copy under `scratch`.
        """
        if os.path.isdir(self.folder) and all(_holds(*file) for file in self.files.items()):
            os.chdir(self.folder)
            return words

        def copy_of(path: str) -> Path:
            return Path(scratch, *Path(path).parts[1:])

        def moved(piece: str) -> str:
            is_copied = os.path.isabs(piece) and os.path.exists(copy_of(piece))
            return str(copy_of(piece)) if is_copied else piece

        for path, contents in self.files.items():
            copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            copy_of(path).write_bytes(contents)
        copy_of(self.folder).mkdir(parents=True, exist_ok=True)
        os.chdir(copy_of(self.folder))
        return [
            moved(word) if moved(word) != word else "=".join(map(moved, word.split("=", 2)))
            for word in words
        ]


def _holds(path: str, contents: bytes) -> bool:
    try:
        return Path(path).read_bytes() == contents
    except OSError:
        return False


def _texts_of_toml(contents: bytes) -> list[str]:
    def texts(value: object) -> Iterator[str]:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                yield from texts(item)

    text = contents.decode("utf-8-sig", errors="replace")
    try:
        return list(texts(tomllib.loads(text)))
    except tomllib.TOMLDecodeError:
        # The program also reads TOML 1.1. Whatever stands between quotes may then be a name.
        return text.split('"') + text.split("'")
