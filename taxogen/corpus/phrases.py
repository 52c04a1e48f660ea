"""Every phrase that could be a term, with the places where it is said."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from taxogen.arrays import count_runs, offsets
from taxogen.corpus.keys import Groups, extend, find, group
from taxogen.corpus.tokenised import Corpus
from taxogen.language.german import capitalise_nouns
from taxogen.language.lexicon import Kind
from taxogen.language.tokens import spell
from taxogen.runtime.threads import in_threads

LONGEST = 4  # tokens of a term
EXAMPLES = 200  # uses of a phrase that show how it is used; their shares are right to some 0.03
_SPELLING_SAMPLE = 24  # uses of a phrase, which vote on how it is written
_OPENING_VOTE = 0.1  # for a use that opens a sentence, where a capital says little
_TOKENS_PER_PART, _MOST_PARTS = 400_000, 16  # of the work; each part looks through the whole corpus
_NAMED_STOP_WORD = 0.3  # the least share of "Who" that is inside a sentence. Less, and full stops were lost


@dataclass(frozen=True)
class Phrases:
    """A phrase's inflections and spellings in either case count as one."""

    corpus: Corpus
    keys: np.ndarray
    lengths: np.ndarray  # in tokens
    places: Groups  # each occurrence's first token

    def __len__(self) -> int:
        return len(self.keys)

    def only(self, kept: np.ndarray) -> "Phrases":
        return Phrases(self.corpus, self.keys[kept], self.lengths[kept], self.places.only(kept))

    @cached_property
    def examples(self) -> Groups:
        """Some of each phrase's places, evenly spread. `share`, `before` and the like go by these."""
        return self.places.thinned(EXAMPLES)

    @cached_property
    def ends(self) -> np.ndarray:
        """The token after each example."""
        return self.examples.order + np.repeat(self.lengths.astype(np.int32), self.examples.sizes)

    @cached_property
    def passages(self) -> sparse.csr_array:
        """How often each phrase is said in each passage."""
        passages = self.corpus.passage_at(self.places.order)
        firsts = np.flatnonzero(self.places.changes(passages))
        counts = np.diff(firsts, append=len(passages)).astype(np.float32)
        rows = counts, passages[firsts], np.searchsorted(firsts, self.places.starts).astype(np.int32)
        return sparse.csr_array(rows, shape=(len(self), self.corpus.passage_count))

    @cached_property
    def recordings(self) -> sparse.csr_array:
        """In how many passages of each recording each phrase is said."""
        return (self.passages.sign() @ self.corpus.in_recordings()).tocsr()

    def share(self, flags: np.ndarray) -> np.ndarray:
        """The part of each phrase's examples for which `flags` holds."""
        return self.count(flags) / self.examples.sizes

    def count(self, flags: np.ndarray) -> np.ndarray:
        """How many of each phrase's examples are flagged."""
        return count_runs(flags, self.examples.starts)

    def word(self, index: int) -> np.ndarray:
        """The form of each phrase's word at `index`, or of its last word if it is shorter."""
        return self._words[min(index, len(self._words) - 1)]

    @cached_property
    def _words(self) -> np.ndarray:
        steps = np.minimum(np.arange(self.lengths.max(initial=1))[:, None], self.lengths - 1)
        return self.corpus.tokens[self.places.firsts + steps]

    def having(self, forms: np.ndarray) -> np.ndarray:
        """Which phrases have one of the flagged forms."""
        return np.any([forms[self.word(index)] for index in range(LONGEST)], axis=0)

    @cached_property
    def before(self) -> np.ndarray:
        """The form before each example."""
        return self.corpus.tokens.take(self.examples.order - 1)

    @cached_property
    def after(self) -> np.ndarray:
        return self.corpus.tokens.take(self.ends, mode="clip")

    @cached_property
    def opening(self) -> np.ndarray:
        """The first form of each example."""
        return self.corpus.tokens.take(self.examples.order)

    def preceded_by(self, forms: np.ndarray) -> np.ndarray:
        """The share of each phrase's uses that come after one of the flagged forms."""
        return self.share(forms.take(self.before))

    def followed_by(self, forms: np.ndarray) -> np.ndarray:
        return self.share(forms.take(self.after))

    def starting_with(self, forms: np.ndarray) -> np.ndarray:
        return self.share(forms.take(self.opening))

    @cached_property
    def starts_as_name(self) -> np.ndarray:
        """Its first word mostly has a capital where none is needed."""
        inside = self.count(~self.corpus.opens_sentence.take(self.examples.order))
        return self.count(self.corpus.is_name.take(self.examples.order)) > inside / 2

    @cached_property
    def ends_as_name(self) -> np.ndarray:
        capitalised = self.share(self.corpus.is_name.take(self.ends - 1)) > 1 / 2
        return np.where(self.lengths == 1, self.starts_as_name, capitalised)

    def part(self, first: int, last: int) -> np.ndarray:
        """The index of the phrase that is left when so many words are dropped from each end, or -1."""
        longer = np.flatnonzero(self.lengths > first + last)
        words, lengths = self.corpus.lexicon.lemma_keys, self.lengths[longer] - first - last
        keys = words[self.word(first)[longer]]
        for index in range(1, LONGEST - first - last):
            keys = np.where(index < lengths, extend(keys, words[self.word(first + index)[longer]]), keys)
        found = np.full(len(self), -1)
        found[longer] = find(self.keys, keys)
        return found

    def uses(self, first: int, last: int) -> np.ndarray:
        """How often that part is said; infinity if it is no phrase."""
        return np.append(self.places.sizes, np.inf)[self.part(first, last)]

    def word_phrase(self, index: int) -> np.ndarray:
        """The index of the phrase that is just `word(index)`, or -1."""
        return find(self.keys, self.corpus.lexicon.lemma_keys[self.word(index)])

    def word_uses(self, index: int) -> np.ndarray:
        return np.append(self.places.sizes, 0)[self.word_phrase(index)]

    def spellings(self) -> list[str]:
        """How each is usually written."""
        corpus, sample = self.corpus, self.places.thinned(_SPELLING_SAMPLE)
        owners, places = sample.labels, sample.order
        written = np.zeros(len(places), np.uint64)
        for offset in range(self.lengths.max(initial=0)):
            words = corpus.tokens[places + np.minimum(offset, self.lengths[owners] - 1)]
            written = extend(written, words.astype(np.uint64))
        # The phrase's number leads the key, so that two phrases never share a variant by chance.
        bits = np.uint64(len(self).bit_length())
        variants = group(
            owners.astype(np.uint64) << (np.uint64(64) - bits) | extend(written, np.uint64(0)) >> bits
        )
        votes = variants.total(np.where(corpus.opens_sentence[places], _OPENING_VOTE, 1)[variants.order])
        ranked = variants.firsts[np.lexsort((variants.firsts, -votes, owners[variants.firsts]))]
        winners = places[ranked[np.diff(owners[ranked], prepend=-1) > 0]]
        forms = corpus.lexicon.forms
        spelled = [
            spell([forms[form] for form in corpus.tokens[place : place + length].tolist()])
            for place, length in zip(winners.tolist(), self.lengths.tolist(), strict=True)
        ]
        language = corpus.lexicon.language
        if language.code == "de" and corpus.is_caseless:
            return [capitalise_nouns(text.lower(), language) for text in spelled]
        if language.code == "ko":
            return [" ".join(map(language.without_particle, text.split(" "))) for text in spelled]
        return [text.lower() for text in spelled] if corpus.is_upper_case else spelled


