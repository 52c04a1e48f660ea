"""Each recording's home in the tree, and its entry."""

from collections.abc import Iterator, Mapping
from functools import partial

from taxogen.clustering.tree import Node
from taxogen.config.edits import Edits
from taxogen.corpus.archive import Archive
from taxogen.corpus.shard import Summary
from taxogen.filing.matches import Matches
from taxogen.runtime.spool import spooled
from taxogen.taxonomy.described import Described
from taxogen.taxonomy.edits import Edited, follow_refiling, report
from taxogen.taxonomy.model import Branch, Category, Chapter, Entry
from taxogen.taxonomy.stories import ChapterMaker
from taxogen.taxonomy.story_edits import edit_stories, read_segments
from taxogen.taxonomy.subjects import add_subjects
from taxogen.transcripts.model import Details

_RECORDINGS_AT_ONCE = 1_000  # bounds memory


def file_recordings(
    summaries: list[Summary], matches: Matches, continued: Mapping[Node, Branch], root: Node
) -> dict[Node, list[Summary]]:
    """A recording stays in its old home, or goes to its nearest term's. Copies go together."""
    homes, nearest = root.homes(), matches.nearest_terms
    old = {
        hashed: node for node, branch in continued.items() if node is not root for hashed in branch.recordings
    }
    by_text = {s.digest: homes[nearest[s.id]] for s in summaries if s.id in nearest}
    by_text |= {s.digest: old[s.content_hash] for s in summaries if s.content_hash in old}
    filed: dict[Node, list[Summary]] = {node: [] for node in root.walk()}
    for summary in summaries:
        filed[by_text.get(summary.digest, root)].append(summary)
    return filed


def make_entries(
    archive: Archive,
    described: Described,
    root: Category,
    shelves: Mapping[int, str],
    edited: Edited,
    ids: Mapping[Node, str],
    edits: Edits,
) -> Mapping[str, Entry]:
    """Each recording's entry, with its stories and subjects, as the owner has edited them.

    `shelves` has the category id of each subject heading that is in the directory.
    """
    term_data, matches, _ = described
    summaries, chapters = archive.summaries, ChapterMaker(archive, described, root, shelves, edits.terms)
    mixed_ids = set(matches.mixed) & matches.nearest_terms.keys()
    mixed = {summary.digest for summary in summaries if summary.id in mixed_ids}  # so copies agree

    def unedited(some: list[Summary]) -> dict[str, Entry]:
        stories = chapters.make(summary.id for summary in some)
        return {s.id: _entry(archive, s, stories[s.id], s.digest in mixed) for s in some}

    named = {edit.recording for edit in edits.story}
    retold = unedited([summary for summary in summaries if summary.id in named])
    report(edit_stories(retold, edits.story, partial(read_segments, archive.shards), edited, ids))
    chapters.drop_barred_sentences([chapter for entry in retold.values() for chapter in entry.chapters])

    def finished() -> Iterator[tuple[str, Entry]]:
        for start in range(0, len(summaries), _RECORDINGS_AT_ONCE):
            made = unedited(summaries[start : start + _RECORDINGS_AT_ONCE])
            entries = {id: retold.get(id, entry) for id, entry in made.items()}
            add_subjects(root, entries, matches.tags, shelves, is_owners=bool(term_data.listing))
            follow_refiling(entries, edited, ids)
            yield from entries.items()

    return spooled(Entry, finished())


def _entry(archive: Archive, summary: Summary, chapters: list[Chapter], is_mixed: bool) -> Entry:
    details = archive.details.get(summary.id, Details())
    return Entry(
        title=archive.title(summary),
        date=details.date,
        duration=summary.duration,
        media_file=details.media_file,
        media_url=details.media_url,
        link=details.link,
        description=details.description,
        people=list(details.people),
        series=details.series,
        places=list(details.places),
        rights=details.rights,
        fields=details.fields,
        language=summary.language if summary.language != archive.language.code else None,
        chapters=chapters,
        mixed=is_mixed,
    )
