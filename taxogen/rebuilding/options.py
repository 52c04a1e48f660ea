"""The options that a site was built with, so that a rebuild needs none.

`taxonomy.json` is published, and may come from somebody else. It has the value only of an option that is
harmless. Paths, addresses and backends go in a note in the user's own state folder, and the site says only
that they were given.
"""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec

from taxogen.config.settings import BUNDLED, NO_SUBJECTS, Settings
from taxogen.config.toml_files import check_confined, read_layer
from taxogen.corpus.withholding import lifted
from taxogen.errors import ConfigError, InputError, TaxogenError
from taxogen.files.text import read_bytes
from taxogen.run import Options, term_list
from taxogen.runtime.cache import fingerprint
from taxogen.taxonomy import store
from taxogen.taxonomy.model import Choices, Taxonomy

log = logging.getLogger(__name__)


class Kind(NamedTuple):
    """How an option is remembered. By default its value is private, and serves only the user's own site."""

    public: Callable[[Any], bool] = lambda _: False  # whether the site may show this value
    is_path: bool = False
    content: Callable[[Any], object] | None = None  # reads what is harmless, for a moved site to find it by


def _config_content(path: str) -> object:
    layer = read_layer(Path(path), Settings)
    check_confined(layer, Path(path))
    return layer


_PUBLIC = Kind(lambda value: isinstance(value, str))
REMEMBERED = {
    "linkage": _PUBLIC,
    "language": _PUBLIC,
    "title": _PUBLIC,
    "media": _PUBLIC,
    "url": _PUBLIC,
    "about": Kind(is_path=True),
    "config": Kind(BUNDLED.__contains__, is_path=True, content=_config_content),
    "terms": Kind(is_path=True, content=term_list),
    "subjects": Kind(lambda value: value == NO_SUBJECTS, is_path=True, content=read_bytes),
    "templates": Kind(is_path=True),
    "backend": Kind(lambda value: value == "archive"),
    "endpoint": Kind(),
    "contact": Kind(),
    "namer": Kind(),
    "namer-model": Kind(),
}


class _Note(msgspec.Struct):
    """What this user's last build of a site left out of it."""

    seal: str  # a hash of the taxonomy.json that it wrote
    values: dict[str, str | list[str]]
    choices: Choices  # in case that file is damaged


class Recalled(NamedTuple):
    earlier: Taxonomy | None
    options: Options  # those given, and those remembered
    choices: Choices


def recall(
    site: Path, given: Options, fresh: bool, forget: Sequence[str], lift: bool | Sequence[str]
) -> Recalled:
    """Open the site that is there, if any, and complete the options from it."""
    forgotten = {name.strip().lstrip("-").lower() for names in _listed(forget) for name in names.split(",")}
    if unknown := sorted(forgotten - REMEMBERED.keys()):
        raise ConfigError(f"--forget cannot take {unknown[0]!r}. Choose from: {', '.join(REMEMBERED)}.")
    earlier, choices, own = _open(site, fresh)
    if "namer" in forgotten:
        forgotten.add("namer-model")
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    for name in sorted({*choices.options, *choices.private} - forgotten):
        if _keyword(name) in options:
            continue
        options[_keyword(name)] = value = _value(name, choices, own)
        is_shown = isinstance(value, str) and (name in choices.options or REMEMBERED[name].is_path)
        log.info("Reusing --%s%s; `--forget %s` drops it.", name, f" {value}" if is_shown else "", name)
    withheld = [] if lift is True else lifted(choices.withheld, _listed(lift or []))
    without_media = choices.without_media and "media" not in forgotten
    return Recalled(earlier, cast(Options, options), Choices(withheld=withheld, without_media=without_media))


def describe(options: Mapping[str, Any]) -> Choices:
    """The options as the site shows them."""
    choices = Choices()
    for name, kind in REMEMBERED.items():
        if (value := options.get(_keyword(name))) is not None:
            if kind.public(value):
                choices.options[name] = value
            else:
                choices.private[name] = _mark(kind, value)
    return choices


