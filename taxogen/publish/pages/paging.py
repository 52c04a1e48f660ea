"""Long lists, cut into pages."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from taxogen.publish.addresses import nth_page
from taxogen.publish.pages.theme import Page

T = TypeVar("T")
PER_PAGE = 100  # items: about 50 KB
_NEAR = 2  # a pager links to this many pages on each side, and to the first and the last


class Pager(Struct, gc=False):
    number: int
    links: list[tuple[int, str]]
    previous: str | None
    next: str | None


class LongList(NamedTuple):
    """A list whose items are made as they are needed, since it may be too long to hold."""

    length: int
    items: Iterable[Any]


def in_pages(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """At least one page, even if it is empty."""
    return [items[start : start + size] for start in range(0, len(items) or 1, size)]


def paged(first: str, template: str, view: dict[str, Any], parts: Sequence[object]) -> Iterator[Page]:
    """A page for each part, which its template gets as `items`."""
    return _pages(first, template, view, parts, len(parts))


def paged_list(first: str, template: str, view: dict[str, Any], listing: LongList) -> Iterator[Page]:
    """The template also gets `count`, the length of the whole list."""
    items, count = iter(listing.items), -(-listing.length // PER_PAGE) or 1
    parts = (list(islice(items, PER_PAGE)) for _ in range(count))
    return _pages(first, template, view | {"count": listing.length}, parts, count)


def _pages(
    first: str, template: str, view: dict[str, Any], parts: Iterable[object], count: int
) -> Iterator[Page]:
    for index, part in enumerate(parts):
        pager = _pager(first, index, count) if count > 1 else None
        yield Page(nth_page(first, index), template, view | {"items": part, "pager": pager})


def _pager(first: str, index: int, count: int) -> Pager:
    near = sorted({0, *range(max(index - _NEAR, 0), min(index + _NEAR + 1, count)), count - 1})
    return Pager(
        index + 1,
        [(page + 1, nth_page(first, page)) for page in near],
        nth_page(first, index - 1) if index else None,
        nth_page(first, index + 1) if index + 1 < count else None,
    )
