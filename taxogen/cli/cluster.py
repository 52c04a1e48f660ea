"""taxogen cluster"""

import argparse
from pathlib import Path

from taxogen.cli import options
from taxogen.config.settings import LINKAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file", metavar="FILE", help="a table of utterances, turns or whole calls; or a folder of transcripts"
    )
    add(
        "-o",
        "--output",
        type=options.path,
        metavar="DIR",
        required=True,
        help="gets assignments.csv (private), types.csv and site/ (to share)",
    )
    add("--column", metavar="NAME", help="the column of utterances, by name or number (default: found)")
    add("--label-column", metavar="NAME", help="known call types to score against; they change nothing")
    add("--call-column", metavar="NAME", help="the id that a call's rows share, or `none` (default: found)")
    add("--speaker-column", metavar="NAME", help="who says each row (default: found)")
    add("--date-column", metavar="NAME", help="the dates for a trend, or `none` (default: found)")
    add(
        "--caller", metavar="SPEAKER", action="append", help="the caller's label; repeatable (default: found)"
    )
    add("--agent", metavar="SPEAKER", action="append", help="a label that is not the caller's; repeatable")
    add("--config", metavar="paper|FILE", help="the paper's method, or a settings file")
    add(
        "--vectors",
        choices=("encoder", "words"),
        help="a sentence encoder, fetched once (default for English), or word weights, with no download",
    )
    add("--model", metavar="FOLDER", help="a folder that holds the encoder, in place of the download")
    add("--linkage", type=str.lower, choices=LINKAGES, help="default: average")
    cut = parser.add_mutually_exclusive_group().add_argument
    cut(
        "--threshold", metavar="D", type=float, help="cut at this cosine distance (default: the clearest cut)"
    )
    cut("--clusters", metavar="K", type=options.positive, help="cut into this many call types")
    add(
        "--min-size",
        metavar="N",
        type=options.positive,
        help="the fewest calls that make a call type (default: 5)",
    )
    add("--language", metavar="CODE", help="such as en or zh (default: detected)")
    add("--assign", metavar="SITE", help="file the calls under an earlier run's types, and show what changed")
    add("--title", help="the site's title")
    options.add_namer(parser)


def run(args: argparse.Namespace) -> None:
    from taxogen.utterances.options import Options
    from taxogen.utterances.pipeline import cluster
    from taxogen.utterances.summary import summary

    given = {name: getattr(args, name) for name in Options.__annotations__}
    print(*summary(cluster(args.file, args.output, **given), Path(args.output)), sep="\n")
