"""Speech that is no topic, found by its shape: sound markers, recognition loops and boilerplate.

Boilerplate passages are those that recur across recordings: intros, sponsor reads, scripts and notices.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taxogen.arrays import by_rows, spans
from taxogen.corpus.keys import Groups, find, group, ngram_keys
from taxogen.corpus.mentions import find_mentions, parse_wordings
from taxogen.corpus.tokenised import TOKENS_AT_ONCE, Corpus
from taxogen.language.languages import language_for
from taxogen.language.lexicon import Kind, Lexicon

# Lengths are in content words. A Chinese word counts as two characters.
_SHINGLE = 4  # so many in a row are seldom shared by chance
_REACH = 8  # how far either side the density of repeats is judged
_DENSE = 0.55  # the share of that window which must be repeated
_LOOP_PERIOD = 40  # a recogniser loops within its window of some 30 seconds
_LOOP_LENGTH = 4  # shingles; a speaker who restarts a sentence repeats fewer
_REPORTED_LOOP = 12
_SHARED_RECORDINGS = 3  # two may share a quotation
_STANDING_RECORDINGS = 5  # news is stale before so many bulletins have repeated it
_STORY_LENGTH = 25  # a shorter repeat is a notice or a slogan
_MARKER_TOKENS = 6
_READ_LENGTH, _LONGEST_READ = 20, 150  # of an announced sponsor's message
_SPONSOR_REACH = 4  # from the announcement to the sponsor's name
_SPONSOR_GAP = 50  # the message goes on while the name returns within this

# A stem's score is 100 times the log of how much it favours boilerplate. Chosen on podcasts.
_NEUTRAL_SCORE = -30  # of any other stem
_BOILERPLATE_SCORE = 35  # the mean over a window that is reworded boilerplate
_USUAL_IN_REPEATS, _USUAL_AT_ENDS = 0.1, 0.16  # the shares of a stem's uses that point neither way


class Boilerplate(NamedTuple):
    """What the archive's boilerplate is made of."""

    shingles: np.ndarray
    stems: np.ndarray
    scores: np.ndarray  # in hundredths: how far each stem points to boilerplate


class Noise(NamedTuple):
    muted: np.ndarray  # for each token: it is no evidence of a topic
    boilerplate: np.ndarray  # for each token: it is in boilerplate
    repeated: np.ndarray  # likewise, but the first copy is flagged too
    looping: list[int]  # recordings with a long loop

    def at(self, tokens: np.ndarray) -> "Noise":
        return Noise(self.muted[tokens], self.boilerplate[tokens], self.repeated[tokens], self.looping)


def no_noise(corpus: Corpus) -> Noise:
    nothing = np.zeros(len(corpus.tokens), bool)
    return Noise(nothing, nothing, nothing, [])


def find_noise(corpus: Corpus, boilerplate: Boilerplate | None = None) -> tuple[Noise, Boilerplate]:
    """Mark the noise. Without `boilerplate`, learn it; the first copy of each passage then counts."""
    words = _ContentWords(corpus)
    repeats = group(words.shingles, least=2)
    if boilerplate is None:
        shingles, copies, everywhere = _recurring(words, repeats)
        verbatim = words.dense(copies)
        boilerplate = Boilerplate(shingles, *_boilerplate_scores(words, verbatim))
    else:
        verbatim = everywhere = words.dense(np.flatnonzero(find(boilerplate.shingles, words.shingles) >= 0))
    scores = np.append(boilerplate.scores, _NEUTRAL_SCORE).astype(np.int16)
    score = scores[find(boilerplate.stems, corpus.lexicon.stem_keys)]
    in_boilerplate = verbatim | words.widened(words.nearby_mean(score[words.forms]) > _BOILERPLATE_SCORE)
    in_boilerplate |= _announced(words)
    loops, looping = _loops(words, repeats)
    boilerplate_tokens = words.to_tokens(in_boilerplate)
    muted = boilerplate_tokens | words.to_tokens(loops) | _markers(corpus)
    return Noise(
        muted, boilerplate_tokens, words.to_tokens(in_boilerplate | everywhere), looping
    ), boilerplate


def mute_foreign(noise: Noise, corpus: Corpus, languages: Sequence[str | None]) -> Noise:
    """Also mute the function words of each recording that is not in the archive's language."""
    muted, lexicon, edges = noise.muted, corpus.lexicon, corpus.segment_starts[corpus.recording_segments]
    for code in sorted({code for code in languages if code} - {lexicon.language.code}):
        recordings = np.flatnonzero([language == code for language in languages])
        places = spans(edges[recordings], np.diff(edges)[recordings])
        forms, form_of = np.unique(corpus.tokens[places], return_inverse=True)
        foreign = Lexicon([lexicon.forms[form] for form in forms.tolist()], language_for(code))
        function_words = (foreign.kinds != Kind.CONTENT) | foreign.among(foreign.language.words["fillers"])
        muted = muted.copy()
        muted[places[(function_words & (lexicon.kinds[forms] == Kind.CONTENT))[form_of]]] = True
    return noise._replace(muted=muted)


