"""Each recording's stories as chapters: titled, and filed in the tree."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise

from msgspec.structs import replace

from taxogen.config.edits import TermEdits
from taxogen.corpus.archive import Archive
from taxogen.corpus.mentions import find_mentions, parse_wordings
from taxogen.corpus.tokenised import text_corpus
from taxogen.filing.matches import Matches
from taxogen.filing.stories import Story
from taxogen.filing.titles import compose_title
from taxogen.language.languages import Language
from taxogen.taxonomy.described import Described
from taxogen.taxonomy.model import Category, Chapter
from taxogen.transcripts.model import Details, IndexEntry

_KEYWORDS = 6  # as many as fit on a line


class ChapterMaker:
    """Turns a recording's stories into chapters, each with its title and category.

    `shelves` has the category id of each subject heading that is in the directory.
    """

    def __init__(
        self,
        archive: Archive,
        described: Described,
        root: Category,
        shelves: Mapping[int, str],
        edits: TermEdits,
    ) -> None:
        self._archive, self._term_data, self._matches = archive, described.term_data, described.matches
        categories = {category.id: category for category in root.walk()}
        self._shelves = {heading: categories[id] for heading, id in shelves.items()}
        self._term_homes = {term: category for category in root.walk() for term in category.terms}
        self._recording_homes = {id: category for category in root.walk() for id in category.recordings}
        self._originals = _originals(archive, described.matches)
        hidden = (term for term in described.term_data.terms if term not in self._term_homes)
        self._changes = [*edits.respell.items(), *((term, "") for term in chain(edits.block, hidden))]

    def make(self, ids: Iterable[str]) -> dict[str, list[Chapter]]:
        """By recording. A story whose term is hidden is left out, unless it is in a people-made index."""
        stories = {id: self._matches.stories.get(self._originals[id], []) for id in ids}
        indexes = {id: self._archive.details.get(id, Details()).index for id in stories}
        texts = chain(
            (text for own in stories.values() for story in own for text in (*story.phrases, story.sentence)),
            (keyword for index in indexes.values() for part in index for keyword in part.keywords),
        )
        changes, chapters = self._changed(texts), {}
        for id, own in stories.items():
            home, index = self._recording_homes[id], indexes[id]
            found = [
                _chapter(story, self._home(story, home, len(own) == 1), changes, self._archive.language)
                for story in own
                if index or story.term < 0 or self._term_data.terms[story.term] in self._term_homes
            ]
            chapters[id] = _as_indexed(index, found, home.id, changes) if index else found
        return chapters

    def drop_barred_sentences(self, chapters: Sequence[Chapter]) -> None:
        """No story is summed up by a sentence that says a blocked or hidden term."""
        changes = self._changed(chapter.sentence for chapter in chapters)
        for chapter in chapters:
            if changes.get(chapter.sentence) == "":
                chapter.sentence = ""

    def _home(self, story: Story, recording_home: Category, is_only: bool) -> Category:
        if story.heading >= 0 and (subjects := self._term_data.subjects):
            for heading in story.heading, *subjects.scheme.ancestors(story.heading):
                if heading in self._shelves:
                    return self._shelves[heading]
        # A recording may have kept an earlier home, and its only story stays with it.
        if is_only or story.term < 0:
            return recording_home
        return self._term_homes.get(self._term_data.terms[story.term], recording_home)

    def _changed(self, texts: Iterable[str]) -> dict[str, str]:
        """For each text that says a respelled term, its new spelling; but "" if it says a barred one."""
        if not self._changes or not (phrases := sorted(set(texts))):
            return {}
        language = self._archive.language
        corpus = text_corpus(phrases, language)
        wordings = parse_wordings([[old] for old, _ in self._changes], language)
        found = find_mentions(corpus, wordings)
        pairs = sorted(zip(found.terms.tolist(), corpus.passage_at(found.places).tolist(), strict=True))
        return {phrases[phrase]: self._changes[change][1] for change, phrase in pairs}


def _originals(archive: Archive, matches: Matches) -> dict[str, str]:
    """For each recording, the one whose stories it has: itself, or the one that it is an exact copy of."""
    keys = {
        s.id: (s.digest, s.segments, s.duration, archive.details.get(s.id, Details()).index)
        for s in archive.summaries
    }
    originals = {keys[id]: id for id in matches.nearest_terms}  # copies have no nearest term
    return {id: originals.get(key, id) for id, key in keys.items()}


def _as_indexed(
    index: Sequence[IndexEntry], found: list[Chapter], home: str, changes: Mapping[str, str]
) -> list[Chapter]:
    """The index as people made it, less any barred keywords. Each part is filed as the story made of it."""
    by_segment = {chapter.segment: chapter for chapter in found}
    chapters = []
    for part in index:
        story = by_segment.get(part.segment) or Chapter(home, part.segment, part.length)
        chapters.append(
            replace(
                story,
                length=part.length,
                start=story.start if part.start is None else part.start,
                title=part.title or story.title,
                keywords=[keyword for keyword in part.keywords if changes.get(keyword, keyword)]
                or story.keywords,
                synopsis=part.synopsis or "",
            )
        )
    for chapter, following in pairwise(chapters):
        if following.start is not None and following.segment <= chapter.segment + chapter.length:
            chapter.end = following.start
    return chapters


def _chapter(story: Story, home: Category, changes: Mapping[str, str], language: Language) -> Chapter:
    weights: dict[str, float] = {}
    for phrase, weight in zip(story.phrases, story.weights, strict=True):
        if text := changes.get(phrase, phrase):
            weights.setdefault(text, weight)
    return Chapter(
        category=home.id,
        segment=story.segment,
        length=story.length,
        start=story.start,
        end=story.end,
        title=compose_title(list(weights), list(weights.values()), language) or home.name,
        keywords=list(weights)[:_KEYWORDS],
        sentence=story.sentence if changes.get(story.sentence) != "" else "",
        score=story.score,
    )
