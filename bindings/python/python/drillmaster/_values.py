"""Python's values, and the numbers that the runtime has for them."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable
from typing import Any

import numpy as np

from . import _native
from ._errors import InputError

# Names that the language reads in a way of its own.
_RESERVED = {"and", "or", "not", "is", "true", "false", "none", "set", "known", "me", "entity"}


class Kind:
    """A type, as it is written in a signature."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.size = _native.unit_size(text) or 1.0
        self.is_number = text == "number" or _native.unit_size(text) is not None
        self.choices = re.findall(r"\w+", text)[1:] if text.startswith("choice(") else []
        # The index of each choice, by its name and by what the data calls it.
        self.indices: dict[Hashable, int] = {name: at for at, name in enumerate(self.choices)}

    def encode(self, value: Any) -> float:
        if is_missing(value):
            return math.nan
        if self.choices:
            for key in value, getattr(value, "name", None):
                if key in self.indices:
                    return self.indices[key]
            raise InputError(f"{value!r} is none of {', '.join(self.choices)}")
        if isinstance(value, str):
            raise InputError(f"{value!r} is text, where the type is `{self.text}`")
        return float(bool(value)) if self.text == "bool" else float(value) * self.size

    def decode(self, number: float) -> Any:
        if math.isnan(number):
            return number if self.is_number else None
        if self.choices:
            return self.choices[int(number)]
        if self.text == "bool":
            return number != 0
        return number / self.size if self.is_number else int(number)

    def literal(self, value: float) -> str:
        """A number as a behavior has it."""
        return f"{plain(value)} {self.unit}".rstrip()

    @property
    def unit(self) -> str:
        return "" if self.text == "number" else self.text.removeprefix("1")


def is_missing(value: Any) -> bool:
    if isinstance(value, str | int) or (isinstance(value, np.ndarray) and value.ndim):
        return False
    return value is None or type(value).__name__ in {"NAType", "NaTType"} or bool(value != value)


def plain(value: float) -> str:
    """Without an exponent, which a range cannot have."""
    return np.format_float_positional(value + 0.0, trim="-")


def new_name(text: object, prefix: str, taken: set[str]) -> str:
    """A name that the language accepts, as near to `text` as can be. It is added to `taken`."""
    stem = re.sub(r"\W+", "_", re.sub(r"^-(?=\d)", "minus_", str(text))).strip("_")[:60]
    if not stem[:1].isalpha() or not isinstance(text, str) or stem in _RESERVED:
        stem = f"{prefix}_{stem}".rstrip("_")
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    taken.add(name)
    return name


def name_and_unit(header: object) -> tuple[object, str]:
    """Reads `angle: rad`, `angle (rad)` and `angle [rad]`. Other headers are of plain numbers."""
    found = re.fullmatch(r"(.+?)\s*(?::\s*(\S+)|[(\[]\s*(\S+?)\s*[)\]])\s*", str(header))
    if found and _native.unit_size(found[2] or found[3]):
        return found[1], found[2] or found[3]
    return header, "number"