class _ContentWords:
    """The corpus without its stop words, numbers and punctuation, which recognisers get wrong the most."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.scale = 2 if corpus.lexicon.language.unspaced else 1
        self.places = np.flatnonzero(corpus.kinds == Kind.CONTENT).astype(np.int32)
        self.forms = corpus.tokens[self.places]
        self.edges = np.searchsorted(self.places, corpus.segment_starts[corpus.recording_segments])
        self.recordings = np.repeat(np.arange(corpus.recording_count, dtype=np.int32), np.diff(self.edges))
        self.width = _SHINGLE * self.scale
        stems, more = corpus.lexicon.stem_keys, self.width - 1
        self.shingles = by_rows(
            lambda run: ngram_keys(stems.take(self.forms[run.start : run.stop + more]), self.width),
            max(len(self.forms) - more, 0),
            TOKENS_AT_ONCE,
        )
        # A shingle that runs into the next recording must match nothing.
        broken = np.flatnonzero(self.recordings[: len(self.shingles)] != self.recordings[more:])
        self.shingles[broken] = np.random.default_rng(0).integers(1 << 64, size=len(broken), dtype=np.uint64)

    def covered(self, shingles: np.ndarray) -> np.ndarray:
        flags = np.zeros(len(self.places), bool)
        for offset in range(self.width):
            flags[shingles + offset] = True
        return flags

    def nearby_mean(self, values: np.ndarray, reach: int = _REACH) -> np.ndarray:
        """The mean over a window around each word. Nothing beyond its recording's ends counts."""
        reach *= self.scale
        window = 2 * reach + 1

        def means(run: slice) -> np.ndarray:
            wider = slice(max(run.start - reach, 0), run.stop + reach)
            recordings = self.recordings[wider]
            slots = np.arange(len(recordings)) + reach * (recordings - recordings[0])  # with gaps between
            spaced = np.zeros(slots[-1] + window + 1, np.int32)
            spaced[slots + reach + 1] = values[wider]
            totals = np.cumsum(spaced, dtype=np.int32)
            own = slots[run.start - wider.start : run.stop - wider.start]
            return np.divide((totals[window:] - totals[:-window])[own], window, dtype=np.float32)

        return by_rows(means, len(values), TOKENS_AT_ONCE) if values.any() else np.zeros(len(values))

    def widened(self, flags: np.ndarray) -> np.ndarray:
        return self.nearby_mean(flags, _REACH // 2) > 0

    def dense(self, shingles: np.ndarray) -> np.ndarray:
        """Where these shingles are thick enough to be a passage, not just a set phrase."""
        covered = self.covered(shingles)
        core = self.nearby_mean(covered) > _DENSE
        return core | (covered & (self.nearby_mean(core) > 0))

    def to_tokens(self, flags: np.ndarray) -> np.ndarray:
        """Each token takes the flag of the content word at or before it."""
        changes = self.places[np.flatnonzero(np.diff(flags, prepend=False))]
        lengths = np.diff(changes, prepend=0, append=len(self.corpus.tokens))
        return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)


