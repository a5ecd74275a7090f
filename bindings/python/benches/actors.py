"""How much faster 8 Ray actors are than one, in a world that waits half a second in each episode.

Run it as `bindings/python/isolated python bindings/python/benches/actors.py`.
"""

import os
import socket
import sys
import time

import ray

import drillmaster as dm

WAIT = 0.5
TARGET = 6.0


class Slow(dm.World):
    """Rewards heating below 20 degrees, and resting above."""

    vocabulary = dm.Vocabulary(["warmth: number"], ["heat", "rest"])

    def play(self, behavior: dm.Behavior, seed: int) -> float:
        time.sleep(WAIT)
        policy = dm.Policy(behavior)
        return sum(policy([it]) == ("heat" if it < 20 else "rest") for it in range(40))

    def leaves(self) -> list[str]:
        return ["heat", "rest", "warmth < 0..40", "warmth > 0..40"]


def measure(actors: int) -> tuple[float, dm.Result]:
    """The whole call is timed, with starting and ending its actors."""
    began = time.monotonic()
    result = dm.practice(Slow(), generations=4, seeds=1, ray=dm.Ray(actors=actors))
    seconds = time.monotonic() - began
    episodes = result.summary["runs"] + result.summary["test_seeds"]
    print(f"{actors} actors: {episodes} episodes in {seconds:.1f} s, load {os.getloadavg()[0]:.1f}")
    return seconds, result


def main() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("run this through bindings/python/isolated")
    ray.init("local", include_dashboard=False)
    (fast, spread), (slow, alone) = measure(8), measure(1)
    print(f"8 actors are {slow / fast:.2f} times as fast as one")
    if spread.best != alone.best:
        sys.exit("the results differ")
    if slow / fast < TARGET:
        sys.exit(f"the target is {TARGET}")


if __name__ == "__main__":
    main()
