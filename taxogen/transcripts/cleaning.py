"""Leaving only what was said: no tags, entities, sound markers or control characters."""

import html
import re
import string
import unicodedata
from collections.abc import Sequence

from taxogen.language.scripts import UNSPACED

MAX_DESCRIPTION = 4  # words in `[door slams]` and the like; more between sentences are an editor's remark

_STYLE_TAG = re.compile(
    r"</?(?:[ibuc]|em|strong|font|span|lang|ruby)(?:[ .][^<>]{0,200})?>|<\d[\d:.,]+>|<rt>[^<]*</rt>", re.I
)
_OTHER_TAG = re.compile(
    r"""</?[A-Za-z][\w:-]*+(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*+\s*/?>|<\|[^<>|]*\|>"""
)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,9});")
_BRACKETED = re.compile(r"\[\[?([^\[\]]{0,100})\]\]?")
_RESTORED_WORD = re.compile(r"[A-Za-z][a-z]{0,2}|[^\W\d]+['’][^\W\d]+")
_SOUNDS = (
    r"laugh(?:s|ing|ter)?|chuckl(?:es?|ing)|giggl(?:es|ing)|applause|applauds?|applauding|clapping|cheer(?:s|ing)"
    r"|music|sighs?|cough(?:s|ing)?|gasps?|clears throat|inaudible|unintelligible|indistinct|cross-?talk"
    r"|silence|pause|noise|beeps?|speaking in foreign language"
    r"|vocalsound|nonvocalsound|disfmarker"
    r"|rires|risas|risos|lachen|aplausos|applaus|applaudissements|musique|música|musik"
    r"|笑|笑声|笑聲|掌声|掌聲|鼓掌|音乐|音樂|拍手|音楽|笑い|음악|박수|웃음|музыка|аплодисменты|смех|موسيقى|تصفيق|संगीत"
    r"|muziek|musica|applausi|risate|muzyka|müzik|gelächter|lacht|unverständlich"
)
_SOUND = re.compile(
    rf"[(（【{{] ?(?:\w+ ){{0,2}}(?:{_SOUNDS})(?: play(?:s|ing))?[ \d:.]*[)）】}}]|\(\d+:\d\d:\d\d\)", re.I
)
# What square brackets hold that nobody said: a sound, a transcriber's doubt, a time or a recogniser's token.
_MARKER = re.compile(
    rf"\W*(?!(?:the|his|her|my|our|their|its|your) )(?:[\w'’-]+,? ){{0,3}}(?:{_SOUNDS}"
    r"|sounds?|noises|voices?|accent|rings?|ringing|sing(?:s|ing)|breath(?:es|ing)?|snif\w+|groans?|cries"
    r"|crying|sobs|whisper(?:s|ing)|bleep|static|unclear|garbled|illegible|indiscernible"
    r"|interrupt\w+|overlap\w*|phonetic|sic|sp|ph|unk|sil|spn|foreign|um|uh)"
    r"(?: play(?:s|ing)| \w+ly| continues| stops| fades)?\W*"
    r"|\W*(?:inaudible|unintelligible|indistinct|unclear"
    r"|laugh(?:s|ing|ter)|speak(?:s|ing)|(?:sound|end) of)\b.*"
    r"|.*\d:\d\d.*|\w*_\w*|[\W_]*",
    re.IGNORECASE | re.DOTALL,
)
_CAPTION_SIGNS = re.compile(r"[♪♫♬]+|(?<!\S)>>+|-->|\{\\[^{}]{0,100}\}")
_GAP_LEFT = re.compile(r" (?:\( \)|(?=[,.?!](?!\S)))")  # where a marker stood
_HAN_BREAK = rf"(?<=[{UNSPACED}，。？！、])\n(?=[{UNSPACED}])"  # slow to compile, so left until it is needed
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and Indic scripts

_MANY_TEXTS = 30  # fewer are cleaned sooner than they are sifted
_PLAIN = ("\0", " ", string.ascii_letters + string.digits, "!\"#$%')*+,-./:;=?@\\]^_`|}~")
_BOUNDARY, _SPACE, _ALPHANUMERIC, _PUNCTUATION, _OTHER = range(5)  # a byte's place in `_PLAIN`, or none
_BYTE_KINDS = bytes(
    next((kind for kind, characters in enumerate(_PLAIN) if chr(byte) in characters), _OTHER)
    for byte in range(256)
)


