"""The reason for a call: the caller's words, less greetings, identity checks and answers to the script."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

from taxogen.language.languages import Language
from taxogen.language.lexicon import Kind
from taxogen.utterances.details import find_details
from taxogen.utterances.dialogue import IDENTITY, INVITATION, REQUEST, ROUTINE, WORD, Exchange, sentences
from taxogen.utterances.phrases import analyse, split_words

Telling = Callable[[str], frozenset[str]]

_SENTENCES = 12  # of a reason: about as many as the encoder reads
_TURNS = 40  # a caller's later turns are not read
_SCRIPT_CALLS = 0.5  # a sentence is routine if each of its words is in over this share of calls
_ANSWER_WORDS = 2  # a reply to an identity check that has more telling words is about something else
_USUAL_LINE = 0.15  # an agent's line is scripted if this share of calls have it; scripts vary in wording
_LINE_WORDS = 4  # a line is known by its last words
_CLOSED_WORDS = 0.1  # a question is closed if its answers have under this share of the callers' vocabulary
_CLAUSE_END = re.compile(r"[,;，] ?| and (?=i\b)", re.IGNORECASE)


def find_reasons(calls: Sequence[Sequence[Exchange]], language: Language) -> list[str]:
    """A few sentences for each call. They are empty if the caller gave no reason."""
    telling = cache(lambda sentence: _telling_words(sentence, language))
    calls = [call[:_TURNS] for call in calls]
    closed = _closed_questions(calls, telling)
    said = [list(filter(telling, _past_the_opening(call, closed, telling))) for call in calls]
    callers = Counter(word for call in said for word in set().union(*map(telling, call)))

    def reason(call: list[str]) -> str:
        own = [
            each
            for each in call
            if min(map(callers.__getitem__, telling(each))) <= _SCRIPT_CALLS * len(calls)
        ]
        kept = list(dict.fromkeys(own or call))[:_SENTENCES]
        return " ".join(_ended(_less_greeting(sentence, language)) for sentence in kept)

    return list(map(reason, said))


def _closed_questions(calls: Sequence[Sequence[Exchange]], telling: Telling) -> set[str]:
    """The agent's lines that many calls have, and whose answers are too alike to be the reasons."""
    asked = Counter(line for call in calls for line in {_line(exchange.prompt) for exchange in call})
    words: defaultdict[str, set[str]] = defaultdict(set)
    for call in calls:
        for prompt, reply in call:
            words[_line(prompt)].update(*map(telling, sentences(reply)))
    few = _CLOSED_WORDS * len(set().union(*words.values()))
    return {
        line for line in asked if line and asked[line] >= _USUAL_LINE * len(calls) and len(words[line]) < few
    }


@lru_cache(maxsize=1 << 16)
def _line(prompt: str) -> str:
    """Its last few words, which stay the same whoever is speaking to whom."""
    return " ".join(WORD.findall(prompt.lower())[-_LINE_WORDS:])


def _past_the_opening(call: Sequence[Exchange], closed: set[str], telling: Telling) -> Iterator[str]:
    """The caller's sentences from where the agent asks for the reason, less answers to routine questions."""
    for prompt, reply in call[_start(call) :]:
        question = " ".join(sentences(prompt)[-2:])
        if INVITATION.search(question):
            yield from sentences(reply)
        elif _line(prompt) in closed:
            yield from filter(REQUEST.search, sentences(reply))
        elif IDENTITY.search(question):
            yield from (
                each
                for each in sentences(reply)
                if REQUEST.search(each) or len(telling(each)) > _ANSWER_WORDS
            )
        else:
            yield from sentences(reply)


def _start(call: Sequence[Exchange]) -> int:
    for place, exchange in enumerate(call):
        if INVITATION.search(exchange.prompt):
            # "What can I do for you?" also comes after a first reason has been dealt with.
            return 0 if re.search(r"(?i)\belse\b", exchange.prompt) else place
        if REQUEST.search(exchange.reply):
            break
    return 0


def _telling_words(sentence: str, language: Language) -> frozenset[str]:
    """The stems that could say what a call is about."""
    for start, end in find_details(sentence, language):
        sentence = sentence[:start] + " " * (end - start) + sentence[end:]
    words = (analyse(form, language) for form in split_words(sentence, language))
    return frozenset(word.stem for word in words if word.kind == Kind.CONTENT and word.said not in ROUTINE)


def _less_greeting(sentence: str, language: Language) -> str:
    """Without its first clauses, if they say nothing. A detail is never parted from what introduces it."""
    start = 0
    for clause in _CLAUSE_END.finditer(sentence):
        if _telling_words(sentence[: clause.start()], language):
            break
        if not any(first <= clause.end() < last for first, last in find_details(sentence, language)):
            start = clause.end()
    return sentence[start:]


def _ended(sentence: str) -> str:
    return sentence + "." if sentence[-1:].isalnum() else sentence
