"""A recording's stories, in the formats that players read."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from taxogen.publish.addresses import category_page
from taxogen.taxonomy.model import Chapter, Entry, Taxonomy

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class TimedChapter(NamedTuple):
    start: float
    end: float
    title: str
    subject: str  # its category's name; empty for the front page
    url: str | None  # of that category
    story: Chapter


class Timeline(NamedTuple):
    recording: str
    entry: Entry
    chapters: list[TimedChapter]  # in order of time and not overlapping, as every format requires


def timelines(taxonomy: Taxonomy, base: str, recordings: Iterable[str]) -> Iterator[Timeline]:
    """For each of the recordings that has timed stories. `base` is the site's address, or empty."""
    names = {category.id: " ".join(category.name.split()) for category in taxonomy.root.walk()}
    for recording in recordings:
        entry = taxonomy.entries[recording]
        timed = {round(c.start, 3): c for c in entry.chapters if c.start is not None and c.category in names}
        starts = sorted(timed)
        chapters = []
        for start, following in zip(starts, [*starts[1:], None], strict=False):
            story = timed[start]
            ends = [end for end in (story.end, following, entry.duration) if end and end >= start + 0.001]
            chapters.append(
                TimedChapter(
                    start=start,
                    end=round(min(ends, default=start + 1), 3),
                    title=" ".join(story.title.split()) or names[story.category],  # format 1 had no titles
                    subject="" if story.category == taxonomy.root.id else names[story.category],
                    url=base + category_page(story.category) if base else None,
                    story=story,
                )
            )
        if chapters:
            yield Timeline(recording, entry, chapters)


def podcast_chapters(timeline: Timeline) -> str:
    listed = [
        {"startTime": c.start, "endTime": c.end, "title": c.title} | ({"url": c.url} if c.url else {})
        for c in timeline.chapters
    ]
    # `generator` keeps a later build from taking these for chapters that people made.
    content = {"version": "1.2.0", "generator": "taxogen", "chapters": listed}
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def webvtt_chapters(timeline: Timeline) -> str:
    def stamp(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    cues = (
        f"\n{number}\n{stamp(c.start)} --> {stamp(c.end)}\n{html.escape(c.title, quote=False)}\n"
        for number, c in enumerate(timeline.chapters, 1)
    )
    return "WEBVTT\n\nNOTE Chapters written by taxogen\n" + "".join(cues)
