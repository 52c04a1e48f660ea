"""As much of CSS as says whether a web page's text can be seen."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from taxogen.transcripts.formats.visibility import BLACK, WHITE, Colour, blends_in, from_hex

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

Style = dict[str, str]

MAX_RULES = 2000  # of a page's style sheets that bear on what is visible: each is a search of the page
_STRUCK = ("del", "s", "strike")
_RULE = re.compile(r"@[^{};]*+\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}|([^{};]++)\{([^{}]*+)\}")
_PROPERTIES = re.compile(
    r"(?<![\w-])(display|visibility|opacity|font-size|mso-hide|mso-highlight|text-decoration|color|background)"
    r"(?:-color|-line|-image)?\s*:\s*([^;!]+)"
)
_HIDING = {
    "display": "none",
    "mso-hide": "all|screen",
    "opacity": r"0(?:\.0*)?",
    "text-decoration": ".*line-through.*",
}
_INHERITED = ("visibility", "font-size", "color", "background")


class Styles:
    def __init__(self, page: "BeautifulSoup", linked_sheets: list[str]) -> None:
        self.by_tag = _sheet_styles(page, [*linked_sheets, *(s.string or "" for s in page.find_all("style"))])
        # A style sheet that is not at hand may well give the page a dark background.
        self.paper: Style = {"background": "unknown"} if page.find("link", rel="stylesheet") else {}

    def of(self, tag: "Tag", outer: Style) -> Style | None:
        """What the tag's text inherits, or None if it is hidden whole."""
        own = {
            name: str(tag[key]).lower()
            for name, key in (("color", "color"), ("background", "bgcolor"))
            if tag.get(key)
        }
        own |= self.by_tag.get(id(tag), {}) | _declarations(str(tag.get("style", "")))
        if tag.name in _STRUCK or tag.has_attr("hidden"):
            return None
        if any(re.fullmatch(value, own.get(name, "")) for name, value in _HIDING.items()):
            return None
        if "mso-highlight" in own:
            own["background"] = own["mso-highlight"]
        return (
            outer
            | {name: own[name] for name in _INHERITED if name in own}
            | ({"pre": ""} if tag.name == "pre" else {})
        )


def _sheet_styles(page: "BeautifulSoup", sheets: list[str]) -> dict[int, Style]:
    """What the style sheets set on each tag, by its `id()`. `@media` rules are ignored."""
    from soupsieve import SelectorSyntaxError

    source = re.sub(r"(?s)/\*(?:(?!/\*).)*?\*/|<!--|-->", "", "".join(sheets))
    used = {word for tag in page.find_all() for word in (*tag.get_attribute_list("class"), tag.get("id"))}
    rules = [
        (selector, style)
        for selectors, body in _RULE.findall(source)
        if (style := _declarations(body))
        for selector in selectors.split(",")
        if used.issuperset(re.findall(r"[.#]([\w-]+)", selector))
    ]
    styles: dict[int, Style] = {}
    # The more specific rule wins, and then the later one.
    rules.sort(key=lambda rule: (rule[0].count("#"), rule[0].count(".")))
    for selector, style in rules[-MAX_RULES:]:
        with suppress(SelectorSyntaxError, NotImplementedError):
            for tag in page.select(selector):
                styles[id(tag)] = styles.get(id(tag), {}) | style
    return styles


def _declarations(text: str) -> Style:
    found = ((name, value.strip()) for name, value in _PROPERTIES.findall(text.lower()))
    return {
        name: value
        for name, value in found
        if value != "inherit" and not (name == "background" and value in ("none", "transparent"))
    }


def is_invisible(style: Style) -> bool:
    if style.get("visibility") in ("hidden", "collapse") or re.fullmatch(
        r"0[a-z%]*", style.get("font-size", "")
    ):
        return True
    ink, ground = _colour(style.get("color", "black")), _colour(style.get("background", "white"))
    return style.get("color") == "transparent" or bool(ink and ground and blends_in(ink, ground))


def _colour(value: str) -> Colour | None:
    """None if it is neither black, white nor given in numbers."""
    if numbers := re.fullmatch(r"rgba?\((\d+)[, ]+(\d+)[, ]+(\d+)(?:[, /]+1)?\)", value):
        return tuple(map(int, numbers.groups()))
    if re.fullmatch("#...", value):
        value = "".join(2 * digit for digit in value[1:])
    return {"black": BLACK, "windowtext": BLACK, "white": WHITE}.get(value) or from_hex(value)
