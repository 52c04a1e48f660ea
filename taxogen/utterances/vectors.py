"""Utterances as unit vectors: the paper's stems, weighted words, or a sentence encoder's reading."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import Rows, owners, tally, unit_rows
from taxogen.corpus.keys import find, ngram_keys
from taxogen.errors import ConfigError
from taxogen.features.encoder import Encoder, Pieces
from taxogen.language.languages import Language
from taxogen.language.lexicon import Kind, Lexicon
from taxogen.language.tokens import Tokens, tokenise
from taxogen.passages.svd import Space, main_axes
from taxogen.passages.tfidf import inverse_frequency, weigh

Fitted = dict[str, np.ndarray]

_MOST_FEATURES = 16_000  # bounds the model that a site carries
_FEW_TEXTS = 50  # below this, even a word that is said once is a feature
_FITTED_TEXTS = 25_000  # more would hardly move the axes
_NEW_WORDS = 64  # the most that a later file may add, each as an axis of its own
_WORDS_SHARE = 0.12  # the word vector's share beside the encoder's, to part requests that it finds alike
_CENTRING = 0.5  # the share of the mean vector that is taken off; the rest still shows how alike types are
_FEW_ROWS = 10  # added to the count of rows in a mean, so that centring leaves a tiny file its meaning
_COMMONNESS = 10  # a word piece that is in one text in this many has half its weight
_FUNCTION_WEIGHT = 1.5  # in context, a function word's vector has the request and few of its details
_HALVING_WORDS = 3  # after this many content words, a word has half the weight of the first
_SLIGHT = 0.5  # the weight of a function word or a pair among word features
_ROWS_AT_ONCE = 8192
_PADDING = 0  # a word piece that is in no text


class _Words(NamedTuple):
    """Every occurrence of a feature."""

    keys: np.ndarray
    texts: np.ndarray
    weights: np.ndarray


class Vectoriser:
    """Turns texts into vectors. What it has learned is in `fitted`, as hashes and statistics.

    A word can be guessed from its hash, so `fitted` is published only after `less_private`.
    """

    def __init__(
        self, language: Language, encoder: Encoder | None, refine: bool, fitted: Fitted | None = None
    ) -> None:
        self.language, self.encoder, self.refine = language, encoder, refine
        self.fitted = fitted or {}

    def learn(self, texts: Sequence[str]) -> None:
        tokens = tokenise(texts)
        if self.refine:
            self.fitted = _learn_space(_stems_and_pairs(tokens, self.language), len(texts))
        elif not self.encoder:
            self.fitted = {"features": np.unique(_content_stems(tokens, self.language)[0])}
        if self.refine and self.encoder:
            self.fitted["salience"] = _salience(self.encoder.split(texts), len(self.encoder.vocabulary))

    def with_words_of(self, texts: Sequence[str]) -> "Vectoriser":
        """One that also knows these texts' commonest new words. Its vectors have a column more for each."""
        if self.encoder:  # it knows all words already
            return self
        stems, times = np.unique(_content_stems(tokenise(texts), self.language)[0], return_counts=True)
        ranked = np.argsort(-times, kind="stable")
        new = ranked[~np.isin(stems[ranked], self.fitted["features"])][:_NEW_WORDS]
        fitted = self.fitted | {"features": np.append(self.fitted["features"], stems[new])}
        if self.refine:
            axes, weights = fitted["axes"], fitted["weights"]
            length = np.linalg.norm(axes.astype(np.float32), axis=1).max(initial=0) or 1
            fitted["axes"] = np.pad(axes, (0, len(new)))
            fitted["axes"][len(axes) :, axes.shape[1] :] = length * np.eye(len(new))
            usual = np.median(weights) if len(weights) else 1
            fitted["weights"] = np.pad(weights, (0, len(new)), constant_values=usual)
            fitted["centre"] = np.pad(fitted["centre"], (0, len(new)))
        return Vectoriser(self.language, None, self.refine, fitted)

    def __call__(self, texts: Sequence[str]) -> Rows:
        if not self.refine and self.encoder:
            pieces = self.encoder.split(texts)
            return unit_rows(self.encoder.encode(pieces, np.ones(len(pieces.ids), np.float32)))
        if not self.refine:
            return self._stems(tokenise(texts))
        if not self.encoder:
            return self._words(tokenise(texts))
        sentences, words = self._sentences(texts, self.encoder), self._words(tokenise(texts))
        return unit_rows(np.hstack([sentences * (1 - _WORDS_SHARE) ** 0.5, words * _WORDS_SHARE**0.5]))

    def less_private(self, centres: Rows, texts: Sequence[str]) -> tuple[Fitted, Rows]:
        """`fitted` and the centres, less their entries for any word that is not in these public texts."""
        fitted = dict(self.fitted)
        if "features" in fitted:
            public = _stems_and_pairs(tokenise(texts), self.language).keys
            kept = np.flatnonzero(np.isin(fitted["features"], public))
            fitted |= {name: fitted[name][kept] for name in ("features", "weights", "axes") if name in fitted}
            centres = centres if self.refine else centres[:, kept]
        if self.encoder and "salience" in fitted:
            used = np.isin(np.arange(len(fitted["salience"])), self.encoder.split(texts).ids)
            fitted["salience"] = np.where(used, fitted["salience"], fitted["salience"][_PADDING])
        return fitted, centres

    def _stems(self, tokens: Tokens) -> sparse.csr_array:
        """The paper's features: stems, present or absent, less noise words."""
        keys, texts = _content_stems(tokens, self.language)
        distinct, columns = np.unique(keys, return_inverse=True)
        known = self.fitted["features"]
        rows = tally(texts, columns, (len(tokens.starts) - 1, len(distinct))).astype(float)
        lengths = np.diff(rows.indptr)
        rows.data = np.repeat(lengths, lengths) ** -0.5
        places = find(known, distinct)
        return rows @ tally(np.flatnonzero(places >= 0), places[places >= 0], (len(distinct), len(known)))

    def _words(self, tokens: Tokens) -> np.ndarray:
        """Tf-idf over stems and pairs of stems, reduced to its main directions and centred."""
        count = len(tokens.starts) - 1
        words = _stems_and_pairs(tokens, self.language)
        features, weights, axes, centre = (
            self.fitted[name] for name in ("features", "weights", "axes", "centre")
        )
        space = Space(features, weights, axes.astype(np.float32), centre)
        present = _presence(words, space.features, count)
        vectors = np.empty((count, space.axes.shape[1]), np.float32)
        for start in range(0, count, _ROWS_AT_ONCE):
            vectors[start : start + _ROWS_AT_ONCE] = space.project(present[start : start + _ROWS_AT_ONCE])
        return vectors

    def _sentences(self, texts: Sequence[str], encoder: Encoder) -> np.ndarray:
        """The encoder's vectors, weighted towards the request and centred."""
        pieces = encoder.split(texts)
        if len(self.fitted["salience"]) != len(encoder.vocabulary):
            raise ConfigError("These call types were made with another encoder. Give the same --model.")
        weights = self.fitted["salience"][pieces.ids] * _prominence(pieces, encoder, self.language)
        vectors = unit_rows(encoder.encode(pieces, weights.astype(np.float32)))
        vectors -= self.fitted.setdefault("sentence_centre", _CENTRING * _common_ground(vectors))
        return unit_rows(vectors)


