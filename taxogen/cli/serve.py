import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("site", metavar="SITE", help="a folder that `build` or `cluster` wrote")
    parser.add_argument("-p", "--port", type=int, help="on 127.0.0.1 (default: 8000, or any free port)")
    parser.add_argument("--open", action="store_true", help="open the site in a browser")


def run(args: argparse.Namespace) -> None:
    from taxogen.publish.serve import serve

    serve(args.site, args.port, open_browser=args.open)
