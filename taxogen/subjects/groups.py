"""Groups for the front page, where the owner's list has too many subjects at its top."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from taxogen.arrays import nearest
from taxogen.clustering.hac import linkage
from taxogen.clustering.shape import MAX_CHILDREN
from taxogen.clustering.tree import NONE, OTHER
from taxogen.passages.embedding import Passages
from taxogen.runtime.cache import fingerprint
from taxogen.subjects.cues import bundled_cues
from taxogen.subjects.labels import Labels
from taxogen.subjects.lists.linking import label_key
from taxogen.subjects.scheme import Scheme, bundled_scheme
from taxogen.subjects.tagging import learn_tagger

_MOST_ARRANGED = 2 * MAX_CHILDREN  # top subjects: an owner who made a hierarchy chose its front page
_NAMED_FOR = 3  # members, where a group has no name of its own


class Groups(NamedTuple):
    """Groups are numbered on from the scheme's headings."""

    parents: list[int]  # of each heading, and then of each group
    names: list[str]
    keys: list[str]


def find_groups(
    whole: Scheme, scheme: Scheme, vectors: np.ndarray, uses: np.ndarray, labels: Labels, passages: Passages
) -> Groups:
    """By the bundled scheme's shelves, or else by likeness.

    `scheme` is the part of the `whole` list that is in use. `uses` counts its subjects' recordings.
    """
    groups = Groups([heading.parent for heading in scheme.headings], [], [])
    tops = sorted(
        (at for at, parent in enumerate(groups.parents) if parent == NONE), key=lambda at: -uses[at]
    )
    if len(tops) <= (MAX_CHILDREN if len(tops) == len(scheme.headings) else _MOST_ARRANGED):
        return groups
    bundled, taken = bundled_scheme(passages.language.code), {label_key(h.names[0]) for h in whole.headings}
    if bundled.headings:
        found = _bundled_paths(
            bundled, labels.bundled_matches([scheme.headings[at] for at in tops]), vectors[tops], passages
        )
    else:
        found = [[tops[leader]] for leader in _leaders(vectors[tops])]
    paths = dict(zip(tops, found, strict=True))

    def add(shelf: int, members: list[int], parent: int) -> int:
        """A group never takes one of the owner's labels, as it would be mistaken for that subject."""
        heading = (bundled if bundled.headings else scheme).headings[shelf]
        name = heading.names[0]
        if not bundled.headings:
            name = ", ".join(scheme.headings[at].names[0] for at in members[:_NAMED_FOR])
        elif label_key(name) in taken:
            name = min(passages.language.words["subject_group"], default="{}…").format(name)
        groups.names.append(name)
        groups.keys.append(fingerprint("group", heading.key)[:10])
        groups.parents.append(parent)
        return len(groups.parents) - 1

    def divide(members: list[int], parent: int, level: int) -> None:
        shelves = defaultdict(list)
        for member in members:
            groups.parents[member] = parent
            shelves[paths[member][level] if level < len(paths[member]) else NONE].append(member)
        shelves.pop(NONE, None)
        for rank, (shelf, some) in enumerate(sorted(shelves.items(), key=lambda pair: -uses[pair[1]].sum())):
            above = OTHER if parent == NONE and rank >= MAX_CHILDREN - 1 else parent
            group = add(shelf, some, above) if len(some) > 1 else above
            for member in some:
                groups.parents[member] = group
            if len(some) > MAX_CHILDREN:
                divide(some, group, level + 1)

    divide(tops, NONE, 0)
    return groups


def _bundled_paths(
    bundled: Scheme, matches: list[int], vectors: np.ndarray, passages: Passages
) -> list[list[int]]:
    """For each subject, the way down to the bundled heading that has its name, or else is most like it."""
    if NONE in matches:
        cues = bundled_cues(passages.language)
        said = cues.said_in(passages.corpus, passages.noise.muted)
        alike = nearest(vectors, learn_tagger(cues, said, passages).vectors, 1).indices.tolist()
        matches = [near if match == NONE else match for match, near in zip(matches, alike, strict=True)]
    return [[*reversed(bundled.ancestors(match)), match] for match in matches]


def _leaders(vectors: np.ndarray) -> list[int]:
    """For each row, the first row of its cluster. Complete linkage gives clusters of even size."""
    from scipy.cluster.hierarchy import fcluster

    count, first = min(round(len(vectors) ** 0.5), MAX_CHILDREN - 1), dict[int, int]()
    clusters = fcluster(linkage(vectors, "complete"), count, "maxclust").tolist()
    return [first.setdefault(cluster, row) for row, cluster in enumerate(clusters)]
