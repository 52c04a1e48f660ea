"""Local processes, and a real Dask cluster on 127.0.0.1: the same site from each, and clear failures."""

import json
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from functools import partial
from operator import call
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import taxogen
from taxogen.cli import main
from taxogen.corpus import archive, sample
from taxogen.errors import ConfigError, InputError, ServiceError
from taxogen.runtime import dask as dask_cluster
from taxogen.runtime import threads, workers
from taxogen.runtime.workers import open_workers

SAMPLE = Path(__file__).parents[2] / "fixtures" / "asr"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module", autouse=True)
def small_tasks():
    """Treat the sample as a huge archive, so that every stage has many tasks."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(archive, "_SHARD_BYTES", 10_000)
        patch.setattr(sample, "SAMPLE_TOKENS", 5_000)
        yield


def build(folder, **options):
    """The files of a cold build, made with relative paths."""
    shutil.copytree(SAMPLE, folder / "news")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        taxogen.build("news", "site", cache_dir="cache", **options)
    site = folder / "site"
    return {path.relative_to(site): path.read_bytes() for path in site.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    files = build(tmp_path_factory.mktemp("alone"), workers=1)
    assert len(files) > 100
    return files


def run(task, items, **options):
    with open_workers(**options) as pool:
        return list(pool.map(task, items, "Testing"))


@pytest.mark.parametrize("count", [2, 5])
def test_any_number_of_processes_gives_the_same_site(count, expected, tmp_path):
    assert build(tmp_path, workers=count) == expected


def test_tasks_run_in_other_processes_unless_there_is_one_worker():
    assert os.getpid() not in run(call, [os.getpid] * 4, count=2)
    assert run(call, [os.getpid] * 4, count=1) == [os.getpid()] * 4


def test_an_archive_of_one_batch_starts_no_process_later():
    with open_workers(2) as pool:
        for count in 1, 4:
            assert set(pool.map(call, [os.getpid] * count, "Testing")) == {os.getpid()}


@pytest.mark.parametrize("count", [1, 2])
def test_threads_are_used_unless_there_is_one_worker(count, monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 2)
    with open_workers(count):
        used = threads.in_threads(lambda _: threading.get_ident(), range(4))
        assert (threading.get_ident() in used) == (count == 1)
        with pytest.raises(ZeroDivisionError):
            threads.in_threads(lambda number: 1 / number, range(4))
    assert threads.thread_count() == 2


def test_a_task_that_runs_beside_others_keeps_to_one_core(monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 2)
    assert threads.in_threads(call, [threads.thread_count] * 2) == [1, 1]
    with open_workers(2) as pool:
        assert list(pool.map(call, [threads.thread_count] * 2, "Testing")) == [1, 1]


def test_a_killed_process_is_an_error():
    with pytest.raises(ServiceError, match="worker was killed"):
        run(os._exit, [1, 1], count=2)


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_an_unguarded_script_runs_once(method, tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing\n"
        "from taxogen.runtime.workers import open_workers\n"
        f"multiprocessing.set_start_method({method!r}, force=True)\n"
        "print('started', flush=True)\n"
        "with open_workers(2) as pool:\n"
        "    print(*pool.map(abs, [-1, -2, -3], 'Testing'), *map(type, multiprocessing.active_children()))\n"
    )
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
    assert printed.startswith("started\n1 2 3 ") and f"{method}process" in printed.lower()


def test_spawned_workers_hold_blas_to_one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda method: spawn)
    # The array makes the worker import NumPy as it unpickles the task, as real tasks do.
    task = partial(eval, "__import__('threadpoolctl').threadpool_info()")
    for libraries in run(task, [{"array": np.ones(1)}] * 2, count=2):
        assert {library["num_threads"] for library in libraries} == {1}


def test_windows_gets_no_more_processes_than_it_allows(monkeypatch):
    counts = []
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(workers, "ProcessPoolExecutor", lambda count, *_: counts.append(count) or Executor())
    with open_workers(128):
        assert counts == [61]


def test_fewer_than_one_worker():
    with pytest.raises(ConfigError, match="1 or more"):
        run(abs, [], count=0)


@pytest.mark.parametrize("stop", ["os.kill(os.getpid(), signal.SIGKILL)", "os.killpg(0, signal.SIGINT)"])
def test_workers_end_quietly_with_their_parent(stop):
    script = f"""if True:
        import os, signal, time
        from taxogen.runtime.workers import open_workers
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with open_workers(2) as pool:
                print(*pool.map(time.sleep, [0.3, 0.3], "Testing"), flush=True)
                {stop}
                time.sleep(60)
        except KeyboardInterrupt:
            pass
    """
    # This returns only once every process has let go of the pipes.
    command = [sys.executable, "-c", script]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=50, start_new_session=True)
    assert ended.stdout == "None None\n" and "Traceback" not in ended.stderr


class Cluster:
    """`dask scheduler` and `dask worker` processes, in a working directory of their own."""

    def __init__(self, folder, stack):
        distributed = pytest.importorskip("distributed", reason="needs the `dask` extra")
        self.folder, self.stack = folder, stack
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        while not (card.exists() and card.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(card.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def _start(self, *arguments):
        process = subprocess.Popen([sys.executable, "-m", "dask", *arguments, *LOOPBACK], cwd=self.folder)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def add_workers(self, count):
        """The new processes, by their addresses."""
        wanted = len(self.client.nthreads()) + count
        arguments = "worker", self.address, "--no-nanny", "--nthreads", "2", "--local-directory", "."
        started = [self._start(*arguments) for _ in range(count)]
        self.client.wait_for_workers(wanted, timeout=120)
        addresses = {pid: address for address, pid in self.client.run(os.getpid).items()}
        return {addresses[process.pid]: process for process in started}


@contextmanager
def open_cluster(folder):
    with ExitStack() as stack:
        yield Cluster(folder, stack)


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler without workers, for a test that does damage."""
    with open_cluster(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with open_cluster(tmp_path_factory.mktemp("dask")) as cluster:
        cluster.add_workers(2)
        yield cluster


def test_a_cluster_gives_the_same_site(pair, expected, tmp_path):
    assert build(tmp_path, scheduler=pair.address) == expected
    done = pair.client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(done) == 2 and min(done.values()) > 0


@pytest.mark.parametrize("suffix", [".vtt", ".html"], ids=["reading", "writing pages"])
def test_a_worker_killed_midway_changes_nothing(suffix, cluster, expected, tmp_path):
    def doom():
        opened = []

        def watch(event, details):
            if event == "open" and str(details[0]).endswith(suffix):
                opened.append(details[0])
                if len(opened) == 6:
                    os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)

    address, victim = cluster.add_workers(2).popitem()
    cluster.client.run(doom, workers=[address])
    assert build(tmp_path, scheduler=cluster.address) == expected
    assert victim.poll() == -signal.SIGKILL


