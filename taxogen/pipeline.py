"""A folder of transcripts to a directory site: the stages, in order."""

from collections.abc import Sequence, Set
from functools import partial
from pathlib import Path
from typing import Unpack

from taxogen.clustering.hac import linkage
from taxogen.clustering.partition import partition
from taxogen.clustering.shape import make_browsable
from taxogen.clustering.tree import Node
from taxogen.config.settings import Location, Settings
from taxogen.corpus.sample import choose_sample
from taxogen.corpus.shard import Summary
from taxogen.features.vectors import term_vectors
from taxogen.filing.matches import Matches
from taxogen.passages.embedding import embed_passages
from taxogen.rebuilding.guard import open_build
from taxogen.run import Options, Run, open_run
from taxogen.sampling import describe_archive
from taxogen.search.snippets import search
from taxogen.subjects.arranging import arrange
from taxogen.taxonomy.assemble import assemble
from taxogen.taxonomy.described import Described, TermData, gather_term_data
from taxogen.taxonomy.growth import Tree, regrow
from taxogen.taxonomy.listed import list_has_changed
from taxogen.taxonomy.model import Taxonomy
from taxogen.taxonomy.references import hiding_by_id
from taxogen.taxonomy.written import name_with_model
from taxogen.terms.chosen import choose_terms


def describe_terms(run: Run, sample: list[Summary], earlier_terms: Set[str]) -> tuple[TermData, Matches]:
    settings = run.settings
    # The speech as passages with vectors (tf-idf, reduced by SVD), which the next three stages use
    passages = embed_passages(run.archive, sample, settings.terms.clean)
    # 1. Key terms
    terms = choose_terms(passages, settings.terms, run.terms, run.archive.withheld, earlier_terms)
    # 2. Snippets
    terms, snippets = search(terms, passages, run.backends, settings.search)
    # 3. Vectors
    vectors = term_vectors(snippets, passages, settings.vectors)
    return gather_term_data(passages, terms, snippets, vectors, run.scheme, run.workers)


def make_tree(settings: Settings, described: Described, shelved: bool = True) -> Node:
    term_data, matches, _ = described
    vectors = term_data.vectors.for_clustering
    if len(term_data.terms) < 3:
        return Node(list(range(len(term_data.terms))))
    # 4. Hierarchical agglomerative clustering
    binary = linkage(vectors, settings.linkage)
    # 5. Partition
    tree = partition(binary, vectors, settings.partition, matches.popular_terms())
    # Beyond the paper: shelve the topics under subject headings, and fold the thin ones
    if term_data.subjects and shelved:
        return arrange(
            tree, described.minutes(), term_data.phrases.passable(), term_data.subjects, described.tags()
        )
    return make_browsable(tree, described.minutes()) if settings.partition.bounded else tree


def make_directory(
    run: Run, described: Described, earlier: Taxonomy | None = None, fresh: bool = False
) -> Taxonomy:
    first_tree = partial(make_tree, run.settings, described)
    fresh = fresh or list_has_changed(earlier, described)
    tree = (
        regrow(earlier, fresh, described, run.archive, hiding_by_id(run.settings, earlier), first_tree)
        if earlier
        else Tree(first_tree())
    )
    # 6. Directory: apply the owner's edits, name the categories, and file the recordings
    return assemble(tree, described, run.archive, run.settings, earlier, fresh)


def run_stages(run: Run, earlier: Taxonomy | None, fresh: bool = False) -> Taxonomy:
    described = describe_archive(describe_terms, run, None if fresh else earlier)
    taxonomy = make_directory(run, described, earlier, fresh)
    if run.settings.namer.url:
        name_with_model(taxonomy, described.term_data.terms, run.archive, run.settings, earlier)
    return taxonomy


def build(
    folder: Location,
    site: Location,
    *,
    fresh: bool = False,
    shrink: bool = False,
    forget: Sequence[str] = (),
    lift: bool | Sequence[str] = False,
    **options: Unpack[Options],
) -> Taxonomy:
    """Turn the transcripts in `folder` into a directory site, and return its taxonomy.

    A site that is already there keeps its categories, unless `fresh` is set; its options, but for those in
    `forget`; and what it withheld, but for the ids in `lift` (True lifts all). `shrink` accepts that many of
    its recordings are gone.
    """
    with open_build(Path(folder), Path(site), options, fresh, shrink, forget, lift) as opened:
        taxonomy = run_stages(opened.run, opened.earlier, fresh)
        opened.publish(taxonomy)
    return taxonomy


def key_terms(folder: Location, *, count: int | None = None, **options: Unpack[Options]) -> list[str]:
    """The terms that `build` would use, best first."""
    with open_run(Path(folder), options, count=count) as run:
        sample = choose_sample(run.archive, run.workers).recordings
        passages = embed_passages(run.archive, sample, run.settings.terms.clean)
        return choose_terms(passages, run.settings.terms, withheld=run.archive.withheld).names
