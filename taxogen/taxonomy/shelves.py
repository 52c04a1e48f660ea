"""The categories that stand for subject headings: their names, and how a stored site knows them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from taxogen.clustering.tree import NONE, OTHER, Node
from taxogen.language.languages import Language
from taxogen.naming.labels import saying
from taxogen.subjects.evidence import Subjects
from taxogen.taxonomy.model import OTHER_KEY, Branch


class Shelf(NamedTuple):
    key: str
    wording: int  # which of the heading's names it shows
    name: str
    identifier: str = ""  # the owner's


def headings_by_key(subjects: Subjects | None) -> dict[str, int]:
    return {OTHER_KEY: OTHER} | {
        key: heading for heading, key in enumerate(subjects.keys if subjects else [])
    }


def find_shelves(
    root: Node, continued: Mapping[Node, Branch], subjects: Subjects | None, language: Language
) -> dict[Node, Shelf]:
    """A shelf that the site already has keeps its name."""
    shelves = {}
    for node in root.walk():
        if node.heading == OTHER:
            name = min(language.words["other_subjects"], default="…")
            shelves[node] = Shelf(OTHER_KEY, 0, name)
        elif node.heading != NONE and subjects:
            names = subjects.names[node.heading]
            wording = continued[node].wording if node in continued else subjects.preferred[node.heading]
            headings = subjects.scheme.headings  # groups for the front page are numbered after these
            identifier = headings[node.heading].identifier if node.heading < len(headings) else ""
            shelves[node] = Shelf(
                subjects.keys[node.heading], wording, names[wording % len(names)], identifier
            )
    return shelves


def usable_names(
    shelves: Mapping[Node, Shelf], subjects: Subjects | None, blocked: Sequence[str], language: Language
) -> dict[Node, str]:
    """A bundled heading that says a blocked term is left out, so that its terms name it instead."""
    names = {node: shelf.name for node, shelf in shelves.items()}
    if subjects and subjects.listing:
        return names
    barred = saying(list(names.values()), blocked, language)
    return {
        node: name
        for (node, name), is_barred in zip(names.items(), barred, strict=True)
        if not (is_barred and node.heading != OTHER and node.members())
    }
