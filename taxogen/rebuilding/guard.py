"""The steps around a build that keep an earlier site safe."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from taxogen.config.settings import BUNDLED
from taxogen.corpus.archive import Archive
from taxogen.errors import InputError, OutputError
from taxogen.publish.draft import check_site, noting_the_old_site
from taxogen.publish.site import publishing, write_pages
from taxogen.rebuilding.format1 import check_nothing_emerges
from taxogen.rebuilding.options import describe, keep_note, recall
from taxogen.run import Options, Run, open_run
from taxogen.runtime.progress import some
from taxogen.taxonomy.model import Taxonomy
from taxogen.taxonomy.report import report_changes

_MOST_LOST = 1 / 3  # of the recordings: more than routine weeding takes


class Build(NamedTuple):
    run: Run
    earlier: Taxonomy | None  # the site that is there
    publish: Callable[[Taxonomy], None]


@contextmanager
def open_build(
    folder: Path,
    site: Path,
    options: Options,
    fresh: bool,
    shrink: bool,
    forget: Sequence[str],
    lift: bool | Sequence[str],
) -> Iterator[Build]:
    """Read the archive with the options that the site remembers, and check that nothing would be lost.

    The site is replaced if the block calls `publish` and ends well.
    """
    check_site(site, [folder])
    published: list[Taxonomy] = []
    with noting_the_old_site(site):
        earlier, options, remembered = recall(site, options, fresh, forget, lift)
        with open_run(folder, options, site, earlier=remembered) as run:
            archive, settings = run.archive, run.settings
            if earlier and not fresh:
                _check_method(earlier, run.method)
                if not shrink:
                    _check_losses(earlier, archive)
            is_format_1 = earlier and earlier.memory and earlier.memory.choices is None
            if earlier and is_format_1 and lift is not True and options.get("config") in (None, *BUNDLED):
                check_nothing_emerges(folder, site, earlier, archive, settings)
            choices = describe(options)
            choices.withheld, choices.without_media = list(archive.held), settings.media == "none"

            def publish(taxonomy: Taxonomy) -> None:
                if taxonomy.memory:
                    taxonomy.memory.method, taxonomy.memory.choices = run.method, choices
                taxonomy.url = settings.url or ""
                media_folder = folder if folder.is_dir() else folder.parent
                write_pages(
                    draft,
                    taxonomy,
                    folder=media_folder,
                    templates=settings.templates,
                    media=settings.media,
                    about=settings.about,
                )
                published.append(taxonomy)

            with publishing(site, archive.shards, run.workers, fresh) as draft:
                yield Build(run, earlier, publish)
    keep_note(site, options, choices)
    report_changes(None if fresh else earlier, published[0])


def _check_method(earlier: Taxonomy, method: dict[str, str]) -> None:
    """Only --fresh may reorganise a tree, since readers have its addresses."""
    if earlier.kind != "archive":
        raise OutputError("The site holds call types. Give another folder, or --fresh to replace them.")
    if earlier.memory is None:
        raise OutputError("The site does not say how it was built. Give --fresh to reorganise it.")
    before = earlier.memory.method
    if changed := [name for name, choice in method.items() if before.get(name, choice) != choice]:
        raise OutputError(
            f"The site was built with another {' and '.join(changed)}, so this build would reorganise its "
            "tree. Give the options that it was built with, or --fresh to reorganise it."
        )


def _check_losses(earlier: Taxonomy, archive: Archive) -> None:
    """Files that are away for a moment, as on a drive that is not mounted, must not retire categories."""
    present = {summary.id for summary in archive.summaries}.union(archive.affected)
    gone = sorted(earlier.entries.keys() - present)
    if len(gone) > max(1, _MOST_LOST * len(earlier.entries)):
        raise InputError(
            f"{len(gone):,} of the site's {len(earlier.entries):,} recordings are no longer in the folder: "
            f"{some(gone)}. Restore them or check the folder's name; to drop them, give --shrink."
        )
