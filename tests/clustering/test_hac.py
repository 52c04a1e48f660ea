"""Every route through `linkage` is exact: against SciPy without ties, and by replay with them."""

import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from taxogen.clustering import hac
from taxogen.clustering.engine import bands, blocks, sieve, strip_clusters
from taxogen.clustering.hac import METHODS, linkage
from taxogen.errors import InputError
from taxogen.runtime import threads

ROUTES = ["matrix dense", "matrix sparse", "strips dense", "strips sparse", "index sparse", "crowded sparse"]
each_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(params=ROUTES)
def routed(request, monkeypatch):
    """`linkage` for a dense matrix, sent down one route whatever its size."""
    route, layout = request.param.split()
    if route != "matrix":
        monkeypatch.setattr(blocks, "_FEW_CLUSTERS", 10)
        monkeypatch.setattr(sieve, "_PAIRS_PER_CLUSTER", 3)
        for limit in ("_FEW_ROWS", "_FEW_SPARSE_ROWS", "_FEW_LONG_ROWS"):
            monkeypatch.setattr(hac, limit, 0)
    if route == "strips":
        monkeypatch.setattr(hac, "_route", lambda rows, floor: route)
    if route == "crowded":  # some bands have more pairs than the index route can hold
        monkeypatch.setattr(bands, "_EDGES_PER_ROW", 0.2)
    convert = sparse.csr_array if layout == "sparse" else np.asarray
    return lambda rows, method, **options: linkage(convert(rows), method, **options)


def utterances(seed, n, width, weights="random", longest=6):
    """Short rows whose terms follow Zipf's law. Unless weights are random, many tie and some are empty."""
    random = np.random.default_rng(seed)
    odds = 1 / np.arange(1, width + 1)
    rows = np.zeros((n, width))
    for row in rows:
        length = random.integers(2 if weights == "random" else 0, longest + 1)
        row[random.choice(width, min(length, width), replace=False, p=odds / odds.sum())] = 1
    if weights == "random":
        return rows * random.uniform(0.1, 1, rows.shape)
    if weights == "signed":
        return rows * random.choice([-1, 1, 2], rows.shape)
    return rows * np.log(2 + np.arange(width)) if weights == "idf" else rows


def replay(rows, tree, method, threshold=2, tolerance=1e-9):
    """Check on the full matrix that each merge up to `threshold` is of a closest pair, and none is missed."""
    n = len(rows)
    assert tree.shape == (n - 1, 4)
    assert hierarchy.is_valid_linkage(tree)
    assert (np.diff(tree[:, 2]) >= 0).all()
    norms = np.linalg.norm(rows.astype(float), axis=1, keepdims=True)
    unit = rows / np.where(norms, norms, 1)
    distance = 1 - unit @ unit.T
    np.fill_diagonal(distance, np.inf)
    slots, sizes = list(range(n)), np.ones(n)
    for left, right, height, size in tree:
        a, b = slots[int(left)], slots[int(right)]
        slots.append(a)
        if height <= threshold:
            assert abs(distance[a, b] - height) < tolerance
            assert distance.min() > height - tolerance
            distance[a] = distance[:, a] = {
                "single": np.minimum(distance[a], distance[b]),
                "complete": np.maximum(distance[a], distance[b]),
                "average": np.average(distance[[a, b]], axis=0, weights=sizes[[a, b]]),
            }[method]
            distance[b] = distance[:, b] = distance[a, a] = np.inf
        else:
            assert height == (1 if threshold < 1 else 2)
        sizes[a] += sizes[b]
        assert size == sizes[a]
    assert distance.min() > threshold + 1e-13 or tolerance > 1e-9


@each_method
def test_short_rows_without_ties_give_scipys_tree(routed, method):
    rows = utterances(0, 1200, 250)
    tree, expected = routed(rows, method), hierarchy.linkage(pdist(rows, "cosine"), method)
    below = expected[:, 2] < 1 - 1e-9  # pairs that share no term all tie at 1
    np.testing.assert_allclose(tree[:, 2], expected[:, 2], atol=1e-9)
    np.testing.assert_allclose(hierarchy.cophenet(tree), hierarchy.cophenet(expected), atol=1e-9)
    assert below.sum() > 1000


