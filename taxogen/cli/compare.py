import logging
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from taxogen.cli import options
from taxogen.config.settings import LINKAGES
from taxogen.errors import InputError

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="+", metavar="FOLDER", help="transcripts; or a table of labelled utterances")
    known = parser.add_mutually_exclusive_group().add_argument
    known("--gold", metavar="FILE", help="known classes of terms: term TAB class")
    known("--labels", metavar="FILE", help="known classes of recordings: id TAB class")
    add("--json", action="store_true", help="print JSON in place of tables")
    add("--html", metavar="FILE", help="also write a report with a chart")
    options.add_searching(parser)
    options.add_reading(parser)
    add = parser.add_argument_group("for a table of utterances").add_argument
    add("--column", metavar="NAME", help="the column of utterances (default: found)")
    add("--label-column", metavar="NAME", help="the column of known call types (default: found)")
    add("--vectors", choices=["encoder", "words"], help="as for `taxogen cluster`")


def run(args: Namespace) -> None:
    if not (args.gold or args.labels) and not any(Path(path).is_dir() for path in args.folders):
        _compare_tables(args)
        return
    from taxogen.evaluation.comparison import compare
    from taxogen.evaluation.report import METHOD, sections, write_report
    from taxogen.files import outputs

    if args.html:
        outputs.check([Path(args.html)], [*args.folders, args.gold, args.labels, args.terms, args.config])
    results = compare(args.folders, gold=args.gold, labels=args.labels, **options.chosen(args))
    if args.json:
        _print_json(results)
    else:
        parts = sections(results)
        scores = [[part.folder, *(f"{result.f_measure:.3f}" for result in part.results)] for part in parts]
        print("F-measure", _aligned([["Folder", *map(str.capitalize, LINKAGES)], *scores]), sep="\n")
        for part in parts:
            print("", part.folder, _wrapped(part.verdict), _wrapped(part.scored), sep="\n")
            print("", part.caption, _aligned(part.table), sep="\n")
        print("", _wrapped(METHOD), sep="\n")
    if args.html:
        write_report(results, Path(args.html))
        (log.info if args.json else print)(f"Report: {args.html}")


def _compare_tables(args: Namespace) -> None:
    from taxogen.utterances.comparing import compare_utterances

    if args.html:
        raise InputError("--html is for folders of transcripts. Leave it out, or use --json.")
    chosen = {
        name: getattr(args, name) for name in ("config", "column", "label_column", "vectors", "language")
    }
    measures = "acp", "atp", "k", "nmi", "f_measure"
    compared = {file: compare_utterances(file, **chosen) for file in args.folders}
    results = [
        {"folder": file, "linkage": scores.linkage, **{name: getattr(scores, name) for name in measures}}
        for file, (each, _) in compared.items()
        for scores in each
    ]
    if args.json:
        _print_json(results)
    else:
        rows = [
            [row["folder"], row["linkage"], *(f"{row[name]:.3f}" for name in measures)] for row in results
        ]
        print(_aligned([["File", "Linkage", "ACP", "ATP", "K", "NMI", "F-measure"], *rows]))
        for file, (_, verdict) in compared.items():
            print("", file, _wrapped(verdict), sep="\n")


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False, break_long_words=False)


def _print_json(results: object) -> None:
    import msgspec

    print(msgspec.json.format(msgspec.json.encode(results)).decode())


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    from unicodedata import east_asian_width

    def width(cell: str) -> int:
        return len(cell) + sum(east_asian_width(letter) in "WF" for letter in cell)

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = (
        [cell + " " * (most - width(cell)) for cell, most in zip(row, widths, strict=True)] for row in rows
    )
    return "\n".join("  ".join(cells).rstrip() for cells in padded)
