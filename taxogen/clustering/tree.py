"""A multi-way tree over the rows of a matrix."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

# In place of the number of a subject heading:
NONE = -1
OTHER = -2  # the node that gathers a front page's leftovers

_DISTINCT = 0.2  # a lifetime that few clusters reach unless they are a subject apart from all others
_UNRELATED = 0.7  # a height at which clusters are joined only because nothing is nearer


@dataclass(eq=False)
class Node:
    items: list[int] = field(default_factory=list)  # the rows whose one home is here
    children: list["Node"] = field(default_factory=list)
    height: float = 0  # the distance at which the binary tree joined its items
    heading: int = NONE  # the subject heading that it stands for
    lifetime: float = 0  # how much further out the binary tree joined it to anything else
    fit: float = 0  # how well its heading suits its items

    @property
    def is_distinct(self) -> bool:
        return self.lifetime >= _DISTINCT

    @property
    def is_bundle(self) -> bool:
        """It is no subject, but several unrelated ones."""
        return self.heading == NONE and self.height > _UNRELATED and bool(self.children)

    def dissolve(self, child: "Node") -> None:
        """Take over the child's items and children."""
        place = self.children.index(child)
        self.children[place : place + 1] = child.children
        self.items += child.items
        if child.lifetime > self.lifetime and len(child.members()) > len(self.members()) / 2:
            self.lifetime = child.lifetime

    def absorb(self, child: "Node") -> None:
        """Take over all the items in and below the child."""
        self.children.remove(child)
        self.items += child.members()

    def only(self, items: Set[int]) -> "Node | None":
        """A copy with just these items, less the nodes that are then empty or only lead to one other."""
        children = [kept for child in self.children if (kept := child.only(items))]
        own = [item for item in self.items if item in items]
        if own or len(children) > 1:
            return Node(own, children, self.height, self.heading)
        return children[0] if children else None

    def split(self, labels: Sequence[int] | Mapping[int, int]) -> "dict[int, Node]":
        """For each label, a copy with just its items, less the nodes that then only lead to one other."""
        parts = defaultdict[int, Node](lambda: Node(height=self.height, lifetime=self.lifetime))
        for item in self.items:
            parts[labels[item]].items.append(item)
        for child in self.children:
            for label, part in child.split(labels).items():
                parts[label].children.append(part)
        return {
            label: part.children[0] if len(part.children) == 1 and not part.items else part
            for label, part in parts.items()
        }

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, parents first."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]

    def bottom_up(self) -> list["Node"]:
        """This node and all below it, children first. The tree may be changed while this is gone through."""
        return list(self.walk())[::-1]

    def members(self) -> list[int]:
        members = list(self.items)
        for child in self.children:
            members += child.members()
        return members

    def homes(self) -> dict[int, "Node"]:
        """The node that holds each item."""
        return {item: node for node in self.walk() for item in node.items}

    def parents(self) -> dict["Node", "Node"]:
        return {child: node for node in self.walk() for child in node.children}

    def depths(self) -> dict["Node", int]:
        depths = {self: 0}
        for child, parent in self.parents().items():
            depths[child] = depths[parent] + 1
        return depths

    def paths(self) -> dict["Node", list["Node"]]:
        """For each node, the way down to it from this one. Both ends are included."""
        paths = {self: [self]}
        for child, parent in self.parents().items():
            paths[child] = [*paths[parent], child]
        return paths

    def sizes(self) -> dict["Node", int]:
        """The number of items in and below each node."""
        sizes: dict[Node, int] = {}
        for node in self.bottom_up():
            sizes[node] = len(node.items) + sum(sizes[child] for child in node.children)
        return sizes


def membership(nodes: Sequence[Node], items: int) -> sparse.csr_array:
    """A row for each node, with a 1 for each item in or below it."""
    members = [node.members() for node in nodes]
    starts = np.cumsum([0, *map(len, members)], dtype=np.int32)
    columns = np.array([item for some in members for item in some], np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(nodes), items))
