import json
import re
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import drillmaster as dm


def greenhouse(seed, rows=1500):
    random = np.random.default_rng(seed)
    log = pd.DataFrame(
        {
            "Air temp.": random.uniform(5, 35, rows),
            "is open": random.random(rows) < 0.2,
            "season": random.choice(["heat", "mid-winter", "3"], rows),
            "noise": random.normal(size=rows),
        }
    )
    rules = [log["is open"], log["Air temp."] < 18, log.season == "heat"]
    return log.assign(did=np.select(rules, ["do nothing", "heat", "cool"], "do nothing"))


def test_a_frame_gives_its_rule_and_a_policy_that_speaks_its_labels():
    result = dm.imitate(greenhouse(1), "did")
    assert re.search(r"Air_temp [<>] 18\n", result.best.text)
    assert "noise" not in result.best.text
    assert result.summary["agreement"] == 1
    policy, unseen = dm.Policy(result.best), greenhouse(2, 300)
    taken = [policy(row) for _, row in unseen.iterrows()]
    assert np.mean(unseen.did == taken) > 0.99
    result.save("out")
    assert json.loads(Path("out/summary.json").read_text()) == result.summary
    assert dm.imitate(greenhouse(1), "did", threads=1).best == result.best


@pytest.mark.parametrize("seed", range(4))
def test_the_reported_agreement_is_that_of_the_written_tree(seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(300, 3)) * 10.0 ** random.integers(-4, 5, 3)
    did = (rows / rows.std(axis=0) @ random.normal(size=(3, 3))).argmax(axis=1)
    rows[random.random(rows.shape) < 0.03] = np.nan
    table = dict(zip(["a (km)", "b: rad/s", "c"], rows.T, strict=True))
    result = dm.imitate(table, did, max_nodes=12)
    policy = dm.Policy(result.best)
    assert np.mean(did == [policy(row) for row in rows]) == pytest.approx(
        result.summary["agreement"]
    )
    assert result.summary["agreement"] > result.summary["baseline"]


def test_a_sum_is_found_with_its_unit_only_where_it_is_allowed():
    gap, closing, _ = np.random.default_rng(1).uniform(0, 1, (3, 1500)) * [[60], [20], [1]]
    table, brakes = {"gap: m": gap, "closing: m/s": closing}, gap - 2 * closing < 10
    text = dm.imitate(table, brakes).best.text
    assert "gap - 2 s * closing" in text
    assert "10 m" in text
    assert "*" not in dm.imitate(table, brakes, sums=False).best.text


def test_noise_gives_one_action_and_a_warning():
    random = np.random.default_rng(1)
    result = dm.imitate(random.normal(size=(800, 3)), (random.random(800) < 0.3).astype(int))
    assert result.summary["nodes"] == 1
    assert "no better than" in result.report


def test_continuous_actions_become_a_few_typical_ones():
    error = np.random.default_rng(1).uniform(-1, 1, 900)
    policy = dm.Policy(dm.imitate({"error": error}, -2 * error, levels=3).best)
    assert [policy([it])[0] for it in (-0.9, 0, 0.9)] == pytest.approx([1.33, 0, -1.33], abs=0.15)


def test_a_vocabulary_gives_the_meaning_of_columns_and_actions():
    words = dm.Vocabulary(["gap: km"], ["stop", "drive(pace: km/h)"])
    gap = np.linspace(0, 2, 200)
    result = dm.imitate(gap, np.where(gap < 0.5, "stop", "drive(36 km/h)"), words)
    assert "500 m" in result.best.text
    policy = dm.Policy(result.best)
    assert policy([0.4]) == "stop"
    assert policy([0.6]) == pytest.approx([36])


@pytest.mark.parametrize(
    ("observations", "actions", "message"),
    [
        ({"a": [1, 2]}, [0], "`a` has 2 rows, and there are 1 actions"),
        ({"a": [1, 2]}, "did", "no column `did`"),
        ({"a": [1, 2]}, ["go", None], "row 1 has no action"),
        ({"a": [1, np.inf]}, [0, 1], "row 1: `a` is inf"),
        ({"a": []}, [], "0 rows"),
        ({"a": range(40)}, range(40), "40 different values; at most 32"),
        ({"a": pd.date_range("2024", periods=2)}, [0, 1], "holds times"),
        (np.zeros((2, 501)), [0, 1], "give 1 to 500"),
        ([[1, 2], [3]], [0, 1], "differ in length"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(observations, actions, message):
    with pytest.raises(dm.InputError, match=message):
        dm.imitate(observations, actions)


@pytest.mark.parametrize("labels", [["stop", "go"], [0, 1]])
def test_a_frame_of_one_column_holds_labels(labels):
    log = pd.DataFrame({"gap": np.arange(100) % 10})
    did = pd.DataFrame({"did": np.where(log.gap < 5, *labels)})
    policy = dm.Policy(dm.imitate(log, did).best)
    chosen = [policy([gap]) for gap in (1, 8)]
    assert [(it, type(it)) for it in chosen] == [(it, type(it)) for it in labels]


def test_rows_from_a_database_are_a_table():
    rows = [{"gap": Decimal(at) / 10, "did": "stop" if at < 50 else "go"} for at in range(100)]
    policy = dm.Policy(dm.imitate(rows, "did").best)
    assert [policy(row) for row in rows] == [row["did"] for row in rows]


def test_rows_in_different_orders_are_refused():
    log = greenhouse(1, 50)
    with pytest.raises(dm.InputError, match="different orders"):
        dm.imitate(log.drop(columns="did").sort_values("noise"), log.did)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [([np.zeros(2)] * 50, "lists"), (pd.date_range("2024", periods=50, tz="UTC"), "times")],
)
def test_a_column_of_no_observations_is_named(cells, cause):
    with pytest.raises(dm.InputError, match=f"`extra` holds {cause}"):
        dm.imitate(greenhouse(1, 50).assign(extra=cells), "did")
