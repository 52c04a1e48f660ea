"""What every run over a folder starts with: its settings, its workers, and the archive, read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypedDict

from taxogen.config.settings import MAX_TERMS, NO_SUBJECTS, Location, Settings, load_settings
from taxogen.corpus.archive import Archive, open_archive
from taxogen.errors import ConfigError, InputError
from taxogen.files.tables import read_terms
from taxogen.runtime.cache import area, cache_folder, fingerprint
from taxogen.runtime.threads import repeatable
from taxogen.runtime.workers import Workers, open_workers
from taxogen.search.fetch import open_backends
from taxogen.search.protocol import Backend
from taxogen.subjects.scheme import Scheme
from taxogen.subjects.sources import load_scheme
from taxogen.taxonomy.model import Choices


class Options(TypedDict, total=False):
    """The keywords of `build`, `compare` and `key_terms`. Each is a command-line option too."""

    config: Location | None
    terms: Location | Sequence[str] | None
    subjects: Location | None
    linkage: str | None
    language: str | None
    backend: str | Backend | Sequence[str | Backend] | None
    endpoint: str | None
    contact: str | None
    namer: str | None
    namer_model: str | None
    title: str | None
    templates: Location | None
    about: Location | None
    url: str | None
    media: str | None
    cache_dir: Location | None
    workers: int | None
    scheduler: str | None
    strict: bool


class Run(NamedTuple):
    settings: Settings
    terms: list[str] | None
    backends: list[Backend]
    workers: Workers
    archive: Archive
    scheme: Scheme

    @property
    def method(self) -> dict[str, str]:
        """A hash of each choice that shapes the tree."""
        settings, terms = self.settings, self.settings.terms
        choices = {
            "linkage": settings.linkage,
            "config": (
                terms.ranking,
                terms.clean,
                terms.by_sound,
                terms.count,
                settings.vectors,
                settings.partition,
                settings.search.results,
            ),
            "backend": (
                sorted(settings.search.backends),
                sorted(getattr(b, "name", "") for b in self.backends),
                _address(settings),
            ),
            "term list": self.terms and sorted(self.terms),
            "choice of subjects": (settings.subjects == NO_SUBJECTS, self.scheme.is_owners),
            "language": self.archive.language.code,
        }
        return {name: fingerprint(choice)[:8] for name, choice in choices.items()}


@contextmanager
def open_run(
    folder: Path,
    options: Options,
    site: Path | None = None,
    count: int | None = None,
    earlier: Choices | None = None,
) -> Iterator[Run]:
    """`earlier` is what the `site` remembers."""
    earlier = earlier or Choices()
    if unknown := sorted(options.keys() - Options.__annotations__):
        raise TypeError(f"Unknown option {unknown[0]!r}. Choose from: {', '.join(Options.__annotations__)}.")
    settings, custom = (
        run_settings(folder, options, earlier, count),
        split_backends(options.get("backend"))[1],
    )
    if options.get("namer_model") and not settings.namer.url:
        raise ConfigError("--namer-model needs a server. Give its address with --namer.")
    if not settings.search.backends and not custom:
        raise ConfigError("No search backend is named. Give at least one, such as `archive`.")
    terms = term_list(options.get("terms"))
    cache_dir = cache_folder(options.get("cache_dir"), [folder, site] if site else [folder])
    with (
        repeatable(),
        area(cache_dir, folder) as entries,
        open_workers(options.get("workers"), options.get("scheduler")) as workers,
    ):
        archive = open_archive(
            folder, settings, entries, workers, options.get("strict", False), site, earlier.withheld
        )
        backends = open_backends(settings.search, archive.language.code, cache_dir, custom)
        yield Run(settings, terms, backends, workers, archive, load_scheme(settings, archive))


def run_settings(folder: Path, options: Options, earlier: Choices, count: int | None = None) -> Settings:
    names, _ = split_backends(options.get("backend"))
    linkage, templates = options.get("linkage"), options.get("templates")
    flags = {
        **{name: options.get(name) for name in ("language", "title", "media", "url")},
        "linkage": linkage and linkage.lower(),
        "subjects": (subjects := options.get("subjects")) and str(subjects),
        "about": (about := options.get("about")) and str(about),
        "templates": templates and str(templates),
        "terms": {"count": count},
        "namer": {"url": options.get("namer"), "model": options.get("namer_model")},
        "search": {"backends": names, "endpoint": options.get("endpoint"), "contact": options.get("contact")},
    }
    return load_settings(
        options.get("config"), flags, folder, {"media": "none"} if earlier.without_media else {}
    )


def _address(settings: Settings) -> object:
    """The outside collection that is searched, less any credentials."""
    search = settings.search
    return search.book, sorted(
        url.rpartition("@")[2] for url in [search.endpoint or "", *search.endpoints.values()]
    )


def split_backends(
    backend: str | Backend | Sequence[str | Backend] | None,
) -> tuple[list[str] | None, list[Backend]]:
    if backend is None:
        return None, []
    given = [backend] if isinstance(backend, str) or not isinstance(backend, Sequence) else list(backend)
    names = [name.strip().lower() for item in given if isinstance(item, str) for name in item.split(",")]
    return [name for name in names if name], [item for item in given if not isinstance(item, str)]


def term_list(terms: Location | Sequence[str] | None) -> list[str] | None:
    if terms is None:
        return None
    listed = read_terms(Path(terms)) if isinstance(terms, str | PathLike) else terms
    distinct: dict[str, str] = {}
    for term in listed:
        distinct.setdefault(term.strip().casefold(), term.strip())
    distinct.pop("", None)
    if not 0 < len(distinct) <= MAX_TERMS:
        raise InputError(
            f"The list has {len(distinct):,} terms. Give between 1 and {MAX_TERMS:,}, one a line."
        )
    return sorted(distinct.values())
