"""Time every command, format and option, and check the speed targets. cases.py has the cases.

Every run is a whole process, start-up included. It is cold unless it is a rebuild: an empty cache and no
earlier output, though models are downloaded and Python is compiled beforehand. Memory is the peak of the
resident sizes of the process and its descendants, summed, so shared pages count more than once.
DATA holds the archives and tables that inputs.py and cases.py name.
"""

import argparse
import compileall
import json
import shlex
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from cases import ARCHIVES, BILLION, BUILD, CASES, TARGETS, Case
from inputs import Inputs
from measuring import RUN_COLUMNS, TAXOGEN, Failed, Run, print_heading, print_row, run, typical
from namer import start_namer

import taxogen

PROGRAMS = {"taxogen": TAXOGEN, "python": (sys.executable,)}
RUN_ONCE = "peer/", "generated/", "browser/"
FEWER = 4  # generated/words has this many times the words of generated/fewer-words


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self._data, self._scratch, self._inputs = args.data.resolve(), scratch, {}
        peers = args.peers and Path(shutil.which(args.peers) or args.peers).absolute()
        self._given = {
            "peers": peers,
            "namer": start_namer(),
            "long": args.words,
            "shorter": args.words // FEWER,
            "many": args.recordings,
        }

    def measure(self, case: Case, shown: bool = False) -> Run:
        inputs = self._inputs_for(case)
        with TemporaryDirectory() as folder:
            for line in case.commands:
                program, *words = (word.format_map(inputs) for word in shlex.split(line))
                last = run([*PROGRAMS.get(program, [program]), *words], Path(folder), shown=shown)
        return last

    def warm_up(self, names: list[str]) -> None:
        """Compile, and download what the chosen cases need."""
        compileall.compile_dir(Path(taxogen.__file__).parent, quiet=1)
        self.measure(Case((BUILD,)))
        if any("cluster" in name or "calls" in name for name in names):
            self.measure(CASES["cluster/small"])
        if any("bertopic" in name for name in names):
            self.measure(Case(("{peers} {here}/peers.py load",)))

    def words(self, case: Case) -> int:
        command = [*TAXOGEN, "read", "-q", self._inputs_for(case)["archive"]]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as reader:
            return sum(len(json.loads(line)["text"].split()) for line in reader.stdout)

    def _inputs_for(self, case: Case) -> Inputs:
        if (name := case.archive or case.size) not in self._inputs:
            own = {"archive": self._data / ARCHIVES[name]} if case.archive else {}
            self._inputs[name] = Inputs(self._data, case.size, self._scratch / name, **self._given, **own)
        return self._inputs[name]


def print_targets(runs: dict[str, Run], bench: Bench, words: int) -> None:
    """Each target whose cases were run."""
    if (more := runs.get("generated/words")) and (fewer := runs.get("generated/fewer-words")):
        steps = (1e9 - words) / (words - words // FEWER)
        line = Run(*(high + steps * max(high - low, 0) for high, low in zip(more, fewer, strict=True)))
        runs = runs | {BILLION: line}

    def value(figure: str, name: str) -> float:
        if figure == "words a second":
            return bench.words(CASES[name]) / runs[name].seconds
        return getattr(runs[name], figure)

    print()
    print_heading("Figure", "Measured", "Target", "Met")
    for figure, names, side, limit in TARGETS:
        if runs.keys() >= set(names):
            found = value(figure, names[0]) / (value(figure, names[1]) if names[1:] else 1)
            met = "yes" if (found <= limit if side == "<=" else found >= limit) else "no"
            print_row(f"{figure}: {' ÷ '.join(names)}", f"{found:,.2f}", f"{side} {limit:,}", met)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("data", type=Path, metavar="DATA")
    add("--peers", metavar="PYTHON", help="has bertopic, scikit-learn and fastcluster (default: no peers)")
    add("--only", nargs="+", default=["*"], metavar="PATTERN", help="such as '*/small' or 'archive/*'")
    add("--skip", nargs="+", default=[], metavar="PATTERN")
    add("--list", action="store_true", help="show the chosen cases' commands, and run nothing")
    add("--repeat", type=int, default=1, metavar="N", help=f"runs of each case but {', '.join(RUN_ONCE)}")
    add("--words", type=int, default=200_000_000, metavar="N", help="the size of generated/words")
    add("--recordings", type=int, default=100_000, metavar="N", help="the size of generated/recordings")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    skipped = args.skip if args.peers else [*args.skip, "peer/*"]
    names = [
        name
        for name in CASES
        if any(fnmatch(name, pattern) for pattern in args.only)
        and not any(fnmatch(name, pattern) for pattern in skipped)
    ]
    if not names:
        sys.exit("No case matches. --list names them.")
    if args.list:
        print(*(f"{name:32}{' && '.join(CASES[name].commands)}" for name in names), sep="\n")
        return
    runs = {}
    with TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        bench.warm_up(names)
        print_heading("Case", *RUN_COLUMNS)
        for name in sorted(names, key=lambda name: name.startswith("browser/")):
            if shown := name.startswith("browser/"):
                print(f"\n{name}\n", flush=True)
            try:
                repeats = 1 if name.startswith(RUN_ONCE) else args.repeat
                runs[name] = typical([bench.measure(CASES[name], shown) for _ in range(repeats)])
            except (Failed, OSError) as error:
                print(f"{name} failed: {error}", file=sys.stderr)
            if not shown:
                print_row(name, *(runs[name].cells() if name in runs else ["failed", "", ""]))
        print_targets(runs, bench, args.words)
    sys.exit(len(runs) < len(names))


if __name__ == "__main__":
    main()
