"""The rules that put topics under headings, on small trees whose evidence is given."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse

from taxogen.clustering.tree import NONE, Node
from taxogen.subjects.dividing import divide
from taxogen.subjects.fitting import Fitter
from taxogen.subjects.own_names import NamePhrases, dissolve_nameless, prefer_proper_names
from taxogen.subjects.shelving import shelve

FARMING, CROPS, LIVESTOCK, SPORT, GOLF = range(5)
PARENTS = [NONE, FARMING, FARMING, NONE, SPORT]
CUES, TERMS = 8, 10  # for each heading, and each topic


def headings_for(*topics):
    """Each topic is {heading: how many of its cues the topic says}. As many again say none."""
    topics = [*topics, *[{}] * len(topics), {}]
    said = np.array([[cue < some.get(h, 0) for h, cue in product(range(5), range(CUES))] for some in topics])
    fitter = Fitter(
        np.array(PARENTS),
        sparse.csr_array(np.repeat(np.eye(5), CUES, axis=0) / CUES**0.5),
        sparse.csr_array(np.repeat(np.eye(len(topics)), TERMS, axis=0)),
        sparse.csr_array(said.astype(float)),
        np.full(5 * CUES, 0.01),
    )
    nodes = [Node(list(range(at * TERMS, (at + 1) * TERMS)), height=0.2) for at in range(len(topics))]
    root = shelve(Node([], nodes, height=1), fitter)
    paths, homes = root.paths(), root.homes()
    return [
        next((node.heading for node in reversed(paths[homes[at * TERMS]]) if node.heading != NONE), NONE)
        for at in range(len(topics) // 2)
    ]


def test_a_topic_goes_to_a_narrower_heading_although_the_broad_one_fits_better():
    assert headings_for({FARMING: 8, CROPS: 6}) == [CROPS]


def test_a_topic_that_fits_two_siblings_alike_stays_with_their_parent():
    assert headings_for({FARMING: 8, CROPS: 6, LIVESTOCK: 6}) == [FARMING]


def test_several_cues_are_evidence_without_the_parents_but_one_is_none():
    assert headings_for({GOLF: 5}, {GOLF: 1}) == [GOLF, NONE]


def division(part_fits, **topic):
    """The options of a topic's two parts, beside an unrelated part of the same size."""
    tree = Node([], [Node([0, 1], **topic), Node([2])], height=1)
    parts = divide(tree, np.array([*part_fits, [1, 0, 0]]), np.array([10, 5, 15]))
    return [next(option for option, part in parts.items() if item in part.members()) for item in (0, 1)]


@pytest.mark.parametrize(
    ("second", "topic", "expected"),
    [
        ([0, 0.1, 0.15], {"height": 0.6}, [1, 2]),
        ([0, 0.1, 0.15], {"height": 0.2}, [1, 1]),
        ([0, 0.1, 0.3], {"height": 0.2}, [1, 2]),
        ([0, 0.1, 0.3], {"height": 0.2, "lifetime": 0.5}, [1, 1]),
        ([0, 0, 0.3], {"height": 0.6, "lifetime": 0.3}, [1, 2]),
    ],
    ids=["loose", "tight", "tight, but far better elsewhere", "distinct", "distinct, but of two subjects"],
)
def test_when_a_part_leaves_its_topic(second, topic, expected):
    assert division([[0, 0.3, 0], second], **topic) == expected


def phrases(*runs):
    """Each run is the one phrase that five terms' snippets say."""
    texts = sorted(set(runs))
    return NamePhrases(
        texts, sparse.csr_array(np.repeat([[run == t for t in texts] for run in runs], 5, 0) * 0.9)
    )


def fives(count):
    return [Node(list(range(5 * at, 5 * at + 5))) for at in range(count)]


def test_a_topic_stays_only_if_a_phrase_other_than_its_shelfs_name_says_what_it_is():
    general, barley, *parts = fives(6)
    leftovers = Node([], parts)
    top = Node([], [general, barley, leftovers], heading=0)
    said = phrases("farm", "barley", "goats", "fences", "wells", "barns")
    dissolve_nameless(Node([], [top]), [["Farming"]], said)
    assert top.children == [barley, *parts] and top.items == general.items


@pytest.mark.parametrize(("phrase", "keeps"), [("Kenya", False), ("safaris", True), ("Africa", True)])
def test_a_distinct_topic_about_one_named_thing_loses_its_heading(phrase, keeps):
    shelf = Node(list(range(5)), heading=1, lifetime=0.5)
    root = Node([], [Node([], [shelf], heading=0)])
    prefer_proper_names(root, [["Places"], ["East Africa"]], phrases(phrase))
    assert (shelf.heading == 1) == keeps
