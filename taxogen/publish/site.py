"""Writing the site. Whatever is made from the same inputs as last time is kept, not made again."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from operator import call
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from taxogen.corpus.shard import Shard
from taxogen.publish.addresses import is_page
from taxogen.publish.draft import Draft, Manifest, drafting, write_file
from taxogen.publish.index.contents import contents, names_by_volume, with_scripts_joined
from taxogen.publish.index.volumes import Name, deal_volumes, index_names, index_transcripts
from taxogen.publish.media import MediaMode, Player, gather_media
from taxogen.publish.pages.about import about_page, sitemaps
from taxogen.publish.pages.alphabet import index_pages
from taxogen.publish.pages.browse import Browse
from taxogen.publish.pages.call_types import call_type_pages
from taxogen.publish.pages.categories import category_pages, long_list_pages
from taxogen.publish.pages.former import former_pages, term_addresses
from taxogen.publish.pages.items import Items
from taxogen.publish.pages.recordings import recording_view, write_recordings
from taxogen.publish.pages.theme import Page, Theme, load_theme
from taxogen.publish.pages.tree_view import Outline
from taxogen.publish.pages.treemap import map_page
from taxogen.runtime import cache
from taxogen.runtime.workers import Workers
from taxogen.taxonomy import store
from taxogen.taxonomy.model import Taxonomy

Task = Callable[[], Manifest]
_PAGES_PER_TASK = 100  # of long lists: they take about 10 MB while they are gathered


class SiteDraft(NamedTuple):
    """A site whose transcripts are being indexed."""

    draft: Draft
    shards: Sequence[Shard]
    workers: Workers
    volumes: dict[str, list[str]]  # the recordings in each


@contextmanager
def publishing(
    site: Path, shards: Sequence[Shard], workers: Workers, fresh: bool = False
) -> Iterator[SiteDraft]:
    """Begin a site, which replaces the old one if the block calls `write_pages` and ends well.

    The transcripts' index needs no taxonomy, so the workers can make it while the block is learning one.
    With `fresh`, every file is made again.
    """
    with drafting(site, fresh) as draft:
        volumes = deal_volumes(shards)
        indexed = workers.map(call, list(_transcript_tasks(draft, volumes)), "Indexing")
        ids = {volume: [id_ for shard in some for id_ in shard.ids] for volume, some in volumes.items()}
        yield SiteDraft(draft, shards, workers, ids)
        for made in indexed:
            draft.add(made)


def write_pages(
    site: SiteDraft,
    taxonomy: Taxonomy,
    *,
    folder: Path | None = None,
    templates: str | Path | None = None,
    media: MediaMode = "copy",
    about: str | Path | None = None,
) -> None:
    """The shards must hold exactly the recordings in `taxonomy.entries`; `folder` holds their media.

    `about` is a Markdown file.
    """
    draft, url = site.draft, taxonomy.url
    outline = Outline(taxonomy)
    browse, is_archive = Browse(outline), taxonomy.kind == "archive"
    menu = ["index", *["recordings"] * is_archive, *browse.facets, "map", "a-z", *["about"] * bool(about)]
    theme, assets = load_theme(taxonomy, Path(templates) if templates else None, menu)
    players = gather_media(taxonomy.entries, folder, media, draft)
    items, names = Items(outline, players), names_by_volume(outline, browse, site.volumes)
    # Workers render the pages whose number grows with the archive. Meanwhile this process does the rest.
    tasks = [
        *_recording_tasks(draft, theme, outline, browse, site.shards, players),
        *_name_tasks(draft, names),
    ]
    written = site.workers.map(call, tasks, "Writing pages")
    lists = chain(long_list_pages(outline, items), browse.pages(items)) if is_archive else ()
    listed = site.workers.map(call, list(_list_tasks(draft, theme, lists)), "Writing lists")
    _write_here(draft, theme, _directory_pages(outline, browse, items, about))
    files = with_scripts_joined(assets) | contents(outline, browse, site.volumes, list(names))
    files["search/anchors.js"] = b"var taxogenAnchors = %b;\n" % json.encode(term_addresses(outline))
    for name, content in files.items():
        draft.write(name, content)
    draft.write_in_pieces(store.FILE_NAME, store.encode(taxonomy))
    for made in chain(written, listed):
        draft.add(made)
    if url:
        for name, content in sitemaps(url, filter(is_page, draft.names())).items():
            draft.write(name, content)
    former = list(former_pages(outline, draft.earlier, draft.names()))
    draft.unlisted.update(page.address for page in former)
    _write_here(draft, theme, former)


def publish(
    taxonomy: Taxonomy,
    site: Path,
    *,
    shards: Sequence[Shard] = (),
    workers: Workers | None = None,
    folder: Path | None = None,
    templates: str | Path | None = None,
    media: MediaMode = "copy",
    about: str | Path | None = None,
    extra_files: Mapping[str, bytes] | None = None,
) -> None:
    """Write the whole site of a finished taxonomy."""
    with publishing(Path(site), shards, workers or Workers()) as site_draft:
        write_pages(site_draft, taxonomy, folder=folder, templates=templates, media=media, about=about)
        for name, content in (extra_files or {}).items():
            site_draft.draft.write(name, content)


def _transcript_tasks(draft: Draft, volumes: dict[str, list[Shard]]) -> Iterator[Task]:
    for volume, shards in volumes.items():
        key = cache.key(volume, [[summary.content_hash for summary in shard.summaries] for shard in shards])
        if not draft.reuse(key):
            yield partial(index_transcripts, draft.path, key, volume, shards)


def _recording_tasks(
    draft: Draft,
    theme: Theme,
    outline: Outline,
    browse: Browse,
    shards: Sequence[Shard],
    players: dict[str, Player],
) -> Iterator[Task]:
    for shard in shards:
        pages = (
            recording_view(outline, browse, summary, players.get(summary.id)) for summary in shard.summaries
        )
        if changed := dict(_changed(draft, pages, theme.key)):
            yield partial(write_recordings, draft.path, shard, draft.set_aside((theme, changed)))


def _list_tasks(draft: Draft, theme: Theme, pages: Iterable[Page]) -> Iterator[Task]:
    changed = _changed(draft, pages, theme.key)
    while some := dict(islice(changed, _PAGES_PER_TASK)):
        yield partial(_write_lists, draft.path, draft.set_aside((theme, some)))


def _write_lists(top: Path, pickled: Path) -> Manifest:
    theme, pages = pickle.loads(pickled.read_bytes())
    return {key: write_file(top, page.address, theme.render(page)) for key, page in pages.items()}


def _name_tasks(draft: Draft, names: dict[str, list[Name]]) -> Iterator[Task]:
    for volume, some in names.items():
        key = cache.key(volume, some)
        if not draft.reuse(key):
            yield partial(index_names, draft.path, key, volume, some)


def _directory_pages(
    outline: Outline, browse: Browse, items: Items, about: str | Path | None
) -> Iterator[Page]:
    is_archive = outline.taxonomy.kind == "archive"
    yield from category_pages(outline, items, browse.newest) if is_archive else call_type_pages(outline)
    yield from index_pages(outline)
    yield map_page(outline)
    if about:
        yield about_page(Path(about))


def _write_here(draft: Draft, theme: Theme, pages: Iterable[Page]) -> None:
    for key, page in _changed(draft, pages, theme.key):
        draft.add({key: write_file(draft.path, page.address, theme.render(page))})


def _changed(draft: Draft, pages: Iterable[Page], theme_key: str) -> Iterator[tuple[str, Page]]:
    """The pages that the old site lacks, each with its fingerprint. The others are kept."""
    keyed = ((cache.fingerprint(theme_key, page), page) for page in pages)
    return ((key, page) for key, page in keyed if not draft.reuse(key))
