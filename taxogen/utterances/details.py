"""Where in an utterance the caller is giving details: a name, an address, a password.

This only casts doubt. What may be shown is decided in privacy.py, which does not rely on finding them all.
"""

import re
from collections.abc import Iterator

from taxogen.language.languages import Language

# A detail runs to the end of its sentence, or to where the caller's request resumes.
_REST = r"(?P<detail>(?:(?![.?!] |[。？！]| i(?:'\w+| am| [a-z]{3,})\b| and (?:would|need|want) ).)+)"
_LABELS = "name|surname|address|e-?mail|password|passcode|passphrase|username|login|answer|postcode|pet"
_STREETS = "street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|court|crescent|terrace|square"
# English names that privacy.py would take for ordinary words. One of each, in this order, is a person.
_GIVEN_NAMES = """
angel april august autumn basil bill brook charity chase chip drew dusty faith forest grace grant guy
harmony heath honey hope jewel june justice mark may mercy miles norm patience pierce precious prince rich
river rusty scarlet skip summer will willow
"""
_SURNAMES = """
ball banks barber best bird bishop black bond bridges bright brook brown burns butcher cannon chase church
cook cooper cotton cross england english farmer field fields fish flowers forest foster french gardener
glass gold good grant head hope horn house hunt key lake lamb law little long love masters may noble north
page painter park parks pool pope powers price prince rice rich rivers sharp shields short silver singer
small smart snow sparks steel strong summers waters weeks wells west white wild winter winters wise wood
woods young
"""
_FULL_NAME = " ".join(f"(?:{'|'.join(names.split())})" for names in (_GIVEN_NAMES, _SURNAMES))
# After one of these, such a pair is no name: "the bill page", "I will cook".
_NAME_MAY_START = "".join(
    rf"(?<!\b{word} )" for word in ("the", "a", "my", "your", "our", "their", "i", "we")
)
_DETAILS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:{_LABELS})(?:'s|:|(?: \w+){{0,4}}?,? (?:is|was|it's))\b(?! not\b){_REST}",
        rf"\b(?:i live (?:at|on|in)|born (?:on|in)|called(?<=is called)|mr|mrs|ms|dr)\b\.?{_REST}",
        rf"\b(?:mein name ist|ich heiße|me llamo|mi nombre es|je m'appelle|mi chiamo|meu nome é)\b{_REST}",
        r"(?:我叫|我姓|名字是|密码是|密碼是|地址是|住在)(?P<detail>[^，。？！,]+)",
        rf"(?P<detail>(?:\b(?!(?:the|a|my|to|i)\b)\w+ ){{1,2}}(?:{_STREETS})\b)",
        rf"\b{_NAME_MAY_START}(?P<detail>{_FULL_NAME})\b",
        r"(?<!\S)(?P<detail>(?:\S+ ){0,3}(?:dot \S+|\S*@\S*|\S*\.(?:com|org|net)\b|(?:com|org)\b))",
    )
]
_INTRODUCTION = re.compile(
    r"\b(?:this is|it's|i'm|i am) (?!\w+(?:ing|ed)\b)(?=(\w+)(?: (\w+))?)", re.IGNORECASE
)
# A run of words that may each have one capital; `istitle` settles it for letters outside ASCII.
_CAPITALS = re.compile(r"\b(?:[^\W\d_a-z][^\W\d_A-Z]+(?:\b |\b))+")
_SENTENCE_ENDS = ("", ".", "?", "!")


def find_details(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch that may be personal. They can overlap."""
    for pattern in _DETAILS:
        yield from (match.span("detail") for match in pattern.finditer(text))
    for match in _INTRODUCTION.finditer(text):
        if match[1].lower() not in language.stop_words:
            surname = match[2] and match[2].lower() not in language.stop_words
            yield match.start(1), match.end(2 if surname else 1)
    yield from (match.span() for match in _capitalised(text, language) if len(match[0].split()) > 1)


def find_capitals(text: str, language: Language) -> Iterator[int]:
    """The start of each word that has a capital within a sentence, as a name or a brand does."""
    for match in _capitalised(text, language):
        if text[: match.start()].rstrip()[-1:] not in _SENTENCE_ENDS:
            yield match.start()


def _capitalised(text: str, language: Language) -> list[re.Match[str]]:
    if language.code == "de" or text[1:].islower():  # German gives every noun a capital
        return []
    return [match for match in _CAPITALS.finditer(text) if match[0].split()[0].istitle()]
