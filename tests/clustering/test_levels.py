import tracemalloc
from itertools import combinations
from math import sqrt

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import linkage

import taxogen
from taxogen.arrays import unit_rows
from taxogen.clustering import levels
from taxogen.clustering.levels import Dendrogram
from taxogen.clustering.partition import partition
from taxogen.config.settings import PartitionSettings


def test_a_case_worked_by_hand():
    """a·b = 0.8, c·d = 0.6, b·c = 0.2, and the other pairs are unrelated. n = 4, so en = 2."""
    similarity = np.array([[1, 0.8, 0, 0], [0.8, 1, 0.2, 0], [0, 0.2, 1, 0.6], [0, 0, 0.6, 1]])
    vectors = np.linalg.cholesky(similarity)
    tree = Dendrogram(linkage(vectors, "average", "cosine"), vectors)
    four, three, two = tree.levels(tree.root, 2)

    singleton = 2 / 4 * 0.8
    assert four[1:] == pytest.approx((singleton, (0.2 + 0.4 + 0.8 + 3) / 6, 1 - 2 / 4))
    assert three[1:] == pytest.approx(((2 * 0.8 + 2 * singleton) / 4, (0.8 + 1 + 0.4) / 3, 1 - 1 / 4))
    assert two[1:] == pytest.approx(((2 * 0.8 + 2 * 0.6) / 4, 0.8, 1))
    assert two.quality == pytest.approx(0.56)

    root = partition(linkage(vectors, "average", "cosine"), vectors, PartitionSettings(bounded=False))
    assert sorted(sorted(child.items) for child in root.children) == [[0, 1], [2, 3]]


def from_scratch(groups, similarity):
    items = [item for group in groups for item in group]
    n, expected = len(items), sqrt(len(items))
    singleton = expected / n * max(similarity[a, b] for a, b in combinations(items, 2))
    within = [
        np.mean([similarity[a, b] for a, b in combinations(group, 2)]) if len(group) > 1 else singleton
        for group in groups
    ]
    between = [
        min(1 - similarity[a, b] for a in one for b in other) for one, other in combinations(groups, 2)
    ]
    cohesion = sum(len(group) * mean for group, mean in zip(groups, within, strict=True)) / n
    return cohesion, np.mean(between), 1 - abs(len(groups) - expected) / n


@pytest.mark.parametrize("method", ["single", "complete", "average"])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kept", [0, 100])
@pytest.mark.parametrize("few", [0, 100])
def test_updating_merge_by_merge_equals_recomputing(method, seed, kept, few, monkeypatch):
    monkeypatch.setattr(levels, "_FEW_CLUSTERS", few)
    monkeypatch.setattr(levels, "_MOST_KEPT", kept)
    vectors = unit_rows(np.random.default_rng(seed).normal(size=(18, 5)))
    tree = Dendrogram(linkage(vectors, method, "cosine"), vectors)
    similarity = np.maximum(vectors @ vectors.T, 0)
    for top in tree.root, max(tree.parts[tree.root], key=tree.size.__getitem__):
        found = list(tree.levels(top, sqrt(tree.size[top])))
        assert [len(level.clusters) for level in found] == list(range(tree.size[top], 1, -1))
        for level in [*found, *tree.levels(top, sqrt(tree.size[top]), most=4)]:
            groups = [tree.members(cluster) for cluster in level.clusters]
            assert level[1:] == pytest.approx(from_scratch(groups, similarity))


@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_the_tree_is_the_same_whether_similarities_are_kept_or_not(bounded, layout, monkeypatch):
    random = np.random.default_rng(0)
    vectors = layout(unit_rows(random.normal(size=(200, 30)) * (random.random((200, 30)) < 0.3)))
    tree, shapes = taxogen.linkage(vectors), []
    for kept in 0, 200:
        monkeypatch.setattr(levels, "_MOST_KEPT", kept)
        root = partition(tree, vectors, PartitionSettings(bounded=bounded))
        shapes.append([(node.items, len(node.children)) for node in root.walk()])
    assert shapes[0] == shapes[1]


def test_many_leaves_need_no_square_matrix(monkeypatch):
    monkeypatch.setattr(levels, "_MOST_KEPT", 0)
    monkeypatch.setattr("taxogen.clustering.engine.products._STRIP_CELLS", 0)
    n = 2000
    vectors = unit_rows(np.random.default_rng(0).normal(size=(n, 8)))
    tree = linkage(vectors, "single", "cosine")  # a chain, in which most leaves wait long for their merge
    tracemalloc.start()
    dendrogram = Dendrogram(tree, vectors)
    count = sum(1 for _ in dendrogram.levels(dendrogram.root, sqrt(n)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == n - 1
    assert peak < n * n * 2  # one square matrix takes 8 bytes a cell
