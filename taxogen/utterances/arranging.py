"""Call types arranged in a directory, with names, volumes and examples."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice

import numpy as np
from xxhash import xxh3_64_digest

from taxogen.arrays import Rows
from taxogen.clustering.hac import linkage
from taxogen.clustering.partition import partition
from taxogen.clustering.shape import make_browsable
from taxogen.clustering.tree import Node
from taxogen.config.settings import PartitionSettings
from taxogen.taxonomy.model import OTHER_ID, Category
from taxogen.utterances.cuts import OTHER
from taxogen.utterances.distinct import Utterances
from taxogen.utterances.grouping import Filing, file_under, members_of
from taxogen.utterances.masking import MASK
from taxogen.utterances.merit import Phrase
from taxogen.utterances.names import Namer, Type
from taxogen.utterances.privacy import PublicText
from taxogen.utterances.vectors import Vectoriser

_FEW_EXAMPLES, _EXAMPLES = 3, 10
_EXAMPLES_TRIED = 200
_VOLUME_BONUS = 0.05  # of similarity, so that of two typical utterances the commoner is shown
_LONGEST_EXAMPLE = 400  # characters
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


def fill(root: Category, ids: list[str], utterances: Utterances, public: PublicText, filing: Filing) -> None:
    """Give the types, and "other", their volumes and examples. `ids` has the type of each label."""
    homes, numbers = np.unique([*ids, OTHER_ID], return_inverse=True)
    members = dict(zip(homes.tolist(), members_of(numbers[filing.labels], len(homes)), strict=False))
    other = Category(OTHER_ID, "other")
    root.children.append(other)
    typical = filing.similarity + _VOLUME_BONUS * np.log(utterances.volumes)
    for home in root.walk():
        rows = members.get(home.id, np.zeros(0, int))
        home.volume = int(utterances.volumes[rows].sum())
        if home is other:  # the calls of a hidden type are counted, but not quoted
            rows = rows[filing.labels[rows] == OTHER]
        home.examples = _examples(rows[np.argsort(-typical[rows], kind="stable")], public)
    other.volume += int(np.count_nonzero(utterances.of_call < 0))
    if not other.volume:
        root.children.pop()


def _examples(ranked: np.ndarray, public: PublicText) -> list[str]:
    """Utterances that need no mask, then the opening clauses of others, and as a last resort masked ones."""
    # Evenly through the more typical half, since the most typical of all are nearly the same.
    step = max(1, len(ranked) // (2 * _EXAMPLES))
    spread = ranked[np.argsort(np.arange(len(ranked)) % step, kind="stable")][:_EXAMPLES_TRIED].tolist()
    example = cache(public.example)  # masking is slow, so no more are tried than are needed
    whole = (text for text in map(example, spread) if not text.endswith("…"))
    examples = list(islice(_unlike(chain(whole, map(example, spread))), _EXAMPLES))
    if len(examples) < _FEW_EXAMPLES:
        masked = sorted(map(public.opening, spread), key=lambda text: text.count(MASK))
        examples = list(_unlike([*examples, *masked]))[:_FEW_EXAMPLES]
    return list(map(_shortened, examples))


def _unlike(texts: Iterable[str]) -> Iterator[str]:
    """The texts that have words, less those that repeat an earlier one's."""
    seen = {""}
    for text in texts:
        if (words := re.sub(r"\W", "", text.lower())) not in seen:
            seen.add(words)
            yield text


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


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_EXAMPLE else text[:_LONGEST_EXAMPLE] + "…"
