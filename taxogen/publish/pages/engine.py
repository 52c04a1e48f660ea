"""Jinja, set up to render many pages quickly."""

from collections.abc import Callable, Hashable, Iterable, Mapping, MutableMapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import cache_from_source
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from taxogen.publish.pages import wording
from taxogen.publish.pages.items import REMEMBERED_ITEMS
from taxogen.runtime.cache import fingerprint

_OPTIONS: dict[str, Any] = {
    "autoescape": True,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "auto_reload": False,
}


class Engine(jinja2.Environment):
    """`sources` are the templates, by name. If they `are_bundled`, they are compiled once for all builds."""

    def __init__(
        self, sources: Mapping[str, str], are_bundled: bool, site: SimpleNamespace, strings: SimpleNamespace
    ) -> None:
        super().__init__(
            loader=_Loader(sources), bytecode_cache=_Compiled() if are_bundled else None, **_OPTIONS
        )
        rendered = lru_cache(REMEMBERED_ITEMS)(lambda macro, item, top: macro(item, top))

        def each(items: Iterable[Hashable], macro: Callable[..., str], top: str) -> Markup:
            """The items, rendered by a macro. A story is in several lists, but is rendered once."""
            return Markup("".join([rendered(macro, item, top) for item in items]))

        self.globals |= {"site": site, "t": strings}
        self.filters |= wording.filters(strings) | {"each": each}

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja copies these for each page, which is slow with its own ChainMap."""
        return {**self.globals, **(d or {})}


class _Loader(jinja2.DictLoader):
    def load(self, *arguments: Any) -> jinja2.Template:
        template = super().load(*arguments)
        template.root_render_func.__globals__["escape"] = _escaped  # compiled code calls it on each value
        return template


def _escaped(value: object) -> str:
    """As `escape`, whose making of a new `Markup` for every value would be a third of all rendering."""
    if type(value) is str:
        if not ("&" in value or "<" in value or ">" in value or '"' in value or "'" in value):
            return value
    elif type(value) is Markup:
        return value
    return escape(value)


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiled templates are kept with this module's own compiled code, if that folder can be written."""

    def __init__(self) -> None:
        folder = Path(cache_from_source(__file__)).parent
        super().__init__(str(folder), f"{fingerprint(jinja2.__version__, _OPTIONS)[:8]}-%s.jinja")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)