def strip_styles(text: str) -> str:
    """Remove the tags that may stand inside a word."""
    return _STYLE_TAG.sub("", text) if "<" in text else text


def strip_tags(text: str) -> str:
    return _OTHER_TAG.sub(" ", strip_styles(text))


def strip_colours(text: str) -> str:
    """Remove a terminal's colour codes."""
    return re.sub(r"\x1b\[[\d;]*m", "", text) if "\x1b" in text else text


def unescape(text: str) -> str:
    """Resolve entities, even those escaped twice; `R&D` and `&copy=1` stay."""
    return _ENTITY.sub(lambda match: html.unescape(f"&{match[1]};"), text) if "&" in text else text


def one_line(text: str) -> str:
    """Printable characters and single spaces."""
    if not text.isprintable():
        text = strip_colours(text)
        text = (text if text.isascii() else re.sub(_HAN_BREAK, "", text)).replace("\n", " ")
        if not text.isprintable():
            text = "".join(map(_printable, text))
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\ufffd", ""))
    return " ".join(text.split()) if "  " in text else text.strip()


def needs_cleaning(texts: list[str]) -> Sequence[int]:
    """The indexes of the texts that `speech` may change. Most are plain, and one pass over all finds that."""
    if len(texts) < _MANY_TEXTS:
        return range(len(texts))
    import numpy as np

    joined = "\0".join(["", *texts, ""]).encode(errors="surrogatepass")
    kinds = np.frombuffer(joined.translate(_BYTE_KINDS), np.uint8)
    before, after = kinds[:-1], kinds[1:]
    starts = before == _BOUNDARY
    if np.count_nonzero(starts) > len(texts):  # a text has a zero of its own
        return range(len(texts))
    is_odd = (
        (after == _OTHER) | (starts & (after != _ALPHANUMERIC)) | ((before == _SPACE) & (after <= _SPACE))
    )
    return np.flatnonzero(np.logical_or.reduceat(is_odd, np.flatnonzero(starts))).tolist()


def speech(text: str) -> str:
    """What was said, on one line. Each test spares a slower search."""
    if "&" in text:
        text = unescape(text)
    length = len(text)
    if "<" in text:
        text = strip_tags(text)
    if "[" in text:
        text = _BRACKETED.sub(_unbracket, strip_colours(text))
    if "(" in text or "{" in text or "（" in text or "【" in text:
        text = _SOUND.sub(" ", text)
    if ">" in text or "{" in text or "♪" in text or "♫" in text or "♬" in text:
        text = _CAPTION_SIGNS.sub(" ", text)
    text = one_line(text if len(text) == length else _GAP_LEFT.sub("", one_line(text)))
    if text[:1].isalnum():
        return text
    return text.removeprefix("- ") if any(map(str.isalnum, text)) else ""


def is_marker(text: str) -> bool:
    """Would this, in square brackets, stand for a sound or a transcriber's doubt?"""
    return bool(_MARKER.fullmatch(text))


def _unbracket(match: re.Match[str]) -> str:
    """A marker goes, a restored small word loses its brackets, and an editor's insertion stays."""
    inside = match[1]
    if is_marker(inside):
        return " "
    if _RESTORED_WORD.fullmatch(inside):
        return inside
    before = match.string[max(match.start() - 6, 0) : match.start()].rstrip(' \n"”>♪-')
    after = match.string[match.end() : match.end() + 6].lstrip(" \n")
    if before[-1:] not in ".?!…]。？！" or after[:1].islower() or after[:1] in (",", "'", "’"):
        return match[0]  # it is part of a sentence
    words = inside.split()
    has_names = not inside.isupper() and any(word[0].isupper() or word[0].isdigit() for word in words[1:])
    is_remark = (
        has_names
        or inside.isdigit()
        or (len(words) > MAX_DESCRIPTION and not (inside.isupper() or inside.islower()))
    )
    return match[0] if is_remark else " "


def _printable(character: str) -> str:
    if character.isspace():
        return " "
    hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs") or character in "\ufffe\uffff"
    return "" if hidden and character not in _JOINERS else character
