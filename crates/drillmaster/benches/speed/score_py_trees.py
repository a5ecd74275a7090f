"""Scores the follower of scoring.rs on py_trees. Prints CPU seconds a candidate, and its error."""

import csv
import math
import sys
import time
from collections.abc import Callable

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence

CANDIDATES = 5
COSINE = math.cos(math.radians(20))


class Leaf(Behaviour):
    def __init__(self, holds: Callable[[], bool]) -> None:
        super().__init__("leaf")
        self.holds = holds

    def update(self) -> Status:
        return Status.SUCCESS if self.holds() else Status.FAILURE


def score(target: list[complex], distances: list[float], reach: float) -> float:
    here, offset, velocity = 0j, 0j, 0j
    speed, wanted, error = 0.0, 0.0, 0.0

    def is_approaching() -> bool:
        toward = -(velocity * offset.conjugate()).real
        return abs(velocity) > 0.05 and toward > COSINE * abs(velocity) * abs(offset)

    def go(pace: float) -> bool:
        nonlocal wanted
        wanted = pace
        return True

    is_near = Selector("near", True, [Leaf(is_approaching), Leaf(lambda: abs(offset) <= reach)])
    turn = Sequence("turn", True, [is_near, Leaf(lambda: go(0.0))])
    tree = Selector("follow", True, [turn, Leaf(lambda: go(1.5))])
    for step in range(len(target) - 1):
        offset, velocity = target[step] - here, target[step] - target[max(step, 1) - 1]
        tree.tick_once()
        speed = max(min(wanted, speed + 1), speed - 2)
        here += offset * (speed / abs(offset))
        error += (abs(target[step + 1] - here) - distances[step + 1]) ** 2
    return error


def main() -> None:
    with open(sys.argv[1]) as file:
        rows = list(csv.DictReader(line for line in file if not line.startswith("#")))
    follower, target = (
        [complex(float(row["x"]), float(row["y"])) for row in rows if row["entity"] == name]
        for name in "FW"
    )
    distances = [abs(a - b) for a, b in zip(follower, target, strict=True)]
    start = time.process_time()
    errors = [score(target, distances, 20.0) for _ in range(CANDIDATES)]
    print((time.process_time() - start) / CANDIDATES, errors[0])


main()
