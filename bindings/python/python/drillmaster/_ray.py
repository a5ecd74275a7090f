"""Spreading evaluations over Ray actors. Ray places and restarts them; this hands out the jobs."""

from __future__ import annotations

import logging
import math
import os
import queue
import socket
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from . import _native
from ._errors import Error, InputError
from ._jobs import count, log
from ._tasks import LearningTask, PracticeTask

_MOST_ACTORS = 1024
# How often Ray starts one actor again.
_RESTARTS = 10
# Calls in a row that find an actor dead, after which it is taken to stay so.
_DEATHS = 4
# Seconds between two looks at whether the search has ended, or an actor is back.
_GLANCE = 0.25
# Seconds to wait for the head node to answer, and for actors to leave their federations.
_PATIENCE, _FAREWELL = 10.0, 3.0


@dataclass(frozen=True)
class Ray:
    """A Ray cluster for `learn` and `practice`. The result is the same as without one.

    `address` is as for `ray.init`, and is not used if that has been called already. There is one
    actor for each core of the cluster, unless `actors` says otherwise. `options` are Ray's for each
    actor, as in `{"num_gpus": 1}`.
    """

    address: str = "auto"
    actors: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.actors is not None:
            count("actors", self.actors, _MOST_ACTORS)


class Actor:
    """One world. After a restart it is empty, and must be prepared again."""

    def __init__(self) -> None:
        self._worker: _native.Worker | None = None
        self._scratch = TemporaryDirectory(prefix="drillmaster-")

    def prepare(self, task: LearningTask | PracticeTask, number: int) -> None:
        self._worker = self._worker or task.worker(number, self._scratch.name)

    def evaluate(self, job: bytes) -> bytes | None:
        return self._worker.evaluate(job) if self._worker else None

    def close(self) -> None:
        self._worker = None
        self._scratch.cleanup()


