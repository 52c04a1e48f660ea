"""Threads, for NumPy's work on arrays that are too large to send to a worker."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8  # each holds large arrays of its own
_here = threading.local()


def cores() -> int:
    """How many this process may use, which under a job scheduler is fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def thread_count() -> int:
    return 1 if getattr(_here, "on_one_core", False) else min(cores(), _MOST_THREADS)


@contextmanager
def on_one_core() -> Iterator[None]:
    """For a task that runs beside others: it starts no threads of its own."""
    before, _here.on_one_core = getattr(_here, "on_one_core", False), True
    try:
        yield
    finally:
        _here.on_one_core = before


def in_threads(task: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The result of `task` for each item, in their order."""
    items = list(items)
    if len(items) < 2 or thread_count() == 1:
        return list(map(task, items))
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(on_one_core()(task), items))


def repeatable() -> AbstractContextManager[object]:
    """Hold BLAS to one thread. Its rounding depends on how many it has, and the output must not."""
    return _libraries(len(sys.modules)).limit(limits=1, user_api="blas")


@lru_cache(1)
def _libraries(_module_count: int) -> "ThreadpoolController":
    """Finding them is slow, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
