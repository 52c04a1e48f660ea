"""Time a whole build with --subjects beside Annif's untrained YAKE backend, on the same .txt files.

Annif goes in an environment of its own: `python -m venv annif && annif/bin/pip install 'annif[yake]'`.
It needs NLTK's punkt_tab data too, which `annif/bin/python -m nltk.downloader punkt_tab` fetches.
Both run cold, as whole processes. Loading Annif's vocabulary is not timed, and neither is compiling.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import FIXTURES, TAXOGEN, Run, run

PROJECT = """[yake]
name = YAKE
language = en
backend = yake
vocab = subjects
analyzer = simplemma(en)
"""


def time_annif(annif: Path, texts: Path, labels: list[str], folder: Path) -> Run:
    (folder / "projects.cfg").write_text(PROJECT)
    rows = (f"<http://example.org/{number}>\t{label}\n" for number, label in enumerate(labels))
    (folder / "subjects.tsv").write_text("".join(rows), "utf-8")
    run((annif, "load-vocab", "--language", "en", "subjects", "subjects.tsv"), folder)
    timed = run((annif, "index", "yake", texts), folder)
    if not any(path.stat().st_size for path in texts.glob("*.annif")):
        raise SystemExit("Annif suggested nothing.")
    return timed


def time_taxogen(texts: Path, subjects: Path, folder: Path) -> Run:
    options = "--subjects", subjects
    run((*TAXOGEN, "build", FIXTURES / "asr", "-o", "first", "--cache-dir", "first-cache", *options), folder)
    return run((*TAXOGEN, "build", texts, "-o", "site", "--cache-dir", "cache", *options), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="English transcripts, as .txt")
    parser.add_argument("subjects", type=Path, help="one label a line")
    parser.add_argument("--annif", type=Path, required=True, help="its program, such as annif/bin/annif")
    parser.add_argument("--files", type=int, help="use only this many")
    args = parser.parse_args()
    labels = list(filter(None, args.subjects.read_text("utf-8").splitlines()))
    files = sorted(args.folder.glob("*.txt"))[: args.files]
    with TemporaryDirectory() as temporary:
        folder, texts = Path(temporary), Path(temporary, "texts")
        texts.mkdir()
        for file in files:
            shutil.copy(file, texts)
        ours = time_taxogen(texts, args.subjects.resolve(), folder)  # first, as Annif writes among the texts
        theirs = time_annif(args.annif.absolute(), texts, labels, folder)
    print(f"{len(files):,} files, {len(labels):,} subjects")
    for name, timed in ("taxogen", ours), ("Annif", theirs):
        print(f"{name:8}{timed.seconds:7.1f} s{timed.cpu:7.1f} s of CPU{timed.megabytes:6.0f} MB")
    print(f"{theirs.seconds / ours.seconds:.1f} times as fast, and {theirs.cpu / ours.cpu:.1f} in CPU time")


if __name__ == "__main__":
    main()
