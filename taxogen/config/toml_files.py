"""Reading settings from TOML as people type it, with errors that say what to change."""

import re
import tomllib
from collections.abc import Collection, Mapping
from datetime import date, time
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import msgspec
from msgspec import inspect

from taxogen.errors import ConfigError
from taxogen.files.text import read_text

T = TypeVar("T")

_FOLDER_FILES = {"taxogen.toml", "taxogen.toml.txt"}  # Notepad adds the second extension
_COPY = re.compile(r"copy of|copy|[\W\d_]")  # what browsers and file managers add to a name
_EXTENSIONS = {
    *("toml", "tml", "tom", "tmol", "txt", "text", "md", "rtf", "doc", "docx"),
    *("yaml", "yml", "ini", "cfg", "conf"),
}


def check_near_misses(folder: Path, chosen: Path | None = None) -> None:
    """Rules under nearly the right name would be ignored, and what they withhold published."""
    for path in sorted(path for path in folder.glob("*") if _is_near_miss(path.name.lower())):
        if path.is_file() and not (chosen and path.resolve() == chosen.resolve()):
            raise ConfigError(
                f"{path} looks like settings, but only taxogen.toml is read. Rename it so, or move it away."
            )


def _is_near_miss(name: str) -> bool:
    stem, *extensions = (_COPY.sub("", part) for part in name.lstrip(".").split("."))
    if name in _FOLDER_FILES or name.endswith("~") or not _EXTENSIONS.issuperset(extensions):
        return False
    if "toml" in extensions:
        return bool(get_close_matches(stem, ["taxogen"], cutoff=0.8))
    return stem in ("taxogen", "taxogentoml")


def find_folder_file(folder: Path) -> Path | None:
    found = sorted(path for path in folder.glob("[Tt]*") if path.name.lower() in _FOLDER_FILES)
    if len(found) > 1:
        raise ConfigError(f"{folder} has both {found[0].name} and {found[1].name}. Keep one of them.")
    if found and not found[0].resolve().is_relative_to(folder.resolve()):
        raise ConfigError(
            f"{found[0]} is a link that leaves the folder. Copy it in, or pass it with --config."
        )
    return found[0] if found else None


def read_layer(path: Path, model: type) -> dict[str, Any]:
    if not path.is_file():
        raise ConfigError(f"There is no settings file {path}. Give a TOML file, or `paper`.")
    text = read_text(path).replace("\xa0", " ")
    try:
        settings = cast(inspect.StructType, inspect.type_info(model))
        return _Conformer(path, settings).conform(tomllib.loads(text), settings, "")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Correct that line: text and times go in straight quotes, and a [table] appears once."
        if any(quote in text for quote in "“”‘’"):
            remedy = 'Replace its curly quotes with straight ones (").'
        raise ConfigError(f"{path} is not valid TOML: {error}. {remedy}") from error


def check_confined(layer: Mapping[str, Any], path: Path) -> None:
    """A folder may come from somebody else, so its file may not reach the network or other files."""
    named = [f"search.{key}" for key in layer.get("search", {}) if key not in {"results", "backends"}]
    if any(name != "archive" for name in layer.get("search", {}).get("backends", [])):
        named.append("search.backends")
    named += [key for key in ("about", "subjects") if _is_outside(str(layer.get(key, "")), path.parent)]
    named += [f"namer.{key}" for key in layer.get("namer", {})]
    named += ["templates"] * ("templates" in layer)
    named += ["utterances.model"] * ("model" in layer.get("utterances", {}))
    if named:
        raise ConfigError(
            f"{path} may not set {', '.join(named)}: a folder's own file cannot reach the network or other "
            "files. Give that on the command line, or in a file passed with --config."
        )


def _is_outside(name: str, folder: Path) -> bool:
    return not (folder / Path(name).expanduser()).resolve().is_relative_to(folder.resolve())


def validate(values: Mapping[str, Any], model: type[T], origin: str) -> T:
    try:
        return msgspec.convert(values, model, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("- at `$.", "for `")
        raise ConfigError(f"A setting in {origin} is wrong: {problem}. See docs/settings.md.") from error


def setting_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


class _Conformer(NamedTuple):
    """Forgives letter case, hyphens for underscores, and a lone item for a list. Refuses unknown names."""

    path: Path
    settings: inspect.StructType

    def conform(self, value: Any, kind: inspect.Type, name: str) -> Any:
        match kind:
            case inspect.StructType() | inspect.DictType() if not isinstance(value, dict):
                raise ConfigError(
                    f"In {self.path}, `{name}` must be a table. Put its entries under [{name}]."
                )
            case inspect.StructType():
                return self._table(value, {field.name: field.type for field in kind.fields}, name)
            case inspect.DictType():
                for key, item in value.items():
                    if type(item) not in (str, int):
                        raise ConfigError(f'In {self.path}, write {key!r} under [{name}] as "KEY" = "TEXT".')
                return {key: str(item) for key, item in value.items()}
            case inspect.VarTupleType():
                items = value if isinstance(value, list) else [value]
                return [self.conform(item, kind.item_type, name) for item in items]
            case inspect.LiteralType():
                if str(value).strip().lower() not in kind.values:
                    allowed = ", ".join(map(str, kind.values))
                    raise ConfigError(
                        f"In {self.path}, `{name}` cannot be {value!r}. Choose from: {allowed}."
                    )
                return value.strip().lower()
            case inspect.UnionType() if kind.includes_none:
                return self.conform(value, kind.types[0], name)
            case inspect.StrType() if type(value) in (int, date):  # a recording called 42 or 2024-05-01
                return str(value)
            case inspect.StrType() if name == "search.backends":
                return str(value).strip().lower()
        return value.isoformat() if isinstance(value, time) else value

    def _table(self, entries: dict[str, Any], fields: dict[str, inspect.Type], name: str) -> dict[str, Any]:
        table = {}
        for typed, item in entries.items():
            key = setting_name(typed)
            full = f"{name}.{key}".lstrip(".")
            if key not in fields:
                raise ConfigError(f"{self.path} has an unknown setting `{full}`. {self._hint(key, fields)}")
            if key in table:
                raise ConfigError(f"{self.path} sets `{full}` twice. Keep one.")
            table[key] = self.conform(item, fields[key], full)
        return table

    def _hint(self, key: str, fields: Collection[str]) -> str:
        if close := get_close_matches(key, fields, 1, cutoff=0.7):
            return f"Did you mean `{close[0]}`?"
        if any(field.name == key for field in self.settings.fields):
            return "It belongs at the top of the file, above every [table]."
        homes = [
            f"[{field.name}]"
            for field in self.settings.fields
            if any(inner.name == key for inner in getattr(field.type, "fields", ()))
        ]
        return f"It belongs under {' or '.join(homes)}." if homes else f"Choose from: {', '.join(fields)}."
