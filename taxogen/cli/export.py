import argparse

from taxogen.publish.export import FORMATS, export


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("site", metavar="SITE", help="a site, or its taxonomy.json")
    parser.add_argument(
        "-f",
        "--format",
        required=True,
        type=str.lower,
        choices=FORMATS,
        help="the taxonomy as SKOS Turtle, CSV or GraphML; a table of each recording's subjects; "
        "or each recording's stories as Podcasting 2.0 JSON chapters, WebVTT or an OHMS index",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        help="a file (default: standard output), or a folder for chapters (default: SITE-chapters)",
    )
    parser.add_argument(
        "--recording", metavar="ID", help="export only this recording's chapters, as one file"
    )
    parser.add_argument("--base-url", metavar="URL", help="where the site is published, for links back to it")


def run(args: argparse.Namespace) -> None:
    export(args.site, args.format, args.output, base_url=args.base_url, recording=args.recording)
