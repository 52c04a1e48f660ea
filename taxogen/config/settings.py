"""Typed, frozen settings. Their default values are in `configs/default.toml`."""

import logging
import re
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from urllib.parse import quote

from msgspec import Meta
from msgspec.structs import replace

from taxogen.config.edits import Edits, Section, TermEdits, Withheld
from taxogen.config.toml_files import (
    check_confined,
    check_near_misses,
    find_folder_file,
    read_layer,
    validate,
)
from taxogen.errors import ConfigError
from taxogen.runtime.resources import CONFIGS

log = logging.getLogger(__name__)

Location = str | PathLike[str]
Linkage = Literal["single", "complete", "average"]
LINKAGES: tuple[Linkage, ...] = get_args(Linkage)
Count = Annotated[int, Meta(ge=1)]
MAX_TERMS = 20_000
BUNDLED = ("default", "paper")
NO_SUBJECTS = "none"
_OWN_FILES = {"about": "About page", "subjects": "subject list"}  # they may lie among the transcripts
# No layer can take back what another one withholds, hides or blocks.
_CUMULATIVE = {
    *("recordings", "ranges", "passages", "categories", "block", "add", "create", "split"),
    *("include", "exclude", "omit"),
}


class SearchSettings(Section, frozen=True):
    backends: tuple[str, ...]
    results: Annotated[int, Meta(ge=1, le=100)]
    endpoint: str | None = None
    endpoints: dict[str, str] = {}  # by backend, when several need one
    contact: str | None = None  # the operator's, for Wikimedia
    book: str | None = None  # kiwix
    rate: Annotated[float, Meta(gt=0)] | None = None  # requests a second
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 20.0  # seconds for each request
    cache: bool | None = None  # unset: wherever the service's terms allow


class TermSettings(TermEdits, frozen=True):
    ranking: Literal["topical", "frequency"]
    clean: bool  # keep loops, sound markers and recurring passages out of the topics
    by_sound: bool  # find terms where they were misheard
    count: Annotated[int, Meta(ge=1, le=MAX_TERMS)] | None = None  # unset: grows with the archive


class VectorSettings(Section, frozen=True):
    reduce: bool  # off, terms are clustered on their snippets' bi- and tri-gram weights as they are


class PartitionSettings(Section, frozen=True):
    bounded: bool
    names: Literal["headings", "features"] = "headings"


class UtteranceSettings(Section, frozen=True):
    vectors: Literal["auto", "encoder", "words"]
    linkage: Linkage
    refine: bool  # weight, smooth and reassign; off, the vectors and "other" are the paper's
    min_size: Count | None = None  # unset: 5, or less in a very small file
    threshold: Annotated[float, Meta(ge=0, le=2)] | None = None
    clusters: Count | None = None
    model: str | None = None  # a folder that holds the encoder
    caller: tuple[str, ...] = ()  # speakers' labels in whole calls; unset, the sides are worked out
    agent: tuple[str, ...] = ()


class CatalogueSettings(Section, frozen=True):
    publish: tuple[str, ...] = ()  # labels of fields that are not among the known ones
    omit: tuple[Literal["date", "description", "people", "series", "places", "rights", "index"], ...] = ()
    subjects: bool = False  # show the subjects that it gives, and learn from them


class NamerSettings(Section, frozen=True):
    url: str | None = None  # of an OpenAI-compatible server; unset: no language model is used
    model: str | None = None  # unset: the server's only one
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 300.0  # seconds for each request, loading the model too
    stories: bool = True  # ask about every story as well as every category


class Settings(Edits, frozen=True, kw_only=True):
    linkage: Linkage
    terms: TermSettings
    search: SearchSettings
    vectors: VectorSettings
    partition: PartitionSettings
    utterances: UtteranceSettings
    catalogue: CatalogueSettings = CatalogueSettings()
    namer: NamerSettings = NamerSettings()
    language: str | None = None
    title: str | None = None
    subjects: str | None = None  # a file, or "none"; unset: the bundled scheme
    templates: str | None = None
    about: str | None = None  # a Markdown file
    url: str | None = None  # where the site is published
    media: Literal["copy", "link", "none"] = "copy"
    # Patterns of files that are transcripts, or are not, whatever they look like.
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