class Farm:
    """A queue of jobs, and for each actor a thread that feeds it."""

    def __init__(self, ray: Any, cluster: Ray, task: LearningTask | PracticeTask) -> None:
        self._ray, self._cluster, self._task = ray, cluster, task
        self._jobs: queue.Queue[tuple[bytes, Future[bytes]]] = queue.Queue()
        # It only ever ends with an exception: the reason why no more answers will come.
        self._end: Future[bytes] = Future()
        self._lock = threading.Lock()
        self._actors: list[Any] = []
        self._feeders: list[threading.Thread] = []
        self._left = 0

    def start(self, most: int | None) -> int:
        """Asks Ray for the actors, and gives their number. Each joins in as soon as it is ready."""
        cores = max(1, int(self._ray.cluster_resources().get("CPU", 0)))
        wanted = self._cluster.actors or min(cores, _MOST_ACTORS)
        self._left = width = min(wanted, most or wanted)
        if width < (self._cluster.actors or 0):
            log.warning("each actor needs a federation of its own, so only %d are used", width)
        options = {
            "num_cpus": math.floor(1e4 / math.ceil(width / cores)) / 1e4,
            "max_restarts": _RESTARTS,
            "scheduling_strategy": "SPREAD",
            **self._cluster.options,
        }
        task, kind = self._ray.put(self._task.packed()), self._ray.remote(Actor).options(**options)
        for number in range(width):
            self._actors.append(kind.remote())
            feeder = threading.Thread(target=self._feed, args=(task, number), daemon=True)
            self._feeders.append(feeder)
            feeder.start()
        return width

    def evaluate(self, job: bytes) -> bytes:
        answer: Future[bytes] = Future()
        self._jobs.put((job, answer))
        while not self._end.done():
            with suppress(TimeoutError):
                return answer.result(_GLANCE)
        return self._end.result()

    def close(self) -> None:
        self._fail(Error("the search has ended"))
        for feeder in self._feeders:
            feeder.join(_PATIENCE)
        # One that waits for a node or is busy must not hold up the end, and is killed anyway.
        closing = [actor.close.remote() for actor in self._actors]
        if closing:
            self._ray.wait(closing, num_returns=len(closing), timeout=_FAREWELL)
        for actor in self._actors:
            self._ray.kill(actor)

    def _feed(self, task: Any, number: int) -> None:
        errors, actor, deaths, is_ready = self._ray.exceptions, self._actors[number], 0, False
        while not self._end.done():
            try:
                self._get(actor.prepare.remote(task, number))
                deaths, is_ready = 0, True
                while self._do_next(actor):
                    pass
            except (errors.RayActorError, errors.OutOfMemoryError) as error:
                deaths += isinstance(error, errors.ActorDiedError)
                if deaths == _DEATHS:
                    return self._retire(Error(f"an actor is lost for good: {error}"))
                if is_ready:
                    log.warning(
                        "actor %d is lost; the others go on while Ray restarts it", number + 1
                    )
                is_ready = False
                with suppress(TimeoutError):
                    self._end.exception(2 * _GLANCE)
            except Exception as error:
                cause = getattr(error, "cause", None)
                if type(cause) is Error:
                    # Such as a federation that goes on failing, while the others may be fine.
                    return self._retire(cause)
                return self._fail(cause if isinstance(cause, InputError) else error)

    def _do_next(self, actor: Any) -> bool:
        """False if the actor is to be prepared again, or the search has ended."""
        try:
            job, answer = self._jobs.get(timeout=_GLANCE)
        except queue.Empty:
            return not self._end.done()
        value = None
        try:
            value = self._get(actor.evaluate.remote(job))
        finally:
            if value is None:
                self._jobs.put((job, answer))
            else:
                answer.set_result(value)
        return value is not None

    def _get(self, call: Any) -> Any:
        while not self._end.done():
            with suppress(self._ray.exceptions.GetTimeoutError):
                return self._ray.get(call, timeout=_GLANCE)
        return None

    def _retire(self, error: Exception) -> None:
        with self._lock:
            self._left -= 1
            is_last = self._left == 0
        if is_last:
            self._fail(error)
        else:
            log.warning("going on without one actor: %s", error)

    def _fail(self, error: Exception) -> None:
        with self._lock:
            if not self._end.done():
                self._end.set_exception(error)


@contextmanager
def open_farm(cluster: Ray, task: LearningTask | PracticeTask) -> Iterator[Farm]:
    """Connects unless the user has, and leaves things as they were."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError as error:
        raise InputError(
            "Ray is not installed; install drillmaster with the extra `ray`"
        ) from error
    is_ours = not ray.is_initialized()
    if is_ours:
        _require_listener(cluster.address)
        own: dict[str, Any] = {"include_dashboard": False} if cluster.address == "local" else {}
        try:
            ray.init(cluster.address, logging_level=logging.WARNING, **own)
        except (OSError, ValueError, RuntimeError) as error:
            raise Error(f"cannot connect to Ray at `{cluster.address}`: {error}") from error
    farm = Farm(ray, cluster, task)
    try:
        yield farm
    finally:
        try:
            farm.close()
        finally:
            if is_ours:
                ray.shutdown()


def open_any(
    cluster: Ray | str | None, task: LearningTask | PracticeTask
) -> AbstractContextManager[Farm | None]:
    if cluster is None:
        return nullcontext()
    return open_farm(Ray(cluster) if isinstance(cluster, str) else cluster, task)


def _require_listener(address: str) -> None:
    """Ray itself tries an address at which nothing listens for many minutes."""
    if address in {"auto", "local"}:
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise InputError(
            f"`{address}` is no address of Ray; give HOST:PORT, ray://HOST:PORT, auto or local"
        )
    try:
        socket.create_connection((host, port), _PATIENCE).close()
    except OSError as error:
        raise Error(
            f"no Ray cluster answers at {address} ({error}); start one with `ray start --head`"
        ) from error