def _recurring(words: _ContentWords, repeats: Groups) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shingles of verbatim boilerplate, their places outside the first recording that has them, and a
    flag for each word in any copy."""
    holders = repeats.total(repeats.changes(words.recordings[repeats.order]))
    repeats, holders = repeats.only(holders >= _SHARED_RECORDINGS), holders[holders >= _SHARED_RECORDINGS]
    standing = (holders >= _STANDING_RECORDINGS) | (holders > words.corpus.recording_count / 2)
    repeated = words.dense(repeats.order)
    stories = _repeated_stories(words, repeated, words.covered(repeats.only(standing).order))
    repeats = repeats.only(repeats.total(stories[repeats.order]) <= repeats.sizes / 2)
    first = words.recordings[repeats.firsts][repeats.labels]
    copies = repeats.order[words.recordings[repeats.order] != first]
    return words.shingles[repeats.firsts], copies, repeated & ~stories


def _repeated_stories(words: _ContentWords, repeated: np.ndarray, standing: np.ndarray) -> np.ndarray:
    """The repeats that are no boilerplate: long ones, in few recordings, that sell nothing."""
    corpus, selling = words.corpus, words.corpus.lexicon.language.words["selling"]
    stories = np.zeros(len(repeated), bool)
    if not selling or not repeated.any():
        return stories
    sells = corpus.lexicon.among(selling) | corpus.lexicon.ending("web_endings")
    pitches = corpus.places_of(sells).astype(np.int32)
    inside = np.flatnonzero(repeated)
    runs = np.cumsum(np.diff(inside + words.recordings[inside], prepend=-1) > 1)
    selling_words = np.isin(inside, np.searchsorted(words.places, pitches))
    lengths = np.bincount(runs)
    is_story = (lengths >= _STORY_LENGTH * words.scale) & (np.bincount(runs, standing[inside]) < lengths / 2)
    is_story[runs[selling_words]] = False
    stories[inside] = is_story[runs]
    return stories


def _boilerplate_scores(words: _ContentWords, verbatim: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stems that give reworded boilerplate away: those said mostly in verbatim ones, or as
    recordings open and close."""
    corpus = words.corpus
    stems, stem_of = np.unique(corpus.lexicon.stem_keys, return_inverse=True)
    total = np.maximum(np.bincount(stem_of, corpus.form_counts * (corpus.lexicon.kinds == Kind.CONTENT)), 1)
    scores = np.full(len(stems), _NEUTRAL_SCORE)
    at_edge = corpus.in_passages(corpus.at_edge)[words.places]
    for marked, neutral in (verbatim, _USUAL_IN_REPEATS), (at_edge, _USUAL_AT_ENDS):
        said = stem_of[words.forms[marked]]
        pairs = np.unique(said * len(words.edges) + words.recordings[marked])
        spread = np.bincount(pairs // len(words.edges), minlength=len(stems))
        share = np.bincount(said, minlength=len(stems)) / total
        usual = (marked.sum() + 1) / (len(marked) + 1)
        kept = (spread >= _STANDING_RECORDINGS) & (share > usual)
        scores[kept] = np.maximum(scores[kept], 100 * np.log(share[kept] / max(usual, neutral)))
    return stems[scores > _NEUTRAL_SCORE], scores[scores > _NEUTRAL_SCORE]


def _announced(words: _ContentWords) -> np.ndarray:
    """What follows an announcement of a sponsor, for as long as it keeps naming the sponsor."""
    corpus, flags = words.corpus, np.zeros(len(words.places), bool)
    lexicon = corpus.lexicon
    cues = parse_wordings([sorted(lexicon.language.words["sponsor_cues"])], lexicon.language)
    found = find_mentions(corpus, cues)
    like_name = lexicon.capitals | lexicon.is_rare
    recordings = corpus.recording_of[corpus.passage_at(found.places)]
    for place, end, recording in zip(found.places, found.places + found.lengths, recordings, strict=True):
        first, start = np.searchsorted(words.places, np.array([place, end], words.places.dtype))
        last = min(start + _LONGEST_READ, words.edges[recording + 1])
        read, length = words.forms[start:last], _READ_LENGTH
        sponsors = read[:_SPONSOR_REACH][like_name[read[:_SPONSOR_REACH]]]
        if len(sponsors):
            named = np.flatnonzero(lexicon.lemma_keys[read] == lexicon.lemma_keys[sponsors[0]])
            length = max(length, named[np.argmax(np.diff(named, append=np.inf) > _SPONSOR_GAP)] + _SHINGLE)
        flags[first : min(start + length, last)] = True
    return flags


def _loops(words: _ContentWords, repeats: Groups) -> tuple[np.ndarray, list[int]]:
    """Runs of shingles that were each said a moment before."""
    again = ~repeats.changes(words.recordings[repeats.order])
    periods = np.diff(repeats.order, prepend=0)
    echoes = np.flatnonzero(again & (periods <= _LOOP_PERIOD * words.scale))
    echoes = echoes[np.argsort(repeats.order[echoes])]
    places, periods = repeats.order[echoes], periods[echoes]
    runs = np.cumsum(np.diff(places, prepend=-2) > 1)
    lengths = np.bincount(runs)[runs]
    long = (lengths >= _REPORTED_LOOP * words.scale) & (lengths >= 2 * periods)
    looping = np.unique(words.recordings[places[long]]).tolist()
    return words.covered(places[lengths >= _LOOP_LENGTH * words.scale]), looping


def _markers(corpus: Corpus) -> np.ndarray:
    """Short notes in brackets: [inaudible 00:12], <laugh>, and (Door slams) between sentences."""
    forms = corpus.lexicon.forms
    marks = np.flatnonzero(corpus.lexicon.kinds == Kind.BREAK)
    side = np.zeros(len(forms), np.int8)
    side[marks] = [1 if forms[i][-1] in "[<(" else -1 if set(forms[i]) & set("]>)") else 0 for i in marks]
    brackets = corpus.places_of(side != 0)
    sides, gaps = side[corpus.tokens[brackets]], np.diff(brackets)
    # Round brackets inside a sentence hold something that was said.
    aside = corpus.lexicon.among({"("})[corpus.tokens[brackets]] & ~corpus.opens_sentence[brackets]
    pairs = (sides[:-1] > sides[1:]) & (sides[:-1] > 0) & (gaps <= _MARKER_TOKENS) & ~aside[:-1]
    flags = np.zeros(len(corpus.tokens), bool)
    flags[spans(brackets[:-1][pairs], gaps[pairs])] = True
    return flags
