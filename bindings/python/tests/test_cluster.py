"""A real Ray cluster of two nodes. Run this through `bindings/python/isolated`.

The worker node has a network, processes and temporary files of its own, and cannot see the
experiment's folder. These tests share the cluster, and the last one kills that node.
"""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import EXAMPLES, PROGRAM, SMALL, program

import drillmaster as dm
from drillmaster.gym import GymWorld

pytestmark = pytest.mark.cluster

HEAD, WORKER = "10.77.0.1", "10.77.0.2"
ADDRESS = f"{HEAD}:6379"
RAY = str(Path(sys.executable).with_name("ray"))
NODE = "--num-cpus=1 --object-store-memory=80000000 --disable-usage-stats"


def shell(script):
    subprocess.run(["bash", "-ec", script], check=True)


@pytest.fixture(scope="module")
def cluster(request, tmp_path_factory):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "the network is not isolated"
    assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
    # Ray's sockets need a short path.
    project, own = tmp_path_factory.mktemp("project"), tempfile.mkdtemp(prefix="ray", dir="/tmp")
    request.addfinalizer(lambda: shutil.rmtree(own, ignore_errors=True))
    shell(f"""
        ip address add {HEAD}/32 dev lo
        {RAY} start --head --include-dashboard=false --temp-dir={own} \
            --node-ip-address={HEAD} {NODE}
    """)
    script = f"""
        read
        mount -t tmpfs none {own}
        mount -t tmpfs none {project}
        ip link set lo up
        ip address add {WORKER}/24 dev worker
        ip link set worker up
        {RAY} start --address={ADDRESS} --node-ip-address={WORKER} {NODE} >&2
        echo ready
        read
    """
    apart = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*apart, "bash", "-ec", "echo apart" + script], **pipes) as worker:
        try:
            worker.stdout.readline()
            shell(f"""
                ip link add head type veth peer name worker netns {worker.pid}
                ip link set head up
                ip route add {WORKER} dev head src {HEAD}
            """)
            print(file=worker.stdin, flush=True)
            assert worker.stdout.readline() == "ready\n"
            for name in "follow", "wolf", "federation":
                shutil.copytree(EXAMPLES / name, project / name)
            yield SimpleNamespace(project=project, worker=worker)
        finally:
            worker.kill()


@pytest.fixture
def project(cluster, monkeypatch):
    monkeypatch.chdir(cluster.project)
    return cluster.project


@pytest.fixture
def connected(project):
    import ray

    with ray.init(ADDRESS):
        yield ray


def assert_same(first, second, names=("best.drill", "summary.json", "checkpoint.jsonl")):
    for name in names:
        assert Path(first, name).read_text() == Path(second, name).read_text(), name


def test_a_world_in_python_is_played_on_both_nodes(connected):
    class Tracked(GymWorld):
        def play(self, behavior, seed):
            if self.visits:
                self.visits.add.remote(connected.util.get_node_ip_address())
            return super().play(behavior, seed)

    @connected.remote(num_cpus=0)
    class Visits:
        def __init__(self):
            self.nodes = set()

        def add(self, *nodes):
            self.nodes.update(nodes)
            return self.nodes

    world, settings = Tracked("CartPole-v1", steps=50), {**SMALL, "generations": 6}
    world.visits = None
    dm.practice(world, **settings, out="pole-here")
    world.visits = Visits.remote()
    dm.practice(world, **settings, out="pole-there", ray=ADDRESS)
    assert_same("pole-here", "pole-there")
    assert connected.get(world.visits.add.remote()) == {HEAD, WORKER}


def test_data_and_objectives_in_memory_travel_and_so_do_exceptions(connected, walk):
    frame, one = dm.Recording.load(walk).to_pandas(), dm.Ray(actors=1)
    settings = {"to": 300, "evaluations": 60, "objective": lambda it: abs(it.simulated_speed - 1)}
    dm.learn(frame, **settings, out="frame-here")
    dm.learn(frame, **settings, out="frame-there", ray=one)
    assert_same("frame-here", "frame-there")
    with pytest.raises(ZeroDivisionError):
        dm.learn(frame, method="thesis", objective=lambda it: 1 / 0, ray=one)


def test_practice_in_a_scenario_is_the_same(connected, project):
    experiment = project / "wolf/practice.toml"
    text = experiment.read_text().replace("population = 1000", "population = 60\ntest_seeds = 2")
    experiment.write_text(text.replace('"90 s"', '"20 s"'))
    dm.learn(experiment, epochs=2, out="wolf-here")
    dm.learn(experiment, epochs=2, out="wolf-there", ray=ADDRESS)
    assert_same("wolf-here", "wolf-there")


def test_each_actor_has_a_federation_of_its_own(project):
    program("run", "federation/fields.toml", "--out", "fields")
    Path("thesis.toml").write_text("""
        experiment = 1
        method = "thesis"
        recording = [{ path = "fields", to = 20 }]
        thesis = { population = 6, epochs = 2 }
    """)
    scenario = EXAMPLES / "federation/fields.toml"
    simulator = shlex.join([PROGRAM, "simulate", str(scenario), "--hla", "{rti}"])
    learn = ["learn", "thesis.toml", "--hla=local", "--load=fields", "--start-simulator", simulator]
    program(*learn, "--out", "hla-here")
    printed = program(*learn, "--out", "hla-there", "--ray", ADDRESS, "--json").stdout
    assert_same("hla-here", "hla-there")
    assert json.loads(printed)["external_evaluations"] >= 12


def test_an_address_where_nothing_listens_fails_at_once(project, walk):
    failure = program("learn", walk, "--ray", f"{HEAD}:1", "--out", "never", code=1).stderr
    assert "no Ray cluster answers" in failure


def test_the_result_is_the_same_when_the_worker_node_is_killed_halfway(cluster, project):
    for name in "long", "short":
        program("run", f"follow/{name}.toml", "--out", f"recordings/{name}")
    learn = ["learn", "follow/experiment.toml", "--method=thesis", "--epochs=40"]
    program(*learn, "--out", "here")
    half = Path("here/checkpoint.jsonl").stat().st_size / 2
    journal, command = Path("there/checkpoint.jsonl"), [PROGRAM, *learn, "--out", "there"]
    with subprocess.Popen([*command, "--ray", ADDRESS], stderr=subprocess.PIPE) as learning:
        while not (journal.exists() and journal.stat().st_size > half):
            assert learning.poll() is None, learning.stderr.read()
            time.sleep(0.01)
        cluster.worker.kill()
        log = learning.stderr.read().decode()
    assert learning.returncode == 0, log
    assert "is lost; the others go on" in log
    assert_same("here", "there")
