"""Splitting, on recordings joined together from the sample's scripts."""

import re
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import taxogen
from taxogen.arrays import offsets
from taxogen.corpus import archive, sample
from taxogen.corpus.tokenised import make_corpus
from taxogen.language.languages import language_for
from taxogen.language.tokens import tokenise
from taxogen.passages.svd import Space
from taxogen.stories import boundaries
from taxogen.stories.adverts import find_headlines
from taxogen.stories.cues import cue_strengths
from taxogen.stories.stretches import stretch_lengths

SAMPLE = Path(__file__).parents[2] / "fixtures"
DESKS = dict(line.split("\t") for line in (SAMPLE / "labels.tsv").read_text().splitlines())
ADVERT = [
    "Sleep better tonight on a Zorbel mattress, with seven layers of cooling foam and a lifetime guarantee.",
    "Zorbel delivers free to your door, and collects your old bed for recycling at no extra charge.",
    "Try yours for one hundred nights, and claim a full refund unless you wake refreshed every morning.",
    "Visit the Zorbel website, and type the code pillow at the checkout to save twenty percent.",
]


def sentences(id):
    return re.split(r"(?<=[.?!])\s+", (SAMPLE / f"human/{id}.txt").read_text().strip())


def running_order():
    """The scripts' ids, with no two of one desk in a row."""
    left, order = list(DESKS), []
    while following := [id for id in left if not order or DESKS[id] != DESKS[order[-1]]]:
        order.append(following[0])
        left.remove(following[0])
    return order


def build(tmp_path, recordings, **options):
    """`recordings` has each one's cues, which last five seconds each."""
    (folder := tmp_path / "archive").mkdir()
    for name, cues in recordings.items():
        stamps = [f"{at // 720:02}:{at // 12 % 60:02}:{at % 12 * 5:02}.000" for at in range(len(cues) + 1)]
        timed = (f"{a} --> {b}\n{cue}\n" for (a, b), cue in zip(pairwise(stamps), cues, strict=True))
        (folder / f"{name}.vtt").write_text("\n".join(["WEBVTT\n", *timed]), "utf-8")
    return taxogen.build(folder, tmp_path / "site", workers=1, **options)


def bulletins(size, respell=str):
    """Recordings of `size` stories each, and the cues at which their later stories start."""
    order, recordings, joins = running_order(), {}, set()
    for first in range(0, len(order), size):
        cues = recordings.setdefault(f"b{first:02}", [])
        for id in order[first : first + size]:
            joins |= {(f"b{first:02}", len(cues))} if cues else set()
            cues += map(respell, sentences(id))
    return recordings, joins


