import signal
import subprocess
import sys
from pathlib import Path

import pytest

import drillmaster as dm

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"
PROGRAM = str(Path(sys.executable).with_name("drillmaster"))

# A shell's background job inherits that Ctrl-C is ignored, and its tests would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


def program(*words, code=0, **options):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == code, done.stderr
    return done


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def walk(tmp_path_factory):
    """The file of a follower's tracks, whose marking names its target."""
    folder = tmp_path_factory.mktemp("walk")
    dm.run(EXAMPLES / "follow/short.toml").save(folder)
    return folder / "tracks.csv"


class Room(dm.World):
    """It cools by itself, and is best at 20 degrees."""

    vocabulary = dm.Vocabulary(["warmth: number"], ["heat", "rest"])
    actions_never_fail = True

    def play(self, behavior, seed):
        policy, warmth, reward = dm.Policy(behavior), 15 + seed % 10, 0
        for _ in range(40):
            warmth += 0.5 if policy([warmth]) == "heat" else -0.3
            reward -= abs(warmth - 20) / 40
        return reward

    def leaves(self):
        return ["heat", "rest", "warmth < 0..40"]


SMALL = {"population": 60, "generations": 3, "seeds": 2, "test_seeds": 10}
