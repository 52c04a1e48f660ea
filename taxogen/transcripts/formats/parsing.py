"""JSON and XML that may be damaged. What precedes the damage is kept, and `losses` gets a line about it."""

import json
import re
from typing import TYPE_CHECKING, Any

from taxogen.errors import InputError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_DEPTH = 200  # of XML elements; JSON stops at Python's recursion limit
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|[\[\]{}]')


def parse_json(text: str, losses: list[str]) -> Any:
    """One value; or a list of them, if the file holds one after another."""
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"[\s,\x1a]*")
    values, position = [], 0
    try:
        while (position := gap.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    except RecursionError:
        raise InputError("is nested too deeply to be a transcript") from None
    except json.JSONDecodeError as error:
        if whole := _closed(text[position : error.pos]):
            values.append(decoder.decode(whole))
        if not values:
            raise InputError(f"is not valid JSON (line {error.lineno}: {error.msg})") from error
        losses.append(f"is damaged or cut short at line {error.lineno}; the part before was read")
    return values[0] if len(values) == 1 else values


def parse_xml(text: str, losses: list[str]) -> "Element":
    """Tags and attributes lose their namespaces."""
    from xml.etree.ElementTree import ParseError, TreeBuilder

    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser

    class Builder(TreeBuilder):
        root: "Element | None" = None
        depth = 0

        def start(self, tag: Any, attributes: Any, /) -> "Element":
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise InputError(f"is nested more than {MAX_DEPTH} deep")
            plain = {name.rpartition("}")[2]: value for name, value in attributes.items()}
            element = super().start(tag.rpartition("}")[2], plain)
            self.root = element if self.root is None else self.root
            return element

        def end(self, tag: str, /) -> "Element":
            self.depth -= 1
            return super().end(tag.rpartition("}")[2])

    builder = Builder()
    parser = DefusedXMLParser(target=builder)
    text = re.sub(r"[\x00-\x08\x0b-\x1f]", "", text)
    try:  # a bare ampersand, or an entity of HTML's, stays text
        parser.feed(re.sub(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)", "&amp;", text.strip()))
        parser.close()
    except DefusedXmlException:
        raise InputError("declares XML entities, which taxogen never expands") from None
    except ParseError as error:
        if builder.root is None:
            raise InputError(f"is not valid XML ({error})") from error
        losses.append(f"is damaged or cut short ({error}); the part before was read")
    assert builder.root is not None
    return builder.root


def _closed(start: str) -> str:
    """The start of a JSON value, cut after its last whole object or list, and closed."""
    stack, cut, closers = "", 0, ""
    for token in _JSON_TOKEN.finditer(start):
        if token[0] in ("[", "{"):
            stack = ("]" if token[0] == "[" else "}") + stack
        elif token[0] in ("]", "}"):
            stack = closers = stack[1:]
            cut = token.end()
    return start[:cut] + closers
