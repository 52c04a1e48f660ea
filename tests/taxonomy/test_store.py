"""Files that people already have must open whole. Never regenerate those in `stored/`."""

import json
import shutil
import tomllib
from pathlib import Path

import msgspec
import pytest
from containment import within

import taxogen
from taxogen.config.settings import load_settings
from taxogen.errors import InputError
from taxogen.taxonomy.store import encode

STORED = Path(__file__).with_name("stored")


def test_a_stored_taxonomy_opens_whole():
    taxonomy = taxogen.load(STORED)
    stored = json.loads((STORED / "taxonomy.json").read_text())
    assert within(stored | {"format": 2}, json.loads(b"".join(encode(taxonomy))))
    assert taxogen.load(STORED / "taxonomy.json") == taxonomy


def test_a_stored_taxonomy_is_continued(owner):
    shutil.copy(STORED / "taxonomy.json", owner.site)
    taxonomy = owner.build(terms=["ferry", "passengers", "comet", "telescope"], lift=True)
    assert {category.id: sorted(category.terms) for category in taxonomy.root.children} == {
        "2001010": ["ferry", "passengers"],
        "2003030": ["comet", "telescope"],
    }
    assert taxonomy.redirects == {"2002020": "2001010"}


def test_stored_settings_open_whole():
    typed = tomllib.loads((STORED / "taxogen.toml").read_text())
    assert within(typed, msgspec.to_builtins(load_settings(folder=STORED)))


def test_what_a_build_returns_is_what_it_stores(original):
    assert taxogen.load(original.site) == original.first


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_taxonomy_that_an_editor_saved_opens(tmp_path, encoding):
    (tmp_path / "taxonomy.json").write_text((STORED / "taxonomy.json").read_text(), encoding, newline="\r\n")
    assert taxogen.load(tmp_path) == taxogen.load(STORED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Give a site made by taxogen"),
        (b"", "damaged"),
        (b"\xff\xfe\x00", "damaged"),
        (b'{"format": 1, "root": []}', "damaged"),
        (b'{"format": 1, "root": ' + b'{"children": [' * 100_000, "damaged"),
        (b'{"format": 3, "root": "anything"}', "Upgrade taxogen"),
    ],
    ids=["missing", "empty", "binary", "wrong shape", "deep", "newer"],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, message):
    if content is not None:
        (tmp_path / "taxonomy.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        taxogen.load(tmp_path)
