import numpy as np
import pytest

from taxogen import arrays
from taxogen.arrays import best_first, count_runs, nearest, offsets, owners, ranks, spans, times


def test_runs_may_be_empty():
    lengths = np.array([2, 0, 3, 0])
    assert offsets(lengths).tolist() == [0, 2, 2, 5, 5]
    assert owners(offsets(lengths)).tolist() == [0, 0, 2, 2, 2]
    assert spans(np.array([7, 4, 1, 9]), lengths).tolist() == [7, 8, 1, 2, 3]


def test_work_that_is_done_in_parts_agrees_with_the_whole(monkeypatch):
    monkeypatch.setattr(arrays, "_BLOCK_CELLS", 50)
    random = np.random.default_rng(0)
    starts = offsets(random.integers(4, size=300))
    flags = random.random(starts[-1]) < 0.5
    assert count_runs(flags, starts).tolist() == [some.sum() for some in np.split(flags, starts[1:-1])]
    left, right = random.normal(size=(5000, 3)), random.normal(size=(3, 2))
    assert times(left, right) == pytest.approx(left @ right)


def test_ranking_agrees_with_sorting_by_two_keys():
    random = np.random.default_rng(0)
    groups, scores = random.integers(5, size=200), random.integers(-4, 5, size=200) / 3
    assert best_first(groups, scores).tolist() == np.lexsort((-scores, groups)).tolist()
    assert ranks(np.array([4, 4, 4, 0, 7, 7])).tolist() == [0, 1, 2, 0, 0, 1]


def test_an_empty_query_is_nearest_to_the_first_rows():
    near = nearest(np.zeros((1, 3)), np.eye(3), 2)
    assert (near.indices.tolist(), near.data.tolist()) == ([0, 1], [0, 0])


def test_nearest_agrees_with_sorting_every_product():
    queries, rows = np.split(np.random.default_rng(0).normal(size=(110, 40)), [20])
    products = queries @ rows.T
    expected = np.where(products >= np.sort(products)[:, [-4]], products, 0)
    assert nearest(queries, rows, 4).toarray() == pytest.approx(expected)