def load_settings(
    config: Location | None = None,
    flags: Mapping[str, Any] | None = None,
    folder: Path | None = None,
    defaults: Mapping[str, Any] | None = None,
) -> Settings:
    """The bundled defaults and `defaults`, then the folder's `taxogen.toml`, then `config` (a bundled name
    or a file), then `flags`, where None means not given."""
    merged = _overlay(read_layer(CONFIGS / "default.toml", Settings), defaults or {})
    if folder:
        check_near_misses(folder.parent if folder.is_file() else folder, Path(config) if config else None)
    if folder and (own := find_folder_file(folder)):
        layer = read_layer(own, Settings)
        if not (config and Path(config).resolve() == own.resolve()):
            check_confined(layer, own)
        merged = _overlay(merged, layer | _anchored({key: layer.get(key) for key in _OWN_FILES}, own.parent))
        validate(merged, Settings, str(own))
    if config:
        path = CONFIGS / f"{config}.toml" if config in BUNDLED else Path(config)
        merged = _overlay(merged, _anchored(read_layer(path, Settings), path.parent))
        validate(merged, Settings, str(path))
    merged = _overlay(merged, flags or {})
    for key in _OWN_FILES:
        if folder and _is_path(merged, key):
            merged = _overlay(merged, {"exclude": _as_pattern(key, Path(merged[key]), folder)})
    if merged.get("url"):
        merged["url"] = site_address(merged["url"])
    return validate(merged, Settings, "the options")


def site_address(url: str) -> str:
    """Where a site is published, ready to have a page's address appended."""
    found = re.fullmatch(
        r"(https?://[^\s/?#@]+(?:/[^?#]*?)??)(?:/index\.html|/*)", url.strip(), re.IGNORECASE
    )
    if not found:
        raise ConfigError(
            f"The site's address {url!r} must start with http:// or https://, and have no ?, # or password."
        )
    return quote(found[1], safe=":/%@~+[]") + "/"


def nested_withholding(folder: Path, place: str) -> Withheld:
    """What the `taxogen.toml` of a subfolder withholds, by the ids that recordings have in `folder`."""
    check_near_misses(folder / place)
    if not (path := find_folder_file(folder / place)):
        return Withheld()
    layer = read_layer(path, Settings)
    rules = validate(layer.pop("withhold", {}), Withheld, str(path))
    if layer.keys() - {"include", "exclude"}:
        log.warning(
            "Only [withhold], `include` and `exclude` are taken from %s, as it is in a subfolder.", path
        )
    return Withheld(
        tuple(f"{place}/{id}" for id in rules.recordings),
        tuple(replace(rule, recording=f"{place}/{rule.recording}") for rule in rules.ranges),
        tuple(replace(rule, recording=f"{place}/{rule.recording}") for rule in rules.passages),
    )


def outer_withholding(given: Path) -> Iterator[tuple[Path, Withheld]]:
    """Each folder above a folder or file whose `taxogen.toml` withholds anything, with its rules."""
    start = given.resolve().parent if given.is_dir() else given.parent.resolve()
    for folder in start, *start.parents:
        if path := find_folder_file(folder):
            rules = validate(read_layer(path, Settings).get("withhold", {}), Withheld, str(path))
            if rules != Withheld():
                yield folder, rules


def file_patterns(folder: Path) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The `include` and `exclude` lists in a folder's own `taxogen.toml`."""
    path = find_folder_file(folder)
    layer = read_layer(path, Settings) if path else {}
    include, exclude = (
        validate(layer.get(key, ()), tuple[str, ...], str(path)) for key in ("include", "exclude")
    )
    return include, exclude


def _is_path(table: Mapping[str, Any], key: str) -> bool:
    value = table.get(key)
    return isinstance(value, str) and bool(value) and (key, value) != ("subjects", NO_SUBJECTS)


def _as_pattern(key: str, file: Path, folder: Path) -> list[str]:
    """What excludes one of the owner's own files from the transcripts."""
    if not file.is_file():
        raise ConfigError(f"The {_OWN_FILES[key]} {file} is not a file. Correct the `{key}` setting.")
    path, root = file.resolve(), folder.resolve()
    return [path.relative_to(root).as_posix()] if path.is_relative_to(root) else []


def _anchored(layer: dict[str, Any], home: Path) -> dict[str, Any]:
    """A path in a file is relative to that file."""
    for table, key in (
        (layer, "templates"),
        (layer, "about"),
        (layer, "subjects"),
        (layer.get("utterances", {}), "model"),
    ):
        if _is_path(table, key):
            table[key] = str(home / Path(table[key]).expanduser())
    return layer


def _overlay(base: Mapping[str, Any], layer: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in layer.items():
        if isinstance(value, Mapping) and isinstance(base.get(key, {}), Mapping):
            merged[key] = _overlay(base.get(key, {}), value)
        elif key in _CUMULATIVE and isinstance(value, list):
            merged[key] = [*base.get(key, []), *value]
        elif value is not None:
            merged[key] = value
    return merged
