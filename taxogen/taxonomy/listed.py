"""A directory under the owner's own subjects: its shelves, its recordings' homes, and what is left over."""

import logging
from collections.abc import Mapping, Set

from taxogen.clustering.tree import NONE, OTHER, Node
from taxogen.corpus.shard import Summary
from taxogen.runtime.progress import some
from taxogen.subjects.evidence import Listing
from taxogen.subjects.hierarchy import follow_hierarchy
from taxogen.subjects.tagging import Tags
from taxogen.taxonomy.described import Described
from taxogen.taxonomy.growth import Tree
from taxogen.taxonomy.model import Category, Taxonomy
from taxogen.taxonomy.shelves import headings_by_key

log = logging.getLogger(__name__)

_REPORTED = 50  # names in one message


def list_has_changed(earlier: Taxonomy | None, described: Described) -> bool:
    """If so, the topics are shelved again. A subject's id comes from the list, and so stays."""
    listing, memory = described.term_data.listing, earlier.memory if earlier else None
    return bool(memory and listing and listing.version != memory.subject_list)


def follow_list(tree: Tree, described: Described) -> Tree:
    """The tree with just the shelves that the owner's list, if there is one, now calls for."""
    subjects = described.term_data.subjects
    if not subjects or not subjects.listing:
        return tree
    closed = {node for node, branch in tree.continued.items() if branch.id in tree.hidden}
    for node in tree.root.bottom_up():
        for child in list(node.children):
            was_shelf = child in tree.continued and tree.continued[child].shelf
            if was_shelf and child.heading == NONE and child not in closed:
                node.dissolve(child)
    barred = {heading for key, heading in headings_by_key(subjects).items() if f"s-{key}" in tree.hidden}
    follow_hierarchy(tree.root, subjects.listing.parents, described.matches.tags.values(), closed, barred)
    kept = {node: tree.continued[node] for node in tree.root.walk() if node in tree.continued}
    return tree._replace(continued=kept)


def file_under_subjects(
    filed: Mapping[Node, list[Summary]], root: Node, tags: Mapping[str, Tags], hidden: Set[Node]
) -> dict[Node, list[Summary]]:
    """A recording whose home is under a subject that it lacks moves to its best subject."""
    paths = root.paths()
    shelves = {node.heading: node for node in root.walk() if node.heading >= 0 and node not in hidden}
    moved: dict[Node, list[Summary]] = {node: [] for node in filed}
    for home, summaries in filed.items():
        shelf = next((node for node in reversed(paths[home]) if node.heading != NONE), root)
        for summary in summaries:
            tagged = tags.get(summary.id) or Tags(0, [])
            own = [shelves[tag.heading] for tag in tagged.best if tag.heading in shelves]
            is_left_over = shelf.heading == OTHER and home is not shelf and not tagged.is_catalogued
            stays = not own or home in hidden or is_left_over or shelf in own
            moved[home if stays else own[0]].append(summary)
    return {node: sorted(summaries, key=lambda summary: summary.id) for node, summaries in moved.items()}


def report_list(listing: Listing, root: Node, categories: Mapping[Node, Category]) -> None:
    """What the list might gain, and what it has that the archive lacks."""
    places = [root, *(top for top in root.children if top.heading == OTHER)]
    topics = [categories[node].name for place in places for node in place.children if node.heading == NONE]
    if topics:
        log.info(
            "These topics fit none of your subjects, and might join the list: %s.", some(topics, _REPORTED)
        )
    if listing.unused:
        log.warning(
            "No recording fits these subjects, so they have no page: %s.",
            some([f'"{label}"' for label in listing.unused], _REPORTED),
        )
