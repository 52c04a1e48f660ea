"""Templates, assets and interface wording: the bundled ones, under any that the user overrides."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from msgspec import Struct, json

from taxogen.errors import ConfigError
from taxogen.publish.index.words import simplified
from taxogen.runtime import cache
from taxogen.runtime.resources import TEMPLATES
from taxogen.taxonomy.model import Taxonomy

if TYPE_CHECKING:
    from taxogen.publish.pages.engine import Engine

_STRINGS = "strings.toml"  # the user's. The bundled wording has a file for each language
_LABELS = {"index": "directory", "a-z": "a_z"}  # the wording of other pages in the menu has their own name
_TRADITIONAL_SHARE = 1 / 20  # of characters: far more than stray into simplified text


class Page(Struct):
    address: str
    template: str
    view: dict[str, Any]  # the template's variables


@dataclass(frozen=True)
class Theme:
    """All that a worker needs, besides the page, to render a page."""

    key: str  # changes with any of the other fields, and with taxogen's code
    sources: dict[str, str] = field(compare=False)  # templates, by name
    is_bundled: bool = field(compare=False)  # none of them is the user's
    site: SimpleNamespace = field(compare=False)  # Jinja finds an attribute several times faster than a key
    strings: SimpleNamespace = field(compare=False)

    def render(self, page: Page, **more: object) -> bytes:
        top = "../" * page.address.count("/")
        try:
            template = _engine(self).get_template(page.template)
            return template.render(page.view, address=page.address, top=top, **more).encode()
        except Exception as error:  # a user's template can raise anything
            name = getattr(error, "name", None) or page.template
            line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
            raise ConfigError(f"Template {name}{line}: {error}. Correct it, or remove it.") from error


def load_theme(
    taxonomy: Taxonomy, overrides: Path | None, menu: Sequence[str]
) -> tuple[Theme, dict[str, bytes]]:
    """The theme, and the assets to copy into the site. `menu` names pages, less their `.html`."""
    if overrides and not overrides.is_dir():
        raise ConfigError(f"The templates folder {overrides} does not exist. Correct the setting.")
    bundled, custom = _read(TEMPLATES), _read(overrides) if overrides else {}
    files = bundled | custom
    assets = {name: content for name, content in files.items() if name.startswith("assets/")}
    files |= {f"default/{name}": content for name, content in bundled.items()}
    try:
        sources = {name: text.decode("utf-8-sig") for name, text in files.items() if name.endswith(".html")}
        own = tomllib.loads(custom.get(_STRINGS, b"").decode("utf-8-sig"))
    except (UnicodeError, tomllib.TOMLDecodeError) as error:
        raise ConfigError(f"A file in {overrides} is not UTF-8, or not valid TOML: {error}.") from error
    language = _language_tag(taxonomy)
    english, translated = bundled_wording("en"), bundled_wording(language)
    strings = english | own.get("en", {}) | translated | own.get(language, {})
    site = {
        "title": strings["directory"] if taxonomy.root.name == english["directory"] else taxonomy.root.name,
        "language": language,
        "interface_language": language if translated or language in own else "en",
        "calls": taxonomy.kind == "call types",
        "menu": [(page, strings[_LABELS.get(page, page)]) for page in menu],
        "url": taxonomy.url or None,
    }
    assets["assets/strings.js"] = b"const taxogenStrings = %b;\n" % json.encode(strings)
    key = cache.key(sources, site, strings)
    return Theme(key, sources, not custom, SimpleNamespace(**site), SimpleNamespace(**strings)), assets


def bundled_wording(language: str) -> dict[str, Any]:
    path = TEMPLATES / "strings" / f"{language}.toml"
    return tomllib.loads(path.read_text("utf-8"))[language] if path.is_file() else {}


def _read(folder: Path) -> dict[str, bytes]:
    paths = [*folder.glob("*.html"), *folder.glob(_STRINGS), *folder.glob("assets/**/*")]
    names = sorted(path.relative_to(folder).as_posix() for path in paths if path.is_file())
    return {name: (folder / name).read_bytes() for name in names if "/." not in f"/{name}"}


def _language_tag(taxonomy: Taxonomy) -> str:
    """Chinese is tagged with its script, which decides the fonts and the wording."""
    if taxonomy.language != "zh":
        return taxonomy.language
    characters = [c for category in taxonomy.root.walk() for c in "".join([category.name, *category.terms])]
    traditional = sum(ord(character) in simplified() for character in characters)
    return "zh-Hant" if traditional > _TRADITIONAL_SHARE * len(characters) else "zh-Hans"


@lru_cache(maxsize=1)
def _engine(theme: Theme) -> "Engine":
    from taxogen.publish.pages.engine import Engine

    return Engine(theme.sources, theme.is_bundled, theme.site, theme.strings)
