"""What a search backend adds when the archive is too small to describe its terms.

OPENSTAX_FOLDER holds textbook sections in human/, their chapters in labels.tsv, and glossary terms by
chapter in gold.tsv. kiwix-serve gets every section, without its chapter. The archive gets only a sentence
for each of 300 terms. Needs kiwix-tools and zim-tools.
"""

import argparse
import html
import random
import re
import socket
import struct
import subprocess
import tempfile
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import taxogen
from taxogen.files.tables import read_classes

TERMS = 300
SMALLEST_CLASS = 5


def write_zim(pages: Mapping[str, str], path: Path) -> Path:
    """A searchable book of plain-text `pages`, by title."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for number, (title, text) in enumerate(pages.items()):
            head = f'<meta charset="utf-8"><title>{html.escape(title)}</title>'
            page = f"<html><head>{head}</head><body><p>{html.escape(text)}</p></body></html>"
            (folder / f"{number}.html").write_text(page, "utf-8")
        (folder / "icon.png").write_bytes(_blank_icon())
        about = ["-t", "Pages", "-d", "Pages", "-c", "taxogen", "-p", "taxogen", "-n", path.stem, "-l", "eng"]
        command = ["zimwriterfs", "-w", "0.html", "-I", "icon.png", "-J", "1", *about, temporary, str(path)]
        subprocess.run(command, check=True, capture_output=True)
    return path


def _blank_icon() -> bytes:
    """The 48 x 48 PNG that zimwriterfs insists on."""
    chunks = [b"IHDR" + struct.pack(">2I5B", 48, 48, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(bytes(49 * 48))]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in [*chunks, b"IEND"])
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@contextmanager
def serve(command: list[str], port: int, env: Mapping[str, str] | None = None) -> Iterator[str]:
    """Run a server that will listen on 127.0.0.1:`port`, and give its address once it does."""
    socket.create_server(("127.0.0.1", port)).close()  # fails if another program has the port
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 60
            while not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def serve_kiwix(books: list[Path], port: int) -> AbstractContextManager[str]:
    return serve(["kiwix-serve", "-i", "127.0.0.1", "-p", str(port), *map(str, books)], port)


def members(path: Path) -> dict[str, list[str]]:
    """Each class's items."""
    classes = defaultdict(list)
    for item, label in sorted(read_classes(path).items()):
        classes[label].append(item)
    return classes


def choose_terms(chapters: Mapping[str, list[str]], rng: random.Random) -> dict[str, str]:
    """Whole chapters' terms, with their chapters. Only the last chapter may be cut short."""
    names = sorted(name for name, terms in chapters.items() if len(terms) >= SMALLEST_CLASS)
    rng.shuffle(names)
    return dict([(term, name) for name in names for term in chapters[name]][:TERMS])


def excerpt(term: str, sections: list[str], length: int, rng: random.Random) -> str:
    """`length` sentences, from one that mentions the term."""
    sentences = [sentence for text in sections for sentence in re.split(r"(?<=[.?!])\s+|\s*\n\s*", text)]
    mention = re.compile(rf"(?<!\w){re.escape(term)}(?:e?s)?(?!\w)", re.IGNORECASE)
    starts = [number for number, sentence in enumerate(sentences) if mention.search(sentence)]
    if not starts:
        return term
    start = rng.choice(starts)
    return " ".join(sentences[start : start + length])


def measure(source: Path, work: Path, port: int, seed: int, sentences: int) -> Iterator[tuple[str, float]]:
    """Term F under average linkage, for each choice of backends."""
    rng = random.Random(seed)
    sections = {path.stem: path.read_text("utf-8") for path in sorted((source / "human").glob("*.txt"))}
    chapters = members(source / "labels.tsv")
    gold = choose_terms(members(source / "gold.tsv"), rng)

    trial = work / f"seed{seed}-sentences{sentences}"
    archive = trial / "archive"
    archive.mkdir(parents=True, exist_ok=True)
    for number, term in enumerate(sorted(gold)):
        text = excerpt(term, [sections[name] for name in chapters[gold[term]]], sentences, rng)
        (archive / f"clip{number:03}.txt").write_text(text + "\n", "utf-8")
    (trial / "terms.txt").write_text("".join(f"{term}\n" for term in sorted(gold)), "utf-8")
    (trial / "gold.tsv").write_text("".join(f"{term}\t{gold[term]}\n" for term in sorted(gold)), "utf-8")

    book = work / "openstax.zim"
    with serve_kiwix([book if book.exists() else write_zim(sections, book)], port) as endpoint:
        for backend in ("archive", "kiwix", "archive,kiwix"):
            results = taxogen.compare(
                archive,
                gold=trial / "gold.tsv",
                terms=trial / "terms.txt",
                backend=backend,
                endpoint=None if backend == "archive" else endpoint,
                cache_dir=work / "cache",
            )
            yield backend, next(result.f_measure for result in results if result.linkage == "average")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="OPENSTAX_FOLDER")
    parser.add_argument("--cache-dir", type=Path, help="keep the book and its results here, for the next run")
    parser.add_argument("--port", type=int, default=18470, help="kept results belong to one port")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="each draws other chapters")
    parser.add_argument("--sentences", type=int, default=1, help="in the archive, for each term")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = args.cache_dir or Path(temporary)
        print("seed  backend        term F")
        for seed in args.seeds:
            for backend, score in measure(args.folder, work, args.port, seed, args.sentences):
                print(f"{seed:<5} {backend:<14} {score:.3f}", flush=True)


if __name__ == "__main__":
    main()
