import re
import warnings

import gymnasium
import numpy as np
import pytest
from conftest import EXAMPLES, SMALL
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

import drillmaster as dm
from drillmaster.gym import GymWorld, ScenarioEnv

SCENARIOS = [
    path
    for path in sorted(EXAMPLES.glob("*/*.toml"))
    if re.search(r"^scenario = 1\b", path.read_text(), re.MULTILINE)
]


def regulator(seen):
    return int(seen @ [0.7, 1.5, 17.0, 4.3] > 0)


def clumsy(random):
    return lambda seen: int(random.integers(2)) if random.random() < 0.2 else regulator(seen)


@pytest.mark.parametrize(
    "controller",
    [lambda seen: int(seen[2] + 0.5 * seen[3] > 0), regulator, clumsy(np.random.default_rng(1))],
    ids=["two terms", "four terms", "one step in five at random"],
)
def test_a_small_tree_from_a_cartpole_controller_holds_the_pole(controller):
    world = GymWorld(
        "CartPole-v1",
        observations=["position: m", "velocity: m/s", "angle: rad", "spin: rad/s"],
        actions=["push_left", "push_right"],
    )
    result = dm.imitate(*world.record(controller, range(10)), world.vocabulary)
    held = (dm.evaluate(result.best, world, range(1000, 1100)) == 500).sum()
    print(result, f"held {held}")
    assert result.summary["nodes"] <= 9
    assert held >= 95


def test_plain_arrays_give_a_policy_for_a_plain_environment():
    best = dm.imitate(*GymWorld("CartPole-v1").record(regulator, range(3))).best
    env, policy, steps, is_over = gymnasium.make("CartPole-v1"), dm.Policy(best), 0, False
    seen, _ = env.reset(seed=99)
    while not is_over:
        seen, _, has_fallen, is_out_of_time, _ = env.step(policy(seen))
        steps, is_over = steps + 1, has_fallen or is_out_of_time
    assert [steps] == dm.evaluate(best, env, [99]).tolist() == [500]


def test_practice_alone_balances_the_pole():
    world = GymWorld("CartPole-v1", steps=100)
    result = dm.practice(world, **{**SMALL, "population": 100})
    assert result.summary["reward"]["mean"] > 90


@pytest.mark.parametrize(
    "name",
    ["Acrobot-v1", "Blackjack-v1", "FrozenLake-v1", "MountainCarContinuous-v0", "Pendulum-v1"],
)
def test_gymnasiums_own_environments_are_worlds(name):
    world = GymWorld(name, steps=10)
    result = dm.practice(world, population=8, generations=1, seeds=1, test_seeds=3)
    assert dm.evaluate(result.best, world, [1, 2, 3]).mean() == pytest.approx(
        result.summary["reward"]["mean"]
    )


class Strict(gymnasium.Env):
    def __init__(self, observation_space, action_space):
        self.observation_space, self.action_space = observation_space, action_space
        self.taken = set()

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(seed)
        return self.observation_space.sample(), {}

    def step(self, action):
        assert self.action_space.contains(action), action
        self.taken.add(repr(action))
        return self.observation_space.sample(), 0.0, False, False, {}


@pytest.mark.parametrize(
    "space",
    [
        spaces.Discrete(3, start=-1),
        spaces.Box(-np.inf, np.inf, (2, 2)),
        spaces.Box(1e-7, 3e-7, (17,)),
        spaces.MultiDiscrete([2, 3], start=[5, 0]),
        spaces.MultiBinary(7),
        spaces.Dict(
            {"not": spaces.Discrete(2), "arm": spaces.Tuple([spaces.Box(0, 9, (), np.uint8)] * 2)}
        ),
    ],
    ids=str,
)
def test_every_numeric_space_can_be_observed_and_acted_in(space):
    env = Strict(space, space)
    world = GymWorld(env, steps=2)
    leaves = world.leaves()
    env.taken.clear()
    dm.practice(world, leaves=leaves, population=40, generations=1, seeds=1, test_seeds=1)
    assert len(env.taken) > 1


def test_what_cannot_be_a_world_is_refused():
    two = spaces.Discrete(2)
    with pytest.raises(dm.InputError, match="wrap the environment"):
        GymWorld(Strict(spaces.Text(5), two))
    with pytest.raises(dm.InputError, match="100800 numbers"):
        GymWorld(Strict(spaces.Box(0, 255, (210, 160, 3), np.uint8), two))
    with pytest.raises(dm.InputError, match="has 4 observations, and 1 are named"):
        GymWorld("CartPole-v1", observations=["angle"])


def test_each_action_of_a_policy_lasts_one_step():
    world = GymWorld(Strict(spaces.Discrete(2), spaces.Discrete(3)), actions=["a", "b", "c"])
    policy = world.policy(dm.Behavior("drill 1  tree own { observation_0 > 0  b  c }"))
    assert [policy(seen) for seen in (0, 1, 0, 0, 1, 1, 1)] == [0, 1, 2, 2, 1, 2, 1]


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda it: f"{it.parent.name}/{it.name}")
def test_our_scenarios_pass_gymnasiums_checker(path):
    names = re.findall(r'name = "([^"]+)"', path.read_text())
    for entity in [name + ending for name in names for ending in ("", "1")]:
        try:
            env = gymnasium.make("drillmaster/Scenario-v0", scenario=path, entity=entity)
        except dm.InputError as error:
            refusal = error
            continue
        with warnings.catch_warnings(action="error"):
            return check_env(env.unwrapped)
    # Some are only a stage, or name a behavior that their demo learns first.
    pytest.skip(str(refusal).splitlines()[0])


def test_an_agent_that_acts_as_a_behavior_does_gets_its_run():
    hunt, striker = EXAMPLES / "wolf/hunt.toml", EXAMPLES / "wolf/striker.drill"
    strike = "parallel { selector { fire(nearest_enemy, moving: true)  true }  steer(crowd_bearing(enemy_side)) }"  # noqa: E501
    env = ScenarioEnv(
        hunt, "Wolf", observations=["enemies"], actions=["wait", strike], minimize="cost"
    )
    seen, start = env.reset(seed=3)
    assert seen.tolist() == [12]
    total, is_decided = 0, False
    while not is_decided:
        seen, reward, is_decided, is_out_of_time, info = env.step(1)
        total += reward
        assert not is_out_of_time
    run = dm.run(hunt, swap={"wolf.drill": striker}, seed=3).summary
    assert (info["outcome"], info["measures"]["duration"]) == (run["outcome"], run["duration"])
    assert total == pytest.approx(start["measures"]["cost"] - run["measures"]["cost"])
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_chosen_action_is_taken_at_once_and_time_truncates():
    env = ScenarioEnv(EXAMPLES / "follow/short.toml", "F1-W1[c]", observations=["speed"])
    env.reset(seed=1)
    assert [env.step(action)[0][0] > 0 for action in (0, 1, 0, 1, 1)] == [0, 1, 0, 1, 1]
    assert [env.step(0)[2:4] for _ in range(695)][-2:] == [(False, False), (False, True)]


@pytest.mark.parametrize(
    ("entity", "options", "message"),
    [
        ("Wolff", {}, "did you mean `Wolf`"),
        ("Wolf", {"observations": ["sped"]}, "speed"),
        ("Wolf", {"actions": ["wiat"]}, "wait"),
        ("Wolf", {"maximize": "fun"}, "it has: all caught, cost"),
    ],
)
def test_a_bad_environment_is_refused_with_the_cause(entity, options, message):
    with pytest.raises(dm.InputError, match=message):
        ScenarioEnv(EXAMPLES / "wolf/hunt.toml", entity, **options)
