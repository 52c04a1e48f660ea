"""Start `taxogen serve` or `taxogen edit` with these arguments, fetch its first page, and stop it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from measuring import TAXOGEN, Command


@contextmanager
def serving(arguments: Command) -> Iterator[str]:
    """Gives the address that the command prints."""
    with subprocess.Popen([*TAXOGEN, *arguments, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip() or sys.exit("The server did not start.")
        finally:
            server.terminate()


if __name__ == "__main__":
    with serving(sys.argv[1:]) as address:
        build_opener(ProxyHandler({})).open(address).read()
