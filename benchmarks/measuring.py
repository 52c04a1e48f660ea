"""What the benchmarks share: measuring a whole process, and printing Markdown tables."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parent / "fixtures"
TAXOGEN = sys.executable, "-m", "taxogen"
MB = 1 << 20
SAMPLING = 0.05  # seconds between looks at memory

Command = Sequence[str | Path]


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float  # the peak of the summed resident sizes of the process and its descendants

    def cells(self) -> list[str]:
        return [f"{self.seconds:,.2f}", f"{self.cpu:,.2f}", f"{self.megabytes:,.0f}"]


RUN_COLUMNS = "Seconds", "CPU seconds", "Peak MB"


class Failed(Exception):
    """A command failed. The message has the end of what it wrote to standard error."""


def run(command: Command, folder: Path, *, shown: bool = False) -> Run:
    """Run a command in `folder`. Its standard output is dropped unless it is `shown`."""
    with TemporaryFile() as errors, ThreadPoolExecutor(1) as pool:
        start = time.perf_counter()
        process = psutil.Popen(
            command, cwd=folder, stdout=None if shown else subprocess.DEVNULL, stderr=errors
        )
        ended, peak = pool.submit(lambda: (os.wait4(process.pid, 0), time.perf_counter())), 0
        while wait([ended], SAMPLING).not_done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
        (_, status, usage), end = ended.result()
        if status:
            errors.seek(0)
            raise Failed(f"{' '.join(map(str, command))}\n{errors.read().decode(errors='replace')[-2000:]}")
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)  # exact, where sampling can miss
    return Run(end - start, usage.ru_utime + usage.ru_stime, max(peak, largest) / MB)


def typical(runs: Sequence[Run]) -> Run:
    """The run of median time, with the most memory that any took."""
    return sorted(runs)[len(runs) // 2]._replace(megabytes=max(one.megabytes for one in runs))


def print_heading(*columns: str) -> None:
    print_row(*columns)
    print("|---" * len(columns) + "|", flush=True)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
