"""What pages and exports need to know about the tree: parents, colours, and what each category lists."""

from array import array
from collections import Counter
from functools import cached_property

from msgspec import Struct

from taxogen.publish.addresses import category_page
from taxogen.taxonomy.model import OTHER_ID, OTHER_KEY, ROOT, Category, Chapter, Entry, Evidence, Taxonomy

_LEFTOVERS = {OTHER_ID, f"s-{OTHER_KEY}"}
_FIRST_HUE = 250  # the blue of the site's links
_GOLDEN_ANGLE = 137.5


class Link(Struct, frozen=True, gc=False):
    name: str
    href: str


class Counts(Struct, gc=False):
    """What a category and all below it hold."""

    recordings: int  # that have their home or one of their subjects there
    stories: int
    volume: int  # call types: utterances


class Story(Struct, frozen=True, gc=False):
    recording: str
    number: int  # among the recording's chapters


class Outline:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.categories = {category.id: category for category in taxonomy.root.walk()}
        self.links = {id_: Link(c.name, category_page(id_)) for id_, c in self.categories.items()}
        self.parents = {child.id: c.id for c in self.categories.values() for child in c.children}
        self.homes = {recording: c.id for c in self.categories.values() for recording in c.recordings}
        self._paths: dict[str, list[str]] = {}  # from the root down to each category
        for id_ in self.categories:
            self._paths[id_] = [*self._paths.get(self.parents.get(id_, ""), []), id_]
        # A heading's colour follows its id, not its rank, so that it outlasts a rebuild.
        headings = sorted(taxonomy.root.children, key=lambda heading: heading.id)
        self.hues = {c.id: hue(index) for index, heading in enumerate(headings) for c in heading.walk()}

    @cached_property
    def stories(self) -> dict[str, list[Story]]:
        """By category: the stories that are filed in or below it, best first."""
        filed: list[Story] = []
        paths: list[list[str]] = []
        scores, lengths = array("d"), array("q")  # a tuple for each story would take several times the memory
        for recording in sorted(self.taxonomy.entries):
            for number, chapter in enumerate(self.taxonomy.entries[recording].chapters):
                if chapter.category in self._paths:
                    filed.append(Story(recording, number))
                    paths.append(self._paths[chapter.category])
                    scores.append(-chapter.score)
                    lengths.append(-chapter.length)
        stories: dict[str, list[Story]] = {id_: [] for id_ in self.categories}
        for at in sorted(sorted(range(len(filed)), key=lengths.__getitem__), key=scores.__getitem__):
            for id_ in paths[at]:
                stories[id_].append(filed[at])
        return stories

    @cached_property
    def recordings(self) -> dict[str, dict[str, Evidence | None]]:
        """By category: the recordings whose home or subject is in or below it, best first.

        Those that are mainly about it come first. Each of the others has its best moment, if that is known.
        """
        listed: dict[str, dict[str, Evidence | None]] = {id_: {} for id_ in self.categories}
        main: dict[str, list[str]] = {}  # by recording: the categories that it is mainly about
        for recording, entry in self.taxonomy.entries.items():
            home = self.homes.get(recording, ROOT)
            main[recording] = [] if entry.mixed else self._paths[home]
            for id_, best in self._best_evidence(entry, home).items():
                listed[id_][recording] = best
        for id_, found in listed.items():
            ranked = sorted((id_ not in main[r], -best.score if best else 0, r) for r, best in found.items())
            listed[id_] = {r: found[r] if is_aside else None for is_aside, _, r in ranked}
        return listed

    @cached_property
    def counts(self) -> dict[str, Counts]:
        return {
            id_: Counts(len(self.recordings[id_]), len(self.stories[id_]), top.total_volume())
            for id_, top in self.categories.items()
        }

    @cached_property
    def talk(self) -> Counter[str]:
        """By category: how much is said in and below it, in segments or utterances."""
        talk = Counter({id_: category.volume for id_, category in self.categories.items()})
        for entry in self.taxonomy.entries.values():
            for chapter in entry.chapters:
                talk[chapter.category] += chapter.length
        for child, parent in reversed(self.parents.items()):
            talk[parent] += talk[child]
        return talk

    def chapter(self, story: Story) -> Chapter:
        return self.taxonomy.entries[story.recording].chapters[story.number]

    def trail(self, category: str) -> list[Link]:
        """The category's ancestors, from the front page down."""
        return [self.links[id_] for id_ in self._paths[category][:-1]]

    def subjects(self, recording: str) -> list[str]:
        """The categories that a recording is about: its home, unless it is mixed, and then its subjects."""
        entry = self.taxonomy.entries[recording]
        ids = entry.subjects if entry.mixed else [self.homes.get(recording, ""), *entry.subjects]
        by_name: dict[str, str] = {}  # a reader could not tell two of the same name apart
        for id_ in ids:
            if id_ in self.parents and id_ not in _LEFTOVERS:
                by_name.setdefault(self.links[id_].name, id_)
        return list(by_name.values())

    def size(self, category: Category) -> int:
        counts = self.counts[category.id]
        return counts.volume or counts.recordings

    def largest_first(self, categories: list[Category]) -> list[Category]:
        """Whatever its size, the category for what fits nowhere else comes last."""
        return sorted(categories, key=lambda c: (c.id in _LEFTOVERS, -self.size(c), -self.talk[c.id]))

    def _best_evidence(self, entry: Entry, home: str) -> dict[str, Evidence | None]:
        """By category, for each that lists the recording."""
        evidence = dict(zip(entry.subjects, entry.evidence, strict=False))
        best: dict[str, Evidence | None] = {}
        for subject in [home, *reversed(entry.subjects)]:  # the best comes last, and wins
            best |= dict.fromkeys(self._paths.get(subject, ()), evidence.get(subject))
        return best


def shown(title: str) -> str:
    """A recording's title. A bare number would be lost among the times and counts around it."""
    return f"#{title}" if title.isdecimal() else title


def hue(index: int) -> int:
    """Hues that stay far apart however many are taken."""
    return round(_FIRST_HUE + index * _GOLDEN_ANGLE) % 360
