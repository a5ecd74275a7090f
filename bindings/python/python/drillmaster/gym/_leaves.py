"""What trees for an environment are made of, unless the user says."""

from __future__ import annotations

import itertools
import math

from .._values import plain
from .._vocabulary import Word
from ._spaces import Component

# Up to this many observations, their pairs are tried too.
_MOST_PAIRED = 8
# Up to this many whole-numbered actions are listed one by one.
_MOST_LISTED = 32

Range = tuple[float, float]


def conditions(words: list[Word], ranges: list[Range]) -> list[str]:
    leaves = [
        f"{word.name} {operator} {_slot(*own)} {word.result.unit if word.result else ''}".rstrip()
        for word, own in zip(words, ranges, strict=True)
        for operator in "<>"
    ]
    signed = [it for it in _plain_numbers(words, ranges) if it[1][0] < 0 < it[1][1]]
    for (a, own), (b, other) in itertools.combinations(signed[:_MOST_PAIRED], 2):
        leaves += [f"{a} + {b} * {_gain(own, other)} {operator} 0" for operator in "<>"]
    return leaves


def commands(
    word: Word, parts: list[Component], observations: list[Word], ranges: list[Range]
) -> list[str]:
    """Of an action with parameters: constant ones, and one in proportion to each observation."""
    own = [(it.low, it.high) if math.isfinite(it.high - it.low) else (-1.0, 1.0) for it in parts]
    if all(it.is_whole for it in parts) and math.prod(b - a + 1 for a, b in own) <= _MOST_LISTED:
        forms = itertools.product(*(range(int(low), int(high) + 1) for low, high in own))
        return [f"{word.name}({', '.join(map(str, form))})" for form in forms]
    slots = [_slot(*it) for it in own]
    leaves = [f"{word.name}({', '.join(slots)})"]
    for name, other in _plain_numbers(observations, ranges)[:_MOST_PAIRED]:
        for at in range(len(slots)):
            arguments = [*slots[:at], f"{name} * {_gain(own[at], other)}", *slots[at + 1 :]]
            leaves.append(f"{word.name}({', '.join(arguments)})")
    return leaves


def _plain_numbers(words: list[Word], ranges: list[Range]) -> list[tuple[str, Range]]:
    both = zip(words, ranges, strict=True)
    return [(it.name, own) for it, own in both if it.result and not it.result.unit and any(own)]


def _gain(output: Range, given: Range) -> str:
    """Enough for a quarter of the given range to cover all of the output's."""
    most = 4 * max(map(abs, output)) / max(map(abs, given))
    return _slot(-most, most)


def _slot(low: float, high: float) -> str:
    digits = 2 - math.floor(math.log10(high - low)) if high > low else 6
    return f"{plain(round(low, digits))}..{plain(round(high, digits))}"
