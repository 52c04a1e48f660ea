"""Many recordings as one array of tokens, cut into stories and passages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from scipy import sparse

from taxogen.arrays import by_rows, count_runs, offsets, owners, spans
from taxogen.corpus.shard import Shard
from taxogen.language.languages import Language
from taxogen.language.lexicon import Kind, Lexicon
from taxogen.language.tokens import Tokens, join_tokens, tokenise

TOKENS_AT_ONCE = 150_000  # few enough to stay in the processor's cache
_INDEX_BITS = 4  # the passage of every 16th token is kept
_PASSAGE_WORDS = 130  # about a minute of speech
_PASSAGE_CHARACTERS = 220  # the same in Chinese
_CASELESS = 0.001  # with a smaller share of capitals inside sentences, a recogniser does not mark names
_LONG_RECORDING = 20  # passages. One this long has an opening and a close, each of a twentieth of it.


@dataclass(frozen=True)
class Corpus:
    lexicon: Lexicon
    tokens: np.ndarray  # indexes into the lexicon
    segment_starts: np.ndarray  # in tokens
    recording_segments: np.ndarray  # each recording's first segment, and the end of the last
    passage_segments: np.ndarray  # likewise. A passage is about a minute of one story
    story_starts: np.ndarray | None = None  # in segments. Until it is split, a recording is one story

    @property
    def passage_count(self) -> int:
        return len(self.passage_segments) - 1

    @property
    def recording_count(self) -> int:
        return len(self.recording_segments) - 1

    @property
    def story_count(self) -> int:
        return len(self.story_segments) - 1

    @cached_property
    def story_segments(self) -> np.ndarray:
        """Each story's first segment, and the end of the last. Adverts count as stories here."""
        if self.story_starts is None:
            return self.recording_segments
        return np.append(self.story_starts, len(self.segment_starts) - 1)

    def with_stories(self, starts: np.ndarray) -> "Corpus":
        """The corpus with stories that start at these segments, and passages that keep within them."""
        edges = np.append(starts, len(self.segment_starts) - 1)
        passages = _cut_passages(self.segment_starts, edges, self.lexicon.language)
        return replace(self, passage_segments=passages, story_starts=starts)

    def per_token(self, values: np.ndarray) -> np.ndarray:
        """Each token's value, given each form's."""
        return by_rows(lambda run: values.take(self.tokens[run]), len(self.tokens), TOKENS_AT_ONCE)

    def places_of(self, forms: np.ndarray) -> np.ndarray:
        """Where the flagged forms are said."""
        return np.flatnonzero(self.per_token(forms)) if forms.any() else np.zeros(0, np.intp)

    @cached_property
    def kinds(self) -> np.ndarray:
        return self.per_token(self.lexicon.kinds)

    @cached_property
    def form_counts(self) -> np.ndarray:
        counts = np.zeros(len(self.lexicon.forms), np.int64)
        np.add.at(counts, self.tokens, 1)  # bincount would first copy the tokens, at twice their size
        return counts

    @cached_property
    def passage_starts(self) -> np.ndarray:
        """Each passage's first token, and the end of the last."""
        return self.segment_starts[self.passage_segments]

    def passage_at(self, places: np.ndarray) -> np.ndarray:
        """The passage that holds each of these tokens."""
        index, ends = self._passage_index, self.passage_starts[1:]

        def look_up(run: slice) -> np.ndarray:
            some = places[run]
            passages = index.take(some >> _INDEX_BITS)
            beyond = np.flatnonzero(ends.take(passages) <= some)
            passages[beyond] = np.searchsorted(ends, some[beyond], side="right")
            return passages

        return by_rows(look_up, len(places), TOKENS_AT_ONCE)

    @cached_property
    def _passage_index(self) -> np.ndarray:
        return owners(-(-self.passage_starts >> _INDEX_BITS))

    def in_passages(self, flags: np.ndarray) -> np.ndarray:
        """For each token: its passage is flagged."""
        return np.repeat(flags, np.diff(self.passage_starts))

    @cached_property
    def recording_of(self) -> np.ndarray:
        """Each passage's recording."""
        return _holders(self.recording_segments, self.passage_segments)

    @cached_property
    def story_of(self) -> np.ndarray:
        """Each passage's story."""
        return _holders(self.story_segments, self.passage_segments)

    @cached_property
    def story_recordings(self) -> np.ndarray:
        """Each story's recording."""
        return _holders(self.recording_segments, self.story_segments)

    @cached_property
    def passage_counts(self) -> np.ndarray:
        """Each recording's number of passages."""
        return np.bincount(self.recording_of, minlength=self.recording_count)

    @cached_property
    def is_long(self) -> np.ndarray:
        """For each recording: it has room for an opening, a close and asides."""
        return self.passage_counts >= _LONG_RECORDING

    @cached_property
    def at_edge(self) -> np.ndarray:
        """For each passage: it opens or closes a long recording."""
        place = np.arange(self.passage_count) - offsets(self.passage_counts)[self.recording_of]
        length = self.passage_counts[self.recording_of]
        return self.is_long[self.recording_of] & (
            np.minimum(place, length - 1 - place) < 1 + length // _LONG_RECORDING
        )

    def in_recordings(self) -> sparse.csr_array:
        """A row for each passage, with a 1 in its recording's column."""
        return one_hot(self.recording_of, self.recording_count)

    def in_stories(self) -> sparse.csr_array:
        """A row for each passage, with a 1 in its story's column."""
        return one_hot(self.story_of, self.story_count)

    def by_passage(self, flags: np.ndarray) -> np.ndarray:
        """How many of each passage's tokens are flagged."""
        return count_runs(flags, self.passage_starts)

    @cached_property
    def opens_sentence(self) -> np.ndarray:
        """For each token: a capital there may be due to its place alone."""
        stops = self.lexicon.kinds == Kind.BREAK
        opens = np.roll(self.per_token(stops & ~self.lexicon.among({",", "，"})), 1)
        opens[self.segment_starts[self.segment_starts < len(opens)]] = True
        return opens

    @cached_property
    def is_name(self) -> np.ndarray:
        """For each token: it has a capital where none was needed."""
        capital = self.lexicon.capitals & (not self.is_upper_case)
        capital[capital] = [word.partition("'")[0] != "i" for word in compress(self.lexicon.words, capital)]
        return self.per_token(capital) & ~self.opens_sentence

    @cached_property
    def is_caseless(self) -> bool:
        """The transcripts do not show which words are names."""
        return bool(np.count_nonzero(self.is_name) <= _CASELESS * len(self.tokens))

    @cached_property
    def is_upper_case(self) -> bool:
        """Some recognisers write nothing but capitals."""
        counts, stops = self.form_counts, np.flatnonzero(self.lexicon.kinds == Kind.STOP)
        upper = np.array([self.lexicon.forms[form].isupper() for form in stops], bool)
        return bool(counts[stops[upper]].sum() > counts[stops].sum() / 2)


