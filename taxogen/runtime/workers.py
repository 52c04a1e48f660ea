"""The one interface through which per-recording work runs: local processes, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import Any, TypeVar

from taxogen.errors import ConfigError, ServiceError
from taxogen.runtime.dask import open_cluster
from taxogen.runtime.memory import release_memory
from taxogen.runtime.progress import track
from taxogen.runtime.threads import cores, on_one_core, repeatable

T = TypeVar("T")
R = TypeVar("R")
Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

_MOST_WINDOWS_PROCESSES = 61  # ProcessPoolExecutor refuses more there


class Workers:
    """Runs tasks through `parallel_map`, or else in this process.

    A task is a picklable function from an importable module, and may safely run twice.
    """

    def __init__(self, parallel_map: Map | None = None) -> None:
        self._parallel_map = parallel_map
        self._is_first = True

    def map(self, task: Callable[[T], R], items: Sequence[T], description: str) -> Iterator[R]:
        """Start `task` on every item now, and yield the results in the items' order."""
        # The first job is to read the archive. If that is one item, the rest is too small to share, and
        # a process that is forked later would start with a copy of all that this one has by then.
        if self._is_first and len(items) == 1:
            self._parallel_map = None
        self._is_first = False
        if self._parallel_map:
            results = self._parallel_map(partial(_run_repeatably, task), items)
        else:
            results = map(task, items)
        return iter(track(results, description, len(items)))


def _run_repeatably(task: Callable[[T], R], item: T) -> R:
    with repeatable(), on_one_core():
        result = task(item)
    release_memory()
    return result


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """`count` local processes (default: one per core), or the Dask cluster at `scheduler`."""
    if count is not None and count < 1:
        raise ConfigError(f"There cannot be {count} workers. Give 1 or more.")
    count = count or cores()
    may_have_children = not multiprocessing.current_process().daemon
    if scheduler or (count > 1 and may_have_children):
        with open_cluster(scheduler) if scheduler else _open_processes(count) as parallel_map:
            yield Workers(parallel_map)
    else:
        with on_one_core():
            yield Workers()


@contextmanager
def _open_processes(count: int) -> Iterator[Map]:
    if sys.platform == "win32":
        count = min(count, _MOST_WINDOWS_PROCESSES)
    # Forking is quickest, but safe on Linux only. A program's own choice comes first.
    usual = "fork" if sys.platform == "linux" else "spawn"
    method = multiprocessing.get_start_method(allow_none=True) or usual
    executor = ProcessPoolExecutor(count, multiprocessing.get_context(method), _end_with_parent)

    def parallel_map(task: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        with _main_module_hidden():  # the executor starts its processes as tasks are submitted
            return executor.map(task, items)

    try:
        yield parallel_map
    except BrokenExecutor as error:
        raise ServiceError("A worker was killed, perhaps for lack of memory. Try --workers 1.") from error
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """A spawned process imports its parent's `__main__`, and so would run an unguarded script again.

    No task comes from that module, so workers are shown an empty one.
    """
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _end_with_parent() -> None:
    """In a worker: leave Ctrl-C to the parent, and do not outlive it."""

    def wait_and_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()
