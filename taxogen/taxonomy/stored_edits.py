"""The owner's edits, applied to a finished taxonomy. This needs no archive, and takes milliseconds."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from taxogen.clustering.tree import Node
from taxogen.config.edits import Edits
from taxogen.corpus.stored import Moment
from taxogen.language.languages import language_for
from taxogen.taxonomy.edits import (
    Edited,
    Notice,
    Unedited,
    add_descriptions,
    apply_edits,
    find_terms,
    follow_refiling,
)
from taxogen.taxonomy.ids import Changes
from taxogen.taxonomy.model import Category, Entry, Taxonomy
from taxogen.taxonomy.references import earlier_meanings, to_remember
from taxogen.taxonomy.story_edits import edit_stories
from taxogen.transcripts.model import Segment


class NearestTerms(NamedTuple):
    """The term that each recording and story was filed by, and follows if it is moved."""

    recordings: Mapping[str, str] = {}
    stories: Mapping[tuple[str, int], str] = {}  # by recording and first segment


class Result(NamedTuple):
    taxonomy: Taxonomy
    notices: list[Notice]  # hand these to `report`
    meanings: dict[str, str]  # the id that each reference has, before any merge
    hidden: list[tuple[Category, str]]  # each category that [hide] names, with the id of its parent


def edit_taxonomy(
    unedited: Taxonomy,
    edits: Edits,
    earlier: Taxonomy | None = None,
    nearest: NearestTerms = NearestTerms(),  # noqa: B008
    changes: Changes | None = None,
    segments_of: Callable[[str], list[Segment]] = lambda _: [],
) -> Result:
    """A copy with the edits to categories, terms' homes, recordings and stories.

    `earlier` is the published site, which remembers what the names in the edits mean.
    """
    old: dict[Node, Category] = {}
    terms: list[str] = []
    root = _as_nodes(unedited.root, old, terms)
    ids = {node: category.id for node, category in old.items()}
    nodes, numbers = {id: node for node, id in ids.items()}, {term: at for at, term in enumerate(terms)}
    tree = Unedited(
        root,
        ids,
        names=lambda: {node: category.name for node, category in old.items()},
        terms=find_terms(edits, terms, language_for(unedited.language), changes or {}),
        homes={id: node for node, category in old.items() for id in category.recordings},
        nearest_terms={id: numbers[term] for id, term in nearest.recordings.items() if term in numbers},
        occupied=[node for node, category in old.items() if category.volume],
    )
    first_homes = root.homes()
    edited = apply_edits(
        tree, edits, earlier_meanings(edits, earlier), nodes, _known_ids(earlier) - nodes.keys()
    )

    shown = {ids[node]: ids[heir] for node, heir in edited.heirs.items() if node not in edited.hidden}
    new = _categories(old, terms, ids, edited, shown)
    moved = {
        terms[term]: ids[node]
        for term, node in root.homes().items()
        if node is not edited.heirs[first_homes[term]]
    }
    followers = (
        {story: moved[term] for story, term in nearest.stories.items() if term in moved} if moved else {}
    )
    entries = {id: _redirected(id, entry, shown, followers) for id, entry in unedited.entries.items()}
    notices = edited.notices + edit_stories(entries, edits.story, segments_of, edited, ids)
    follow_refiling(entries, edited, ids)
    add_descriptions(new[root], edited, ids)
    leads = unedited.redirects | {id: id for id in shown}
    result = replace(
        unedited,
        root=new[root],
        entries=entries,
        redirects={id: shown[to] for id, to in sorted(leads.items()) if shown.get(to, id) != id},
        meanings=to_remember(edited.meanings),
    )
    named = dict.fromkeys(edited.targets.get(typed, root) for typed in edits.hide.categories)
    hidden = [(new[node], ids[edited.heirs[node]]) for node in named if node is not root]
    return Result(result, notices, edited.meanings, hidden)


def _as_nodes(category: Category, categories: dict[Node, Category], terms: list[str]) -> Node:
    """Fills `categories` and `terms`, which the nodes' items index."""
    node = Node(list(range(len(terms), len(terms) + len(category.terms))))
    categories[node] = category
    terms += category.terms
    node.children = [_as_nodes(child, categories, terms) for child in category.children]
    return node


def _known_ids(site: Taxonomy | None) -> set[str]:
    if site is None:
        return set()
    stored = [branch.id for branch in site.memory.outline.walk()] if site.memory else []
    return {
        *stored,
        *(category.id for category in site.root.walk()),
        *site.redirects,
        *site.meanings.values(),
    }


def _categories(
    old: Mapping[Node, Category],
    terms: list[str],
    ids: Mapping[Node, str],
    edited: Edited,
    shown: Mapping[str, str],
) -> dict[Node, Category]:
    moments: dict[str, list[Moment]] = {}
    for category in old.values():
        for moment in category.moments:
            moments.setdefault(moment.term, []).append(moment)
    new = {node: replace(old[node]) if node in old else Category(id, "") for node, id in ids.items()}
    for node, category in new.items():
        category.name = edited.names.get(node, category.name)
        category.children, category.recordings = [new[child] for child in node.children], []
        category.terms = [terms[item] for item in node.items]
        category.moments = [moment for term in category.terms for moment in moments.get(term, [])]
        category.see_also = [id for id in category.see_also if shown.get(id) == id]
    for id, node in edited.homes.items():
        new[node].recordings.append(id)
    for node, category in old.items():
        if (heir := edited.heirs[node]) is not node:
            new[heir].volume += category.volume
            new[heir].examples = new[heir].examples + ([] if node in edited.hidden else category.examples)
    return new


def _redirected(
    id: str, entry: Entry, shown: Mapping[str, str], followers: Mapping[tuple[str, int], str]
) -> Entry:
    """`shown` leads from each category that is not hidden to the one that now stands for it."""
    ranks: dict[str, int] = {}
    for rank, subject in enumerate(entry.subjects):
        if subject in shown:
            ranks.setdefault(shown[subject], rank)
    homes = (followers.get((id, story.segment)) or shown.get(story.category) for story in entry.chapters)
    return replace(
        entry,
        subjects=list(ranks),
        evidence=[entry.evidence[rank] for rank in ranks.values() if rank < len(entry.evidence)],
        chapters=[
            replace(story, category=home) for story, home in zip(entry.chapters, homes, strict=True) if home
        ],
    )