def one_hot(columns: np.ndarray, width: int) -> sparse.csr_array:
    """A row for each of `columns`, with a 1 there."""
    starts = np.arange(len(columns) + 1, dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(columns), width))


def _holders(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
    """The outer run that holds each inner one, given the edges of both."""
    return np.searchsorted(outer, inner[:-1], side="right").astype(np.int32) - 1


def load_corpus(shards: Sequence[Shard], chosen: Collection[str], language: Language) -> Corpus:
    """The chosen recordings, in the shards' order."""
    parts = (
        _only(shard.tokens(), np.repeat([id in chosen for id in shard.ids], shard.segment_counts))
        for shard in shards
    )
    counts = [summary.segments for shard in shards for summary in shard.summaries if summary.id in chosen]
    return make_corpus(join_tokens(parts), offsets(counts), language)


def text_corpus(texts: Sequence[str], language: Language) -> Corpus:
    """Each text as a recording of one passage."""
    tokens, each = tokenise(texts), np.arange(len(texts) + 1)
    return Corpus(Lexicon(tokens.forms, language), tokens.ids, tokens.starts, each, each)


def extend_corpus(corpus: Corpus, texts: Sequence[str]) -> Corpus:
    """The corpus, followed by each text as a recording of one passage."""
    tokens = join_tokens(
        [Tokens(corpus.lexicon.forms, corpus.tokens, corpus.segment_starts), tokenise(texts)]
    )
    added = len(corpus.segment_starts) + np.arange(len(texts))
    return Corpus(
        Lexicon(tokens.forms, corpus.lexicon.language),
        tokens.ids,
        tokens.starts,
        np.append(corpus.recording_segments, added),
        np.append(corpus.passage_segments, added),
    )


def make_corpus(tokens: Tokens, recording_segments: np.ndarray, language: Language) -> Corpus:
    passages = _cut_passages(tokens.starts, recording_segments, language)
    return Corpus(Lexicon(tokens.forms, language), tokens.ids, tokens.starts, recording_segments, passages)


def _only(tokens: Tokens, kept: np.ndarray) -> Tokens:
    if kept.all():
        return tokens
    lengths = np.diff(tokens.starts)[kept]
    ids = tokens.ids[spans(tokens.starts[:-1][kept], lengths)]
    said = np.bincount(ids, minlength=len(tokens.forms)) > 0
    return Tokens(list(compress(tokens.forms, said)), (np.cumsum(said) - 1)[ids], offsets(lengths))


def _cut_passages(segment_starts: np.ndarray, story_segments: np.ndarray, language: Language) -> np.ndarray:
    """Split each story evenly. A segment goes to the passage that holds its middle."""
    size = _PASSAGE_CHARACTERS if language.unspaced else _PASSAGE_WORDS
    owner = owners(story_segments)
    begins = segment_starts[story_segments]
    lengths = np.maximum(np.diff(begins), 1)
    pieces = np.maximum(np.round(lengths / size), 1)
    middles = (segment_starts[:-1] + segment_starts[1:]) / 2 - begins[owner]
    piece = np.minimum(middles * (pieces / lengths)[owner], pieces[owner] - 1).astype(int)
    new = (np.diff(owner, prepend=-1) != 0) | (np.diff(piece, prepend=-1) != 0)
    return np.append(np.flatnonzero(new), len(owner))
