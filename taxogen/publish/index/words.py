"""Words as the site's search sees them. `assets/search-words.js` applies the same rules to a query."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

from taxogen.language.languages import simplifier
from taxogen.language.scripts import HAN, IS_HAN, UNSPACED

_HAN = re.compile(f"[{HAN}]")
_PLAIN_LETTERS = str.maketrans({"ß": "ss", "ς": "σ", "ı": "i", "ø": "o", "ł": "l", "æ": "ae", "œ": "oe"})
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\ufe0f]")
_WORD = re.compile(rf"([{UNSPACED}]|[^\W_{UNSPACED}]+(?:\+\+|#)?)|([^\w\s])")
# An apostrophe that people leave out in typing: don't, I'm, you're, o'clock. Any other divides two words, so
# that "Python's" has "Python", and "we'll" is not "well".
_CONTRACTION = re.compile(
    r"(n(?=.t\b)|\w(?=.(?:m|ve)\b)|\b(?:o|you|they|that|what|there))['’](?=\w)", re.ASCII
)
# Characters that scripts or regions exchange in some words only: 瞭解 and 了解, 接著 and 接着.
_INTERCHANGED = (
    "瞭了 著着 藉借 覆复 沈沉 炼链 甦苏 彷仿 幺么 衹只 "
    "痺痹 睪睾 簷檐 颚腭 鲶鲇 敍叙 枱台 粧妆 糭粽 衞卫 妳你 牠它"
)
_MERGED = {ord(pair[0]): pair[1] for pair in _INTERCHANGED.split()}


@cache
def simplified() -> dict[int, str]:
    """The simplified form of each traditional character, as a table for `str.translate`."""
    characters = [chr(code) for code in range(0x3400, 0xA000)]
    converted = simplifier()("\n".join(characters)).split("\n")
    table = {old: new for old, new in zip(characters, converted, strict=True) if old != new}
    return {ord(old): table.get(new, new) for old, new in table.items()}


def fold(text: str) -> str:
    """The text without case or accents, and with Chinese simplified."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).lower())
    text = unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
    return text.translate(simplified()) if _HAN.search(text) else text


def search_words(text: str) -> tuple[str, ...]:
    """Runs of letters and digits, single Chinese characters, and single marks such as Hindi's vowels."""
    if text.isascii() and text.isalnum():
        return (text.lower(),)
    found = _WORD.findall(_CONTRACTION.sub(r"\1", fold(text).translate(_MERGED)))
    return tuple(word or other for word, other in found if word or unicodedata.category(other)[0] == "M")


def variants_of(words: Collection[str]) -> dict[str, str]:
    """The other Chinese characters that a query or the text may have for these search words."""
    if not any(map(IS_HAN, words)):
        return {}
    table = {code: simple.translate(_MERGED) for code, simple in (simplified() | _MERGED).items()}
    return {chr(code): word for code, word in table.items() if word in words}
