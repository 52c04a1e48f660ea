"""The turns and sentences of a call, and the phrases that mark its parts."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from taxogen.language.scripts import UNSPACED

WORD = re.compile(rf"[{UNSPACED}]|[^\W\d_]+")
_SAMPLE = 2000  # calls: plenty to learn labels and a script from
_SENTENCE_END = re.compile(r"(?<!\b[DdMm][rs]\.)(?<!\b[Mm]rs\.)(?<=[.?!])\s+|(?<=[。？！])|\n")
_LISTS = tomllib.loads(Path(__file__).with_name("dialogue.toml").read_text("utf-8"))


def _any_of(name: str) -> re.Pattern[str]:
    letter = rf"[^\W\d_{UNSPACED}]"
    return re.compile(rf"(?<!{letter})(?:{'|'.join(_LISTS[name])})(?!{letter})", re.IGNORECASE)


CALLER, AGENT, INVITATION, REQUEST, IDENTITY = map(
    _any_of, ("caller", "agent", "invitation", "request", "identity")
)
ROUTINE = frozenset(_LISTS["routine"].split())


class Turn(NamedTuple):
    speaker: str  # empty if it is not known
    text: str


class Exchange(NamedTuple):
    """A caller's turn, and what the agent said just before it."""

    prompt: str
    reply: str


Call = list[Turn]


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def sampled(texts: Iterable[str]) -> list[str]:
    """An even sample of the calls' texts, whatever their order."""
    ordered = sorted(texts)
    return ordered[:: 1 + len(ordered) // _SAMPLE]


def is_role(speaker: str) -> bool:
    return bool(CALLER.search(speaker) or AGENT.search(speaker))
