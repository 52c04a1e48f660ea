"""Searches of the token array, against plain scans of the words."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taxogen.corpus import mentions, phrases, tokenised
from taxogen.corpus.tokenised import text_corpus
from taxogen.language.languages import language_for

ENGLISH = language_for("en")
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
word = st.sampled_from(["oak", "elm", "fir"])
texts = st.lists(st.lists(word, max_size=40), min_size=1, max_size=5)


@pytest.fixture(scope="module", autouse=True)
def tiny_runs():
    with pytest.MonkeyPatch.context() as patch:
        for module in mentions, tokenised:
            patch.setattr(module, "TOKENS_AT_ONCE", 23)
        patch.setattr(phrases, "_TOKENS_PER_PART", 23)
        yield


def corpus_of(said):
    return text_corpus([" ".join(words) for words in said], ENGLISH)


def scan(said):
    """The places of each run of up to four words within a text."""
    places, first = defaultdict(list), 0
    for words in said:
        for start in range(len(words)):
            for end in range(start + 1, min(start + 4, len(words)) + 1):
                places[" ".join(words[start:end])].append(first + start)
        first += len(words)
    return places


@quick
@given(texts)
def test_each_token_is_in_its_own_passage(said):
    expected = [passage for passage, words in enumerate(said) for _ in words]
    assert corpus_of(said).passage_at(np.arange(len(expected))).tolist() == expected


@quick
@given(texts, st.lists(st.lists(word, min_size=1, max_size=4).map(" ".join), min_size=1, unique=True))
def test_mentions_are_those_of_a_scan(said, terms):
    corpus, places = corpus_of(said), scan(said)
    muted = np.arange(len(corpus.tokens)) % 5 == 0
    found = mentions.find_mentions(corpus, mentions.parse_wordings([[t] for t in terms], ENGLISH), muted)
    assert sorted(zip(found.terms, found.places, strict=True)) == [
        (at, place) for at, term in enumerate(terms) for place in places[term] if not muted[place]
    ]


def test_each_phrase_has_its_own_spelling_though_hashes_collide(monkeypatch):
    corpus = corpus_of([["oak", "elm", "fir"]])
    anywhere = np.ones(3, bool)
    found = phrases.find_phrases(corpus, anywhere, anywhere, range(1, 2), 1)
    monkeypatch.setattr(phrases, "extend", lambda keys, _: np.zeros_like(keys))
    assert sorted(found.spellings()) == ["elm", "fir", "oak"]


@quick
@given(texts, st.integers(1, 3))
def test_phrases_are_those_of_a_scan(said, least):
    corpus = corpus_of(said)
    anywhere = np.ones(len(corpus.tokens), bool)
    found = phrases.find_phrases(corpus, anywhere, anywhere, range(1, 5), least)
    places = np.split(found.places.order, found.places.starts[1:-1])
    assert {text: some.tolist() for text, some in zip(found.spellings(), places, strict=False)} == {
        text: some for text, some in scan(said).items() if len(some) >= least
    }


def test_thinning_keeps_some_of_evenly_spaced_mentions_and_all_of_a_few():
    terms, places = np.repeat([0, 1], [3000, 7]), 20 * np.arange(3007) + 3
    many, few = np.bincount(mentions.Mentions(terms, places, terms).thinned(200).terms)
    assert 150 < many < 250 and few == 7
