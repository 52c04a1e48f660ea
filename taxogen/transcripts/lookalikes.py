"""Files that would pass for transcripts: taxogen's own output, and lists of chapters or terms."""

import re

from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.segments import size

_OPENING = 20_000  # characters that are enough to judge a list by
_MAX_TERM_SIZE = 2.5  # words, on average. The shortest lines of speech, in captions, are twice as long
_FEWEST_TERMS = 3  # unless the file's name says that it is a list
_PHRASES = 0.9  # of a term list's lines are distinct, and neither sentences, times nor labels
_LIST_NAME = re.compile(r"(?i)(?<![a-z])(?:terms|gold|labels|classes|keywords|stopwords|vocab\w*)(?![a-z])")

_OWN_TEXT = re.compile(
    r"WEBVTT.{0,300}by taxogen"
    r"|kind,id,name,category_id,category_path,"
    r"|[^\n]*,(?:cluster,cluster_name,cluster_parent,confidence|nearest_type)\b"
    r"|@prefix .{0,500}/skos/core#"
    r"|(?:F-measure\nFolder|File +Linkage) +[A-Z]"
    r"|Rows: [\d,]+\. Call types: "
    r'|<!.{0,1000}<meta name="generator" content="taxogen',
    re.DOTALL | re.IGNORECASE,
)
# The keys of chapters, of taxonomy.json, and of what `compare` and `read` print.
_OWN_KEYS = (
    {"generator", "chapters"},
    {"format", "root", "entries"},
    {"folder", "linkage", "f_measure"},
    {"file", "reason", "skipped"},
    {"recording", "title"},
)
_CHAPTER_LIST_KEYS = {
    *("version", "chapters", "author", "title", "podcastName", "description", "fileName", "waypoints"),
    "generator",
}
_READ_KEYS = ["recording", "start", "speaker", "text"]


def is_own_output(document: Document) -> bool:
    """Going by content, since output may be redirected, renamed or moved."""
    value = document.json[0] if isinstance(document.json, list) and document.json else document.json
    if isinstance(value, dict) and "segments" not in value:
        return list(value) == _READ_KEYS or (
            "text" not in value and any(keys <= value.keys() for keys in _OWN_KEYS)
        )
    if document.xml is not None:
        return document.xml.tag == "graphml"
    return bool(_OWN_TEXT.match(document.text[:2000]))


def is_chapter_list(document: Document) -> bool:
    """Podcasting 2.0's. Some recognisers give chapters too, beside the speech."""
    value = document.json
    return isinstance(value, dict) and "chapters" in value and value.keys() <= _CHAPTER_LIST_KEYS


def is_term_list(document: Document) -> bool:
    """A short phrase to a line, none twice, as `taxogen terms` prints. A name like `terms.txt` helps."""
    lines = [line for line in document.text[:_OPENING].split("\n") if line.strip() and line[0] != "#"]
    entries = [line.partition("\t")[0].strip() for line in lines]
    fewest, longest = (
        (1, 2 * _MAX_TERM_SIZE) if _LIST_NAME.search(document.path.stem) else (_FEWEST_TERMS, _MAX_TERM_SIZE)
    )
    if len(entries) < fewest or sum(map(size, entries)) > longest * len(entries):
        return False
    phrases = {entry for entry in entries if not re.search(r"[.?!。？！]$|\d:\d|[:：]|^[\d.]+$", entry)}
    return len(phrases) >= _PHRASES * len(entries)
