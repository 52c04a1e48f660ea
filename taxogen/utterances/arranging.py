"""Call types named, and arranged in named groups."""

import re
from collections.abc import Iterable

import numpy as np
from xxhash import xxh3_64_digest

from taxogen.arrays import Rows
from taxogen.clustering.hac import linkage
from taxogen.clustering.partition import partition
from taxogen.clustering.shape import make_browsable
from taxogen.clustering.tree import Node
from taxogen.config.settings import PartitionSettings
from taxogen.taxonomy.model import Category
from taxogen.utterances.cuts import OTHER
from taxogen.utterances.distinct import Utterances
from taxogen.utterances.filing import Filing, file_under, members_of
from taxogen.utterances.merit import Phrase
from taxogen.utterances.names import Namer, Type
from taxogen.utterances.privacy import PublicText
from taxogen.utterances.vectors import Vectoriser

_PARTITIONED = 2000  # types; the partition's memory grows as the square of their number
_SHORT_LIST, _LONG_LIST = 8, 15  # entries under one heading
_NAMED_FROM = 60  # utterances of a type
_GROUP_NAMED_FROM = 12  # utterances of each type in a group


class Naming:
    """Names for the types of one filing, and for groups of them. No name in `taken` is given."""

    def __init__(
        self,
        utterances: Utterances,
        public: PublicText,
        filing: Filing,
        types: int,
        taken: Iterable[str] = (),
    ) -> None:
        members = members_of(filing.labels, types)[:-1]
        self.largest_first = sorted(range(types), key=lambda label: -utterances.volumes[members[label]].sum())
        self.samples = [list(map(public.masked, _sample(utterances, rows))) for rows in members]
        self.namer = Namer([text for sample in self.samples for text in sample], public.language, taken)

    def types(self, centres: Rows, vectoriser: Vectoriser, start: int = 0) -> list[Category]:
        """A category for each type from the label `start` on. The larger types choose their names first."""
        shortlists = [self.namer.shortlist(sample) for sample in self.samples[start:]]
        likeness = _likeness(shortlists, centres[start:], vectoriser)
        order = [label - start for label in self.largest_first if label >= start]
        names = {place: self.namer.name_type(shortlists[place], likeness[place]) for place in order}
        return [new_category(names[place]) for place in range(len(names))]


def arrange(
    naming: Naming, types: list[Category], centres: Rows, settings: PartitionSettings
) -> list[Category]:
    """The top categories: the types, in named groups."""

    def contents(node: Node) -> list[Category]:
        return [*map(group, node.children), *(types[label] for label in node.items)]

    def group(node: Node) -> Category:
        below = [
            Type(types[label].name, naming.samples[label][:_GROUP_NAMED_FROM]) for label in node.members()
        ]
        category = new_category(naming.namer.name_group(below))
        category.children = contents(node)
        return category

    return contents(_shallower(_tree(centres, naming.largest_first, settings))) if types else []


def _tree(centres: Rows, largest_first: list[int], settings: PartitionSettings) -> Node:
    """The largest types, partitioned as an archive's terms are. Each of the rest goes beside its nearest."""
    large, small = sorted(largest_first[:_PARTITIONED]), largest_first[_PARTITIONED:]
    top = partition(linkage(centres[large], "average"), centres[large], settings)
    guests = members_of(file_under(centres[small], centres[large]).labels, len(large))
    for node in top.walk():
        beside = [small[guest] for item in node.items for guest in guests[item]]
        node.items = [large[item] for item in node.items] + beside
    top.items += [small[guest] for guest in guests[OTHER]]
    return make_browsable(top) if settings.bounded else top


def _shallower(node: Node) -> Node:
    """The tree less its needless groups: those that are most of their parent, or part of a short list."""
    node.children = [_shallower(child) for child in node.children]
    total = len(node.members())
    for child in sorted(node.children, key=lambda child: -len(child.members())):
        entries = len(node.items) + len(node.children) + len(child.items) + len(child.children) - 1
        if total <= _SHORT_LIST or (len(child.members()) > total / 2 and entries <= _LONG_LIST):
            node.dissolve(child)
    return node


def _likeness(shortlists: list[list[Phrase]], centres: Rows, vectoriser: Vectoriser) -> list[list[float]]:
    """How near each type's candidate names are to its centre, were they said by a caller."""
    texts = [phrase.text for shortlist in shortlists for phrase in shortlist]
    if not texts:
        return [[] for _ in shortlists]
    sizes = [len(shortlist) for shortlist in shortlists]
    products = vectoriser(texts) * centres[np.repeat(np.arange(len(sizes)), sizes)]
    return [part.tolist() for part in np.split(products.sum(axis=1), np.cumsum(sizes)[:-1])]


def _sample(utterances: Utterances, rows: np.ndarray) -> list[int]:
    """Utterances drawn in proportion to how often they are said."""
    if not len(rows):
        return []
    ends = np.cumsum(utterances.volumes[rows])
    places = np.linspace(0, ends[-1], min(_NAMED_FROM, ends[-1]), endpoint=False)
    return rows[np.searchsorted(ends, places, side="right")].tolist()


def new_category(name: str) -> Category:
    """Its id is its name as far as ASCII spells it, and letters of a hash. No spreadsheet reads a number."""
    letters = "".join("bcdfghjkmnpqrstvwxz"[byte % 19] for byte in xxh3_64_digest(name.encode()))
    slug = "-".join(re.findall("[a-z]+", name))[:32].strip("-")
    return Category(f"{slug}-{letters[:4]}" if slug and name.isascii() else letters, name)
