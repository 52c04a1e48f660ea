"""Each recording's subjects: the few categories that it is most about."""

from collections.abc import Iterable, Iterator, Mapping, Set

from msgspec.structs import replace

from taxogen.subjects.tagging import Tags, room_for
from taxogen.taxonomy.model import ROOT, Category, Entry, Evidence

_LEAST_OF_BEST = 0.15  # of a recording's best score; headings below that are only touched on


def add_subjects(
    root: Category,
    entries: Mapping[str, Entry],
    tags: Mapping[str, Tags],
    shelves: Mapping[int, str],
    is_owners: bool = False,
) -> None:
    """`shelves` has the category id of each heading that is in the directory."""
    above: dict[str, set[str]] = {ROOT: set()}
    homes: dict[str, str] = {}
    for category in root.walk():
        above |= dict.fromkeys((child.id for child in category.children), above[category.id] | {category.id})
        homes |= dict.fromkeys(category.recordings, category.id)
    for id, entry in entries.items():
        tagged = tags.get(id) or Tags(room_for(len(entry.chapters)), [])
        chosen = _listed(tagged, shelves, above) if is_owners else {}
        if not chosen:
            chosen = _narrowest(_candidates(entry, homes[id], tagged, shelves), tagged.room, above)
            if is_owners:  # a score says how well the list fits, and none of it does
                chosen = {subject: replace(evidence, score=0) for subject, evidence in chosen.items()}
        entry.subjects, entry.evidence = list(chosen), list(chosen.values())


def _narrowest(
    candidates: Iterable[tuple[str, Evidence]], room: int, above: Mapping[str, Set[str]]
) -> dict[str, Evidence]:
    """The first `room` categories. One that is below another implies it, and takes its place."""
    chosen: list[tuple[str, Evidence]] = []
    for subject, evidence in candidates:
        if subject == ROOT or any(subject == other or subject in above[other] for other, _ in chosen):
            continue
        place = next((at for at, (other, _) in enumerate(chosen) if other in above[subject]), len(chosen))
        if place < room:
            chosen[place : place + 1] = [(subject, evidence)]
    return dict(chosen)


def _listed(tagged: Tags, shelves: Mapping[int, str], above: Mapping[str, Set[str]]) -> dict[str, Evidence]:
    """The owner's subjects, whose scores can be compared between recordings. A catalogue's are all kept."""
    found: dict[str, Evidence] = {}
    for tag in tagged.best:
        if (subject := shelves.get(tag.heading, ROOT)) != ROOT:
            found.setdefault(subject, Evidence(round(tag.score, 2), tag.segment, tag.start))
    return found if tagged.is_catalogued else _narrowest(found.items(), tagged.room, above)


def _candidates(
    entry: Entry, home: str, tagged: Tags, shelves: Mapping[int, str]
) -> Iterator[tuple[str, Evidence]]:
    """Its home, the headings that it is about, and then the categories of its longest stories."""
    stories = sorted(entry.chapters, key=lambda story: -story.length)
    if not entry.mixed:
        main = next((story for story in stories if story.category == home), None)
        yield home, Evidence(1, main.segment, main.start) if main else Evidence(1, 0)
    for tag in tagged.best:
        if tag.heading in shelves and (share := tag.score / tagged.best[0].score) >= _LEAST_OF_BEST:
            yield shelves[tag.heading], Evidence(round(share, 2), tag.segment, tag.start)
    for story in stories:
        yield story.category, Evidence(round(_LEAST_OF_BEST * story.score, 2), story.segment, story.start)
