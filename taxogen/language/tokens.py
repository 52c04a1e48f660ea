"""Text to integer tokens. Later stages work on these arrays, never on the text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from taxogen.arrays import offsets, spans
from taxogen.language.scripts import UNSPACED

# Accents and vowel signs, which \w does not match
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e4e"
_LETTERS = rf"(?:[^\W{UNSPACED}]++|[{_MARKS}])+"

# A word keeps the hyphen before it ("scikit", "-learn"), so that a phrase can be spelled from its tokens.
TOKEN = re.compile(
    rf"[{UNSPACED}]"
    r"|\d+(?:\(\w\))+"  # 401(k)
    rf"|(?<![^\s(])\.(?![A-Z][a-z])[A-Za-z]{{2,}}(?![\w.]\w)"  # .NET
    rf"|(?:(?<=\w)-)?{_LETTERS}(?:(?:['’&]|\.(?![A-Z][a-z])){_LETTERS})*(?:\+\+|#(?!\w))?"
    r"|[^\w\s]+"
)
_NO_SPACE = re.compile(rf" (?=[-/{UNSPACED}])|(?<=[/{UNSPACED}]) ")
_BETWEEN = "\ud800"  # a lone surrogate: it cannot occur in decoded text
_TEXTS_AT_ONCE = 200  # few enough for their words to stay in the processor's cache


class Tokens(NamedTuple):
    """Words, single Chinese characters and runs of punctuation, exactly as `TOKEN` finds them."""

    forms: list[str]  # the distinct tokens, as written
    ids: np.ndarray  # every token, as an index into `forms`
    starts: np.ndarray  # text i is ids[starts[i] : starts[i + 1]]


def numbering() -> defaultdict[str, int]:
    """A dictionary that gives each new key the next number."""
    return defaultdict(count().__next__)


def tokenise(texts: Sequence[str]) -> Tokens:
    # Splitting on spaces is far faster than the pattern, which then runs once per distinct chunk.
    batches = (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE))
    chunks = chain.from_iterable(f" {_BETWEEN} ".join([*batch, ""]).split() for batch in batches)
    chunk_number, form_number = numbering(), numbering()
    chunk_ids = np.fromiter(map(chunk_number.__getitem__, chain([_BETWEEN], chunks)), np.int32)
    pieces = [
        [chunk] if chunk.isascii() and chunk.isalpha() else TOKEN.findall(chunk) for chunk in chunk_number
    ]
    pieces[0] = []
    piece_ids = np.fromiter(map(form_number.__getitem__, chain.from_iterable(pieces)), np.int32)
    piece_starts = offsets([len(piece) for piece in pieces])
    lengths = np.diff(piece_starts)[chunk_ids]
    ids = piece_ids[spans(piece_starts[chunk_ids], lengths)]
    return Tokens(list(form_number), ids, np.cumsum(lengths)[chunk_ids == 0][: len(texts) + 1])


def join_tokens(parts: Iterable[Tokens]) -> Tokens:
    """The parts' texts, one after another, under one numbering."""
    number, ids, lengths = numbering(), [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    for part in parts:
        ids.append(np.fromiter(map(number.__getitem__, part.forms), np.int32).take(part.ids))
        lengths.append(np.diff(part.starts))
    return Tokens(list(number), np.concatenate(ids), offsets(np.concatenate(lengths)))


def spell(forms: Sequence[str]) -> str:
    """Tokens as text again."""
    return _NO_SPACE.sub("", " ".join(forms)).removeprefix("-")
