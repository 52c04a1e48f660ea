"""Learning what the owner's labels mean in this archive, from its speech and from any catalogued examples."""

from collections import defaultdict

import numpy as np
from scipy import sparse

from taxogen.arrays import nearest, unit_rows
from taxogen.passages.embedding import Passages
from taxogen.subjects.cues import Cue, Cues, parse_cues
from taxogen.subjects.labels import Labels
from taxogen.subjects.scheme import Scheme
from taxogen.subjects.tagging import PROVEN, Scale, Tagger, Tags, by_rarity, describe, measure, tag
from taxogen.terms.chosen import Terms

_HEADINGS_AT_ONCE = 500  # bounds memory
_LEAST_PASSAGES = 2  # that prove a subject; one alone is a passing remark, except in a tiny archive
_TINY = 100  # passages
_HALF_SURE_PASSAGES = 2  # a subject that this few passages prove has its scores halved
_RECORDINGS_PER_PASSAGE = 2  # the most that a subject gets, for each passage that proves it
_NEAR_TERMS = 0.75  # times the square root of the archive's terms become cues for each subject: 40 of 3,000
_LEAST_NEAR = 0.3  # their least cosine with it
_NEAR_WEIGHT = 0.6  # times the square of that cosine
_NEAR_PROOF = 0.25  # unless a subject has no other cue that is said
_EMPTY_RECORDINGS = 2  # imagined, so that the recordings of a very small archive have others to differ from

# Learning from the catalogue. These were chosen with a fifth of each benchmark archive catalogued.
_RIDGE = 3
_TAUGHT_WEIGHT = 2
_USE_WEIGHT = 0.8  # of the logarithm of how often the cataloguers use a subject
_USUAL_USES = 2  # added to each subject's count of uses
_LEAST_VARIANCE = 0.01  # of whether a recording has a subject


def learn_subjects(
    scheme: Scheme, labels: Labels, passages: Passages, terms: Terms
) -> tuple[Scheme, Cues, Tagger]:
    """The subjects that some recording is about, with those above them; their cues; and their tagger."""
    listed = labels.cues(scheme)
    vectors, support = _describe_labels(parse_cues(listed, passages.language), passages)
    given = [heading for headings in scheme.catalogued.values() for heading in headings]
    recordings, examples = _examples(scheme, passages)
    unsaid = np.flatnonzero((support == 0) & (examples.sum(axis=0) > 0))  # known by their examples alone
    vectors[unsaid], support[unsaid] = (
        unit_rows(examples[:, unsaid].T @ recordings),
        examples.sum(axis=0)[unsaid],
    )

    kept = scheme.with_ancestors([*np.flatnonzero(support).tolist(), *given])
    scheme, vectors, support = scheme.only(kept), vectors[kept], support[kept]
    near = _near_terms(vectors, np.where(np.isin(kept, unsaid), 1, _NEAR_PROOF), terms, passages)
    # Every term is a cue, if only of no subject: a topic fits by the share of its words that are a subject's.
    background = dict.fromkeys(terms.names, Cue(0, 0))
    cues = parse_cues(
        [*(more | listed[at] for at, more in zip(kept, near, strict=True)), background], passages.language
    )
    cues = cues.of(slice(len(kept)))
    said = cues.said_in(passages.corpus, passages.noise.muted)
    tagger = Tagger(by_rarity(cues, said), vectors, catalogued=scheme.catalogued)
    doubt = _HALF_SURE_PASSAGES * min(passages.corpus.passage_count / _TINY, 1)
    scale = _standard_scale(tagger, support / (support + doubt), passages, said)
    if len(recordings):
        scale = _taught(scale, recordings, examples[:, kept])

    tags = tag(tagger._replace(scale=scale), passages, said)
    scale = scale._replace(least=_least_scores(tags, support, examples[:, kept].sum(axis=0)))
    tags = tag(tagger._replace(scale=scale), passages, said)
    used = [found.heading for tagged in tags.values() for found in tagged.best]
    kept = scheme.with_ancestors([*used, *(at for some in scheme.catalogued.values() for at in some)])
    scheme, scale = scheme.only(kept), Scale(*(column[kept] for column in scale))
    return scheme, cues.of(kept), Tagger(tagger.cues.of(kept), vectors[kept], scale, scheme.catalogued)


def _describe_labels(cues: Cues, passages: Passages) -> tuple[np.ndarray, np.ndarray]:
    """Each subject's vector, and the number of passages that prove it. Both are zero if too few do."""
    said = cues.said_in(passages.corpus, passages.noise.muted)
    cues, vectors, counts = by_rarity(cues, said), [], []
    for first in range(0, cues.weights.shape[0], _HEADINGS_AT_ONCE):
        some = cues.of(slice(first, first + _HEADINGS_AT_ONCE))
        proven = (some.proofs @ said) >= PROVEN
        vectors.append(describe((some.weights @ said).multiply(proven).tocsr(), passages))
        counts.append(proven.sum(axis=1))
    support = np.concatenate(counts)
    support *= support >= (_LEAST_PASSAGES if passages.corpus.passage_count > _TINY else 1)
    return np.concatenate(vectors) * (support > 0)[:, None], support