def boundary_f(taxonomy, joins):
    """A cut may be out by one sentence. These scripts seldom repeat a word, which makes them hard."""
    cuts = {(id, chapter.segment) for id, entry in taxonomy.entries.items() for chapter in entry.chapters[1:]}
    return (
        2
        * sum(not cuts.isdisjoint({(id, at - 1), (id, at), (id, at + 1)}) for id, at in joins)
        / (len(cuts) + len(joins))
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_best_split_is_that_of_an_exhaustive_search(seed):
    random = np.random.default_rng(seed)
    counts = [8, 1 + seed % 8]
    gains, prices = random.random((2, 9, 9), np.float32), random.random((2, 8)) - 0.2
    for window, edges in enumerate(boundaries.best_edges(gains, prices, counts)):
        count, net = counts[window], gains[window, :, :-1] - prices[window]
        splits = [[0, *cuts, count] for size in range(count) for cuts in combinations(range(1, count), size)]
        assert edges == max(splits, key=lambda split: sum(net[b, a] for a, b in pairwise(split)))


def test_stretch_lengths_are_those_of_the_summed_vectors():
    random = np.random.default_rng(0)
    words = (random.random((3, 6, 9)) * (random.random((3, 6, 9)) < 0.4)).astype(np.float32)
    axes, centre = random.normal(size=(9, 4)).astype(np.float32), np.float32([0, 2, 0, 0])
    lengths = stretch_lengths(sparse.csr_array(words.reshape(18, 9)), 3, Space(None, None, axes, centre), 0.5)
    for own, found in zip(words, lengths, strict=True):
        meanings = own @ axes * 0.5**0.5 * np.linalg.norm(own) / np.linalg.norm(own @ axes)
        vectors = np.hstack([meanings[:, [0, 2, 3]], 3**0.5 * own])
        for first, last in combinations(range(7), 2):
            assert found[first, last] == pytest.approx(np.linalg.norm(vectors[first:last].sum(0)), abs=0.01)


@pytest.mark.parametrize("respell", [str, lambda text: re.sub(r"[^\w ']", "", text.lower())])
def test_bulletins_are_cut_where_their_stories_join(respell, tmp_path):
    recordings, joins = bulletins(6, respell)
    taxonomy = build(tmp_path, recordings)
    assert boundary_f(taxonomy, joins) > 0.55
    for id, entry in taxonomy.entries.items():
        edges = [0, *(chapter.segment + chapter.length for chapter in entry.chapters)]
        assert [(c.segment, c.start, c.end) for c in entry.chapters] == [
            (a, 5 * a, 5 * b) for a, b in pairwise(edges)
        ]
        assert edges[-1] == len(recordings[id])


def test_a_recording_longer_than_a_window_is_split_all_through(tmp_path, monkeypatch):
    monkeypatch.setattr(boundaries, "_WINDOW", 60)
    monkeypatch.setattr(boundaries, "_BLOCKS", 2000)
    recordings, joins = bulletins(100)
    assert boundary_f(build(tmp_path, recordings), joins) > 0.55


def test_recordings_outside_the_sample_are_split_and_titled_too(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "_SHARD_BYTES", 8_000)
    monkeypatch.setattr(sample, "SAMPLE_TOKENS", 7_000)
    monkeypatch.setattr(sample, "LARGE_TOKENS", 5_000)
    recordings, joins = bulletins(6)
    taxonomy = build(tmp_path, recordings)
    assert len(taxonomy.memory.sample.recordings) < len(recordings) - 3
    assert boundary_f(taxonomy, joins) > 0.55
    assert all(c.keywords and c.sentence for entry in taxonomy.entries.values() for c in entry.chapters)


def test_an_advert_is_in_no_story_of_any_recording(tmp_path):
    recordings = {}
    for one, other in zip(running_order()[::2][:12], running_order()[1::2], strict=False):
        recordings[one] = [*ADVERT, *sentences(one), *ADVERT, *sentences(other)]
    for id, entry in build(tmp_path, recordings).entries.items():
        told = {cue for c in entry.chapters for cue in recordings[id][c.segment : c.segment + c.length]}
        assert told.isdisjoint(ADVERT) and len(told) > len(sentences(id))


def test_headlines_are_a_brief_story_after_a_long_recordings_standing_intro():
    recordings = [[70, 100, 3000], [70, 400, 3000], [70, 100, 300], [100, 70, 100, 3000]]  # in words
    sizes = [size for recording in recordings for size in recording]
    tokens = tokenise(["word " * 10] * (sum(sizes) // 10))
    edges = offsets([sum(recording) // 10 for recording in recordings])
    corpus = make_corpus(tokens, edges, language_for("en")).with_stories(offsets(sizes)[:-1] // 10)
    assert np.flatnonzero(find_headlines(corpus, np.array(sizes) == 70)).tolist() == [1]


def test_chinese_stories_are_found_and_titled(tmp_path):
    subjects = ["鋼琴 小提琴 長笛 吉他", "蘋果 葡萄 香蕉 櫻桃", "火箭 衛星 軌道 太空"]
    random = np.random.default_rng(0)

    def story(words):
        return ["{}和{}都不是{}。".format(*random.permutation(words.split())) for _ in range(10)]

    orders = {str(at): random.permutation(subjects) for at in range(4)}
    taxonomy = build(tmp_path, {id: [c for s in order for c in story(s)] for id, order in orders.items()})
    for id, order in orders.items():
        chapters = taxonomy.entries[id].chapters
        assert [chapter.segment for chapter in chapters] == [0, 10, 20]
        for chapter, words in zip(chapters, order, strict=True):
            assert set(chapter.title.split("、")) <= set(words.split())


def test_each_cue_strengthens_a_start():
    turns = [  # the speaker, the pause before, and the words
        (0, 0, "Welcome."),
        (1, 0, "Thank you."),
        (0, 0, "Indeed."),
        (1, 0, "Moving on to the harbour."),
        (0, 0, "Who dredged it?"),
        (1, 3, "We did, and"),
        (1, 0, "it took years."),
        (0, 0, "Long ones. " * 20),
        (2, 0, "I disagree."),
    ]
    speakers, pauses, texts = map(np.array, zip(*turns, strict=True))
    corpus = make_corpus(tokenise(texts.tolist()), np.array([0, len(turns)]), language_for("en"))
    starts = np.cumsum(pauses + 2.0)
    strengths = cue_strengths(corpus, np.stack([starts, starts + 2], axis=1), speakers)
    _, _, plain, link, question, pause, mid_sentence, _, new_voice = strengths
    assert mid_sentence < plain == 0 < min(link, question, pause, new_voice)
