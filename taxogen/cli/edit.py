from argparse import ArgumentParser, Namespace

from taxogen.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "folder", type=options.path, metavar="FOLDER", help="the transcripts, where edits are saved; or calls"
    )
    add(
        "-o",
        "--output",
        type=options.path,
        required=True,
        metavar="SITE",
        help="built first if new; for calls, the -o of cluster",
    )
    add("-p", "--port", type=int, default=0, help="on 127.0.0.1 (default: any free port)")
    add("--no-open", action="store_true", help="only print the address, and open no browser")
    options.add_searching(parser)
    options.add_reading(parser)


def run(args: Namespace) -> None:
    from taxogen.editor.launch import edit

    edit(args.folder, args.output, port=args.port, open_browser=not args.no_open, **options.chosen(args))
