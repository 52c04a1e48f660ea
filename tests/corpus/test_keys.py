from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taxogen.corpus.keys import Groups, find, group, ngram_keys
from taxogen.language.lexicon import hash_words
from taxogen.language.tokens import TOKEN, join_tokens, tokenise

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
words = st.lists(st.sampled_from("abcde"), max_size=40)
texts = st.lists(st.text("aB 1-'.,é山\n", max_size=20), max_size=5)


@pytest.mark.parametrize(("length", "least"), [(1, 1), (1, 7), (2, 2), (2, 3), (4, 1)])
@quick
@given(words)
def test_grouping_ngrams_agrees_with_a_dictionary(length, least, text):
    places = defaultdict(list)
    for first in range(len(text) - length + 1):
        places[tuple(text[first : first + length])].append(first)
    groups = group(ngram_keys(hash_words(text), length), least)
    found = [some.tolist() for some in np.split(groups.order, groups.starts[1:-1]) if len(some)]
    assert sorted(found) == sorted(some for some in places.values() if len(some) >= least)


def test_thinning_keeps_items_from_all_through_a_group():
    thinned = Groups(np.arange(14), np.array([0, 2, 14])).thinned(3)
    assert (thinned.order.tolist(), thinned.starts.tolist()) == ([0, 1, 2, 6, 10], [0, 2, 5])


@quick
@given(words, words)
def test_finding_agrees_with_a_list(known, sought):
    expected = [known.index(word) if word in known else -1 for word in sought]
    assert find(hash_words(known), hash_words(sought)).tolist() == expected


@quick
@given(texts, texts)
def test_tokenising_in_parts_agrees_with_the_pattern(some, more):
    forms, ids, starts = join_tokens([tokenise(some), tokenise(more)])
    found = [[forms[id] for id in ids[a:b]] for a, b in pairwise(starts)]
    assert found == [TOKEN.findall(text) for text in some + more]
