"""Which turns of a call are the caller's."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from statistics import mean

from taxogen.errors import InputError
from taxogen.files.tables import column_key
from taxogen.runtime.progress import some
from taxogen.utterances.dialogue import (
    AGENT,
    CALLER,
    IDENTITY,
    INVITATION,
    WORD,
    Call,
    Exchange,
    sampled,
    sentences,
)

log = logging.getLogger(__name__)
_SCRIPT_CALLS = 0.5  # a script is said in most calls, which a reason for calling seldom is


def exchanges(calls: Sequence[Call], callers: Sequence[str], agents: Sequence[str]) -> list[list[Exchange]]:
    """Each call from its caller's side. `callers` and `agents` are speakers whose side the user has given."""
    speakers = Counter(turn.speaker for call in calls for turn in call if turn.speaker)
    for option, names in ("--caller", callers), ("--agent", agents):
        if unknown := [name for name in names if column_key(name) not in map(column_key, speakers)]:
            known = some([speaker for speaker, _ in speakers.most_common()], 8) or "none"
            raise InputError(f"{option}: nobody is called {unknown[0]!r}. The speakers are: {known}.")
    sides = {speaker: _side(speaker, callers, agents) for speaker in speakers}
    script = _Script(calls)
    chosen = [_callers_in(call, sides, script) for call in calls]
    usual = Counter(speaker for names in chosen for speaker in names).most_common()
    if usual:
        log.info("Taking the caller to be %s.", some([speaker for speaker, _ in usual], 3))
    return [_pair_up(call, names, script) for call, names in zip(calls, chosen, strict=True)]


def _side(speaker: str, callers: Sequence[str], agents: Sequence[str]) -> str:
    if column_key(speaker) in map(column_key, callers):
        return "caller"
    if callers or column_key(speaker) in map(column_key, agents) or AGENT.search(speaker):
        return "agent"
    return "caller" if CALLER.search(speaker) else ""


class _Script:
    """How widely each run of three words is said. Agents repeat themselves, and callers do not."""

    def __init__(self, calls: Sequence[Call]) -> None:
        self._calls = calls

    @cached_property
    def _shares(self) -> dict[tuple[str, ...], float]:
        texts = sampled("\n".join(turn.text for turn in call) for call in self._calls)
        counts = Counter(run for text in texts for run in set(_runs(text)))
        return {run: (count - 1) / len(texts) for run, count in counts.items()}

    def share(self, sentence: str) -> float:
        """The share of calls that have this sentence's wording."""
        shares = [self._shares.get(run, 0) for run in _runs(sentence)]
        return sum(shares) / max(len(shares), 1)

    def like_an_agent(self, sentence: str) -> float:
        return self.share(sentence) + bool(INVITATION.search(sentence)) + _asks_who(sentence)


def _asks_who(sentence: str) -> bool:
    return (
        sentence[-1] in "?？" and bool(IDENTITY.search(sentence)) and not re.search(r"(?i)\bmy\b", sentence)
    )


def _runs(text: str) -> list[tuple[str, ...]]:
    words = WORD.findall(text.lower())
    return list(zip(words, words[1:], words[2:], strict=False))


def _callers_in(call: Call, sides: dict[str, str], script: _Script) -> list[str]:
    """Decided call by call, since a recogniser numbers the speakers afresh in each."""
    speakers = sorted({turn.speaker for turn in call if turn.speaker})
    if named := [speaker for speaker in speakers if sides[speaker] == "caller"]:
        return named
    unknown = [speaker for speaker in speakers if not sides[speaker]]
    if len(unknown) < 2:
        return unknown if len(speakers) > 1 else []
    scores: defaultdict[str, list[float]] = defaultdict(list)
    for turn in call:
        scores[turn.speaker] += map(script.like_an_agent, sentences(turn.text))
    return [min(unknown, key=lambda speaker: mean(scores[speaker] or [1]))]


def _pair_up(call: Call, callers: list[str], script: _Script) -> list[Exchange]:
    if callers or all(AGENT.search(turn.speaker) for turn in call):
        said = [(turn.speaker in callers, turn.text) for turn in call]
    else:  # the sides are not marked, so the agent's is whatever sounds scripted
        parts = [sentence for turn in call for sentence in sentences(turn.text)]
        said = [(script.like_an_agent(sentence) < _SCRIPT_CALLS, sentence) for sentence in parts]
    found, prompt = [], ""
    for by_caller, run in groupby(said, lambda turn: turn[0]):
        text = " ".join(text for _, text in run).replace("’", "'")
        if by_caller:
            found.append(Exchange(prompt, text))
        prompt = text
    return found
