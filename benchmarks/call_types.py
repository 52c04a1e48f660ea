"""Score and time `taxogen cluster` on labelled tables, as a whole command. Other options are passed on to it.

Each FILE is a CSV file with the columns `text` and `label`. If it has a `call_id`, each call is scored once.
"""

import argparse
import os
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measuring import HERE, RUN_COLUMNS, TAXOGEN, Command, Run, print_heading, print_row, run, typical

from taxogen.evaluation.purity import purity
from taxogen.files.tables import read_table


class Result(NamedTuple):
    k: float
    cells: list[str]
    run: Run


def measure(command: Command) -> Result:
    """Run the command in an empty folder, where it must write assignments.csv."""
    with TemporaryDirectory() as folder:
        timed = run(command, Path(folder))
        table = read_table(Path(folder, "assignments.csv"))
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    calls = {row.get("call_id", number): row for number, row in enumerate(rows)}.values()
    labels, types = ([call[name] for call in calls] for name in ("label", "cluster"))
    scores = purity(labels, types)
    counts = [len(calls), len(set(labels)), len(set(types) - {"other"})]
    return Result(
        scores.k, [*map("{:,}".format, counts), *map("{:.3f}".format, (*scores[:2], scores.k))], timed
    )


def report(file: Path, program: str, results: list[Result]) -> Result:
    """Print the median K and the median time."""
    result = sorted(results)[len(results) // 2]._replace(run=typical([one.run for one in results]))
    print_row(file.stem, program, *result.cells, *result.run.cells())
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE", type=Path)
    parser.add_argument("--peers", metavar="PYTHON", help="one that has bertopic, to run it on each file too")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="runs of each program on a file")
    args, options = parser.parse_known_args()

    def commands(file: Path) -> dict[str, Command]:
        ours = [*TAXOGEN, "cluster", file.resolve(), "-o", ".", "--quiet", *options]
        theirs = [args.peers, HERE / "peers.py", "utterances", file.resolve(), "assignments.csv"]
        return {"taxogen": ours, "BERTopic": theirs} if args.peers else {"taxogen": ours}

    if args.peers:  # untimed, so that both have downloaded their models and compiled their code
        for command in commands(min(args.files, key=os.path.getsize)).values():
            measure(command)
    print_heading("File", "Program", "Calls", "Labels", "Types", "ACP", "ATP", "K", *RUN_COLUMNS)
    results = [
        {
            program: report(file, program, [measure(command) for _ in range(args.repeat)])
            for program, command in commands(file).items()
        }
        for file in args.files
    ]
    print()
    for program in results[0]:
        print(f"Mean K of {program}: {mean(result[program].k for result in results):.3f}")
    if args.peers:
        for file, result in zip(args.files, results, strict=True):
            ratio = result["BERTopic"].run.seconds / result["taxogen"].run.seconds
            print(f"{file.stem}: {ratio:.1f} times as fast")


if __name__ == "__main__":
    main()
