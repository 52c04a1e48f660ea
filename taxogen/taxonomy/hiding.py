"""A hidden category keeps its terms, whatever happens to the tree.

It takes in no later subject, and terms that leave the archive for a while are still hidden on return.
"""

import logging
from collections import Counter
from collections.abc import Callable, Container, Set

from msgspec.structs import replace

from taxogen.clustering.tree import Node
from taxogen.config.edits import Edits
from taxogen.runtime.progress import some
from taxogen.taxonomy.described import TermData
from taxogen.taxonomy.grafting import is_new_subject, similarities
from taxogen.taxonomy.ids import holders_of, normal
from taxogen.taxonomy.model import ROOT, Branch

log = logging.getLogger(__name__)

_REPORTED = 50  # terms in one message


def hidden_ids(outline: Branch, edits: Edits) -> set[str]:
    """The stored categories that the owner hides, or that lie below one of those once moves are made."""
    parents = {child.id: branch.id for branch in outline.walk() for child in branch.children}
    known = {ROOT, *parents}
    moves = {normal(id): normal(parent) for id, parent in edits.move.items()}
    parents |= {id: parent for id, parent in moves.items() if {id, parent} <= known and id != ROOT}
    hidden = parents.keys() & map(normal, edits.hide.categories)
    while below := {id for id, parent in parents.items() if parent in hidden} - hidden:
        hidden |= below
    return hidden


def hide_new_terms(
    outline: Branch, hidden: Set[str], term_data: TermData, added: Set[str], make_tree: Callable[[], Node]
) -> None:
    """Put into the outline's hidden categories the new terms on their subjects, but for the `added` ones.

    Such a term is nearest to a hidden term, and a first build would put it among mostly hidden ones.
    """
    stored = {hashed: branch for branch in outline.walk() for hashed in branch.terms}
    homes = {term: stored[hashed] for term, hashed in enumerate(term_data.hashes) if hashed in stored}
    new = {term for term, hashed in enumerate(term_data.hashes) if term not in homes and hashed not in added}
    if not homes or not new:
        return
    known, rows = list(homes), sorted(new)
    nearest = similarities(term_data.vectors.for_clustering, rows, known).argmax(axis=1)
    near = {
        term: home for term, at in zip(rows, nearest, strict=True) if (home := homes[known[at]]).id in hidden
    }
    if not near:
        return
    belonging, pending = set(), [make_tree()]
    while pending:
        node = pending.pop()
        pending += [child for child in node.children if not is_new_subject(child, new)]
        are_hidden = [homes[term].id in hidden for term in node.members() if term in homes]
        if 2 * sum(are_hidden) > len(are_hidden):
            belonging |= near.keys() & node.items
    for term in sorted(belonging):
        near[term].terms = [*near[term].terms, term_data.hashes[term]]
    for terms, message in (
        (belonging, "These new terms are on a hidden category's subject, so they are hidden too: %s."),
        (
            near.keys() - belonging,
            "These new terms are near hidden ones, and are published unless blocked: %s.",
        ),
    ):
        if terms:
            log.warning(message, some([term_data.terms[term] for term in sorted(terms)], _REPORTED))


def without_absent(branch: Branch, hidden: Set[str], present: Container[str]) -> Branch:
    """The outline less the hidden terms that the archive now lacks, so that their loss retires nothing."""
    terms = [hashed for hashed in branch.terms if branch.id not in hidden or hashed in present]
    children = [without_absent(child, hidden, present) for child in branch.children]
    return replace(branch, terms=terms, children=children)


def keep_absent(outline: Branch, old: Branch, hidden: Set[str]) -> None:
    """Put into the new `outline` the hidden terms and categories of the `old` one that it lacks."""
    branches = {branch.id: branch for branch in outline.walk()}
    for parent in old.walk():
        for branch in parent.children:
            if branch.id not in hidden:
                continue
            if branch.id not in branches:
                branches[branch.id] = Branch(branch.id, shelf=branch.shelf, wording=branch.wording)
                branches.get(parent.id, outline).children.append(branches[branch.id])
            kept = branches[branch.id].terms
            kept += sorted(set(branch.terms) - set(kept))


def carry_over(root: Node, old: Branch, hidden: Set[str], hashes: list[str]) -> dict[Node, Branch]:
    """Gather the hidden terms of a new tree into their old categories, each where most of its terms fell.

    Returns the stored branch that each of those nodes continues.
    """
    terms, continued = {hashed: term for term, hashed in enumerate(hashes)}, {}

    def restore(branch: Branch) -> list[Node]:
        children = [node for child in branch.children if child.id in hidden for node in restore(child)]
        node = Node([terms[hashed] for hashed in branch.terms if hashed in terms], children)
        if not (node.items or children or branch.shelf):
            return []
        continued[node] = branch
        return [node]

    visible = (branch for branch in old.walk() if branch.id not in hidden)
    tops = [node for b in visible for child in b.children if child.id in hidden for node in restore(child)]
    taken, holders = {term for top in tops for term in top.members()}, holders_of(root)
    touched = {node for term in taken for node in holders[term]}
    for node in touched:
        node.items = [term for term in node.items if term not in taken]
    remaining = root.sizes()
    for top in tops:
        shared = Counter(node for term in top.members() for node in holders[term])
        # The nodes that hold most of its terms are one line from the top down.
        line = [node for node, count in shared.items() if 2 * count > shared[root] and remaining[node]]
        (line[-1] if line else root).children.append(top)
    for node in root.bottom_up():
        node.children = [
            kept
            for child in node.children
            for kept in (child.children if child in touched and _is_hollow(child) else [child])
        ]
    return continued


def _is_hollow(node: Node) -> bool:
    return not node.items and len(node.children) < 2
