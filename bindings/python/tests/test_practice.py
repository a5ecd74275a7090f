import os
import signal

import pytest
from conftest import SMALL, Room

import drillmaster as dm


class Watched(Room):
    def __init__(self, interrupt_at=None):
        self.seeds, self.interrupt_at = [], interrupt_at

    def play(self, behavior, seed):
        self.seeds.append(seed)
        if len(self.seeds) == self.interrupt_at:
            os.kill(os.getpid(), signal.SIGINT)
        return super().play(behavior, seed)


def test_practice_finds_a_thermostat_and_reports_its_reward_on_unseen_seeds():
    world, news, settings = Watched(), [], {**SMALL, "generations": 8}
    result = dm.practice(world, **settings, progress=lambda *it: news.append(it))
    assert min(world.seeds[:-10]) > 10**6
    assert max(world.seeds) < 2**31
    rewards = dm.evaluate(result.best, Room(), range(1, 11))
    assert result.summary["reward"]["mean"] == pytest.approx(rewards.mean())
    assert rewards.mean() > -1.5
    assert news[-1][:2] == (8, 8)
    assert -3 < news[-1][2] < 0
    assert dm.practice(Watched(), **settings, threads=3).summary == result.summary


def test_only_the_marked_part_of_a_start_changes():
    text = (
        "drill 1\n# Mine.\ntree room { selector { sequence { warmth > 22  rest }  @learn rest } }"
    )
    result = dm.practice(Room(), start=dm.Behavior(text), **SMALL)
    assert "# Mine." in result.best.text
    assert "warmth > 22" in result.best.text
    assert result.summary["reward"]["mean"] > result.summary["start_reward"]["mean"]


def test_an_interrupted_search_goes_on_to_the_same_result_with_less_work():
    settings, whole, rest = {**SMALL, "generations": 12}, Watched(), Watched()
    with pytest.raises(dm.Interrupted) as raised:
        dm.practice(Watched(interrupt_at=60), **settings, out="out")
    assert raised.value.result.summary["stopped"]
    resumed = dm.practice(rest, **settings, out="out", resume=True)
    assert resumed.best == dm.practice(whole, **settings).best
    assert len(rest.seeds) <= len(whole.seeds) - 55
    with pytest.raises(dm.InputError, match="differs in its world"):
        dm.practice(Room(), **settings, out="out", resume=True)


def test_a_worlds_exception_comes_through():
    class Broken(Room):
        def play(self, behavior, seed):
            raise OSError("the simulator is gone")

    with pytest.raises(OSError, match="is gone"):
        dm.practice(Broken(), **SMALL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"leaves": ["heta"]}, "heat"),
        ({"leaves": ["heat", "warmth < ?"]}, "LOW..HIGH"),
        ({"leaves": ["heat", "warmth"]}, "LOW..HIGH"),
        ({"leaves": ["warmth < 0..40"]}, "no action"),
        ({"start": dm.Behavior("drill 1  tree own { wait }")}, "wait"),
        ({"population": 1}, "from 2 to"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(options, message):
    with pytest.raises(dm.InputError, match=message):
        dm.practice(Room(), **options)
