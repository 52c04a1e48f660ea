"""Whole builds: other backends, other languages, and archives of every size."""

import shutil
from itertools import permutations
from pathlib import Path
from unittest.mock import Mock

import pytest

import taxogen
from taxogen import pipeline
from taxogen.corpus import archive, sample
from taxogen.evaluation.comparison import score_tree
from taxogen.evaluation.measures import f_measure
from taxogen.filing import streaming

SAMPLE = Path(__file__).parents[1] / "fixtures"
DESKS = dict(line.split("\t") for line in (SAMPLE / "labels.tsv").read_text().splitlines())
RECORDINGS = sorted(path.stem for path in SAMPLE.glob("human/*.txt"))


def homed(root, kind):
    return sorted(item for category in root.walk() for item in getattr(category, kind))


def write(folder, texts):
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number:03}.txt").write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize("config", ["default", "paper"])
def test_a_backends_snippets_shape_the_tree(config, tmp_path):
    """None of the terms is in the archive, so only the backend can tell how they belong together."""
    subjects = {
        "oboe bassoon piccolo clarinet": "a woodwind instrument, played in the symphony orchestra",
        "basalt gneiss pumice obsidian": "a hard mineral rock, formed under volcanic heat",
        "stoat otter marten polecat": "a furry carnivorous mammal, hunting small rodents",
    }
    meanings = {term: meaning for terms, meaning in subjects.items() for term in terms.split()}
    backend = Mock(spec=["search"])
    backend.search.side_effect = lambda term, limit: [taxogen.Snippet(term, f"It is {meanings[term]}.")]
    options = {"terms": list(meanings), "backend": backend, "config": config}
    root = taxogen.build(SAMPLE / "human", tmp_path / "site", **options).root
    assert sorted(call.args for call in backend.search.call_args_list) == [(t, 100) for t in sorted(meanings)]
    assert {frozenset(homed(top, "terms")) for top in root.children} == {
        frozenset(s.split()) for s in subjects
    }
    assert homed(root, "recordings") == RECORDINGS


def test_the_sample_archive_is_a_sound_directory(tmp_path):
    root = taxogen.build(SAMPLE / "asr", tmp_path / "site").root
    assert 6 <= len(root.children) <= 20
    assert homed(root, "recordings") == RECORDINGS
    assert len(homed(root, "terms")) == len(set(homed(root, "terms"))) > 100
    assert f_measure(score_tree(root, "recordings", DESKS)) > 0.85
    for category in root.walk():
        names = [child.name for child in category.children]
        assert len({category.name, *names}) == len(names) + 1
        assert all(0 < len(name.split()) <= 4 for name in names)


def test_a_copy_is_filed_beside_its_original_and_changes_nothing_else(tmp_path):
    folder = shutil.copytree(SAMPLE / "asr", tmp_path / "archive")
    before = taxogen.build(folder, tmp_path / "before")
    for path in sorted(folder.glob("story-*.vtt")):
        shutil.copy(path, folder / f"{path.stem}-copy.vtt")
    after = taxogen.build(folder, tmp_path / "after")
    for old, new in zip(before.root.walk(), after.root.walk(), strict=True):
        assert (new.id, new.name, new.moments) == (old.id, old.name, old.moments)
        assert {id.removesuffix("-copy") for id in new.recordings} == set(old.recordings)
    assert after.entries["story-09-copy"].chapters == after.entries["story-09"].chapters != []


@pytest.mark.parametrize("config", ["default", "paper"])
@pytest.mark.parametrize("count", [1, 5, 20])
def test_a_small_archive_gets_a_small_directory(count, config, tmp_path):
    stories = [path.read_text() for path in sorted(SAMPLE.glob("human/story-*"))[:count]]
    root = taxogen.build(write(tmp_path / "archive", stories), tmp_path / "site", config=config).root
    assert len(homed(root, "recordings")) == count
    assert len(homed(root, "terms")) >= 2 * count
    assert count == 1 or root.children


@pytest.mark.parametrize("config", ["default", "paper"])
@pytest.mark.parametrize("text", ["Yes.", "Um, well, you know.", "1 2 3", "Bees make honey.", "蜜蜂"])
def test_a_few_words_give_a_flat_page(text, config, tmp_path):
    root = taxogen.build(write(tmp_path / "archive", [text]), tmp_path / "site", config=config).root
    assert (root.recordings, root.children) == (["000"], [])


