"""Dates and readable titles from the names of files and folders."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

from taxogen.language.scripts import UNSPACED
from taxogen.transcripts import filenames
from taxogen.transcripts.catalogue.dates import MONTHS, day_first, iso_date
from taxogen.transcripts.cleaning import one_line

_MONTH = "|".join(name for names in MONTHS for name in names.split())
_TIME = r"(?:[-_ T]?\d{6}Z?|[_ T]\d\d[-_.:]\d\d(?:[-_.:]\d\d)?)?"
# The shapes of a date in a path, the surest first. Each has the date's parts as its groups.
_SHAPES = [
    re.compile(shape, re.IGNORECASE)
    for shape in (
        rf"(?:GMT)?(?<!\d)(\d{{4}})[-_./ 年](\d\d?)[-_./ 月](\d\d?)日?{_TIME}(?!\d)",
        rf"(?:GMT|(?<![^\W_]))(\d{{4}})(\d\d)(\d\d){_TIME}(?![^\W_])",
        rf"(?<![^\W_])(\d\d?)(?:st|nd|rd|th|\.)?[-_ ]?({_MONTH})[-_,. ]*(\d{{4}})(?!\d)",
        rf"(?<![^\W_])({_MONTH})[-_. ]*(\d\d?)(?:st|nd|rd|th)?[-_, ]+(\d{{4}})(?!\d)",
        r"(?<![^\W_])(\d\d?)[-_.](\d\d?)[-_.](\d{4})(?!\d)",
        rf"(?<![^/])(\d{{4}})[-_/](\d\d|{_MONTH})(?=/)",  # these two only as folders
        r"(?<![^/])(\d{4})(?=/)",
    )
]
_YEARS = ("1880", "2100")  # sound was not recorded before
_MOSTLY = 0.8  # of the names with a shape must fit it, or else they have that shape by chance
_SHORT_TITLE = 3  # words. So few in lower case are more often a person's name than a sentence
_LINKING_WORDS = ("a", "and", "at", "de", "for", "in", "of", "on", "the", "to", "van", "von", "with")
# yt-dlp's `[id]`, and words that say only what kind of file it is.
_TRIMMINGS = re.compile(r" ?\[(?=\S*[A-Z\d])[\w-]{11}\]$|[-_. ]+(?:transcript|captions|subtitles|cc)$")
# youtube-dl appends the id after a hyphen. It is 64 bits in base 64, which limits its last character.
_VIDEO_ID = re.compile(r"-([\w-]{10}[AEIMQUYcgkosw048])(?:\.[a-z\d]{3,4})?$", re.ASCII)
_FEWEST_VIDEO_IDS = 3
_GENERIC = re.compile(
    r"(?i)(?:transcript(?:ion)?|(?:meeting_saved_)?(?:closed_)?captions?|subtitles?|index|text|recording"
    r"|audio|video|audio_only|zoom|episode)?"
)
_STAND_INS = str.maketrans("：？｜＂＊＜＞⧸⧹", ':?|"*<>/\\')  # yt-dlp's, for what file names cannot hold


def name_dates(ids: Collection[str]) -> dict[str, str]:
    """The date in each id that has one. Where a path has two, the nearer to the file counts."""
    dates: dict[str, str] = {}
    numbered = [id for id in ids if re.search(r"\d{4}", id)]
    for shape in _SHAPES:
        texts = {id: "-".join(found[-1].groups()) for id in numbered if (found := [*shape.finditer(id)])}
        order = day_first(texts.values())
        read = {id: iso_date(text, order) for id, text in texts.items()}
        valid = {id: date for id, date in read.items() if date and _YEARS[0] <= date < _YEARS[1]}
        if len(valid) >= _MOSTLY * len(texts):
            dates |= valid
            numbered = [id for id in numbered if id not in valid]
    return dates


def name_titles(ids: Collection[str], dates: dict[str, str]) -> dict[str, str]:
    """A title for each id. Folders, and then the date, are added to titles that would be the same."""
    paths = _less_video_ids(ids)
    titles = {id: _title(paths.get(id, id), id in dates) or dates.get(id) or id for id in ids}
    counts = Counter((titles[id], dates.get(id)) for id in ids)
    for id in ids:
        if counts[titles[id], dates.get(id)] > 1:
            titles[id] = " / ".join(_spaced(part) or part for part in id.split("/"))
    repeated = {title for title, count in Counter(titles.values()).items() if count > 1}
    return {id: f"{t}, {dates[id]}" if t in repeated and id in dates else t for id, t in titles.items()}


def _less_video_ids(ids: Collection[str]) -> dict[str, str]:
    """The paths that end in one, without it. One name may look so by chance, but not most of several."""
    found = {id: match for id in ids if (match := _VIDEO_ID.search(id))}
    random = {match[1] for match in found.values() if _is_jumble(match[1])}
    are_ids = len(random) >= max(_FEWEST_VIDEO_IDS, _MOSTLY * len(found))
    return {id: id[: match.start()] for id, match in found.items()} if are_ids else {}


def _is_jumble(text: str) -> bool:
    """It has a capital inside, and is no run of capitalised words such as "JamesDavies"."""
    return bool(re.search(r"[a-z\d][A-Z]", text)) and not re.fullmatch(r"(?:[A-Z][a-z]*[-_]?){1,3}\d*", text)


def bare_name(id: str, is_dated: bool = True) -> str:
    """The last part of a path that says anything, less a leading date and what programs append."""
    for part in reversed(id.split("/")):
        part = _TRIMMINGS.sub("", part.rpartition(".")[0] if filenames.is_media(part) else part)
        if is_dated and (date := next(filter(None, (shape.match(part) for shape in _SHAPES)), None)):
            part = part[date.end() :].lstrip("-–_., ")
        if not is_generic(part):
            return part
    return ""


def is_generic(name: str) -> bool:
    """Does it leave naming the recording to its folder, as `transcript` does?"""
    return bool(_GENERIC.fullmatch(name))


def _title(id: str, is_dated: bool) -> str:
    """A mere number needs its folders: `Season 2 / 01`. A dated one has no better title than its date."""
    name = bare_name(id, is_dated)
    if any(map(str.isalpha, name)):
        return _spaced(name)
    return "" if is_dated else " / ".join(_spaced(part) or part for part in id.split("/"))


def _spaced(name: str) -> str:
    """Apostrophes, quotation marks, colons and spaces for the underscores or hyphens that stand for them."""
    name = unicodedata.normalize("NFC", name).replace("%20", " ")
    if not re.search(f"[{UNSPACED}]", name):
        name = name.translate(_STAND_INS)
    name = re.sub(r"(?<=[^\W\d_]{2})_(?=s(?![^\W_]))|(?<=[a-z]n)_(?=t(?![^\W_]))", "'", name)
    name = re.sub(r"(^|_)_([^_]+(?:_[^_]+)*)_(?=$|[.,]|_(?!.*_(?:_|$)))", r"\1‘\2’", name)
    name = re.sub(r"(?<=[^\W_])__(?=[A-Z])", ": ", name)
    if " " not in name and "_" not in name:
        name = re.sub(r"(?<!\d)-|-(?!\d)", " ", name)
    name = re.sub(r"(?i)\b(season|series|episode|part|tape)(?=\d)", r"\1 ", name.replace("_", " "))
    words = one_line(name).split()
    if not name.islower():
        return " ".join(words)
    is_short = sum(word.isalpha() for word in words) <= _SHORT_TITLE
    for at, word in enumerate(words):
        if (at == 0 or (is_short and word not in _LINKING_WORDS)) and not re.search(r"\d", word):
            words[at] = word.capitalize()
    return " ".join(words)
