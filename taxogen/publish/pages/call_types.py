"""The pages of a site of call types: each ranks the types below it, or shows one type's calls."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from taxogen.publish.addresses import category_page
from taxogen.publish.pages.paging import PER_PAGE, in_pages, paged
from taxogen.publish.pages.theme import Page
from taxogen.publish.pages.tree_view import Link, Outline
from taxogen.taxonomy.model import OTHER_ID, ROOT
from taxogen.taxonomy.ranking import RankedType, ranked_types


class Row(Struct, gc=False):
    type: RankedType
    href: str
    hue: int


class Group(Struct, gc=False):
    link: Link
    hue: int
    volume: int
    percent: float


def call_type_pages(outline: Outline) -> Iterator[Page]:
    taxonomy, total = outline.taxonomy, max(outline.counts[ROOT].volume, 1)
    rows = {
        each.id: Row(each, category_page(each.id), outline.hues[each.id]) for each in ranked_types(taxonomy)
    }
    ranks = {id: rank for rank, id in enumerate(rows)}
    for category in outline.categories.values():
        within = [
            rows[id] for id in sorted((c.id for c in category.walk() if c.id in rows), key=ranks.__getitem__)
        ]
        listed = within if category.children else []
        volume = outline.counts[category.id].volume
        view: dict[str, Any] = {
            "id": category.id,
            "name": category.name,
            "description": category.description,
            "hue": outline.hues.get(category.id),
            "trail": outline.trail(category.id),
            "examples": category.examples,
            "volume": volume,
            "percent": 100 * volume / total,
            "type_count": sum(row.type.id != OTHER_ID for row in listed),
            "largest": max((row.type.volume for row in listed), default=0) or 1,
            "changed": sorted((row for row in listed if row.type.change), key=_size_of_change, reverse=True),
            "history": [sum(period) for period in zip(*(row.type.history for row in within), strict=True)],
            "change": "" if listed or not within else within[0].type.change,
            "period": taxonomy.period,
            "periods": taxonomy.trend.periods if taxonomy.trend else [],
            "by_date": bool(taxonomy.trend and taxonomy.trend.by_date),
            "groups": [
                Group(outline.links[c.id], outline.hues[c.id], size := outline.size(c), 100 * size / total)
                for c in outline.largest_first(category.children)
                if c.children
            ],
        }
        yield from paged(category_page(category.id), "call-types.html", view, in_pages(listed, 2 * PER_PAGE))


def _size_of_change(row: Row) -> int:
    return abs(row.type.history[-1] - row.type.history[-2])