SUBJECTS = {
    "de": ("Die {} und die {} sind nicht so wie die {}.",
           "Geige Flöte Trompete Harfe", "Birne Kirsche Pflaume Traube", "Zange Säge Feile Schaufel"),
    "fr": ("Mais la {} et la {} ne sont pas dans une {}.",
           "flûte trompette harpe guitare", "poire cerise prune fraise", "pince scie lime pelle"),
    "es": ("La {} y la {} no son lo que se dice de una {}.",
           "flauta trompeta guitarra gaita", "pera cereza ciruela fresa", "sierra pala llave broca"),
    "zh": ("我們說的{}和{}都不是{}。",
           "鋼琴 小提琴 長笛 吉他", "蘋果 葡萄 香蕉 櫻桃", "錘子 扳手 螺絲刀 鉗子"),
}  # fmt: skip


@pytest.mark.parametrize("code", SUBJECTS)
def test_other_languages_are_detected_and_sorted(code, tmp_path):
    sentence, *subjects = SUBJECTS[code]
    texts = [sentence.format(*words) for subject in subjects for words in permutations(subject.split(), 3)]
    taxonomy = taxogen.build(write(tmp_path / "archive", texts[::2]), tmp_path / "site")
    assert taxonomy.language == code
    found = {frozenset(homed(category, "terms")) for category in taxonomy.root.walk()}
    assert {frozenset(subject.split()) for subject in subjects} <= found


def test_a_simplified_term_is_found_in_traditional_text(tmp_path):
    folder = write(tmp_path / "archive", ["他每天練習鋼琴。", "這個蘋果很甜。"])
    root = taxogen.build(folder, tmp_path / "site", terms=["钢琴", "苹果"]).root
    assert sorted((moment.term, moment.said) for moment in root.moments) == [
        ("苹果", "蘋果"),
        ("钢琴", "鋼琴"),
    ]


@pytest.fixture
def large(monkeypatch, tmp_path):
    """The sample, under limits so low that it counts as a very large archive."""
    monkeypatch.setattr(archive, "_SHARD_BYTES", 8_000)
    monkeypatch.setattr(streaming, "_SHARDS_AT_ONCE", 2)
    monkeypatch.setattr(sample, "SAMPLE_TOKENS", 10_000)
    monkeypatch.setattr(sample, "LARGE_TOKENS", 5_000)
    return shutil.copytree(SAMPLE / "human", tmp_path / "archive")


def test_recordings_outside_the_sample_are_filed_too(large, tmp_path):
    taxonomy = taxogen.build(large, tmp_path / "site")
    assert len(taxonomy.memory.sample.recordings) < 60
    assert homed(taxonomy.root, "recordings") == RECORDINGS
    assert f_measure(score_tree(taxonomy.root, "recordings", DESKS)) > 0.8
    assert taxogen.build(large, tmp_path / "other", workers=1, cache_dir=tmp_path / "cache") == taxonomy


def set_apart(folder, desk, to):
    to.mkdir()
    for bulletin in folder.glob("bulletin*"):
        bulletin.unlink()
    for id in (id for id in DESKS if DESKS[id] == desk):
        (folder / f"{id}.txt").rename(to / f"{id}.txt")


def shelf_of(taxonomy, name):
    return [id for top in taxonomy.root.children if top.name == name for id in homed(top, "recordings")]


@pytest.mark.parametrize("desk", ["space", "health"])
def test_a_subject_that_the_draw_misses_still_gets_its_shelf(desk, large, tmp_path, monkeypatch):
    set_apart(large, desk, large / "z")
    monkeypatch.setattr(sample, "fingerprint", str)  # so that they are drawn last
    monkeypatch.setattr(sample, "SAMPLE_TOKENS", 11_000)
    taxonomy = taxogen.build(large, tmp_path / "site")
    assert len(taxonomy.memory.sample.recordings) < 66
    assert sum(id.startswith("z/") for id in shelf_of(taxonomy, desk.title())) >= 7


def test_a_new_subject_in_a_large_archive_is_learnt_at_once(large, tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_TOKENS", 100_000)
    monkeypatch.setattr(sample, "GROWTH", 2)
    set_apart(large, "space", tmp_path / "later")
    assert not shelf_of(taxogen.build(large, tmp_path / "site"), "Space")
    (tmp_path / "later").rename(large / "later")
    assert len(shelf_of(taxogen.build(large, tmp_path / "site"), "Space")) >= 7


def test_one_more_recording_in_a_large_archive_is_filed_without_learning_again(large, tmp_path, monkeypatch):
    before = taxogen.build(large, tmp_path / "site")
    shutil.copy(SAMPLE / "asr/story-09.vtt", large / "new.vtt")
    cold = taxogen.build(
        large, shutil.copytree(tmp_path / "site", tmp_path / "copy"), cache_dir=tmp_path / "c"
    )
    monkeypatch.setattr(pipeline, "embed_passages", Mock(side_effect=AssertionError))
    after = taxogen.build(large, tmp_path / "site")
    assert after == cold
    assert homed(after.root, "terms") == homed(before.root, "terms")
    top = next(top for top in after.root.children if "new" in homed(top, "recordings"))
    assert "story-09" in homed(top, "recordings")
