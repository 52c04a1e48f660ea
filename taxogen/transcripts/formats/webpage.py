"""A web page's transcript as its reader sees it: no menus, and nothing hidden, struck or blacked out."""

import re
import warnings
from typing import TYPE_CHECKING, Any

from taxogen.errors import InputError
from taxogen.files.text import read_text
from taxogen.transcripts.clock import CLOCK, seconds, timestamp
from taxogen.transcripts.formats import prose
from taxogen.transcripts.formats.css import Style, Styles, is_invisible
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.model import Segment
from taxogen.transcripts.speakers import is_name

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag


MAX_PARTS = 20  # that are weighed as the transcript. Outer ones come first
MOST = 0.7  # of a page's text
_NOT_TEXT = {
    *("head", "title", "script", "style", "template", "noscript", "svg", "iframe", "audio", "video"),
    *("nav", "aside", "footer", "select", "textarea", "dialog", "rt"),
}
_BLOCKS = {
    *("p", "div", "br", "hr", "li", "tr", "dt", "dd", "blockquote", "pre", "section", "article", "header"),
    *("main", "table", "summary", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6"),
}
_TIME_ATTRIBUTES = ("data-start", "data-start-time", "data-begin", "data-time", "data-timestamp")
_NOSCRIBE = re.compile(r"ts_(\d+)_\d+")  # an anchor's name, with times in milliseconds
_TIME_MARK = re.compile(r"\0([^\0]*)\0")
_SHOWN_TIME = re.compile(rf"[\[(]{CLOCK}|^\W*{CLOCK}|{CLOCK}\W*$")


def read(document: Document) -> list[Segment]:
    from bs4 import BeautifulSoup, ParserRejectedMarkup

    try:
        with warnings.catch_warnings(action="ignore"):  # that the page looks like XML, or like a file name
            page = BeautifulSoup(document.text, "html.parser")
    except ParserRejectedMarkup as error:
        raise InputError("is a damaged web page") from error
    sheets = [read_text(path) for path in document.source_files if path.suffix.lower() == ".css"]
    lines = _Lines(Styles(page, sheets))
    document.text = lines.text(_transcript(page))
    if lines.concealed > len(document.text):
        document.losses.append("hides most of its text, which is left out; save the transcript by itself")
    for meta in page.find_all("meta", content=True):
        if label := meta.get("name") or meta.get("property"):
            document.header.fields.append((str(label), str(meta["content"])))
    document.is_styled = True
    segments = prose.read(document)
    heading = page.find("h1")
    document.title = (
        document.title
        or (heading and lines.text(heading).strip("# \n"))
        or (page.title and page.title.get_text())
        or None
    )
    return segments


def _transcript(page: "BeautifulSoup") -> "Tag":
    """The part that the page calls its transcript, or its main part, if that has most of the text."""
    whole = len("".join(page.stripped_strings))
    named = page.select('[id*="transcript" i], [class*="transcript" i], main, article')
    parts = [(len("".join(part.stripped_strings)), part) for part in named[:MAX_PARTS]]
    return min((p for p in parts if p[0] > MOST * whole), key=lambda p: p[0], default=(0, page))[1]


class _Lines:
    """Writes out the visible text, a line to each paragraph or table row."""

    def __init__(self, styles: Styles) -> None:
        self.styles = styles
        self.concealed = 0  # characters

    def text(self, part: "Tag") -> str:
        style: Style | None = self.styles.paper
        for parent in reversed(list(part.parents)):
            style = None if style is None else self.styles.of(parent, style)
        parts: list[str] = []
        pending: list[tuple[Any, Style | None]] = [(part, style)]  # not recursive: unclosed tags nest deeply
        while pending:
            node, style = pending.pop()
            if type(node) is str:
                parts.append(node)
            elif node.name is None and type(node).__name__ == "NavigableString":  # not a comment
                if style is None or is_invisible(style):
                    self.concealed += len(node.strip())
                else:
                    parts.append(node if "pre" in style else re.sub(r"[\s\0]+", " ", node))
            elif node.name and node.name not in _NOT_TEXT and not _is_control(node):
                style = None if style is None else self.styles.of(node, style)
                before, after = _marks(node) if style is not None else ("", "")
                parts.append(before)
                pending += [(after, None), *((child, style) for child in reversed(node.contents))]
        text = re.sub(r"\s*\v\s*", "\t", re.sub(r"\f[ \n]*", " ", re.sub(r"[ \n]*\f", "\f", "".join(parts))))
        return "\n".join(map(_timed, re.sub(r"(\0[^\0]*\0)[ \n]+", r"\1", text).split("\n")))


def _is_control(tag: "Tag") -> bool:
    """A button or a menu. A button that shows a time jumps to it, and is kept for that."""
    if tag.name == "button":
        return seconds(tag.get_text()) is None and len(tag.get_text().split()) < 4
    return tag.get("role") in ("navigation", "banner", "contentinfo")


def _marks(tag: "Tag") -> tuple[str, str]:
    r"""What stands before and after the tag's text. `\v` parts cells, and `\f` joins two lines."""
    time = ""
    if anchor := _NOSCRIBE.match(str(tag.get("name", ""))):
        time = f"\0{int(anchor[1]) / 1000}\0"
    elif (
        start := next((seconds(tag[key]) for key in _TIME_ATTRIBUTES if tag.has_attr(key)), None)
    ) is not None:
        time = f"\0{start}\0"
    kind = f"{tag.name} {tag.get('class', '')}".lower()
    if re.search(r"time|stamp|^(?:a|button) ", kind) and re.fullmatch(CLOCK, (tag.string or "").strip()):
        return " [", "] "
    if _is_label(tag, kind):
        return "\n" + time, ":" * (not (tag.string or "").strip().endswith(":")) + "\f"
    if tag.name in ("td", "th"):
        return "\v" * (tag.find_previous_sibling(("td", "th")) is not None) + time, ""
    if tag.name in _BLOCKS:
        return "\n" + "# " * (tag.name[0] == "h" and tag.name[1].isdigit()) + time, "\n"
    return time, ""


def _is_label(tag: "Tag", kind: str) -> bool:
    """Does the tag hold a speaker's name? Podcasts use `cite`, which in running text holds a title."""
    if tag.name == "cite":
        return getattr(tag.find_next_sibling(), "name", "") in ("time", "p")
    is_marked = tag.name == "dt" or ("speaker" in kind and tag.name != "td")
    return is_marked and is_name((tag.string or "").strip().rstrip(":"))


def _timed(line: str) -> str:
    """Open the line with the first time that its markup gives, unless it shows one."""
    text = _TIME_MARK.sub("", line).strip()
    mark = _TIME_MARK.search(line)
    if not mark or _SHOWN_TIME.search(text) or text.startswith("# "):
        return text
    return f"[{timestamp(float(mark[1]))}] {text}"