def _common_ground(vectors: np.ndarray) -> np.ndarray:
    return vectors.sum(axis=0) / (len(vectors) + _FEW_ROWS)


def _occurrences(tokens: Tokens, language: Language) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's stem key, text and kind."""
    lexicon = Lexicon(tokens.forms, language)
    kinds = lexicon.kinds[tokens.ids]
    words = kinds != Kind.BREAK
    return lexicon.stem_keys[tokens.ids[words]], owners(tokens.starts)[words], kinds[words]


def _content_stems(tokens: Tokens, language: Language) -> tuple[np.ndarray, np.ndarray]:
    keys, texts, kinds = _occurrences(tokens, language)
    return keys[kinds == Kind.CONTENT], texts[kinds == Kind.CONTENT]


def _stems_and_pairs(tokens: Tokens, language: Language) -> _Words:
    """Function words tell a question from an order, so they stay, with less weight. So do pairs."""
    keys, texts, kinds = _occurrences(tokens, language)
    weights = np.where(kinds == Kind.CONTENT, 1, _SLIGHT).astype(np.float32)
    paired = texts[:-1] == texts[1:]
    pair_weights = np.maximum(weights[:-1], weights[1:])[paired] * (1 if language.unspaced else _SLIGHT)
    return _Words(
        np.concatenate([keys, ngram_keys(keys, 2)[paired]]),
        np.concatenate([texts, texts[1:][paired]]),
        np.concatenate([weights, pair_weights]),
    )


def _presence(words: _Words, features: np.ndarray, count: int) -> sparse.csr_array:
    columns = find(features, words.keys)
    return tally(words.texts[columns >= 0], columns[columns >= 0], (count, len(features))).sign()


def _learn_space(words: _Words, count: int) -> Fitted:
    keys, first, times = np.unique(words.keys, return_index=True, return_counts=True)
    best = np.argsort(-times, kind="stable")[:_MOST_FEATURES]
    best = best[times[best] >= (1 if count < _FEW_TEXTS else 2)]
    present = _presence(words, keys[best], count)
    # Damped, since the rarest words of a request are its details.
    weights = np.sqrt(inverse_frequency(present) + 0.01) * words.weights[first[best]]
    rows = weigh(present[:_FITTED_TEXTS], weights)
    axes = main_axes(rows)
    centre = _common_ground(unit_rows(rows @ axes))
    return {"features": keys[best], "weights": weights, "axes": axes.astype(np.float16), "centre": centre}


def _salience(pieces: Pieces, size: int) -> np.ndarray:
    """A weight for each of the vocabulary: low for a piece that is in most texts, or in only one."""
    count = len(pieces.starts) - 1
    holders = np.bincount(tally(owners(pieces.starts), pieces.ids, (count, size)).indices, minlength=size)
    holders = holders.clip(1)
    return (holders / (holders + 1) / (1 + _COMMONNESS * holders / (count + _FEW_ROWS))).astype(np.float16)


def _prominence(pieces: Pieces, encoder: Encoder, language: Language) -> np.ndarray:
    """A weight for each piece. Callers give the request first and its details after."""
    used, numbers = np.unique(pieces.ids, return_inverse=True)

    def marked(test: Callable[[str], bool]) -> np.ndarray:
        return np.array([test(encoder.vocabulary[piece]) for piece in used.tolist()])[numbers]

    word = marked(lambda piece: piece[-1:].isalnum())
    function = marked(lambda piece: len(piece) == 1 or piece in language.stop_words or piece[-1:].isdigit())
    said = np.cumsum(word & ~function & ~marked(lambda piece: piece.startswith("##")))
    earlier = (said - said[pieces.starts[:-1]][owners(pieces.starts)] - 1).clip(0)
    return np.where(word, np.where(function, _FUNCTION_WEIGHT, 1), 1e-4) / (1 + earlier / _HALVING_WORDS)
