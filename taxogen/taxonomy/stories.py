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


def make_chapters(
    archive: Archive, described: Described, root: Category, shelves: Mapping[int, str], edits: TermEdits
) -> dict[str, list[Chapter]]:
    """By recording. `shelves` has the category id of each subject heading that is in the directory.

    A story whose term is hidden is left out, unless it is part of a people-made index.
    """
    term_data, matches, terms = described.term_data, described.matches, described.term_data.terms
    categories = {category.id: category for category in root.walk()}
    homes = {term: category for category in root.walk() for term in category.terms}
    recording_homes = {id: category for category in root.walk() for id in category.recordings}
    barred = [*edits.block, *(term for term in terms if term not in homes)]
    phrases = chain(
        *((*story.phrases, story.sentence) for stories in matches.stories.values() for story in stories),
        *(part.keywords for details in archive.details.values() for part in details.index),
    )
    changes = _changed_phrases(phrases, edits.respell | dict.fromkeys(barred, ""), archive.language)
    chapters = {}
    for id, original in _originals(archive, matches).items():
        stories, index = matches.stories.get(original, []), archive.details.get(id, Details()).index
        recording_home = recording_homes[id]
        own = []
        for story in stories:
            home = homes.get(terms[story.term]) if story.term >= 0 else recording_home
            if home or index:
                # A recording may have kept an earlier home, and its only story stays with it.
                home = home if home and len(stories) > 1 else recording_home
                if story.heading >= 0 and term_data.subjects:
                    line = story.heading, *term_data.subjects.scheme.ancestors(story.heading)
                    home = next((categories[shelves[at]] for at in line if at in shelves), home)
                own.append(_chapter(story, home, changes, archive.language))
        chapters[id] = _as_indexed(index, own, recording_home.id, changes) if index else own
    return chapters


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


def _changed_phrases(texts: Iterable[str], changes: Mapping[str, str], language: Language) -> dict[str, str]:
    """What becomes of each text that holds one of the keys of `changes`. The last one wins."""
    if not changes:
        return {}
    phrases = sorted(set(texts))
    corpus, values = text_corpus(phrases, language), list(changes.values())
    wordings = parse_wordings([[text] for text in changes], language)
    found = find_mentions(corpus, wordings)
    pairs = sorted(zip(found.terms.tolist(), corpus.passage_at(found.places).tolist(), strict=True))
    return {phrases[phrase]: values[change] for change, phrase in pairs}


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
