"""The bundled scheme, and the front pages that it gives."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

import taxogen
from taxogen.subjects import popular
from taxogen.subjects.scheme import bundled_scheme

FIXTURES = Path(__file__).parents[2] / "fixtures"
DESKS = dict(line.split("\t") for line in (FIXTURES / "labels.tsv").read_text().splitlines())


def below(category):
    return [id for inner in category.walk() for id in inner.recordings]


def build(folder, site, **options):
    return taxogen.build(folder, site, workers=1, **options)


def write(folder, texts):
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return build(FIXTURES / "asr", tmp_path_factory.mktemp("sample"))


@pytest.mark.parametrize(
    ("code", "least"), [("en", 1200), *((code, 300) for code in ["de", "es", "fr", "pt", "zh"])]
)
def test_each_scheme_is_whole(code, least):
    headings = bundled_scheme(code).headings
    assert len(headings) >= least
    assert [heading.names for heading in headings if not 15 <= len(set(heading.cues)) <= 30] == []
    assert [name for name, count in Counter(n for h in headings for n in h.names).items() if count > 1] == []
    assert sum(heading.parent < 0 for heading in headings) == sum(
        h.parent < 0 for h in bundled_scheme("en").headings
    )


def test_the_samples_front_page_names_its_desks(sample):
    desks = {
        top.name: Counter(DESKS.get(id) for id in below(top)).most_common(1)[0][0]
        for top in sample.root.children
    }
    assert {"Health", "Space", "Transport", "Weather", "Energy"} <= desks.keys()
    assert (desks["Space"], desks["Weather"]) == ("space", "weather")
    assert len(set(desks.values())) == len(desks) == len(set(DESKS.values()))
    assert len(list(sample.root.walk())) < 30


def test_a_recordings_subjects_start_with_its_home_and_do_not_imply_each_other(sample):
    categories = {category.id: category for category in sample.root.walk()}
    homes = {id: category for category in categories.values() for id in category.recordings}
    for id, entry in sample.entries.items():
        assert len(entry.evidence) == len(entry.subjects) > 0
        assert entry.mixed or entry.subjects[0] in [inner.id for inner in homes[id].walk()]
        for subject in entry.subjects:
            assert [c.id for c in categories[subject].walk() if c.id in entry.subjects] == [subject]
    assert len(sample.entries["bulletin-01"].subjects) > 2


@pytest.mark.parametrize("options", [{"subjects": "none"}, {"config": "paper"}])
def test_the_archives_own_tree_has_no_shelves(tmp_path, options):
    build(FIXTURES / "asr", tmp_path, **options)
    again = build(FIXTURES / "asr", tmp_path)
    assert again.root.children and not any(branch.shelf for branch in again.memory.outline.walk())


def test_a_new_subject_gets_its_own_shelf_as_the_archive_grows(tmp_path):
    folder = shutil.copytree(FIXTURES / "human", tmp_path / "archive")
    late = [id for id, desk in DESKS.items() if desk == "space"]
    for id in late:
        (folder / f"{id}.txt").unlink()
    before = build(folder, tmp_path / "site")
    shutil.copytree(FIXTURES / "human", folder, dirs_exist_ok=True)
    after = build(folder, tmp_path / "site")
    (new,) = [top for top in after.root.children if top.id not in {old.id for old in before.root.children}]
    assert new.name == "Space" and sorted(below(new)) == sorted(late)


def test_one_cue_in_another_sense_is_no_evidence(tmp_path):
    """These miners dig nothing, and the subject is one that no scheme has."""
    topics = [
        "zorblat miner quenching",
        "flimwick drazzle tuning",
        "vorple grindle sorting",
        "snarvel plinth weaving",
    ]
    texts = [
        f"The {a} is a {b} of {c}. Each {b} has {c}, and a {a}. Case {n} shows the {a} and the {c} by a {b}."
        for a, b, c in map(str.split, topics)
        for n in range(2)
    ]
    taxonomy = build(write(tmp_path / "archive", texts), tmp_path / "site")
    assert "miner" in [term for category in taxonomy.root.walk() for term in category.terms]
    assert [branch.shelf for branch in taxonomy.memory.outline.walk() if branch.shelf] == []


def test_a_rebuild_adds_popular_shelves_only_as_recordings_arrive(tmp_path, monkeypatch):
    folder = shutil.copytree(FIXTURES / "human", tmp_path / "archive")
    before = build(folder, tmp_path / "site")
    monkeypatch.setattr(popular, "_LEAST_RECORDINGS", 2)
    monkeypatch.setattr(popular, "_LEAST_EVIDENCE", 1)
    assert build(folder, tmp_path / "site") == before
    shutil.copy(FIXTURES / "asr/story-09.vtt", folder / "new.vtt")
    after = build(folder, tmp_path / "site")
    old = {category.id for category in before.root.walk()}
    added = {category.id for category in after.root.walk() if category.id not in old and not category.terms}
    assert added & {id for entry in after.entries.values() for id in entry.subjects}
