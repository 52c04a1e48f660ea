"""A saved RSS or Atom feed."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from taxogen.runtime.progress import counted
from taxogen.transcripts import filenames
from taxogen.transcripts.catalogue import chapters
from taxogen.transcripts.catalogue.dates import iso_date
from taxogen.transcripts.catalogue.fields import Record, plain_lines
from taxogen.transcripts.catalogue.matching import Matcher, season_of, sole_claims
from taxogen.transcripts.catalogue.urls import public_url, random_parts
from taxogen.transcripts.cleaning import one_line, unescape
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.model import Header

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# Each label's elements, which have lost their namespaces. The first kind that an item has is used.
_OF_ITEM = {
    "title": ["title"],
    "date": ["pubDate", "published", "date", "updated"],
    "season": ["season"],
    "episode": ["episode"],
}
_OF_ITEM_OR_CHANNEL = {
    "people": ["person", "creator", "author/name", "author"],
    "place": ["location"],
    "rights": ["license", "copyright", "rights"],
}
_NOTES = ["description", "summary", "encoded", "content", "group/description", "subtitle"]
_PRIVATE_TITLE = re.compile(
    r"(?i)\b(?:private|premium|personal|members?|subscribers?)\W+(?:\w+ )?(?:feed|rss)\b"
)


def read(folder: Path, file: str, matcher: Matcher, note: Callable[[str], None]) -> Iterator[Record]:
    if not filenames.is_sidecar(file) and filenames.recording_id(file) in matcher.ids:
        return  # a transcript
    root = (document := Document(folder / file)).xml
    if root is None or root.tag not in ("rss", "feed"):
        return
    for damage in document.losses:
        note(damage)
    channel = next(root.iter("channel"), root)
    items = [element for element in root.iter() if element.tag in ("item", "entry")]
    shared = {label: _texts(channel, tags) for label, tags in _OF_ITEM_OR_CHANNEL.items()}
    shared["series"] = _texts(channel, ["title"])[:1]
    is_private, blocked = _is_blocked(channel), 0
    is_personal = _is_personal(channel, items)
    matched = _match_items(items, matcher, file)
    if not matched:
        note("describes none of the recordings; name each transcript after its episode's audio file or title")
    for number, id in matched.items():
        item = items[number]
        header = Header([(label, text) for label, tags in _OF_ITEM.items() for text in _texts(item, tags)])
        if is_private or _is_blocked(item):  # a subscriber's feed may have their name or token anywhere
            blocked += 1
        elif not is_personal:
            _add_public_fields(header, item, shared)
        yield Record(id, file, header)
    if blocked:
        note(f"blocks {counted(blocked, 'episodes')} from directories, so only titles and dates are taken")
    elif is_personal:
        note(
            "looks like one subscriber's feed, so only titles and dates are taken; metadata.csv can give more"
        )


def _add_public_fields(header: Header, item: "Element", shared: dict[str, list[str]]) -> None:
    description, listed = chapters.split_notes(plain_lines("".join(_texts(item, _NOTES)[:1])))
    own = {label: texts for label, tags in _OF_ITEM_OR_CHANNEL.items() if (texts := _texts(item, tags))}
    own |= {
        "description": [description],
        "media": [_address(item, "enclosure")],
        "link": [_address(item, "alternate")],
        "subjects": [tag.text or tag.get("term", "") for tag in item if tag.tag in ("category", "keywords")],
    }
    header.fields += [(label, text) for label, texts in (shared | own).items() for text in texts]
    podlove = ((chapter.get("start"), chapter.get("title")) for chapter in item.iter("chapter"))
    header.index = chapters.entries(podlove) or listed


def _match_items(items: list["Element"], matcher: Matcher, file: str) -> dict[int, str]:
    """Each item's recording, by the surest clue that leads no other item there."""

    def by_name(clue: Callable[["Element"], str]) -> Callable[["Element"], str | None]:
        return lambda item: matcher.match(name, file) if (name := one_line(unescape(clue(item)))) else None

    def by_number(item: "Element") -> str | None:
        episode = _number(item, "episode")
        return None if episode is None else matcher.episode(_number(item, "season"), episode, file)

    clues = [
        by_name(lambda item: next((link.get("url", "") for link in item.iter("transcript")), "")),
        by_name(lambda item: _address(item, "enclosure")),
        by_name(lambda item: _address(item, "alternate")),
        by_name(lambda item: item.findtext("title", "")),
        by_name(lambda item: item.findtext("guid", "")),
        by_number,
        by_name(lambda item: iso_date("".join(_texts(item, _OF_ITEM["date"])[:1])) or ""),
    ]
    matched: dict[int, str] = {}
    for clue in clues:
        taken = set(matched.values())
        claims = {number: clue(item) for number, item in enumerate(items) if number not in matched}
        matched |= sole_claims(
            {n: id for n, id in claims.items() if id and id not in taken and _fits_season(items[n], id)}
        )
    return matched


def _fits_season(item: "Element", id: str) -> bool:
    return len({_number(item, "season"), season_of(id)} - {None}) < 2


def _number(item: "Element", tag: str) -> int | None:
    text = item.findtext(tag, "").strip()
    return int(text) if text.isdecimal() else None


def _texts(element: "Element", tags: list[str]) -> list[str]:
    kinds = ([text for found in element.findall(tag) if (text := (found.text or "").strip())] for tag in tags)
    return next(filter(None, kinds), [])


def _is_blocked(element: "Element") -> bool:
    """Is a feed or an item kept from every directory? A block with an `id` is for that platform alone."""
    blocks = (block for block in element.findall("block") if not block.get("id"))
    return any((block.text or "").strip().lower() in ("yes", "true") for block in blocks)


def _is_personal(channel: "Element", items: list["Element"]) -> bool:
    """Does its title say so, or does its own address hold a credential, or a key that its media repeat?"""
    own = _address(channel, "self")
    keys = set() if "/public/" in own else random_parts(own)
    return (
        bool(_PRIVATE_TITLE.search(channel.findtext("title", "")))
        or (own.startswith("http") and not public_url(own))
        or any(key in _address(item, "enclosure") for item in items for key in keys)
    )


def _address(item: "Element", relation: str) -> str:
    """An RSS item's or Atom entry's `enclosure`, its page (`alternate`), or a feed's `self`."""
    for child in item:
        if child.tag == relation or (child.tag == "link" and child.get("rel", "alternate") == relation):
            return unescape(child.get("url") or child.get("href") or child.text or "").strip()
    return ""
