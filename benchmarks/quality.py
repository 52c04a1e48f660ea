"""Score the default settings on labelled archives.

DATA holds sets. A set is NAME/VARIANT/ (transcripts) with NAME/labels.tsv (recording TAB class), and
perhaps NAME/gold.tsv (term TAB class) with the same terms alone in NAME/terms.txt.
"""

import argparse
import logging
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import print_heading, print_row

import taxogen
from taxogen.evaluation.comparison import score_tree
from taxogen.evaluation.measures import ClassScore, f_measure
from taxogen.files.tables import read_classes
from taxogen.taxonomy.model import Category

COLUMNS = (
    "Archive", "Recording F", "Term F", "Name hits", "Terms", "Top categories", "Largest top share",
    "Most children", "Most terms", "Mean depth", "Depth",
)  # fmt: skip


def name_hits(scores: list[ClassScore]) -> float:
    """The share of classes whose title has a word, by its first five letters, in their category's name."""

    def stems(text: str) -> set[str]:
        words = re.findall(r"[^\W\d_]+", text.casefold())
        return {word[:5] for word in words if word not in {"a", "and", "for", "in", "of", "on", "the", "to"}}

    return sum(not stems(score.name).isdisjoint(stems(score.cluster)) for score in scores) / len(scores)


def term_depths(category: Category, depth: int = 0) -> list[int]:
    below = [deeper for child in category.children for deeper in term_depths(child, depth + 1)]
    return [depth] * len(category.terms) + below


def shape(root: Category) -> list[object]:
    depths = term_depths(root)
    largest = max(len(term_depths(top)) for top in root.children or [root])
    return [
        f"{len(depths):,}",
        len(root.children),
        f"{largest / len(depths):.0%}",
        max(len(category.children) for category in root.walk()),
        max(len(category.terms) for category in root.walk()),
        f"{sum(depths) / len(depths):.1f}",
        max(depths),
    ]


def measure(folder: Path, scratch: Path, config: str | None) -> list[object]:
    home, options = folder.parent, {"cache_dir": scratch / "cache", "config": config}
    root = taxogen.build(folder, scratch / "site", **options).root
    scores = score_tree(root, "recordings", read_classes(home / "labels.tsv"))
    term_f = ""
    if (home / "gold.tsv").exists():
        listed = taxogen.build(folder, scratch / "listed", terms=home / "terms.txt", **options).root
        term_f = f"{f_measure(score_tree(listed, 'terms', read_classes(home / 'gold.tsv'))):.3f}"
    name = f"{home.name}/{folder.name}"
    return [name, f"{f_measure(scores):.3f}", term_f, f"{name_hits(scores):.2f}", *shape(root)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--skip", nargs="*", default=[], metavar="NAME", help="sets to leave out")
    parser.add_argument("--config", metavar="paper|FILE")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    print_heading(*COLUMNS)
    for labels in sorted(args.data.glob("*/labels.tsv")):
        for folder in sorted(labels.parent.iterdir()):
            if folder.is_dir() and labels.parent.name not in args.skip:
                with TemporaryDirectory() as scratch:
                    print_row(*measure(folder, Path(scratch), args.config))


if __name__ == "__main__":
    main()
