"""The front page and the category pages.

A category's page shows its stories, recordings and terms. Of a long list it shows the best, and leads to
the whole list on pages of its own.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, starmap
from typing import Any

from msgspec import Struct

from taxogen.publish.addresses import RECORDINGS, category_page, list_page, nth_page
from taxogen.publish.pages.items import Items, without_repeats
from taxogen.publish.pages.over_time import Calendar
from taxogen.publish.pages.paging import PER_PAGE, LongList, in_pages, paged, paged_list
from taxogen.publish.pages.theme import Page
from taxogen.publish.pages.tree_view import Counts, Link, Outline
from taxogen.taxonomy.anchors import term_anchor
from taxogen.taxonomy.model import ROOT, Category

BEST = 8  # of a long list, on the category's page: a screen or two
LONG = 2 * BEST  # a shorter list is shown whole, since a click would gain little
_SAMPLES = 5  # subcategories under a heading: about two lines
_CHARTED_HEADINGS = 24  # on the front page, which has more only with the owner's subjects


class Heading(Struct, gc=False):
    """A subcategory, as its parent's page lists it."""

    link: Link
    hue: int
    counts: Counts
    samples: list[Link]  # its largest subcategories; for want of them, its first terms
    has_more: bool  # subcategories


class Section(Struct, gc=False):
    """What a category's page shows of a list."""

    count: int
    items: Sequence[Any]
    whole: str | None  # the address of the whole list, if this is only its start


def term_links(category: Category) -> Iterator[Link]:
    page, here = category_page(category.id), _terms_shown(category)
    for index, term in enumerate(category.terms):
        place = page if index < here else nth_page(list_page(page, "terms"), index // PER_PAGE)
        yield Link(term, f"{place}#{term_anchor(term)}")


def category_pages(outline: Outline, items: Items, newest: list[str]) -> Iterator[Page]:
    """Each category's page, and its whole list of terms. `newest` has every recording, newest first."""
    calendar = Calendar(outline.taxonomy.entries)
    for category in outline.categories.values():
        address, is_front = category_page(category.id), category.id == ROOT
        view = _about(outline, category)
        lists = {
            kind: _section(address, kind, whole, _shown(whole.length))
            for kind, whole in _stories_and_recordings(outline, items, category.id).items()
        }
        if is_front:
            view |= _front(outline, items, calendar, newest)
        else:
            view |= lists | {"chart": calendar.chart(outline.recordings[category.id])}
        quoted = [item.sentence for section in lists.values() for item in section.items if item.sentence]
        terms = items.terms(category, quoted)
        view["terms"] = _section(address, "terms", LongList(len(terms), terms), _terms_shown(category))

        headings = [_heading(outline, child) for child in outline.largest_first(category.children)]
        yield from paged(
            address, "front.html" if is_front else "category.html", view, in_pages(headings, PER_PAGE)
        )
        if view["terms"].whole:
            yield from _whole_list(outline, category.id, "terms", LongList(len(terms), terms))


def long_list_pages(outline: Outline, items: Items) -> Iterator[Page]:
    """The whole of each list of stories or recordings that a category's page only begins."""
    for category in outline.categories:
        for kind, whole in _stories_and_recordings(outline, items, category).items():
            if _shown(whole.length) < whole.length:
                yield from _whole_list(outline, category, kind, whole)


def _whole_list(outline: Outline, category: str, kind: str, whole: LongList) -> Iterator[Page]:
    link = outline.links[category]
    view = {
        "name": link.name,
        "hue": outline.hues.get(category),
        "kind": kind,
        "trail": [*outline.trail(category), link],
    }
    return paged_list(list_page(link.href, kind), "list.html", view, whole)


def _shown(count: int) -> int:
    return BEST if count > LONG else count


def _terms_shown(category: Category) -> int:
    """The few terms that fit under no heading would only clutter the front page."""
    return 0 if category.id == ROOT and category.children else _shown(len(category.terms))


def _section(page: str, kind: str, whole: LongList, shown: int) -> Section:
    items = list(islice(whole.items, shown))
    return Section(whole.length, items, list_page(page, kind) if shown < whole.length else None)


def _about(outline: Outline, category: Category) -> dict[str, Any]:
    return {
        "id": category.id,
        "name": category.name,
        "hue": outline.hues.get(category.id),
        "trail": outline.trail(category.id),
        "description": category.description,
        "counts": outline.counts[category.id],
        "features": category.features,
        "see_also": [outline.links[other] for other in category.see_also if other in outline.links],
    }


def _front(outline: Outline, items: Items, calendar: Calendar, newest: list[str]) -> dict[str, Any]:
    entries = outline.taxonomy.entries.values()
    years = sorted(entry.date[:4] for entry in entries if entry.date)
    headings = outline.largest_first(outline.taxonomy.root.children)[:_CHARTED_HEADINGS]
    charts = [
        (outline.links[h.id], outline.hues[h.id], calendar.chart(outline.recordings[h.id])) for h in headings
    ]
    return {
        "hours": round(sum(entry.duration or 0 for entry in entries) / 3600),
        "years": list(dict.fromkeys(years[:1] + years[-1:])),
        "charts": [row for row in charts if row[-1]],
        "recordings": Section(len(newest), [items.described(r) for r in newest[:BEST]], RECORDINGS),
    }


def _stories_and_recordings(outline: Outline, items: Items, category: str) -> dict[str, LongList]:
    """Where each story is a whole recording, the two lists would say the same, so they are made one."""
    if category == ROOT:  # the front page has the latest recordings instead
        return {}
    stories, recordings = outline.stories[category], outline.recordings[category]
    entries = outline.taxonomy.entries
    if all(s.recording in recordings and len(entries[s.recording].chapters) == 1 for s in stories):
        told = {story.recording: story for story in stories}
        merged = (
            items.whole(told[r]) if r in told else items.recording(r, best) for r, best in recordings.items()
        )
        return {"recordings": LongList(len(recordings), without_repeats(merged))}
    return {
        "stories": LongList(len(stories), without_repeats(map(items.story, stories))),
        "recordings": LongList(len(recordings), starmap(items.recording, recordings.items())),
    }


def _heading(outline: Outline, category: Category) -> Heading:
    links = (outline.links[child.id] for child in outline.largest_first(category.children))
    terms = (
        Link(link.name.capitalize() if link.name.islower() else link.name, link.href)
        for link in term_links(category)
        if link.name.lower() != category.name.lower()
    )
    return Heading(
        outline.links[category.id],
        outline.hues[category.id],
        outline.counts[category.id],
        list(islice(links if len(category.children) > 1 else chain(links, terms), _SAMPLES)),
        len(category.children) > _SAMPLES,
    )
