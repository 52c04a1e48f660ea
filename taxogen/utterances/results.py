"""What a run found: its rows' call types and their scores against known labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from taxogen.errors import InputError
from taxogen.evaluation.measures import class_scores, f_measure
from taxogen.evaluation.purity import Purity, purity
from taxogen.taxonomy.model import Category, Taxonomy

ASSIGNMENTS, NEW, TYPES, SITE = "assignments.csv", "new.csv", "types.csv", "site"


class Assignment(NamedTuple):
    """The columns that are added to a row."""

    cluster: str  # a category's id; empty for a row that is no call
    cluster_name: str
    cluster_parent: str  # the name of the group above it, if there is one
    confidence: float


class Novelty(NamedTuple):
    """A row whose call fits none of the earlier site's types."""

    row: int  # counted from 0
    nearest: str  # the name of the type that comes closest, if any is plausible


class Scores(NamedTuple):
    linkage: str
    acp: float
    atp: float
    nmi: float
    f_measure: float  # of the whole directory

    @property
    def k(self) -> float:
        return Purity(self.acp, self.atp, self.nmi).k


class CallTypes(NamedTuple):
    taxonomy: Taxonomy
    assignments: list[Assignment]  # one for each row, in order
    scores: Scores | None  # if there are labels
    new: list[Novelty] | None = None  # if the rows were filed under an earlier site's types


def labelled(labels: Sequence[str], assignments: Sequence[Assignment]) -> list[tuple[str, str]]:
    """The label and the type of each call that has a label. "other" counts as one type."""
    pairs = [
        (" ".join(label.casefold().split()), assignment.cluster)
        for label, assignment in zip(labels, assignments, strict=True)
        if label.strip()
    ]
    if not pairs:
        raise InputError("The label column is empty. Fill it in, or name another with --label-column.")
    return pairs


def score(linkage: str, pairs: Sequence[tuple[str, str]], root: Category) -> Scores:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for label, cluster in pairs:
        counts[cluster][label] += 1
    for category in reversed(list(root.walk())):
        for child in category.children:
            counts[category.id].update(counts[child.id])
    best = class_scores(counts.items(), counts[root.id])
    return Scores(linkage, *purity(*zip(*pairs, strict=True)), f_measure(best))
