"""From vectors to call types, by the paper's cut or by the refined one."""

import numpy as np
from scipy import sparse

from taxogen.arrays import Rows, nearest, unit_rows
from taxogen.clustering.hac import linkage
from taxogen.config.settings import UtteranceSettings
from taxogen.runtime.threads import in_threads
from taxogen.utterances import cuts
from taxogen.utterances.cuts import OTHER
from taxogen.utterances.filing import HOMELESS, Filing, file_under

SAMPLE = 5000  # rows that are linked at once; the rest join the types found among them
USUAL_MIN_SIZE = 5  # the paper's
_FEWEST_TYPES = 8  # a tiny file's minimum size leaves room for this many
_NEIGHBOURS = 20  # about the size of a small type
_FALL = 0.15  # a neighbour's weight falls by e for each such step of similarity below the nearest one's
_ONE_WAY = 0.3  # the weight of a neighbour that does not have the row among its own
_SMOOTHINGS = 8  # enough to draw a type together; many more would blur it into the next
_HEIGHTS = np.linspace(0.1, 1, 24) ** 2  # the cuts that are tried; closer where smoothed rows merge
_FAR_MORE = 2  # an utterance gets a copy for each doubling of its volume beyond this times the median
_NO_GAP = 0.135  # two types are one if this share of the smaller's neighbours are in the other
_MISFITS = 3000  # rows that are searched at once for the types that the sample missed
_MISFIT_SHARE = 1 / 8  # and at most this share of all rows
_DISTINCT = 0.5  # a rare type must be less similar than this to every known one