def find_phrases(corpus: Corpus, edges: np.ndarray, inner: np.ndarray, lengths: range, least: int) -> Phrases:
    """The n-grams said at least `least` times that start and end on `edges`, with only `inner` between."""
    goes_on = np.append(inner, False)  # a phrase stays within its passage
    goes_on[corpus.passage_starts] = False
    # Phrases with different first words are counted apart, which bounds memory and uses every core.
    count = min(1 + len(edges) // _TOKENS_PER_PART, _MOST_PARTS)
    parts = corpus.per_token((corpus.lexicon.lemma_keys % np.uint64(count) + 1).astype(np.uint8)) * edges
    found = in_threads(
        lambda part: list(_grow(corpus, np.flatnonzero(parts == part), edges, goes_on, lengths, least)),
        range(1, count + 1),
    )
    keys, sizes, order, all_lengths = map(np.concatenate, zip(*chain(*zip(*found, strict=True)), strict=True))
    return Phrases(corpus, keys, all_lengths, Groups(order, offsets(sizes)))


def _grow(
    corpus: Corpus, places: np.ndarray, edges: np.ndarray, goes_on: np.ndarray, lengths: range, least: int
) -> Iterator[tuple[np.ndarray, ...]]:
    """For each length, the keys, counts, places and lengths of the phrases that start at some of `places`."""
    words = corpus.lexicon.lemma_keys
    keys = words.take(corpus.tokens[places])
    for length in range(1, lengths.stop):
        if length > 1:
            kept = np.flatnonzero(goes_on[places + length - 1])
            places = places[kept]
            keys = extend(keys[kept], words.take(corpus.tokens[places + length - 1]))
        groups = group(keys, least)
        if length in lengths:
            whole = edges[places + length - 1].take(groups.order)
            sizes = count_runs(whole, groups.starts)
            enough = sizes >= least
            order = groups.order[whole & np.repeat(enough, groups.sizes)]
            firsts = groups.firsts[enough]
            yield (
                keys[firsts],
                sizes[enough],
                places.take(order).astype(np.int32),
                np.full(len(firsts), length),
            )
        # Only a frequent n-gram can start a frequent longer one.
        frequent = np.zeros(len(places), bool)
        frequent[groups.order] = True
        places, keys = places.compress(frequent), keys.compress(frequent)


def content_words(corpus: Corpus) -> np.ndarray:
    """Tokens that can start or end a term. Those include the "Who" of "Doctor Who", and "Go"."""
    named = np.flatnonzero((corpus.kinds == Kind.STOP) & corpus.is_name)
    forms = corpus.tokens[named]
    words = corpus.kinds == Kind.CONTENT
    words[named] = np.bincount(forms)[forms] > _NAMED_STOP_WORD * corpus.form_counts[forms]
    return words
