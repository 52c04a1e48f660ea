"""What each page of the editor shows, for the templates."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from math import inf
from typing import Any, NamedTuple

from taxogen.editor.doubts import smaller_half
from taxogen.editor.preview import Preview, Story
from taxogen.errors import InputError
from taxogen.taxonomy.model import ROOT
from taxogen.taxonomy.references import new_categories
from taxogen.transcripts.model import Segment

_PARAGRAPH = 8  # segments at most, so that each has a time beside it

View = dict[str, Any]


class Row(NamedTuple):
    """An edit in the file."""

    key: str  # for the action `remove`
    text: str


def category(preview: Preview, id: str) -> View:
    """For a category that was merged away or hidden, the one that took its place."""
    id = next((parent for hidden, parent in preview.hidden if hidden.id == id), preview.heir(id))
    shown = preview.categories.get(id) or preview.categories[ROOT]
    quotations = defaultdict(list)
    for moment in shown.moments:
        quotations[moment.term].append(moment)
    entries = preview.taxonomy.entries
    return {
        "category": shown,
        "trail": preview.trail(shown.id),
        "quotations": quotations,
        "suggested": smaller_half(shown.terms, preview.draft.vectors),
        "stories": sorted(preview.stories.get(shown.id, []), key=lambda story: -story.chapter.score),
        "also": [
            id for id, entry in entries.items() if shown.id in entry.subjects and id not in shown.recordings
        ],
        "hidden": [hidden for hidden, parent in preview.hidden if parent == shown.id],
        "doubt": doubts(preview).get(shown.id),
    }


def recording(preview: Preview, id: str) -> View:
    if not (entry := preview.taxonomy.entries.get(id)):
        raise InputError("That recording is withheld, or is no longer in the archive.")
    stories = {chapter.segment: Story(id, number, chapter) for number, chapter in enumerate(entry.chapters)}
    # A paragraph ends where a story or another speaker begins.
    paragraphs: list[tuple[Story | None, list[tuple[int, Segment]]]] = []
    segments = preview.segments(id)
    for at, segment in enumerate(segments):
        if (
            at in stories
            or not at
            or segment.speaker != segments[at - 1].speaker
            or len(paragraphs[-1][1]) == _PARAGRAPH
        ):
            paragraphs.append((stories.get(at), []))
        paragraphs[-1][1].append((at, segment))
    return {
        "id": id,
        "entry": entry,
        "home": next(category for category in preview.categories.values() if id in category.recordings),
        "paragraphs": paragraphs,
    }


def search(preview: Preview, query: str) -> View:
    words = query.casefold().split()

    def has(*texts: str) -> bool:
        folded = " ".join(texts).casefold()
        return all(word in folded for word in words)

    categories = preview.categories.values()
    stories = (story for some in preview.stories.values() for story in some)
    return {
        "query": query,
        "categories": [
            each for each in categories if each.id == query or any(map(has, [each.name, *each.examples]))
        ],
        "terms": [(term, category) for category in categories for term in category.terms if has(term)],
        "stories": [story for story in stories if has(story.chapter.title, *story.chapter.keywords)],
        "recordings": [id for id, entry in preview.taxonomy.entries.items() if has(entry.title, id)],
    }


def review(preview: Preview, _: str) -> View:
    return {"categories": [preview.categories[id] for id in doubts(preview)]}


def edits(preview: Preview, _: str) -> View:
    return {"rows": list(_rows(preview))}


PAGES: Mapping[str, Callable[[Preview, str], View]] = {
    page.__name__: page for page in (category, recording, search, review, edits)
}


def doubts(preview: Preview) -> dict[str, str]:
    """Less the categories that the owner has seen to."""
    settings = preview.settings
    typed = [
        *settings.rename,
        *settings.describe,
        *settings.move,
        *(split.category for split in settings.split),
    ]
    seen = {preview.meanings[reference] for reference in typed}
    return {
        id: why for id, why in preview.draft.doubts.items() if id in preview.categories and id not in seen
    }


def _rows(preview: Preview) -> Iterator[Row]:
    settings, rules, entries = preview.settings, preview.settings.withhold, preview.draft.taxonomy.entries

    def named(typed: str | None) -> str:
        return (
            "the front page"
            if preview.meanings.get(typed or ROOT, ROOT) == ROOT
            else f"“{preview.name(typed or '')}”"
        )

    def titled(id: str) -> str:
        return f"“{entries[id].title if id in entries else id}”"

    lists = {
        "withhold.recordings": [f"Withhold {titled(id)}" for id in rules.recordings],
        "withhold.ranges": [
            f"Withhold {titled(rule.recording)} from {rule.start}" + f" to {rule.end}" * (rule.end != inf)
            for rule in rules.ranges
        ],
        "withhold.passages": [
            f"Withhold “{rule.start}…” in {titled(rule.recording)}" for rule in rules.passages
        ],
        "hide.categories": [f"Hide {named(typed)}" for typed in settings.hide.categories],
        "create": [f"Create “{new.name}” under {named(new.under)}" for new in settings.create],
        "split": [f"Split “{new.name}” off {named(new.category)}" for new in settings.split],
        "terms.add": [f"Add the term “{term}”" for term in settings.terms.add],
        "terms.block": [f"Block “{term}”" for term in settings.terms.block],
        "story": [
            f"In {titled(edit.recording)}, the story at {edit.at}:"
            + f" call it “{edit.title}”" * bool(edit.title)
            + f" start it at {edit.start}" * (edit.start is not None)
            + f" file it under {named(edit.category)}" * bool(edit.category)
            for edit in settings.story
        ],
    }
    old_names = {category.id: category.name for category in preview.draft.taxonomy.root.walk()}
    old_names |= {id: new.name for id, new in new_categories(settings).items()}
    tables = {
        "rename": {
            typed: f"Rename “{old_names.get(preview.meanings[typed], typed)}” to “{name}”"
            for typed, name in settings.rename.items()
        },
        "describe": {typed: f"Describe {named(typed)}: {text}" for typed, text in settings.describe.items()},
        "move": {typed: f"Move {named(typed)} under {named(to)}" for typed, to in settings.move.items()},
        "merge": {typed: f"Merge {named(typed)} into {named(to)}" for typed, to in settings.merge.items()},
        "move_terms": {term: f"Move “{term}” to {named(to)}" for term, to in settings.move_terms.items()},
        "terms.respell": {old: f"Respell “{old}” as “{new}”" for old, new in settings.terms.respell.items()},
        "refile": {id: f"Refile {titled(id)} under {named(to)}" for id, to in settings.refile.items()},
    }
    for path, texts in lists.items():
        yield from (Row(f"{path}:#{number}", text) for number, text in enumerate(texts))
    for path, by_key in tables.items():
        yield from (Row(f"{path}:={key}", text) for key, text in by_key.items())
