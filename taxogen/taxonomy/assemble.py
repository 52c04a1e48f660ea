"""From a tree of terms to named categories with everything filed."""

from collections.abc import Mapping
from typing import NamedTuple

from taxogen.clustering.tree import OTHER, Node
from taxogen.config.settings import Settings
from taxogen.corpus.archive import Archive
from taxogen.corpus.shard import Summary
from taxogen.language.languages import Language
from taxogen.naming.labels import Labeller
from taxogen.taxonomy.described import Described, TermData
from taxogen.taxonomy.edits import Edited, Unedited, add_descriptions, apply_edits, find_terms, report
from taxogen.taxonomy.entries import file_recordings, make_entries
from taxogen.taxonomy.forwarding import forward_anchors, successors
from taxogen.taxonomy.growth import Tree, term_changes
from taxogen.taxonomy.hiding import keep_absent
from taxogen.taxonomy.ids import Changes, identify
from taxogen.taxonomy.listed import file_under_subjects, follow_list, report_list
from taxogen.taxonomy.model import ROOT, Branch, Category, Memory, Taxonomy
from taxogen.taxonomy.references import earlier_meanings, to_remember
from taxogen.taxonomy.related import related_nodes
from taxogen.taxonomy.shelves import Shelf, find_shelves, usable_names


class _Addresses(NamedTuple):
    """The ids of the new tree, and what has become of those in the edits and on the earlier site."""

    ids: dict[Node, str]  # the edits add the owner's own categories
    meanings: dict[str, str]  # the id that each reference in the edits has
    found: dict[str, Node]  # the nodes that those ids, and any retired ones, stand for
    absent: set[str]  # the hidden categories that have no node at present
    leads_to: dict[str, Node]  # for every id that must keep working, before the edits

    def redirects(self, edited: Edited) -> dict[str, str]:
        """Where each id leads after the edits, if not to its own page. A hidden one leads nowhere."""
        nodes = self.leads_to | {id: node for node, id in self.ids.items()}
        heirs = {id: self.ids[edited.heirs[node]] for id, node in nodes.items() if node not in edited.hidden}
        return {id: heir for id, heir in sorted(heirs.items()) if id != heir}


def assemble(
    tree: Tree,
    described: Described,
    archive: Archive,
    settings: Settings,
    earlier: Taxonomy | None,
    fresh: bool,
) -> Taxonomy:
    """The ids of an `earlier` taxonomy keep working. After a `fresh` build, they lead into the new tree."""
    term_data, matches, sample = described
    tree, earlier = follow_list(tree, described), earlier or Taxonomy(root=Category(ROOT, ""))
    root, language, listing = tree.root, archive.language, term_data.listing
    changes = term_changes(settings.terms, language)
    _put_in_order(root)

    # Before the owner's edits: this is the tree that a rebuild starts from.
    shelves = find_shelves(root, tree.continued, term_data.subjects, language)
    addresses = _addresses(tree, shelves, term_data.hashes, changes, settings, earlier, fresh)
    ids = addresses.ids
    filed = file_recordings(archive.summaries, matches, tree.continued, root)
    if listing:
        filed = file_under_subjects(filed, root, matches.tags, {n for n in ids if ids[n] in tree.hidden})
    labeller = _labeller(tree, shelves, term_data, language, settings, earlier)
    outline = _outline(root, ids, labeller.headings, filed, term_data.phrases.hashes, shelves)
    keep_absent(outline, tree.old, tree.hidden)

    # The edits, which change the tree in place.
    unedited = Unedited(
        root,
        ids,
        names=lambda: {node: labeller.name(node, features) for node, features in labeller.features().items()},
        terms=find_terms(settings, term_data.terms, language, changes),
        homes={summary.id: node for node, summaries in filed.items() for summary in summaries},
        nearest_terms=matches.nearest_terms,
    )
    edited = apply_edits(
        unedited, settings, addresses.meanings, addresses.found, addresses.absent, earlier.redirects
    )
    report(edited.notices)
    if edited.hidden:
        labeller.forget(edited.hidden)

    # What is published.
    names = {root: settings.title or "Directory"} | edited.names
    categories = _categories(root, ids, names, labeller, shelves, described)
    for id, node in edited.homes.items():
        categories[node].recordings.append(id)
    by_heading = {node.heading: ids[edited.heirs[node]] for node in shelves if node not in edited.hidden}
    entries = make_entries(archive, described, categories[root], by_heading, edited, ids, settings)
    add_descriptions(categories[root], edited, ids)
    if listing:
        report_list(listing, root, categories)
    return Taxonomy(
        language=language.code,
        root=categories[root],
        entries=entries,
        redirects=addresses.redirects(edited),
        anchors=forward_anchors(earlier, categories[root], language, changes),
        meanings=to_remember(edited.meanings),
        memory=Memory(
            {},
            sample,
            outline,
            shelved=tree.shelved,
            subject_list=listing.version if listing else "",
            renamed=sorted(ids[node] for node in edited.names),
        ),
    )


