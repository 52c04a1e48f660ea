"""An archive with too many recordings to hold in memory gives the same site."""

import json
import pickle

import pytest

import taxogen
from taxogen.corpus import archive, sample
from taxogen.runtime import spool
from taxogen.runtime.cache import fingerprint
from taxogen.taxonomy import entries


@pytest.fixture
def little_memory(monkeypatch):
    """Call it to keep only a few recordings in memory from then on."""

    def limit():
        monkeypatch.setattr(spool, "MOST_IN_MEMORY", 5)
        monkeypatch.setattr(entries, "_RECORDINGS_AT_ONCE", 7)

    return limit


def test_the_site_is_the_same_with_edits_and_beyond_the_sample(owner, monkeypatch, little_memory):
    monkeypatch.setattr(archive, "_SHARD_BYTES", 20_000)
    monkeypatch.setattr(sample, "SAMPLE_TOKENS", 6_000)
    (owner.folder / "taxogen.toml").write_text(
        'terms.block = ["rocket"]\nrefile.story-70 = "root"\n'
        '[[story]]\nrecording = "bulletin-01"\nat = "1:10"\ntitle = "Milk prices"\n'
    )
    held = owner.build("held")
    little_memory()
    spooled = owner.build("spooled", workers=2)
    assert isinstance(held.entries, dict) and isinstance(spooled.entries, spool.Spool)
    assert owner.files("spooled") == owner.files("held") and owner.files("held")
    assert spooled == held == taxogen.load(owner.home / "spooled") == pickle.loads(pickle.dumps(spooled))
    assert "Milk prices" in [story.title for story in spooled.entries["bulletin-01"].chapters]


def test_a_large_site_is_rebuilt_and_exported(owner, little_memory):
    before = owner.files()
    taxogen.export(owner.site, "subjects", owner.home / "held.csv")
    little_memory()
    assert isinstance(taxogen.load(owner.site).entries, spool.Spool)
    owner.build()
    taxogen.export(owner.site, "subjects", owner.home / "spooled.csv")
    assert owner.files() == before
    assert (owner.home / "spooled.csv").read_bytes() == (owner.home / "held.csv").read_bytes()


def test_a_note_has_the_seal_that_earlier_versions_wrote(owner, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(owner.home / "state"))
    (about := owner.home / "about.md").write_text("About us")
    owner.build(about=about)
    [note] = (owner.home / "state").rglob("*.json")
    assert json.loads(note.read_text())["seal"] == fingerprint(owner.files()["taxonomy.json"])
