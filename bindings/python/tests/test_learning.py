import os
import signal
import threading
from pathlib import Path

import numpy as np
import pytest
from conftest import EXAMPLES, program

import drillmaster as dm

TRUTH = EXAMPLES / "follow/truth.drill"
QUICK = {"method": "thesis", "epochs": 3}


def test_a_file_a_frame_and_the_command_line_give_the_same_result(walk):
    program("learn", walk, "--evaluations=60", "--out=command")
    from_file = dm.learn(walk, evaluations=60, out="python", threads=1)
    for name in "best.drill", "summary.json", "report.html", "checkpoint.jsonl":
        assert Path("python", name).read_bytes() == Path("command", name).read_bytes()
    frame = dm.Recording.load(walk).to_pandas()
    assert dm.learn(frame, pair="F1:W1", evaluations=60).best == from_file.best
    assert "is_within(30 m)" in from_file.best.text
    assert from_file.front
    assert from_file.tracks.entities == ["F1-W1[c]", "W1"]


def test_a_replay_of_the_true_behavior_is_the_recording(walk):
    recorded = dm.Recording.load(walk)
    replayed = dm.replay(dm.Behavior.load(TRUTH), recorded)
    assert np.array_equal(replayed.columns["x"], recorded.columns["x"])
    idle = dm.Behavior("drill 1  tree idle { wait }", name="idle.drill")
    assert set(dm.replay(idle, walk).to_pandas().query("entity != 'W1'").x) == {0}
    assert "idle.drill" in repr(dm.score([TRUTH, idle], recorded))


def test_a_run_takes_another_behavior():
    idle = dm.Behavior("drill 1  tree idle(target: entity) { wait }")
    tracks = dm.run(EXAMPLES / "follow/short.toml", swap={"truth.drill": idle}).tracks
    assert set(tracks.to_pandas().query("entity != 'W1'").x) == {0}


def test_an_objective_in_python_scores_as_its_built_in_twin(walk):
    def twin(runs):
        return (runs.simulated_distance - runs.recorded_distance) ** 2

    own = dm.learn(walk, objective=twin, **QUICK).summary
    built_in = dm.learn(walk, objective="distance", **QUICK).summary
    assert own["training_error"] == pytest.approx(built_in["training_error"])
    assert list(own["errors"]) == ["twin in tracks.csv"]


def test_an_objective_steers_the_search_from_a_start_in_memory(walk):
    start = dm.Behavior("drill 1\n# Mine.\ntree mine(target: entity) { move_toward(1.5 m/s) }")
    result = dm.learn(
        walk,
        start=start,
        leaves=["move_toward(0..2 m/s)"],
        objective=lambda runs: abs(runs.simulated_speed - 0.4),
        evaluations=100,
        to=100,
    )
    assert "# Mine." in result.best.text
    speeds = result.tracks.to_pandas().query("entity != 'W1'").speed
    assert speeds.median() == pytest.approx(0.4, abs=0.05)


def test_an_objectives_exception_comes_through_and_spoils_no_checkpoint(walk):
    with pytest.raises(ZeroDivisionError):
        dm.learn(walk, objective=lambda runs: 1 / 0, out="out", **QUICK)
    assert Path("out/checkpoint.jsonl").read_text().count("\n") == 1
    assert not Path("out/best.drill").exists()


def test_other_threads_run_meanwhile_and_ctrl_c_keeps_the_best_so_far(walk):
    has_begun = threading.Event()

    def interrupt():
        has_begun.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    options = {"method": "thesis", "to": 100, "out": "out"}
    with pytest.raises(KeyboardInterrupt) as raised:
        dm.learn(walk, epochs=10**6, progress=lambda *_: has_begun.set(), **options)
    assert raised.value.result.summary["stopped"]
    assert dm.Behavior.load("out/best.drill") == raised.value.result.best
    resumed = dm.learn(walk, epochs=5, resume=True, **options)
    assert resumed.best == dm.learn(walk, method="thesis", to=100, epochs=5).best


def test_a_result_never_replaces_its_recording(walk):
    before = walk.read_bytes()
    with pytest.raises(dm.InputError, match="would replace the recording"):
        dm.learn(walk, out=walk.parent, **QUICK)
    with pytest.raises(dm.InputError, match="would replace the recording"):
        dm.score(TRUTH, walk).save(walk.parent)
    assert walk.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"pair": "F1:nobody"}, dm.InputError, "no entity `nobody`"),
        ({"method": "magic"}, dm.InputError, "induce, thesis"),
        ({"leaves": ["wiat"]}, dm.InputError, "wait"),
        ({"objective": lambda runs: -1, **QUICK}, dm.InputError, "none below 0"),
        ({"resume": True}, dm.InputError, "name it with `out`"),
        ({"threads": 0}, dm.InputError, "from 1 to"),
        ({"pairs": "F1:W1"}, TypeError, "no option `pairs`"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(walk, options, error, message):
    with pytest.raises(error, match=message):
        dm.learn(walk, **options)


def test_a_notebook_gets_pictures_in_which_text_stays_text(walk):
    behavior = dm.Behavior.load(TRUTH)
    assert behavior._repr_svg_().startswith("<svg")
    assert "within 30 m" in behavior.in_words()
    frame = dm.Recording.load(walk).to_pandas()
    page = dm.score(dm.Behavior(behavior.text, name="<b>.drill"), frame)._repr_html_()
    assert "&lt;b&gt;.drill" in page
    assert "<svg" in dm.learn(frame, **QUICK)._repr_html_()


def test_a_behavior_is_checked_and_keeps_its_bytes():
    with pytest.raises(dm.InputError, match=r"mine\.drill:1"):
        dm.Behavior("drill 1  tree {", name="mine.drill")
    with pytest.raises(dm.InputError, match="wait"):
        dm.Behavior("drill 1  tree idle { wiat }").check()
    saved = b"\xef\xbb\xbfdrill 1\r\ntree idle { wait }\r\n"
    Path("a.drill").write_bytes(saved)
    behavior = dm.Behavior.load("a.drill")
    behavior.check()
    behavior.save("b.drill")
    assert Path("b.drill").read_bytes() == saved
