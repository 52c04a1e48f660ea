"""Measure what a rebuild keeps when an archive grows by a tenth.

FOLDER holds one file for each recording, and LABELS has recording TAB class. Some recordings are held back,
the rest are built and edited, and then the site is rebuilt with all of them.
"""

import argparse
import json
import logging
import random
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import print_heading, print_row

import taxogen
from taxogen.evaluation.comparison import score_tree
from taxogen.evaluation.measures import f_measure
from taxogen.files.tables import read_classes
from taxogen.taxonomy.model import Category, Taxonomy

COLUMNS = (
    "Added", "Seed", "Ids kept", "Terms at home", "Recordings at home", "Edits kept", "Recording F",
    "Fresh F", "Renames found afresh", "Share of terms in common",
)  # fmt: skip


def hold_back(labels: dict[str, str], whole_subjects: bool, chance: random.Random) -> set[str]:
    """One recording in eleven: at random, or class by class."""
    ids, classes = sorted(labels), sorted(set(labels.values()))
    chance.shuffle(ids)
    chance.shuffle(classes)
    count = len(ids) // 11
    if not whole_subjects:
        return set(ids[:count])
    held: set[str] = set()
    while len(held) < count:
        subject = classes.pop()
        held |= {id for id in ids if labels[id] == subject}
    return held


def homes(taxonomy: Taxonomy, kind: str) -> dict[str, str]:
    return {item.casefold(): c.id for c in taxonomy.root.walk() for item in getattr(c, kind)}


def share_kept(before: dict[str, str], after: dict[str, str]) -> str:
    return f"{sum(after.get(item) == home for item, home in before.items()) / len(before):.1%}"


def terms_below(category: Category) -> set[str]:
    return {term.casefold() for inner in category.walk() for term in inner.terms}


def edits_kept(before: Taxonomy, folder: Path, site: Path, cache: Path, chance: random.Random) -> str:
    """Up to ten each of rename, move, merge and hide, on categories that have no subcategory."""
    leaves = [c.id for c in before.root.walk() if not c.children]
    drawn = chance.sample(leaves, min(60, len(leaves) // 6 * 6))
    renamed, moved, move_to, merged, merge_to, hide = (drawn[at::6] for at in range(6))
    rename = {id: f"Renamed {id}" for id in renamed}
    move, merge = dict(zip(moved, move_to, strict=True)), dict(zip(merged, merge_to, strict=True))
    config = write_edits(site, rename=rename, move=move, merge=merge, hide={"categories": hide})
    after = taxogen.build(folder, site, config=config, cache_dir=cache)
    now = {category.id: category for category in after.root.walk()}
    parents = {child.id: category.id for category in now.values() for child in category.children}
    hidden = [terms_below(category) for category in before.root.walk() if category.id in hide]
    kept = [
        *(id in now and now[id].name == name for id, name in rename.items()),
        *(parents.get(id) == parent for id, parent in move.items()),
        *(after.redirects.get(id) == other for id, other in merge.items()),
        *(terms.isdisjoint(terms_below(after.root)) for terms in hidden),
    ]
    return f"{sum(kept)} of {len(kept)}"


def found_afresh(before: Taxonomy, folder: Path, site: Path, cache: Path) -> list[str]:
    """Rename every category, and build into an empty folder: how many are found, and how alike they are."""
    old = {category.id: terms_below(category) for category in list(before.root.walk())[1:]}
    config = write_edits(site, rename={id: id for id in old})
    after = taxogen.build(folder, site, config=config, cache_dir=cache)
    pairs = [(old[c.name], terms_below(c)) for c in after.root.walk() if c.name in old]
    common = sum(len(one & other) / len(one | other) for one, other in pairs) / len(pairs)
    return [f"{len(pairs) / len(old):.0%}", f"{common:.0%}"]


def write_edits(site: Path, **tables: dict) -> Path:
    lines = [
        f"{table}.{json.dumps(key)} = {json.dumps(value)}"
        for table, entries in tables.items()
        for key, value in entries.items()
    ]
    path = site.with_suffix(".toml")
    path.write_text("\n".join(lines))
    return path


def measure(
    source: Path, labels: dict[str, str], whole_subjects: bool, seed: int, scratch: Path
) -> list[str]:
    chance, folder, cache = random.Random(seed), scratch / "archive", scratch / "cache"
    held = hold_back(labels, whole_subjects, chance)
    shutil.copytree(source, folder, ignore=lambda _, names: [n for n in names if Path(n).stem in held])
    before = taxogen.build(folder, scratch / "site", cache_dir=cache)
    shutil.copytree(scratch / "site", scratch / "edited")
    shutil.copytree(source, folder, dirs_exist_ok=True)
    after = taxogen.build(folder, scratch / "site", cache_dir=cache)
    edits = edits_kept(before, folder, scratch / "edited", cache, chance)
    fresh = taxogen.build(folder, scratch / "fresh", cache_dir=cache)
    ids = [{category.id: "" for category in taxonomy.root.walk()} for taxonomy in (before, after)]
    return [
        "new subjects" if whole_subjects else "at random",
        str(seed),
        share_kept(*ids),
        *(share_kept(homes(before, kind), homes(after, kind)) for kind in ("terms", "recordings")),
        edits,
        *(f"{f_measure(score_tree(tree.root, 'recordings', labels)):.3f}" for tree in (after, fresh)),
        *found_afresh(before, folder, scratch / "empty", cache),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("--seeds", type=int, default=3, metavar="N")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    print_heading(*COLUMNS)
    for whole_subjects in False, True:
        for seed in range(args.seeds):
            with TemporaryDirectory() as scratch:
                row = measure(args.folder, read_classes(args.labels), whole_subjects, seed, Path(scratch))
                print_row(*row)


if __name__ == "__main__":
    main()
