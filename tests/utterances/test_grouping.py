"""Cuts, sampling and the directory's shape, on vectors whose groups are known."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import taxogen
from taxogen.arrays import unit_rows
from taxogen.config.settings import load_settings
from taxogen.utterances import arranging as directory
from taxogen.utterances import cuts, grouping

SETTINGS = replace(load_settings(None, {}).utterances, vectors="encoder")


def blobs(sizes):
    chance = np.random.default_rng(0)
    labels = chance.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return unit_rows(np.eye(64)[labels] + chance.normal(0, 0.07, (len(labels), 64))).astype(
        np.float32
    ), labels


def same_partition(one, other):
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


@pytest.mark.parametrize("distance", [0, 0.3, 0.6, 1, 2])
def test_cuts_agree_with_scipy(distance):
    tree = hierarchy.linkage(np.random.default_rng(1).normal(size=(80, 5)), "average", "cosine")
    ours = cuts.after_merges(tree, cuts.merges_within(tree, distance))
    assert same_partition(ours, hierarchy.fcluster(tree, distance, "distance"))


def test_the_papers_method_agrees_with_scipy():
    words = np.array(["card", "bill", "loan", "branch", "mortgage", "refund", "parcel", "engineer", "meter"])
    present = np.random.default_rng(2).random((400, len(words))) < 0.22
    present = present[present.any(axis=1)]
    texts = [f"the {' and '.join(words[row])}s" for row in present]
    # Single linkage, since ties cannot change its clusters.
    result = taxogen.cluster(texts, config="paper", linkage="single", threshold=0.15)
    expected = hierarchy.fcluster(hierarchy.linkage(pdist(present, "cosine")), 0.15, "distance")
    small = np.bincount(expected)[expected] < 5
    found = [row.cluster for row in result.assignments]
    assert small.any() and [cluster == "other" for cluster in found] == small.tolist()
    assert same_partition(found, np.where(small, 0, expected))


def test_the_papers_defaults():
    texts = ["lost card"] * 3 + ["card lost abroad"] * 2 + ["card fee refund request"] * 4
    found = [row.cluster == "other" for row in taxogen.cluster(texts, config="paper").assignments]
    assert found == [False] * 5 + [True] * 4


def test_the_number_of_types_is_found():
    vectors, labels = blobs([200, 80, 40, 20, 12, 8])
    _, filing = grouping.group(vectors, np.ones(len(labels), int), SETTINGS)
    assert same_partition(filing.labels, labels)


def test_a_type_that_the_sample_misses_is_found(monkeypatch):
    monkeypatch.setattr(grouping, "SAMPLE", 100)
    vectors, labels = blobs([300, 300, 300, 15])
    order = np.argsort(labels == 3, kind="stable")
    _, filing = grouping.group(vectors[order], np.ones(len(labels), int), SETTINGS)
    assert same_partition(filing.labels, labels[order])


def test_the_minimum_size_counts_all_rows_not_the_sample(monkeypatch):
    monkeypatch.setattr(grouping, "SAMPLE", 150)
    vectors, labels = blobs([300, 300, 300])
    _, filing = grouping.group(vectors, np.ones(900, int), replace(SETTINGS, min_size=200))
    assert same_partition(filing.labels, labels)


def test_one_utterance_said_very_often_is_a_type():
    vectors, labels = blobs([60, 60, 1])
    _, filing = grouping.group(vectors, np.where(labels == 2, 500, 1), SETTINGS)
    assert same_partition(filing.labels, labels) and cuts.OTHER not in filing.labels


@pytest.mark.parametrize("partitioned", [2000, 12])
def test_related_types_share_a_parent(monkeypatch, partitioned):
    monkeypatch.setattr(directory, "_PARTITIONED", partitioned)
    subjects = ["card", "parcel", "meter", "ticket", "loan", "boiler"]
    details = iter(f"zq{a}{b}x" for a in "bcdfgh" for b in "klmnp")
    texts = [f"{subject} {next(details)}" for subject in subjects for _ in range(5)]
    volumes = [9, 8, 5, 5, 5] * len(subjects)
    rows = [text for text, volume in zip(texts, volumes, strict=True) for _ in range(volume)]
    found = taxogen.cluster(rows, vectors="words", clusters=30).assignments
    assert same_partition([row.cluster for row in found], rows)
    assert same_partition([row.cluster_parent for row in found], [row.split()[0] for row in rows])


def test_clusters_with_no_gap_between_them_are_joined():
    vectors, labels = blobs([60, 60, 60])
    halved = np.where((labels == 0) & (vectors[:, 9] > 0), 3, labels)
    assert same_partition(cuts.join_gapless(grouping._neighbours(vectors), halved, 0.12), labels)


def test_two_types_that_are_worded_alike_stay_apart_in_a_tiny_file():
    requests = ["meine Rechnung bezahlen", "meinen Vertrag kündigen"]
    rows = [(word, ask) for ask in requests for word in ("", "gern", "heute", "bitte", "jetzt", "nur")]
    found = taxogen.cluster([f"ich möchte {word} {ask}." for word, ask in rows]).assignments
    assert same_partition([row.cluster for row in found], [ask for _, ask in rows])
