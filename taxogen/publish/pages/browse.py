"""Lists of recordings that the catalogue gives: all of them, and by person, series, place and year."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from xxhash import xxh3_64_hexdigest

from taxogen.publish.addresses import RECORDINGS
from taxogen.publish.pages.alphabet import Name, alphabetical_pages, sort_key
from taxogen.publish.pages.items import Items
from taxogen.publish.pages.paging import LongList, paged_list
from taxogen.publish.pages.theme import Page
from taxogen.publish.pages.tree_view import Link, Outline
from taxogen.taxonomy.model import Entry

# What a recording has of each facet. A facet's name is also its page's, its folder's and its wording's.
FACETS: dict[str, Callable[[Entry], Sequence[str]]] = {
    "people": lambda entry: entry.people,
    "series": lambda entry: [entry.series] if entry.series else [],
    "places": lambda entry: entry.places,
    "years": lambda entry: [entry.date[:4]] if entry.date else [],
}
_SUBJECTS = 10  # on a person's page, or the like: a line or two


class Browse:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._entries = outline, outline.taxonomy.entries
        self._language = language = outline.taxonomy.language
        by_title = sorted(self._entries, key=lambda id_: (sort_key(self._entries[id_].title, language), id_))
        self.newest = sorted(by_title, key=lambda id_: self._entries[id_].date or "", reverse=True)
        found = {facet: self._group(facet) for facet in FACETS}
        # By facet, then address: recordings. A facet that tells no recording from another is left out.
        self.facets = {
            facet: groups
            for facet, groups in found.items()
            if any(len(recordings) < len(self._entries) for recordings in groups.values())
        }

    def links(self, facet: str, entry: Entry) -> list[Link]:
        """A recording's people, places or the like. They have no address if the facet has no pages."""
        names = dict.fromkeys(FACETS[facet](entry))
        return [Link(name, _address(facet, name) if facet in self.facets else "") for name in names]

    def pages(self, items: Items) -> Iterator[Page]:
        def listing(first: str, template: str, view: dict[str, Any], ids: list[str]) -> Iterator[Page]:
            return paged_list(first, template, view, LongList(len(ids), map(items.described, ids)))

        yield from listing(RECORDINGS, "recordings.html", {}, self.newest)
        for facet, groups in self.facets.items():
            names = []
            for address, spellings in groups.items():
                name = usual_spelling(spellings)
                names.append(Name(Link(name, address), count=len(spellings)))
                view = {"section": facet, "name": name, "subjects": self._subjects(list(spellings))}
                yield from listing(address, "group.html", view, list(spellings))
            yield from alphabetical_pages(
                f"{facet}.html", "facet.html", {"section": facet}, names, self._language
            )

    def _group(self, facet: str) -> dict[str, dict[str, str]]:
        """By address, the recordings, newest first, each with its spelling of the name."""
        groups: dict[str, dict[str, str]] = defaultdict(dict)
        for recording in self.newest:
            for name in FACETS[facet](self._entries[recording]):
                groups[_address(facet, name)][recording] = name
        return groups

    def _subjects(self, recordings: list[str]) -> list[Link]:
        counts = Counter(id_ for recording in recordings for id_ in self._outline.subjects(recording))
        return [self._outline.links[id_] for id_, _ in counts.most_common(_SUBJECTS)]


def usual_spelling(spellings: dict[str, str]) -> str:
    return Counter(spellings.values()).most_common(1)[0][0]


def _address(facet: str, name: str) -> str:
    """A name is hashed, since an address outlives its page and must not tell who was withheld."""
    plain = " ".join(name.casefold().split())
    return f"{facet}/{name if facet == 'years' else xxh3_64_hexdigest(plain.encode())}.html"