def keep_note(site: Path, options: Mapping[str, Any], choices: Choices) -> None:
    """Call this once the site is written."""
    path = _note_path(site)
    values = {name: _storable(name, options[_keyword(name)]) for name in choices.private}
    try:
        if not choices.private and not choices.withheld:
            path.unlink(missing_ok=True)
            return
        note = _Note(_seal(site), {name: value for name, value in values.items() if value}, choices)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(note))
    except (OSError, UnicodeError) as error:
        if choices.private:
            log.warning("Cannot write %s (%s), so give the same options to the next build.", path, error)


def _open(site: Path, fresh: bool) -> tuple[Taxonomy | None, Choices, _Note | None]:
    """The site's taxonomy and choices, and our note of them if it is the site that we built."""
    if not (site / store.FILE_NAME).exists():
        return None, Choices(), None
    note = _read_note(_note_path(site))
    try:
        earlier = store.load(site)
    except InputError:
        if not fresh:
            raise
        if not note:
            log.warning("%s cannot be read, so only the options and rules given now apply.", store.FILE_NAME)
        return None, note.choices if note else Choices(), None
    choices = earlier.memory and earlier.memory.choices
    return (
        earlier,
        choices or _first_choices(site, earlier),
        note if note and note.seal == _seal(site) else None,
    )


def _first_choices(site: Path, earlier: Taxonomy) -> Choices:
    """What can be told of a site of format 1, which kept no options."""
    had_media = any(entry.media_file for entry in earlier.entries.values())
    return Choices(without_media=had_media and not (site / "media").is_dir())


def _value(name: str, choices: Choices, own: _Note | None) -> Any:
    if not (kind := REMEMBERED.get(name)):
        raise ConfigError(f"The site was built with --{name}, which this taxogen lacks. Upgrade taxogen.")
    if name in choices.options and kind.public(choices.options[name]):
        return choices.options[name]
    value = own.values.get(name) if own else _found_elsewhere(name, choices.private.get(name))
    remedy = f"Give --{name} again, or `--forget {name}` to build without it."
    if value is None:
        raise ConfigError(f"The site was built with --{name}, whose value is not kept in it. {remedy}")
    if kind.is_path and isinstance(value, str) and not Path(value).exists():
        raise ConfigError(f"The site was built with --{name} {value}, which is no longer there. {remedy}")
    return value


def _found_elsewhere(name: str, mark: str | None) -> Any:
    """For a site that was moved or copied: the user's file that had this content, if there is no doubt."""
    if not mark:
        return None
    values = [note.values.get(name) for note in _notes() if note.choices.private.get(name) == mark]
    by_content = {_mark(REMEMBERED[name], value): value for value in values if value}
    by_content.pop("", None)
    return by_content.popitem()[1] if len(by_content) == 1 else None


def _mark(kind: Kind, value: Any) -> str:
    """A hash of a file's content. It is empty where the value reaches further, or may hold a credential."""
    with suppress(TaxogenError):
        if kind.content:
            return fingerprint(kind.content(value))[:12]
    return ""


def _storable(name: str, value: Any) -> str | list[str]:
    """Empty for an object, such as a backend of the caller's own."""
    if isinstance(value, str | PathLike):
        return str(Path(value).absolute()) if REMEMBERED[name].is_path else str(value)
    is_text = isinstance(value, Sequence) and all(isinstance(item, str) for item in value)
    return list(value) if is_text else ""


def _keyword(name: str) -> str:
    return name.replace("-", "_")


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _seal(site: Path) -> str:
    return fingerprint((site / store.FILE_NAME).read_bytes())


def _notes_folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("taxogen") / "sites"


def _note_path(site: Path) -> Path:
    return _notes_folder() / f"{fingerprint(os.fsencode(site.resolve()))}.json"


def _notes() -> Iterator[_Note]:
    return filter(None, map(_read_note, sorted(_notes_folder().glob("*.json"))))


def _read_note(path: Path) -> _Note | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=_Note)
    return None
