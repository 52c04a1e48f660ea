"""Which language a recording is in."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from taxogen.transcripts.model import Segment

_PLACES = 5  # in the recording, evenly spread, so that an introduction in another language cannot decide
_EXCERPT = 60  # characters from each place. The detector's time grows with its input
_FEWEST_BYTES = 60  # about ten words. The detector is as sure of fewer, and often wrong
# Old, regional and three-letter codes, and the two-letter code of each.
_CURRENT_CODES = dict(
    pair.split(":")
    for pair in [
        "iw:he",
        "fil:tl",
        "nb:no",
        "nn:no",
        "yue:zh",
        "zho:zh",
        "chi:zh",
        "eng:en",
        "fra:fr",
        "fre:fr",
        "deu:de",
        "ger:de",
        "spa:es",
        "ita:it",
        "por:pt",
        "rus:ru",
        "jpn:ja",
        "kor:ko",
        "nld:nl",
        "ara:ar",
        "hin:hi",
    ]
)


def spoken_language(segments: Sequence[Segment]) -> str | None:
    """The ISO 639-1 code, or None if the text does not tell."""
    text = " ".join([segment.text for segment in segments])
    step = max(len(text) // _PLACES, _EXCERPT)
    sample = " ".join(text[start : start + _EXCERPT] for start in range(0, len(text), step))
    found = _detector().FindLanguage(sample)
    # A code with a script, such as `hi-Latn`, is for text that our word lists of that language do not fit.
    return language_code(found.language) if found.is_reliable and "-" not in found.language else None


def language_code(tag: str) -> str | None:
    """`pt` for `pt-BR`. None for a language that has no two-letter code."""
    code = tag.lower().replace("_", "-").partition("-")[0]
    code = _CURRENT_CODES.get(code, code)
    return code if len(code) == 2 else None


@cache
def _detector() -> Any:
    import gcld3

    return gcld3.NNetLanguageIdentifier(_FEWEST_BYTES, 4 * _PLACES * _EXCERPT)
