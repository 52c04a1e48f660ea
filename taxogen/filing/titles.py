"""The phrases that say what each story is about, and the title that they make."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from taxogen.arrays import best_first, ranks, slices, whole_runs
from taxogen.corpus.mentions import Mentions
from taxogen.corpus.tokenised import Corpus
from taxogen.language.languages import Language
from taxogen.language.scripts import IS_UNSPACED
from taxogen.passages.embedding import Passages
from taxogen.runtime.threads import in_threads
from taxogen.terms.nouns import NounPhrases
from taxogen.terms.people import is_person
from taxogen.terms.ranking import specificity

# A phrase's weight in a story. These were chosen on the titles of indexed meetings and interviews.
# A later mention counts for 1. The first counts for little, unless the phrase is one of the archive's terms.
_FIRST_MENTION, _FIRST_OF_TERM = 0.1, 0.7
_LEAD_TOKENS, _LEAD_BONUS = 80, 0.7  # a story's first sentences announce its subject
_RARITY_POWER = 0.65  # of its inverse story frequency. Plain tf-idf prefers odd words to the subject.
_MERIT_POWER = 0.7  # of how surely it is a noun phrase
_LENGTH_POWER, _FULL_LENGTH = 1.1, 3  # of its number of words, up to this many
_FIRST_NAME = 0.3  # "Julia" tells a reader nothing
_SPECIFICITY_POWER = 0.3  # everyday words such as "number" say little

_MENTIONS_AT_ONCE, _RUNS_AT_ONCE = 150_000, 8  # these bound memory
_CONSIDERED = 14  # phrases for each story, before those that repeat a better one's words are dropped
_KEPT = 8  # enough for a title and keywords, after the owner has blocked a few
_SAME_LETTERS = 5  # words that start alike count as one: "Nigeria", "Nigerians"
_TITLE_PHRASES, _TITLE_WORDS = 3, 5  # at most, not counting "and"
_THIRD_PHRASE = 0.3  # the least weight for it, as a share of the first one's


class KeyPhrases(NamedTuple):
    """One story's, best first."""

    texts: list[str]
    weights: list[float]
    place: int  # the token at which the best is first said, or else the story's first


class _Choices(NamedTuple):
    """Phrases that stories say, with an item for each such pair."""

    stories: np.ndarray
    phrases: np.ndarray
    places: np.ndarray  # of its first mention there
    weights: np.ndarray

    def best(self) -> "_Choices":
        """A few for each story in turn, best first. The earlier wins a tie."""
        order = np.argsort(self.places.astype(np.int64) << 32 | self.phrases)
        order = order[best_first(self.stories[order], self.weights[order])]
        order = order[ranks(self.stories[order]) < _CONSIDERED]
        return _Choices(*(column[order] for column in self))


def key_phrases(passages: Passages, nouns: NounPhrases, mentions: Mentions) -> list[KeyPhrases]:
    """For each of the corpus's stories. `mentions` are those of the archive's key terms."""
    corpus, choices = passages.corpus, _best_choices(passages.corpus, nouns, mentions)
    used = np.bincount(choices.phrases, minlength=len(nouns.phrases)) > 0
    spellings = dict(zip(np.flatnonzero(used).tolist(), nouns.phrases.only(used).spellings(), strict=True))
    roots = {text: _roots(text) for text in spellings.values()}
    texts = [spellings[phrase] for phrase in choices.phrases.tolist()]
    weights, places = choices.weights.round(2).tolist(), choices.places.tolist()
    edges = np.searchsorted(choices.stories, np.arange(corpus.story_count + 1)).tolist()
    found = []
    for begin, (first, last) in zip(
        corpus.segment_starts[corpus.story_segments].tolist(), pairwise(edges), strict=False
    ):
        kept = [first + at for at in _distinct([roots[text] for text in texts[first:last]])][:_KEPT]
        place = places[kept[0]] if kept else begin
        found.append(KeyPhrases([texts[at] for at in kept], [weights[at] for at in kept], place))
    return found


def _best_choices(corpus: Corpus, nouns: NounPhrases, mentions: Mentions) -> _Choices:
    phrases, begins = nouns.phrases, corpus.segment_starts[corpus.story_segments]
    person, first_name = is_person(phrases)
    worth = nouns.merit**_MERIT_POWER * np.minimum(phrases.lengths, _FULL_LENGTH) ** _LENGTH_POWER
    worth *= specificity(phrases) ** _SPECIFICITY_POWER * np.where(first_name, _FIRST_NAME, 1)
    # A full name that is said just once is more often the reporter's than the subject's.
    may_be_term, starts_term = ~(person & (phrases.lengths > 1)), np.zeros(len(corpus.tokens), bool)
    starts_term[mentions.places] = True

    def choose(some: slice) -> _Choices:
        said = phrases.places.between(some.start, some.stop)
        places = nouns.in_corpus(said.order)
        stories = corpus.story_of[corpus.passage_at(places)]
        firsts = np.flatnonzero(said.changes(stories))  # a phrase's first mention in a story
        stories, places, own = stories[firsts], places[firsts], said.labels[firsts]
        rarity, labels = np.log((corpus.story_count + 1) / (np.bincount(own) + 0.5))[own], some.start + own
        first = np.where(starts_term[places] & may_be_term[labels], _FIRST_OF_TERM, _FIRST_MENTION)
        counts = np.diff(firsts, append=len(said.order)) - 1 + first
        lead = 1 + _LEAD_BONUS * (places - begins[stories] < _LEAD_TOKENS)
        return _Choices(stories, labels, places, counts * lead * worth[labels] * rarity**_RARITY_POWER).best()

    runs, best = whole_runs(phrases.places.starts, _MENTIONS_AT_ONCE), list[_Choices]()
    for batch in slices(len(runs), _RUNS_AT_ONCE):
        parts = [*best, *in_threads(choose, runs[batch])]
        best = [_Choices(*map(np.concatenate, zip(*parts, strict=True))).best()]
    return best[0]


def _roots(text: str) -> set[str]:
    """What two phrases share if one repeats the other: starts of words, or pairs of Chinese characters."""
    if IS_UNSPACED(text):
        return {one + other for one, other in pairwise(text)}
    words = text.lower().replace("-", " ").split()
    return {word.removesuffix("s")[:_SAME_LETTERS] for word in words if len(word) > 1} - {"of", "de"}


def _distinct(roots: list[set[str]]) -> Iterator[int]:
    """The positions of the sets that share nothing with one yielded before."""
    seen: set[str] = set()
    for at, own in enumerate(roots):
        if own and seen.isdisjoint(own):
            seen |= own
            yield at


def compose_title(texts: Sequence[str], weights: Sequence[float], language: Language) -> str:
    """The first few phrases, as in "Houthis, Yemen and Red Sea"."""
    chosen = list(texts[:1])
    for text, weight in zip(texts[1:_TITLE_PHRASES], weights[1:], strict=False):
        words = len(" ".join([*chosen, text]).split())
        if words > _TITLE_WORDS or (len(chosen) > 1 and weight < _THIRD_PHRASE * weights[0]):
            break
        chosen.append(text)
    if language.unspaced or len(chosen) < 2:
        title = "、".join(chosen)
    else:
        conjunction = min(language.words["conjunction"], default="&")
        title = f"{', '.join(chosen[:-1])} {conjunction} {chosen[-1]}"
    return title[:1].upper() + title[1:] if title.split(" ")[0].islower() else title
