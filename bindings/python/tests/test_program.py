import json
import os
import signal
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest
from conftest import PROGRAM, program

import drillmaster as dm


def test_the_command_has_the_packages_version_and_the_usual_exit_codes():
    assert program("--version").stdout.split() == ["drillmaster", dm.__version__]
    assert "nowhere.csv" in program("inspect", "nowhere.csv", code=2).stderr
    assert "Usage: drillmaster" in program("frobnicate", code=2).stderr


def test_a_demo_starts_the_program_again_even_beside_a_folder_of_its_name():
    Path("drillmaster").mkdir()
    Path("drillmaster/__init__.py").write_text("raise SystemExit('the wrong one')")
    program("demo", "federation", "--out", "out")
    assert json.loads(Path("out/summary.json").read_text())["external_evaluations"] > 0


@pytest.mark.skipif(bool(os.getenv("DRILLMASTER_WITHOUT_STUDIO")), reason="built without it")
def test_the_studio_serves_its_page():
    command = [PROGRAM, "studio", "project", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<script" in direct.open(studio.stdout.readline().strip()).read()
        finally:
            studio.kill()


def test_ctrl_c_ends_the_command_with_the_best_so_far(walk):
    command = [PROGRAM, "learn", walk, "--method=thesis", "--epochs=100000", "--out=out", "--json"]
    journal = Path("out/checkpoint.jsonl")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as learning:
        while not (journal.exists() and journal.read_text().count("\n") > 5):
            assert learning.poll() is None
            time.sleep(0.02)
        learning.send_signal(signal.SIGINT)
        assert json.load(learning.stdout)["stopped"]
    assert learning.returncode == 0


def test_a_malformed_ray_address_is_refused_before_anything_is_written(walk):
    refusal = program("learn", walk, "--ray", "head-node", "--out", "out", code=2).stderr
    assert "HOST:PORT" in refusal
    assert not Path("out").exists()
