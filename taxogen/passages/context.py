"""What surrounds a passage: its story and its recording, each drawn towards others like it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import unit_rows
from taxogen.corpus.keys import Table
from taxogen.corpus.tokenised import Corpus, one_hot
from taxogen.language.lexicon import Kind
from taxogen.passages.smoothing import Landmarks, smooth
from taxogen.passages.tfidf import commonest, count, inverse_frequency, list_ngrams, weigh

# The mean cosine between one recording's stories is below the first in a news bulletin, and above the second
# in a talk on one subject.
_MISCELLANY, _ONE_SUBJECT = 0.05, 0.2
_LANDMARKS = 5_000  # smoothing compares every pair of these, so its cost is bounded
_FEATURES = 60_000  # n-grams by which short texts are compared, which bounds memory

# The rest were chosen by recording F-measure on the benchmark archives.
_NEIGHBOURS, _NEIGHBOURS_OF_BRIEF = 6, 11  # the less each text says, the more neighbours it needs
_BRIEF = 2  # passages in the median text
_SHORT_RECORDING, _SHORT_STORY = 24, 4  # passages. Such texts are also placed by shared wording,
_ENOUGH_SHORT = 50  # if there are this many of them.
_OWN_WORDS = 0.7  # the weight of a short text's own vector, beside where its wording places it
_LEAST_AGREEMENT, _AGREEMENT_POWER = 0.02, 0.7  # turn an n-gram's agreement into its weight


class Texts(NamedTuple):
    """Stories, or recordings, with a row for each in every array but the first."""

    members: sparse.csr_array  # a row for each passage, with a 1 in its text's column
    vectors: np.ndarray  # unit rows, as is the next
    smoothed: np.ndarray
    likeness: np.ndarray  # the mean cosine between its passages
    weights: np.ndarray  # its share in a passage's context; a story's and its recording's add up to 1


class ContextModel(NamedTuple):
    stories: Landmarks
    recordings: Landmarks


class Context(NamedTuple):
    passages: np.ndarray  # unit rows
    stories: Texts
    recordings: Texts


def put_in_context(
    corpus: Corpus, muted: np.ndarray, passages: np.ndarray, model: ContextModel | None = None
) -> tuple[Context, ContextModel]:
    """Without a `model`, the stories and the recordings are each smoothed among themselves."""
    recordings, by_recording = _place(
        corpus, muted, passages, corpus.in_recordings(), _SHORT_RECORDING, model and model.recordings
    )
    stories, by_story = recordings, by_recording
    if corpus.story_count > corpus.recording_count:
        stories, by_story = _place(
            corpus, muted, passages, corpus.in_stories(), _SHORT_STORY, model and model.stories
        )
    # A recording weighs more the more alike its stories are. Each story has the rest of the weight.
    sums = corpus.in_stories().T @ passages
    likeness = _mean_cosines(one_hot(corpus.story_recordings, corpus.recording_count), sums)
    focus = np.clip((likeness - _MISCELLANY) / (_ONE_SUBJECT - _MISCELLANY), 0, 1)
    context = Context(
        passages,
        stories._replace(weights=1 - focus[corpus.story_recordings]),
        recordings._replace(weights=focus),
    )
    return context, ContextModel(by_story, by_recording)


def _mean_cosines(members: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
    """For each column of `members`, the mean cosine between its rows, weighted by their lengths.

    It is 1 where there is no pair.
    """
    squares = np.einsum("ij,ij->i", rows, rows)
    sums, own = members.T @ rows, members.T @ squares
    pairs = np.maximum((members.T @ np.sqrt(squares)) ** 2 - own, 1e-9)
    return np.where(members.T @ np.sign(squares) > 1, (np.einsum("ij,ij->i", sums, sums) - own) / pairs, 1)


def _place(
    corpus: Corpus,
    muted: np.ndarray,
    passages: np.ndarray,
    members: sparse.csr_array,
    short_length: int,
    landmarks: Landmarks | None,
) -> tuple[Texts, Landmarks]:
    vectors, smoothed = unit_rows(members.T @ passages), None
    if landmarks is None:
        lengths = members.T @ passages.any(axis=1).astype(np.float32)
        chosen = np.arange(0, len(vectors), 1 + len(vectors) // _LANDMARKS)
        plain, refined = vectors[chosen], vectors[chosen]
        neighbours = _NEIGHBOURS_OF_BRIEF if np.median(lengths) <= _BRIEF else _NEIGHBOURS
        short = (lengths[chosen] > 0) & (lengths[chosen] <= short_length)
        if short.sum() >= _ENOUGH_SHORT:
            places = smooth(plain, neighbours)[short]
            elsewhere = _by_shared_wording(corpus, muted, members[:, chosen[short]], places)
            refined[short] = unit_rows(elsewhere + _OWN_WORDS * plain[short])
        landmarks = Landmarks(plain, smooth(refined, neighbours))
        if len(chosen) == len(vectors):
            vectors, smoothed = refined, landmarks.smoothed
    if smoothed is None:
        smoothed = landmarks.smooth(vectors)
    likeness = _mean_cosines(members, passages)
    return Texts(members, vectors, smoothed, likeness, np.ones_like(likeness)), landmarks


def _by_shared_wording(
    corpus: Corpus, muted: np.ndarray, members: sparse.csr_array, places: np.ndarray
) -> np.ndarray:
    """For each text, the mean place of the other texts that use its words.

    A short text has too few good words to be placed by them alone. Here any word or pair counts, a number or
    a misheard one too, for as much as the places of the texts that have it agree.
    """
    passages = np.flatnonzero(np.diff(members.indptr))
    ngrams = list_ngrams(corpus, (corpus.kinds != Kind.BREAK) & ~muted, passages)
    counts = (members[passages].T @ count(ngrams, Table(commonest(ngrams, 2, _FEATURES)))).tocsr()
    holders = np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float32)
    sums = counts.sign().T @ places
    agreement = (np.einsum("ij,ij->i", sums, sums) - holders).clip(0) / np.maximum(holders * (holders - 1), 1)
    worth = (holders > 1) * (agreement + _LEAST_AGREEMENT) ** _AGREEMENT_POWER / np.maximum(holders, 1)
    weights = (weigh(counts, inverse_frequency(counts)) * worth).tocsr()
    others = unit_rows(weights @ sums - weights.sum(axis=1)[:, None] * places)
    return unit_rows(others - np.outer(others.any(axis=1), others.mean(axis=0)))
