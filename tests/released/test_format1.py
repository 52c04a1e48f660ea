"""What users made with format 1 (commit 0e3167e) keeps working. Never regenerate `format1/`."""

import csv
import json
import shutil
from pathlib import Path

import msgspec
import pytest
from containment import within

import taxogen

STORED = Path(__file__).with_name("format1")


def unpack(name, folder):
    shutil.unpack_archive(STORED / f"{name}.zip", folder / name)
    return folder / name


def outline(category):
    return category.id, sorted(category.recordings), sorted(map(outline, category.children))


@pytest.mark.parametrize("name", ["site", "call-types-words", "call-types-encoder"])
def test_a_site_opens_whole(tmp_path, name):
    site = unpack(name, tmp_path)
    stored = json.loads((site / "taxonomy.json").read_bytes())
    del stored["format"]
    assert within(stored, msgspec.to_builtins(taxogen.load(site)))


def test_a_rebuild_keeps_the_ids_the_edits_and_the_addresses(tmp_path):
    archive, site = unpack("archive", tmp_path), unpack("site", tmp_path)
    shutil.copy(STORED / "taxogen.toml", archive)
    before, pages = taxogen.load(site), list(site.rglob("*.html"))
    after = taxogen.build(archive, site, workers=1)
    assert outline(after.root) == outline(before.root)
    # A name changes only if it was made of a term that today's rules drop, such as "years old".
    dropped = {term for old in before.root.walk() for term in old.terms}
    dropped -= {term for new in after.root.walk() for term in new.terms}
    names = {category.id: category.name for category in after.root.walk()}
    renamed = [old.name.lower() for old in before.root.walk() if names[old.id] != old.name]
    assert [name for name in renamed if not any(term in name for term in dropped)] == []
    assert len(renamed) < len(names) / 3
    assert {"Energy and power", "The night sky"} <= {category.name for category in after.root.children}
    assert "story-22" not in after.entries
    assert [page for page in pages if not page.exists()] == []


@pytest.mark.parametrize("name", ["call-types-words", "call-types-encoder"])
def test_call_types_serve_a_later_week(tmp_path, name):
    site = unpack(name, tmp_path)
    ids = {category.name: category.id for category in taxogen.load(site).root.walk()}
    taxogen.cluster(STORED / "calls.csv", tmp_path / "later", assign=site)
    with (tmp_path / "later" / "assignments.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["cluster"] for row in rows] == [ids[row["label"]] for row in rows]
