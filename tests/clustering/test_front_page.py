"""Which nodes head the front page, and the limits below it."""

from itertools import count

from taxogen.clustering.front_page import arrange_front_page
from taxogen.clustering.shape import bound, fold
from taxogen.clustering.tree import NONE, OTHER, Node

_numbers = count()


def shelf(size=0, *children, fit=0.2):
    return Node([next(_numbers) for _ in range(size)], list(children), heading=next(_numbers), fit=fit)


def topic(size=0, *children):
    node = shelf(size, *children)
    node.heading = NONE
    return node


def test_a_shelf_that_only_groups_others_gives_way_to_them_while_there_is_room():
    for room, opens in (24, True), (6, False):
        parts = [shelf(10), shelf(10)]
        grouping, sound = shelf(0, *parts, fit=0.03), shelf(0, shelf(10), shelf(10))
        root = Node([], [grouping, sound, shelf(20), shelf(20), shelf(20)])
        arrange_front_page(root, room)
        assert sound in root.children
        assert (grouping not in root.children) == all(part in root.children for part in parts) == opens


def test_a_shelf_that_is_most_of_the_archive_is_not_left_beside_its_parts():
    parts, strays = [shelf(100) for _ in range(4)], [topic(2), topic(2)]
    root = Node([], [shelf(20, *parts, *strays), shelf(30)])
    arrange_front_page(root, 24)
    *tops, other = root.children
    assert tops[:4] == parts and len(tops) == 5
    assert (other.heading, other.children, len(other.items)) == (OTHER, strays, 20)


def test_the_largest_headings_fill_a_crowded_page():
    tops = [shelf(size) for size in range(20, 60)]
    root = Node([], list(tops))
    arrange_front_page(root, 24)
    assert set(root.children[:-1]) == set(tops[-23:]) and root.children[-1].children == tops[:-23]


def test_a_full_page_needs_no_leftovers():
    tops = [shelf(size) for size in range(20, 44)]
    root = Node([], list(tops))
    arrange_front_page(root, 24)
    assert root.children == tops


def test_a_narrower_shelf_replaces_its_parent_only_if_it_fits_clearly_better():
    for fit, replaces in (0.2, False), (0.4, True):
        broad = shelf(0, narrow := shelf(10, fit=fit))
        root = Node([], [broad, shelf(10)])
        fold(root)
        assert root.children[0] is (narrow if replaces else broad) and len(root.children[0].items) == 10


def test_the_limits_can_spare_shelves():
    wide = shelf(0, *(shelves := [shelf(1) for _ in range(20)]), *(topic(3) for _ in range(10)))
    deep = topic(1, topic(1, topic(1)))
    for _ in range(6):
        deep = shelf(1, deep)
    root = Node([], [wide, deep])
    members = sorted(root.members())
    bound(root, keeps_shelves=True)
    assert len(wide.children) == 24 and wide.children[:20] == shelves
    assert max(root.depths().values()) == 7 and sorted(root.members()) == members