def test_values_and_errors_come_back_as_they_are(pair):
    values = [[1, (2, [3])], (len, "abc"), {"key": {4}}]
    assert run(list, values, scheduler=pair.address) == list(map(list, values))
    with pytest.raises(InputError, match="Cannot read"):
        run(taxogen.load, ["absent", "absent"], scheduler=pair.address)


def test_a_folder_that_workers_cannot_see(pair, tmp_path, monkeypatch):
    with open_workers(scheduler=pair.address) as pool, pytest.raises(ServiceError, match=r"cannot see.*here"):
        with monkeypatch.context() as patch:
            patch.setattr(Path, "is_dir", lambda _: True)  # on this machine alone
            results = pool.map(str, [tmp_path / "here"] * 2, "Testing")
        list(results)


def test_workers_with_another_version(pair, monkeypatch):
    monkeypatch.setattr(taxogen.runtime.cache, "_code_version", lambda: b"older")
    with pytest.raises(ServiceError, match="another version of taxogen"):
        run(abs, [1, 2], scheduler=pair.address)


def test_a_cluster_without_taxogen(cluster):
    def uninstall():
        sys.modules["taxogen.runtime.dask"] = None

    (worker,) = cluster.add_workers(1).values()
    for run_there, place in [(cluster.client.run, "worker"), (cluster.client.run_on_scheduler, "scheduler")]:
        run_there(uninstall)
        with pytest.raises(ServiceError, match=f"{place} .*lacks taxogen"):
            run(abs, [1, 2], scheduler=cluster.address)
    assert worker.poll() is None


def test_a_cluster_without_workers_is_waited_for(cluster, monkeypatch):
    said = []
    monkeypatch.setattr(dask_cluster.log, "warning", lambda text: (said.append(text), cluster.add_workers(1)))
    with open_workers(scheduler=cluster.address) as pool:
        monkeypatch.setattr(dask_cluster, "TIMEOUT", 0.1)
        assert list(pool.map(abs, [-1, -2], "Testing")) == [1, 2]
    assert len(said) == 1 and "no workers" in said[0]


def test_a_task_that_kills_its_workers(cluster):
    cluster.client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0))
    cluster.add_workers(1)
    with pytest.raises(ServiceError, match="lack of memory"):
        run(os._exit, [1, 1], scheduler=cluster.address)


@pytest.mark.parametrize("sent", [True, False], ids=["during a stage", "between stages"])
def test_a_scheduler_that_dies(sent, cluster, monkeypatch):
    monkeypatch.setattr(dask_cluster, "TIMEOUT", 3)
    cluster.client.close()
    with pytest.raises(ServiceError, match="Lost the"), open_workers(scheduler=cluster.address) as pool:
        results = pool.map(abs, [1, 2], "Testing") if sent else None
        cluster.scheduler.kill()
        cluster.scheduler.wait()
        time.sleep(0 if sent else 5)  # for the client to give up
        list(results or pool.map(abs, [1, 2], "Testing"))


def complaint(address, folder, capsys):
    assert main(["build", str(SAMPLE), "-o", str(folder / "site"), "--scheduler", address]) == 1
    assert not (folder / "site").exists()
    return capsys.readouterr().err


@pytest.fixture
def deaf():
    """An address of ours, at which nothing listens."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield "{}:{}".format(*bound.getsockname())


def test_a_scheduler_that_is_down_or_misspelt(deaf, tmp_path, capsys, monkeypatch):
    pytest.importorskip("distributed", reason="needs the `dask` extra")
    monkeypatch.setattr(dask_cluster, "TIMEOUT", 0.5)
    assert f"No Dask scheduler answers at {deaf}" in complaint(deaf, tmp_path, capsys)
    for address in [f"http://{deaf}", "127.0.0.1:port", "127.0.0.1"]:
        assert "Give tcp://HOST:PORT" in complaint(address, tmp_path, capsys)


def test_without_the_extra(deaf, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[dask]"' in complaint(deaf, tmp_path, capsys)
