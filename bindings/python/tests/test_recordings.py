import logging
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import drillmaster as dm

ROWS = {"time": [0, 0, 1, 1], "entity": [7, 8, 7, 8], "x": [0, 5, 0.1 + 0.2, 6], "y": [0, 1, 2, 3]}


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (ROWS, {}),
        (pd.DataFrame(ROWS), {}),
        (pd.DataFrame(ROWS).set_index(["time", "entity"]), {}),
        (pd.DataFrame(ROWS).convert_dtypes().iloc[::-1], {}),
        (pd.DataFrame(ROWS).to_records(index=False), {}),
        (pd.DataFrame(ROWS).to_dict("records"), {}),
        (np.array(list(ROWS.values())).T, {"header": list(ROWS)}),
        (pd.DataFrame(np.array(list(ROWS.values())).T), {"header": list(ROWS)}),
        ({**ROWS, "time": pd.to_timedelta(ROWS["time"], unit="s")}, {}),
        ({**ROWS, "time": pd.to_datetime(ROWS["time"], unit="s", origin="2024-03-01")}, {}),
        ({**ROWS, "time": pd.to_datetime(np.add(ROWS["time"], 1.7e9), unit="s", utc=True)}, {}),
        ({**ROWS, "time": [0, 0, 1000, 1000]}, {"column_unit": {"time": "ms"}}),
        (pd.DataFrame(ROWS).rename(columns={"x": "across"}), {"column": {"x": "across"}}),
    ],
)
def test_every_form_of_a_table_reads_alike(data, options):
    frame = dm.Recording(data, **options).to_pandas().sort_values(["time", "entity"])
    assert frame[list(ROWS)].to_dict("list") == {**ROWS, "entity": ["7", "8", "7", "8"]}


def test_a_recording_survives_files_frames_and_pickling(walk):
    first = dm.Recording.load(walk)
    assert first.entities == ["F1-W1[c]", "W1"]
    assert first.events
    again = dm.Recording(first.to_pandas(), events=first.events, notes=first.notes)
    pickle.loads(pickle.dumps(again)).save("copy.csv")
    with open("copy.csv") as copy:
        assert copy.read() == walk.read_text()
    assert dm.Recording.load("copy.csv").events == first.events


def test_places_and_awkward_text_come_back_as_they_were():
    data = {
        "time": [0.0, 1.0],
        "entity": ['=a,"b"'] * 2,
        "lat": [60.1, 60.1001],
        "lon": [10.5, 10.5],
        "remark": ["#1: fine", ""],
    }
    assert dm.Recording(data).to_pandas().to_dict("list") == data


def test_holes_are_left_out_with_a_warning(caplog):
    with caplog.at_level(logging.WARNING, "drillmaster"):
        recording = dm.Recording({**ROWS, "x": [0, 5, None, 6]})
    assert len(recording.columns["x"]) == 3
    assert "no position" in caplog.text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({**ROWS, "x": [0, 5, "far", 6]}, "recording: row 2: `far` in column `x`"),
        ({**ROWS, "y": [0, 1]}, "`time` has 4 values and `y` has 2"),
        (pd.DataFrame(ROWS).iloc[:0], "no rows"),
        (pd.DataFrame(ROWS)[["time", "x", "x"]], "two columns `x`"),
        (np.zeros((3, 4)), "name its 4 columns"),
        (None, "no rows"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(data, message):
    with pytest.raises(dm.InputError, match=message):
        dm.Recording(data)


def test_recordings_come_from_a_glob_or_as_rows(walk):
    still = dm.Behavior("drill 1\ntree still { wait }")
    rows = dm.Recording.load(walk).to_pandas().to_dict("records")
    pd.DataFrame(rows).to_csv("one.csv", index=False)
    first, second = (
        dm.replay(still, it, pair="F1-W1[c]:W1").to_pandas() for it in (Path().glob("one.*"), rows)
    )
    pd.testing.assert_frame_equal(first, second)