def _addresses(
    tree: Tree,
    shelves: Mapping[Node, Shelf],
    hashes: list[str],
    changes: Changes,
    settings: Settings,
    earlier: Taxonomy,
    fresh: bool,
) -> _Addresses:
    old_ids = {node: branch.id for node, branch in tree.continued.items()}
    absent = set(tree.hidden) - set(old_ids.values())
    meanings = earlier_meanings(settings, earlier)
    wanted = [id for id in meanings.values() if id not in absent]
    retired = [] if fresh else [id for id in earlier.redirects if id not in tree.hidden]
    keys = {node: shelf.key for node, shelf in shelves.items()}
    ids, found = identify(tree.root, old_ids, hashes, wanted, changes, retired, keys)
    nodes = {id: node for node, id in ids.items()} | found
    published = successors(earlier, tree.old, nodes, hashes)
    leads_to = nodes | {id: node for id, node in published.items() if id not in absent}
    return _Addresses(ids, meanings, found, absent, leads_to)


def _labeller(
    tree: Tree,
    shelves: Mapping[Node, Shelf],
    term_data: TermData,
    language: Language,
    settings: Settings,
    earlier: Taxonomy,
) -> Labeller:
    """It is told the names on the earlier site that taxogen itself chose, so that it can keep them."""
    renamed = set(earlier.memory.renamed if earlier.memory else ())
    names = {category.id: category.name for category in earlier.root.walk() if category.id not in renamed}
    return Labeller(
        tree.root,
        {node: branch.heading for node, branch in tree.continued.items()},
        term_data.phrases,
        term_data.vectors,
        language,
        settings,
        fixed=usable_names(shelves, term_data.subjects, settings.terms.block, language),
        shown={node: names[branch.id] for node, branch in tree.continued.items() if branch.id in names},
    )


def _put_in_order(root: Node) -> None:
    """The best terms and the largest subcategories first."""
    sizes = root.sizes()
    for node in sizes:
        node.items.sort()
        node.children.sort(
            key=lambda child: (
                child.heading == OTHER,
                -sizes[child],
                min(child.members(), default=child.heading),
            )
        )


def _outline(
    node: Node,
    ids: dict[Node, str],
    headings: dict[Node, list[int]],
    filed: dict[Node, list[Summary]],
    hashes: list[str],
    shelves: dict[Node, Shelf],
) -> Branch:
    shelf = shelves.get(node, Shelf("", 0, ""))
    return Branch(
        id=ids[node],
        heading=[hashes[phrase] for phrase in headings.get(node, [])],
        terms=[hashes[term] for term in node.items],
        recordings=[summary.content_hash for summary in filed[node]],
        children=[_outline(child, ids, headings, filed, hashes, shelves) for child in node.children],
        shelf=shelf.key,
        wording=shelf.wording,
    )


def _categories(
    root: Node,
    ids: dict[Node, str],
    names: dict[Node, str],
    labeller: Labeller,
    shelves: Mapping[Node, Shelf],
    described: Described,
) -> dict[Node, Category]:
    """Each node's category, without its recordings. `names` has those that the owner chose."""
    term_data, matches, _ = described
    features, related = labeller.features(), related_nodes(root, term_data.vectors.for_filing)
    features[root] = []
    categories: dict[Node, Category] = {}
    for node in root.bottom_up():
        categories[node] = Category(
            id=ids[node],
            name=names.get(node) or labeller.name(node, features[node]) or ids[node],
            features=features[node],
            children=[categories[child] for child in node.children],
            terms=[term_data.terms[term] for term in node.items],
            moments=[moment for term in node.items for _, moment in matches.moments.get(term, [])],
            see_also=[ids[other] for other in related[node]],
            identifier=shelves[node].identifier if node in shelves else "",
        )
    return categories