@each_method
def test_many_short_rows_take_the_index_and_give_scipys_heights(method, monkeypatch):
    monkeypatch.setattr(hac, "blocks", None)
    rows = sparse.csr_array(utterances(2, 6500, 900))
    unit = rows / np.sqrt((rows * rows).sum(axis=1))[:, None]
    distances = 1 - squareform((unit @ unit.T).toarray(), checks=False)
    expected = hierarchy.linkage(distances.clip(0), method)
    np.testing.assert_allclose(linkage(rows, method)[:, 2], expected[:, 2], atol=1e-9)


@each_method
def test_signed_rows_without_ties_give_scipys_matrix(routed, method):
    rows = np.random.default_rng(1).normal(size=(400, 12))
    np.testing.assert_allclose(routed(rows, method), hierarchy.linkage(rows, method, "cosine"), atol=1e-9)


@each_method
@pytest.mark.parametrize("weights", ["binary", "idf", "signed"])
@pytest.mark.parametrize("threshold", [None, 0, 0.5, 1, 1.1])
def test_each_merge_is_a_minimum_among_ties_copies_and_empty_rows(routed, method, weights, threshold):
    for seed, (n, width) in enumerate([(2, 2), (3, 1), (9, 3), (30, 5), (40, 200), (90, 12), (200, 40)]):
        rows = utterances(seed, n, width, weights)
        replay(rows, routed(rows, method, threshold=threshold), method, 2 if threshold is None else threshold)


@each_method
def test_the_thread_count_changes_nothing(routed, method, monkeypatch):
    rows = utterances(3, 500, 80, "idf")
    monkeypatch.setattr(bands, "_ROWS_PER_THREAD", 10)
    trees = []
    for count in (1, 2, 5):
        monkeypatch.setattr(threads, "cores", lambda count=count: count)
        trees.append(routed(rows, method).tobytes())
    assert len(set(trees)) == 1


@each_method
@pytest.mark.parametrize("threshold", [None, 0.97])
def test_long_rows_whose_terms_collide_in_a_tile(routed, method, threshold):
    rows = utterances(4, 150, 3000, "signed" if threshold else "random", longest=80)
    replay(rows, routed(rows, method, threshold=threshold), method, threshold or 2)


@each_method
def test_templated_rows_that_all_tie(routed, method):
    rows = np.hstack([np.eye(120), np.repeat(np.diag([3, 1, 0.3]), 40, axis=0)])
    replay(rows, routed(rows, method), method)


@pytest.mark.parametrize("method", ["complete", "average"])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    "rows", [np.zeros((512, 3)), np.eye(512), np.hstack([np.eye(512), np.ones((512, 1))])]
)
def test_tied_rows_merge_in_few_rounds(rows, layout, method, monkeypatch):
    monkeypatch.setattr(hac, "_route", lambda rows, floor: "strips")
    monkeypatch.setattr(blocks, "_FEW_CLUSTERS", 10)
    monkeypatch.setattr(sieve, "_PAIRS_PER_CLUSTER", 3)
    searched, nearest = [], strip_clusters._nearest
    monkeypatch.setattr(
        strip_clusters, "_nearest", lambda strip, at: searched.append(len(at)) or nearest(strip, at)
    )
    replay(rows, linkage(layout(rows), method), method)
    assert len(searched) < 40 and len(rows) <= sum(searched) < 4 * len(rows)


def test_a_cluster_that_grows_a_row_at_a_time_multiplies_each_row_once(monkeypatch):
    monkeypatch.setattr(hac, "_route", lambda rows, floor: "strips")
    monkeypatch.setattr(blocks, "_FEW_CLUSTERS", 10)
    monkeypatch.setattr(sieve, "_PAIRS_PER_CLUSTER", 1)
    rows = np.hstack(
        [np.eye(400), np.repeat([[3.0], [1.0]], 200, axis=0)]
    )  # the first half draws in the rest
    counts, products = [], strip_clusters.products
    monkeypatch.setattr(strip_clusters, "products", lambda a, b: counts.append(len(a)) or products(a, b))
    replay(rows, linkage(rows, "complete"), "complete")
    assert sum(counts) < 15 * len(rows)