def _near_terms(
    vectors: np.ndarray, proofs: np.ndarray, terms: Terms, passages: Passages
) -> list[dict[str, Cue]]:
    """For each subject, the archive's terms that are nearest to it, as cues."""
    if not terms.names:
        return [{} for _ in vectors]
    width = round(_NEAR_TERMS * len(terms.names) ** 0.5)
    near = nearest(vectors, unit_rows(terms.said.sign() @ passages.context.passages), width)
    return [
        {
            terms.names[term]: Cue(_NEAR_WEIGHT * cosine**2, proof)
            for term, cosine in zip(row.tolist(), cosines.tolist(), strict=True)
            if cosine >= _LEAST_NEAR
        }
        for proof, row, cosines in zip(
            proofs.tolist(), near.indices.reshape(-1, width), near.data.reshape(-1, width), strict=True
        )
    ]


def _standard_scale(
    tagger: Tagger, sureness: np.ndarray, passages: Passages, said: sparse.csr_array
) -> Scale:
    """Likeness and the rate of cues are each standardised over the recordings, and so is their sum."""
    sums = np.zeros((5, len(sureness)))
    for _, vectors, rates, _ in measure(
        tagger.cues, passages, said.T.tocsr(), passages.corpus.in_recordings()
    ):
        likeness = vectors @ tagger.vectors.T
        sums += [part.sum(axis=0) for part in (likeness, rates, likeness**2, rates**2, likeness * rates)]
    moments = sums / (passages.corpus.recording_count + _EMPTY_RECORDINGS)
    means = moments[:2]
    deviations = np.sqrt((moments[2:4] - means**2).clip(1e-12))
    correlation = ((moments[4] - means.prod(axis=0)) / deviations.prod(axis=0)).clip(0, 1)
    factors = sureness / deviations / np.sqrt(2 + 2 * correlation)
    parts = (
        tagger.vectors * factors[0][:, None],
        factors[1],
        -(factors * means).sum(axis=0),
        np.zeros(len(sureness)),
    )
    return Scale(*(part.astype(np.float32) for part in parts))


def _least_scores(tags: dict[str, Tags], support: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Every subject has its nearest recordings, but one that is seldom spoken of gets only a few of them."""
    scores = defaultdict(list)
    for tagged in tags.values():
        for found in [] if tagged.is_catalogued else tagged.best:
            scores[found.heading].append(found.score)
    least = np.zeros(len(support), np.float32)
    for heading, some in scores.items():
        if not uses[heading] and len(some) > (most := _RECORDINGS_PER_PASSAGE * int(support[heading])):
            least[heading] = sum(sorted(some, reverse=True)[most - 1 : most + 1]) / 2
    return least


def _examples(scheme: Scheme, passages: Passages) -> tuple[np.ndarray, sparse.csr_array]:
    """The catalogued recordings' vectors, and a row for each with a 1 for each of its subjects."""
    given = {
        at: scheme.catalogued[r.id] for at, r in enumerate(passages.recordings) if r.id in scheme.catalogued
    }
    rows = [row for row, headings in enumerate(given.values()) for _ in headings]
    columns = [heading for headings in given.values() for heading in headings]
    examples = sparse.csr_array(
        (np.ones(len(rows), np.float32), (rows, columns)), shape=(len(given), len(scheme.headings))
    )
    holdings = passages.corpus.in_recordings().T.tocsr()[list(given)]
    return unit_rows(holdings @ passages.context.passages), examples


def _taught(scale: Scale, recordings: np.ndarray, examples: sparse.csr_array) -> Scale:
    """Add a ridge regression on the examples, and favour the subjects that the cataloguers use most."""
    centre, uses = recordings.mean(axis=0), examples.sum(axis=0)
    centred = recordings - centre
    gram = centred.T @ centred + _RIDGE * np.eye(len(centre), dtype=np.float32)
    slopes = np.linalg.solve(gram, (examples.T @ centred).T).T
    slopes *= _TAUGHT_WEIGHT / np.sqrt(uses / len(recordings) + _LEAST_VARIANCE)[:, None]
    favour = _USE_WEIGHT * np.log((uses + _USUAL_USES) / (uses.mean() + _USUAL_USES))
    return Scale(scale.vectors + slopes, scale.rates, scale.offsets - slopes @ centre + favour, scale.least)
