"""A rebuild's tree: the earlier site's categories are kept, and new terms and subjects join them."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from taxogen.clustering.tree import NONE, Node
from taxogen.config.edits import TermEdits
from taxogen.config.settings import Settings
from taxogen.corpus.archive import Archive
from taxogen.corpus.mentions import term_hashes
from taxogen.language.languages import Language
from taxogen.subjects.popular import add_popular_shelves, drop_only_children
from taxogen.subjects.tagging import Tags
from taxogen.taxonomy.described import Described
from taxogen.taxonomy.grafting import graft
from taxogen.taxonomy.hiding import carry_over, hidden_ids, hide_new_terms, without_absent
from taxogen.taxonomy.ids import Changes
from taxogen.taxonomy.model import ROOT, Branch, Taxonomy
from taxogen.taxonomy.shelves import headings_by_key

# The share of a category's terms that must remain, or its id would come to mean something else.
_SAME_SUBJECT = 0.25
_SAME_WITHOUT_RECORDINGS = 0.55  # if its recordings have all gone, only its terms show that it goes on
_ROOT_LENIENCY = 0.5  # the whole tree is given up only below this much of those shares


class Tree(NamedTuple):
    """A tree of terms, and what it has of the site before it."""

    root: Node
    continued: Mapping[Node, Branch] = {}  # the stored category that a node is
    old: Branch = Branch(ROOT)  # the stored tree
    hidden: Set[str] = frozenset()  # the ids of its hidden categories
    shelved: bool = True  # the subject scheme applies to it


def term_changes(edits: TermEdits, language: Language) -> Changes:
    blocked, wrong, right = (
        term_hashes(list(texts), language) if texts else []
        for texts in (edits.block, edits.respell, edits.respell.values())
    )
    return dict.fromkeys(blocked) | dict(zip(wrong, right, strict=True))


def respelled(outline: Branch, changes: Changes) -> Branch:
    """The outline with each respelled term in its old spelling's place, unless it has a place already."""
    placed = {term for branch in outline.walk() for term in branch.terms}

    def copy(branch: Branch) -> Branch:
        heading = list(dict.fromkeys(changes.get(phrase) or phrase for phrase in branch.heading))
        terms = [new if (new := changes.get(term)) and new not in placed else term for term in branch.terms]
        return replace(branch, heading=heading, terms=terms, children=list(map(copy, branch.children)))

    return copy(outline)


def regrow(
    earlier: Taxonomy,
    fresh: bool,
    described: Described,
    archive: Archive,
    settings: Settings,
    make_tree: Callable[[bool], Node],
) -> Tree:
    """The earlier site's tree over today's terms.

    `make_tree` gives the tree of a first build, with shelves or without.
    Hidden categories gain no new subject. A `fresh` tree keeps only those.
    """
    changes = term_changes(settings.terms, archive.language)
    stored = respelled(earlier.memory.outline, changes) if earlier.memory else Branch(ROOT)
    hidden, recordings = hidden_ids(stored, settings), {summary.content_hash for summary in archive.summaries}
    term_data, tags = described.term_data, described.tags()
    hashes, subjects = term_data.hashes, term_data.subjects
    shelved = not (subjects and earlier.memory) or earlier.memory.shelved
    make_tree = cache(make_tree)  # hiding only reads the tree, so the same one serves below
    if hidden:
        added = term_hashes(list(settings.terms.add), archive.language) if settings.terms.add else []
        hide_new_terms(stored, hidden, term_data, set(added), lambda: make_tree(shelved))
    headings = headings_by_key(subjects)
    unplaced = {hashed: term for term, hashed in enumerate(hashes)}
    old = without_absent(stored, hidden, unplaced)
    root, continued = (Node(), {}) if fresh else _restore(old, hidden, unplaced, recordings, headings, tags)

    closed = {node for node, branch in continued.items() if branch.id in hidden}
    barred = {headings[b.shelf] for b in stored.walk() if b.id in hidden and b.shelf in headings}
    has_nothing_to_grow = all(node is root or node in closed or not node.items for node in root.walk())
    if unplaced and has_nothing_to_grow:
        root, shelved = make_tree(True), True
        continued = carry_over(root, old, hidden, hashes)
        for node, branch in continued.items():
            node.heading = headings.get(branch.shelf, NONE)
    else:
        if unplaced:
            graft(root, closed, set(unplaced.values()), term_data.vectors.for_clustering, make_tree(shelved))
        has_grown = not recordings <= {hashed for branch in stored.walk() for hashed in branch.recordings}
        if has_grown and subjects and shelved and not subjects.listing:
            drop_only_children(root, add_popular_shelves(root, subjects, tags, barred))
    _drop_headings(root, barred, continued)
    return Tree(
        root, {node: continued[node] for node in root.walk() if node in continued}, stored, hidden, shelved
    )


def _restore(
    old: Branch,
    hidden: Set[str],
    unplaced: dict[str, int],
    recordings: Set[str],
    headings: Mapping[str, int],
    tags: Iterable[Tags],
) -> tuple[Node, dict[Node, Branch]]:
    """The stored categories whose subjects are still in the archive, and the branch that each continues.

    `unplaced` has today's terms by hash, and loses those that are placed. `recordings` are content hashes.
    """
    spoken_of = {tag.heading for tagged in tags for tag in tagged.best}
    continued: dict[Node, Branch] = {}

    def restore(branch: Branch, has_recordings: bool) -> list[Node]:
        """The branch's node; or, if its subject is gone, whatever remains below it."""
        if filed := [hashed for inner in branch.walk() for hashed in inner.recordings]:
            has_recordings = not recordings.isdisjoint(filed)
        terms = [hashed for inner in branch.walk() for hashed in inner.terms]
        remaining = sum(hashed in unplaced for hashed in terms)
        needed = (_SAME_SUBJECT if has_recordings else _SAME_WITHOUT_RECORDINGS) * len(terms)
        if branch is old and remaining < _ROOT_LENIENCY * needed:
            return []
        children = [node for child in branch.children for node in restore(child, has_recordings)]
        if branch is not old and branch.id not in hidden and remaining < needed:
            return children
        node = Node([unplaced.pop(hashed) for hashed in branch.terms if hashed in unplaced], children)
        node.heading, continued[node] = headings.get(branch.shelf, NONE), branch
        is_wanted_shelf = node.heading in spoken_of or (branch.shelf and branch.id in hidden)
        return [node] if node.items or children or is_wanted_shelf else []

    return next(iter(restore(old, True)), Node()), continued


def _drop_headings(root: Node, hidden: Set[int], continued: Mapping[Node, Branch]) -> None:
    """No new category may bring back a hidden heading, and one with no heading needs terms to be named by."""
    for node in root.bottom_up():
        for child in list(node.children):
            is_barred = child.heading in hidden and child not in continued
            if is_barred and not child.members():
                node.children.remove(child)
            elif is_barred or child.heading == NONE:
                child.heading = NONE
                if not child.members() or (is_barred and not child.items and len(child.children) < 2):
                    node.dissolve(child)