@each_method
def test_means_whose_terms_cancel(routed, method):
    for seed in range(8):
        rows = np.random.default_rng(seed).choice([-1, 0, 1], (60, 7), p=[0.2, 0.3, 0.5])
        replay(rows, routed(rows, method, threshold=0.99), method, 0.99)


@each_method
@pytest.mark.parametrize("rows", [np.zeros((5, 3)), np.zeros((5, 0)), np.ones((5, 3)), np.eye(5)])
def test_rows_that_are_all_empty_equal_or_unrelated(routed, method, rows):
    replay(rows, routed(rows, method), method)


@each_method
def test_a_rows_length_changes_nothing(routed, method):
    rows = utterances(5, 80, 10)
    scales = 10.0 ** np.random.default_rng(5).integers(-300, 300, (80, 1))
    replay(rows, routed(rows * scales, method), method)


@each_method
def test_single_precision_rows(routed, method):
    rows = np.random.default_rng(6).normal(size=(300, 40)).astype(np.float32)
    replay(rows, routed(rows, method), method, tolerance=1e-5)


@pytest.mark.parametrize("few", [0, 100])
def test_repeated_unsorted_and_zero_entries_are_read_and_left_alone(monkeypatch, few):
    monkeypatch.setattr(hac, "_FEW_SPARSE_ROWS", few)
    parts = [1.0, 2, 1, 0, 3, 1, 1e-300, 1e300, 2], [2, 0, 2, 1, 1, 0, 0, 2, 1], [0, 3, 4, 6, 8, 9]
    rows = sparse.csr_matrix(parts)
    replay(np.array([[1, 0, 1], [0, 0, 0], [1, 3, 0], [0, 0, 1], [0, 1, 0]]), linkage(rows), "average")
    assert (rows.data.tolist(), rows.indices.tolist(), rows.indptr.tolist()) == parts


@pytest.mark.parametrize("rows", [[], np.empty((0, 3)), [[1, 2]], sparse.csr_array((1, 4))])
def test_fewer_than_two_rows_have_no_merges(rows):
    assert linkage(rows).shape == (0, 4)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([[1, np.nan], [1, 2]], {}, "NaN"),
        (sparse.csr_array([[1, np.inf], [1, 2]]), {}, "infinity"),
        ([1, 2, 3], {}, "one row per item"),
        ([[1, 2], [3]], {}, "one width"),
        ([["a"], ["b"]], {}, "real numbers"),
        ([[1j], [2]], {}, "real numbers"),
        (np.eye(2), {"method": "ward"}, "single, complete, average"),
        (np.eye(2), {"threshold": -1}, "from 0 to 2"),
        (np.eye(2), {"threshold": np.nan}, "from 0 to 2"),
        (np.eye(2), {"threshold": "0.5"}, "from 0 to 2"),
    ],
)
def test_bad_input_is_named(rows, options, message):
    with pytest.raises(InputError, match=message):
        linkage(rows, **options)


@each_method
@pytest.mark.parametrize("layout", ["sparse", "dense"])
def test_large_inputs_need_no_square_matrix(method, layout, monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 2)
    n, random = 10_000, np.random.default_rng(7)
    rows = sparse.random_array((n, 2000), density=0.002, rng=random)
    if layout == "dense":
        rows = random.normal(size=(n, 8)).astype(np.float32)
    tracemalloc.start()
    tree = linkage(rows, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert tree[-1, 3] == n
    assert peak < n * n * 1.5  # SciPy's distances alone take 4 bytes a cell


def run_python(code, **environment):
    code = f"import sys, numpy as np, taxogen; from scipy import sparse; {code}"
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    ).stdout


def test_term_vectors_need_no_compiler():
    code = (
        "taxogen.linkage(np.random.default_rng(0).normal(size=(6000, 20)));"
        "taxogen.linkage(sparse.random_array((1000, 50_000), density=0.002));"
        "print('numba' in sys.modules)"
    )
    assert run_python(code) == "False\n"


def test_compiled_code_is_kept_for_the_next_process(tmp_path):
    code = (
        "from taxogen.clustering.engine import vectors;"
        "vectors.first_equal_rows(vectors.renumbered(sparse.csr_array(np.eye(2)))[0]);"
        "print(len(vectors._match.stats.cache_hits))"
    )
    assert [run_python(code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)] == ["0\n", "1\n"]
    assert list(tmp_path.rglob("*.nbc"))
