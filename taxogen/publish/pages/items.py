"""Stories, recordings and terms, as the lists show them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from taxogen.publish.addresses import recording_page, search_page
from taxogen.publish.media import Player
from taxogen.publish.pages.tree_view import Link, Outline, Story, shown
from taxogen.taxonomy.anchors import term_anchor
from taxogen.taxonomy.model import Category, Chapter, Evidence, Moment

_SUMMARY_LENGTH = 200  # characters: about two lines
_SUBJECTS = 3  # under a recording's title: what fits on a line
_IS_CODE = re.compile(r"(?=.*\d)[!-~]+").fullmatch  # such as tape-07
_OVERLAP = 30  # characters: two quotations that share so many are cut from the same words
_QUOTATIONS = 2  # for each term; the search has the rest
REMEMBERED_ITEMS = 1 << 14  # about as many stories as a large heading has


class Start(Struct, frozen=True, gc=False):
    """A time in a recording."""

    seconds: float
    play: str | None  # the address that plays from there
    is_youtube: bool = False


class Item(Struct, frozen=True, gc=False):
    """A story or a recording."""

    title: str
    href: str
    date: str | None
    length: float | None  # in seconds
    start: Start | None = None
    sentence: str = ""  # one that is said in it
    summary: str = ""
    links: tuple[Link, ...] = ()  # to a story's recording, or to a recording's subjects


class Quotation(Struct, gc=False):
    moment: Moment
    recording: Link  # leads to the moment
    start: Start | None


class Term(Struct, gc=False):
    name: str
    anchor: str
    search: str  # the address of all its mentions
    quotations: list[Quotation]


class Items:
    def __init__(self, outline: Outline, players: dict[str, Player]) -> None:
        self._outline, self._entries, self._players = outline, outline.taxonomy.entries, players
        # Each of these is asked for by several lists.
        recent = lru_cache(REMEMBERED_ITEMS)
        self.story, self.described = recent(self._story), recent(self._described)
        self._bare, self._opened_at = cache(self._recording), recent(self._recording_at)

    def recording(self, recording: str, best: Evidence | None) -> Item:
        """A recording in a category's list, which leads to its best moment on that subject if it has one."""
        return self._opened_at(recording, best.segment, best.start) if best else self._bare(recording)

    def whole(self, story: Story) -> Item:
        """A recording that is one story. It goes by its own title, unless that is a mere code."""
        item, told = self._bare(story.recording), self.story(story)
        return told if _IS_CODE(item.title) else replace(told, title=item.title, href=item.href, links=())

    def terms(self, category: Category, sentences: Sequence[str]) -> list[Term]:
        """The category's own terms. No quotation repeats another, or one of the `sentences`."""
        quotations: dict[str, list[Quotation]] = defaultdict(list)
        used: set[str] = set()
        quoted: dict[str, list[str]] = defaultdict(lambda: list(map(_core, sentences)))  # by recording
        for allowed in range(1, _QUOTATIONS + 1):  # every term gets one before any gets another
            for moment in category.moments:
                if len(quotations[moment.term]) >= allowed:
                    continue
                text = _core(moment.before + moment.said + moment.after)
                if text not in used and not any(_overlap(text, other) for other in quoted[moment.recording]):
                    used.add(text)
                    quoted[moment.recording].append(text)
                    quotations[moment.term].append(self._quotation(moment))
        wordings = {term: [term] for term in category.terms}  # a term may be misheard or respelled
        for moment in category.moments:
            wordings.get(moment.term, []).append(moment.said)
        return [
            Term(term, term_anchor(term), search_page(said), quotations[term])
            for term, said in wordings.items()
        ]

    def _recording(self, recording: str) -> Item:
        entry = self._entries[recording]
        return Item(shown(entry.title), recording_page(recording), entry.date, entry.duration)

    def _recording_at(self, recording: str, segment: int, seconds: float | None) -> Item:
        href = recording_page(recording, segment)
        return replace(self._bare(recording), href=href, start=self._start(recording, href, seconds))

    def _described(self, recording: str) -> Item:
        """A recording in a list that is not about one subject. Its stories tell what a mere code does not."""
        subjects = tuple(self._outline.links[id_] for id_ in self._outline.subjects(recording)[:_SUBJECTS])
        entry = self._entries[recording]
        contents = [chapter.title for chapter in entry.chapters if chapter.title and _IS_CODE(entry.title)]
        summary = shortened(entry.description or " · ".join(contents))
        return replace(self._bare(recording), summary=summary, links=subjects)

    def _story(self, story: Story) -> Item:
        chapter, whole = self._outline.chapter(story), self._bare(story.recording)
        href = recording_page(story.recording, chapter.segment)
        return Item(
            story_title(self._outline, chapter) or whole.title,
            href,
            whole.date,
            None if chapter.start is None or chapter.end is None else chapter.end - chapter.start,
            self._start(story.recording, href, chapter.start),
            chapter.sentence,
            shortened(chapter.synopsis),
            (Link(whole.title, whole.href),),
        )

    def _quotation(self, moment: Moment) -> Quotation:
        href = recording_page(moment.recording, moment.segment)
        link = Link(self._bare(moment.recording).title, href)
        return Quotation(moment, link, self._start(moment.recording, href, moment.start))

    def _start(self, recording: str, href: str, seconds: float | None) -> Start | None:
        player = self._players.get(recording)
        if seconds is None:
            return None
        if player and player.kind == "youtube":
            return Start(seconds, f"{player.source}{int(seconds)}s", is_youtube=True)
        return Start(seconds, href if player and player.kind != "file" else None)


def story_title(outline: Outline, chapter: Chapter) -> str:
    """A story that has no title of its own goes by its category's name."""
    return chapter.title or (
        outline.links[chapter.category].name if chapter.category in outline.parents else ""
    )


def without_repeats(items: Iterable[Item]) -> Iterator[Item]:
    """A sentence that several of the items have, as when bulletins repeat a report, stays with the first."""
    said = set()
    for item in items:
        yield replace(item, sentence="") if item.sentence and item.sentence in said else item
        said.add(item.sentence)


def shortened(text: str) -> str:
    text = " ".join(text.split())
    if len(text) <= _SUMMARY_LENGTH:
        return text
    start = text[:_SUMMARY_LENGTH]
    last_space = start.rfind(" ", _SUMMARY_LENGTH // 2)  # there is none in Chinese
    return start[:last_space].rstrip(",;:.") + "…"


def _overlap(one: str, other: str) -> bool:
    return one[:_OVERLAP] in other or other[:_OVERLAP] in one


def _core(quotation: str) -> str:
    """Without the marks that show where it was cut."""
    return quotation.strip("… \N{NO-BREAK SPACE}")
