"""A plain list, an indented or numbered outline, or the bundled scheme's own format."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from taxogen.errors import InputError
from taxogen.subjects.lists.linking import Listed
from taxogen.subjects.scheme import Heading, indented_under, parse_heading, split_items

_LINE = re.compile(r"(?P<indent>\s*)(?:[-*+•◦▪–]\s+)?(?P<text>.*)")
_FIRST_NUMBERS = "1.", "1)", "1.1", "1.1.", "01."  # a numbered list opens so, unlike "3.5 inch disks"
_NUMBER = re.compile(r"(\d{1,3}(?:\.\d+)+\.?|\d{1,3}[.)])\s+")
_MARKDOWN_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_EMPHASIS = re.compile(r"(?<!\w)(\*\*?|__?)(\S.*?)\1(?!\w)")
_HEADER = re.compile(r"(?:subjects?|subject (?:list|headings?)|labels?|headings?|terms?):?", re.IGNORECASE)
_NUMBER_STEP = 100  # each part of a number such as 2.1.3 counts as this much indentation


class _Item(NamedTuple):
    line: int
    indent: int
    text: str


def read_outline(lines: Sequence[str], origin: str, is_markdown: bool = False) -> list[Listed]:
    items = _less_title(list(_items(lines, is_markdown)))
    indents = [indent for _, indent, _ in items]
    has_cues = 2 * sum(bool(text.partition(":")[2]) for _, _, text in items) > len(items)
    entries = []
    for (number, _, text), parent in zip(items, indented_under(indents), strict=True):
        if has_cues or _ends_in_cues(text):
            heading = parse_heading(text, parent)
        else:
            heading = Heading(split_items(text.removesuffix(":"), "|"), parent=parent)
        if not heading.names:
            raise InputError(f"{origin}, line {number}, has no label. Give it one, or remove the line.")
        entries.append(Listed(heading, f"line {number}"))
    return entries


def _less_title(items: list[_Item]) -> list[_Item]:
    """The entries below any title or header."""
    if len(items) > 1 and items[0].indent < min(0, *(item.indent for item in items[1:])):
        items = items[1:]  # the one Markdown heading of its rank
    # "Labels" may be a subject, unless it opens the list or follows a title and an empty line.
    if (
        len(items) > 2
        and _HEADER.fullmatch(items[1].text)
        and items[0].line + 1 < items[1].line == items[2].line - 1
    ):
        return items[2:]
    return items[1:] if items and _HEADER.fullmatch(items[0].text) else items


def _ends_in_cues(text: str) -> bool:
    """ "Farming: wheat, barley" does, but "Star Trek: Voyager" is one label."""
    after = text.partition(":")[2].strip()
    return "," in after and not after[0].isupper()


def _items(lines: Sequence[str], is_markdown: bool) -> Iterator[_Item]:
    numbers = [found[1] for line in lines if (found := _NUMBER.match(line.lstrip()))]
    is_numbered = len(numbers) > 1 and numbers[0] in _FIRST_NUMBERS
    for number, line in enumerate(lines, 1):
        parts = _LINE.match(line.expandtabs(4))
        if not parts or not (text := " ".join(parts["text"].split())):
            continue
        text = _EMPHASIS.sub(r"\2", text) if is_markdown else text
        if is_markdown and (heading := _MARKDOWN_HEADING.match(text)):
            yield _Item(number, len(heading[1]) - 7, heading[2])  # further out than any list
        elif is_numbered and (numbered := _NUMBER.match(text)):
            depth = numbered[1].rstrip(".").count(".")
            yield _Item(number, len(parts["indent"]) + _NUMBER_STEP * depth, text[numbered.end() :])
        elif not re.match(r"#(?!\w)", text):  # a comment, unlike #MeToo
            yield _Item(number, len(parts["indent"]), text)
