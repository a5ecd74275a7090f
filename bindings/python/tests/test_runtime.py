from dataclasses import dataclass, field

import pytest

import drillmaster as dm
from drillmaster import Status

words = dm.Vocabulary(["charge: %", "mood: choice(calm, angry)"], ["beep(is_loud: bool = false)"])


@dataclass
class Robot:
    x: float = 0.0
    charge: float | None = 100.0
    mood: str = "calm"
    log: list = field(default_factory=list)

    def beep(self, is_loud):
        self.log.append(("beep", is_loud))


@words.observation("gap(to: entity = target): m")
def gap(robot, to):
    return to and abs(to.x - robot.x)


@words.action("drive(pace: km/h)")
def drive(robot, pace):
    robot.log.append("start")
    try:
        while True:
            robot.x += pace / 3.6
            (pace,) = yield
    finally:
        robot.log.append("stop")


def running(tree, robot, **arguments):
    runtime = dm.Runtime(words)
    runtime.add(robot, dm.Behavior(f"drill 1  {tree}"), arguments)
    return runtime


CHASE = """tree chase(target: entity) {
  reactive_selector { guard(gap > 5.5 m) { drive(if(gap > 8.5 m, 2 m/s, 1 m/s)) }  beep }
}"""


def test_a_generator_gets_each_ticks_arguments_and_is_closed_before_the_next_action():
    robot, other = Robot(), Robot(x=10)
    runtime = running(CHASE, robot, target=other)
    runtime.watch(robot)
    trace = []
    for now in range(5):
        runtime.tick(now)
        trace.append((round(robot.x, 9), runtime.status(robot)))
    assert trace == [*((x, Status.RUNNING) for x in (2, 3, 4, 5)), (5, Status.SUCCESS)]
    assert robot.log == ["start", "stop", ("beep", False)]
    assert runtime.get(robot, "target") is other
    assert "gap > 5.5 m" in runtime.why(robot)


@pytest.mark.parametrize(
    ("robot", "status"),
    [
        (Robot(charge=40, mood="angry"), Status.SUCCESS),
        (Robot(charge=60, mood="angry"), Status.FAILURE),
        (Robot(charge=None, mood="angry"), Status.FAILURE),
        (Robot(charge=40), Status.FAILURE),
        ({"charge": 40, "mood": "angry"}, Status.SUCCESS),
    ],
)
def test_a_word_without_a_function_is_the_entitys_own_in_its_declared_unit(robot, status):
    runtime = running("tree low { charge < 0.5 and mood == angry }", robot)
    runtime.tick(0)
    assert runtime.status(robot) is status


def test_an_exception_is_raised_after_the_others_have_had_their_tick():
    broken, sound = Robot(mood="sleepy"), Robot()
    runtime = running("tree own { mood == calm  beep }", broken)
    runtime.add(sound, dm.Behavior("drill 1  tree own { mood == calm  beep }"))
    with pytest.raises(dm.InputError, match="`mood`: 'sleepy' is none of calm, angry"):
        runtime.tick(0)
    assert (broken.log, sound.log) == ([], [("beep", False)])


def test_a_save_goes_on_with_other_objects_and_a_reload_halts_what_is_gone():
    robot = Robot()
    runtime = running(CHASE, robot, target=Robot(x=100))
    runtime.tick(0)
    twin, copy = Robot(x=robot.x), dm.Runtime(words)
    copy.restore(runtime.save(), [twin, runtime.entities[1]])
    for one in runtime, copy:
        one.tick(1)
    assert twin.x == robot.x == pytest.approx(4)
    runtime.reload(dm.Behavior("drill 1  tree chase(target: entity) { beep(true) }"))
    runtime.tick(2)
    assert robot.log == ["start", "stop", ("beep", True)]
    copy.remove(twin)
    assert twin.log == ["start", "stop"]


def test_messages_and_shared_variables_reach_the_group():
    text = """drill 1  blackboard { go: message }  shared side { alarms: number = 0 }
        tree own { has_message(go)  set alarms = message_value(go)  take_message(go) }"""
    runtime = dm.Runtime(dm.Vocabulary())
    for name, side in ("a", 1), ("b", 1), ("c", 2):
        runtime.add(name, dm.Behavior(text), groups={"side": side})
    runtime.send("a", "go", 3)
    runtime.tick(0)
    assert [runtime.get(name, "alarms") for name in "abc"] == [3, 3, 0]


def test_misuse_is_refused_with_the_cause():
    robot = Robot()
    with pytest.raises(dm.InputError, match="did you mean `target`"):
        running(CHASE, robot, targt=robot)
    with pytest.raises(dm.InputError, match="drive"):
        running("tree own { driev(1 m/s) }", robot)
    with pytest.raises(dm.InputError, match="declared twice"):
        dm.Vocabulary(["go: bool"], ["go"])
    with pytest.raises(dm.Error, match="twice in one parallel"):
        running("tree own { parallel { drive(1 m/s)  drive(2 m/s) } }", robot).tick(0)
    runtime = running("tree own { beep }", robot)
    with pytest.raises(dm.InputError, match="has not been added"):
        runtime.status(Robot())
    with pytest.raises(dm.InputError, match="another behavior is called"):
        runtime.add(Robot(), dm.Behavior("drill 1  tree other { beep }"))
    robot.beep = lambda _: runtime.tick(1)
    with pytest.raises(dm.Error, match="cannot use the runtime"):
        runtime.tick(0)
    robot.beep = lambda _: "done"
    with pytest.raises(dm.InputError, match="must give a Status"):
        runtime.tick(1)