def group(vectors: Rows, volumes: np.ndarray, settings: UtteranceSettings) -> tuple[Rows, Filing]:
    """The centres of the call types, and where each utterance belongs."""
    min_size = _min_size(volumes, settings)
    if not settings.refine:
        labels = _plain_cut(vectors, volumes, settings, min_size)
        centres = cuts.centres(vectors, labels)
        return centres, file_under(vectors, centres, labels)
    sample = np.flatnonzero(vectors.any(axis=1))[:SAMPLE]
    least = max(min(min_size, USUAL_MIN_SIZE), min_size * volumes[sample].sum() // volumes.sum())
    centres = _discover(vectors[sample], volumes[sample], settings, least)
    if settings.clusters is None:
        centres = _with_rare_types(vectors, volumes, centres, settings, min_size)
    return file_without_small(vectors, volumes, centres, settings)


def _min_size(volumes: np.ndarray, settings: UtteranceSettings) -> int:
    return settings.min_size or int(np.clip(volumes.sum() // _FEWEST_TYPES, 1, USUAL_MIN_SIZE))


def file_without_small(
    vectors: np.ndarray, volumes: np.ndarray, centres: np.ndarray, settings: UtteranceSettings
) -> tuple[Rows, Filing]:
    """The centres that draw enough calls, and the filing under those."""
    min_size = _min_size(volumes, settings)
    floor = HOMELESS if settings.clusters is None else -1  # a given count has no room for "other"
    while True:  # dropping a type only adds to the others, so this runs at most twice
        filing = file_under(vectors, centres, floor=floor)
        large = np.bincount(filing.labels + 1, volumes, len(centres) + 1)[1:] >= min_size
        if large.all():
            return centres, filing
        centres = centres[large]


def _plain_cut(vectors: Rows, volumes: np.ndarray, settings: UtteranceSettings, min_size: int) -> np.ndarray:
    """The paper's: link every row, cut once, and leave small clusters in OTHER."""
    rows = np.repeat(np.arange(len(volumes)), volumes * (abs(vectors).sum(axis=1) > 0))
    labels = np.full(len(volumes), OTHER)
    if len(rows):
        tree = linkage(vectors[rows], settings.linkage, threshold=settings.threshold)
        merges = _given_cut(tree, np.ones(len(rows), int), settings, min_size)
        labels[rows] = cuts.after_merges(tree, merges)
    return cuts.without_small(labels, volumes, min_size)


def _given_cut(tree: np.ndarray, volumes: np.ndarray, settings: UtteranceSettings, min_size: int) -> int:
    if settings.threshold is not None:
        return cuts.merges_within(tree, settings.threshold)
    return cuts.merges_leaving(tree, volumes, settings.clusters or 1, min_size)


def _discover(
    vectors: np.ndarray, volumes: np.ndarray, settings: UtteranceSettings, min_size: int
) -> np.ndarray:
    """The centres of the types among these rows: smooth, link, cut, and join what has no gap between."""
    if not len(vectors):
        return vectors
    # What is said far more often than the rest gets a few copies, so that it can stand as a type alone.
    copies = 1 + np.log2(volumes / np.median(volumes) / _FAR_MORE).clip(0).astype(int)
    vectors, volumes = np.repeat(vectors, copies, axis=0), np.repeat(volumes / copies, copies)
    graph = _neighbours(vectors)
    tree = linkage(_smooth(vectors, graph), settings.linkage)
    volumes = volumes + 1e-9  # so that the copies' shares add up to the whole

    def centres_after(merges: int) -> np.ndarray:
        return cuts.centres(vectors, cuts.without_small(cuts.after_merges(tree, merges), volumes, min_size))

    def trial(merges: int) -> tuple[float, np.ndarray]:
        if not len(centres := centres_after(merges)):
            return -np.inf, centres
        labels = (vectors @ centres.T).argmax(axis=1)
        handicap = 0 if labels.any() else HOMELESS  # a lone type has no rival to lose against
        return cuts.separation(vectors, labels) - handicap, labels

    if settings.threshold is not None or settings.clusters is not None:
        return centres_after(_given_cut(tree, volumes, settings, min_size))
    trials = in_threads(trial, sorted({cuts.merges_within(tree, height) for height in _HEIGHTS}))
    _, labels = max(trials, key=lambda trial: trial[0])
    if not len(labels):
        return vectors[:0]
    joined = cuts.join_gapless(graph, cuts.by_vote(graph, labels), _NO_GAP)
    return cuts.centres(vectors, cuts.by_vote(graph, joined))


def _neighbours(vectors: np.ndarray) -> sparse.csr_array:
    """Each row's weights for its nearest rows, itself among them."""
    graph = nearest(vectors, vectors, _NEIGHBOURS)
    similarity = graph.data.reshape(len(vectors), -1)
    closest = np.sort(similarity, axis=1)[:, -2:][:, :1]  # the row itself is first
    weights = np.exp((np.minimum(similarity, closest) - closest) / _FALL) * (similarity > HOMELESS)
    graph.data = weights.ravel()
    return _ONE_WAY * graph + (1 - _ONE_WAY) * graph.minimum(graph.T)


def _smooth(vectors: np.ndarray, graph: sparse.csr_array) -> np.ndarray:
    """Each row mixed with its nearest neighbours, several times over, which draws each type together."""
    graph = graph.copy()
    # A vague utterance is near to many, and would draw their types together.
    graph.data /= np.sqrt(graph.sum(axis=0).clip(1e-6))[graph.indices]
    for _ in range(_SMOOTHINGS):
        vectors = unit_rows(graph @ vectors)
    return vectors


def _with_rare_types(
    vectors: np.ndarray, volumes: np.ndarray, centres: np.ndarray, settings: UtteranceSettings, min_size: int
) -> np.ndarray:
    """The centres, and those of any types that the sample missed, found among the rows that fit worst."""
    if len(volumes) <= SAMPLE:
        return centres
    similarity = file_under(vectors, centres).similarity
    usual, untried = np.median(similarity), np.count_nonzero(vectors, axis=1) > 0
    for _ in range(int(np.ceil(np.log2(len(volumes) / SAMPLE)))):
        order = np.argsort(similarity / np.sqrt(volumes), kind="stable")
        misfits = order[untried[order]][: min(_MISFITS, int(_MISFIT_SHARE * len(volumes)))]
        untried[misfits] = False
        found = _discover(vectors[misfits], volumes[misfits], settings, min_size)
        trial = file_under(vectors[misfits], found)
        fitting = np.bincount(
            trial.labels + 1, volumes[misfits] * (trial.similarity >= usual), len(found) + 1
        )
        unknown = (found @ centres.T).max(axis=1, initial=0) < _DISTINCT
        found = found[(fitting[1:] >= min_size) & unknown]
        similarity = np.maximum(similarity, file_under(vectors, found).similarity)
        centres = np.vstack([centres, found])
    return centres
