"""A recording's page: its details, its player, its stories and its transcript."""

import pickle
from html import escape
from pathlib import Path

from msgspec import Struct

from taxogen.corpus.shard import Shard, Summary
from taxogen.publish.addresses import recording_page, web_address
from taxogen.publish.draft import Manifest, write_file
from taxogen.publish.media import Player
from taxogen.publish.pages.browse import Browse
from taxogen.publish.pages.items import shortened, story_title
from taxogen.publish.pages.theme import Page
from taxogen.publish.pages.transcript import render_transcript
from taxogen.publish.pages.tree_view import Link, Outline, hue, shown
from taxogen.publish.pages.wording import clock
from taxogen.taxonomy.model import ROOT, Entry


class Topic(Struct, gc=False):
    """A story, on the timeline and as a heading in the transcript."""

    link: Link  # its title, leading to its start
    category: Link | None
    hue: int
    keywords: list[str]
    synopsis: str
    segment: int
    time: str | None
    left: float  # in hundredths of the recording
    width: float


def recording_view(outline: Outline, browse: Browse, summary: Summary, player: Player | None) -> Page:
    """The page without its transcript, which `write_recordings` adds."""
    recording = summary.id
    entry = outline.taxonomy.entries[recording]
    home = None if entry.mixed else outline.homes.get(recording)
    opening = entry.description or next((chapter.sentence for chapter in entry.chapters), "")
    view = {
        "id": recording,
        "mark": summary.content_hash,  # stands for the transcript in the page's fingerprint
        "title": shown(entry.title),
        "date": entry.date,
        "duration": entry.duration,
        "language": entry.language,
        "link": web_address(entry.link),
        "player": player,
        "trail": [*outline.trail(home), outline.links[home]] if home else [outline.links[ROOT]],
        "hue": outline.hues.get(home or ""),
        "description": shortened(opening),
        "paragraphs": list(filter(str.strip, (entry.description or "").splitlines())),
        "subjects": [(outline.links[id_], outline.hues[id_]) for id_ in outline.subjects(recording)],
        "facets": {facet: browse.links(facet, entry) for facet in ("people", "series", "places")},
        "fields": [(label, value, _as_address(value)) for label, value in entry.fields.items()],
        "rights": entry.rights,
        "rights_address": _as_address(entry.rights or ""),
        "topics": _topics(outline, entry),
    }
    return Page(recording_page(recording), "recording.html", view)


def write_recordings(top: Path, shard: Shard, pickled: Path) -> Manifest:
    """Write the pages of recordings in this shard. `pickled` has the theme, and the pages by fingerprint."""
    theme, pages = pickle.loads(pickled.read_bytes())
    segments = {recording.id: recording.segments for recording in shard.recordings()}
    made = {}
    for key, page in pages.items():
        own, player, topics = segments[page.view["id"]], page.view["player"], page.view["topics"]
        youtube = player.source if player and player.kind == "youtube" else None
        # The one story of a recording needs no heading that only repeats the page's.
        is_plain = len(topics) == 1 and topics[0].link.name == page.view["title"] and not topics[0].synopsis
        headings = (
            {} if is_plain else {topic.segment: _heading(topic, theme.strings.comma) for topic in topics}
        )
        transcript = render_transcript(own, headings, youtube, theme.strings.gap)
        content = theme.render(page, **transcript._asdict())
        made[key] = write_file(top, page.address, content)
    return made


def _as_address(text: str) -> str | None:
    return None if " " in text else web_address(text)


def _topics(outline: Outline, entry: Entry) -> list[Topic]:
    """Stories are placed by time if they all have one, and otherwise by segment."""
    chapters = [chapter for chapter in entry.chapters if story_title(outline, chapter)]
    extents: list[tuple[float, float]] = [
        (c.start, c.end) for c in chapters if c.start is not None and c.end is not None
    ]
    whole = entry.duration or 0
    if len(extents) < len(chapters):
        extents, whole = [(c.segment, c.segment + c.length) for c in chapters], 0
    scale = 100 / (max([whole, *(end for _, end in extents)]) or 1)
    return [
        Topic(
            Link(story_title(outline, chapter), f"#s{chapter.segment}"),
            outline.links[chapter.category] if chapter.category in outline.parents else None,
            outline.hues.get(chapter.category, hue(0)),
            chapter.keywords,
            chapter.synopsis,
            chapter.segment,
            None if chapter.start is None else clock(chapter.start),
            round(start * scale, 2),
            round((end - start) * scale, 2),
        )
        for chapter, (start, end) in zip(chapters, extents, strict=True)
    ]


def _heading(topic: Topic, comma: str) -> str:
    synopsis = f'<p dir="auto">{escape(topic.synopsis)}</p>\n' if topic.synopsis else ""
    link = f'<a href="../{topic.category.href}">{escape(topic.category.name)}</a> ' if topic.category else ""
    return (
        f'<header class="hued" style="--hue:{topic.hue}"><h2>{escape(topic.link.name)}</h2>\n'
        f"{synopsis}<p>{link}{escape(comma.join(topic.keywords))}</p></header>\n"
    )
