"""The other files that reading a transcript needs: Kaldi's tables, and a web page's style sheets."""

import posixpath
import re
from pathlib import Path
from urllib.parse import unquote

from taxogen.errors import InputError
from taxogen.files.text import read_text
from taxogen.transcripts import filenames
from taxogen.transcripts.cleaning import unescape

_LINK = re.compile(r"(?i)<link\s[^<>]*+>")
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_SHEET = re.compile(r"""(?i)\shref\s*=\s*["']?([^"'?#]+?\.css)\b""")
_NOT_IN_FORCE = re.compile(r"""(?i)\smedia\s*=\s*["']?print["'\s>]|\srel\s*=[^=]*\balternate\b""")


def needed_by(folder: Path, file: str) -> list[str]:
    """The files that `file` would use, whether or not they are there. All paths count from the folder."""
    if file.endswith("text"):
        return [file.removesuffix("text") + table for table in filenames.KALDI_TABLES]
    return _linked_sheets(folder, file) if filenames.extension(file) in filenames.WEB_PAGES else []


def _linked_sheets(folder: Path, page: str) -> list[str]:
    """In the page's order. An address that starts with a slash counts from the folder."""
    try:
        links = _LINK.findall(_COMMENT.sub("", read_text(folder / page)))
    except InputError:  # the reader reports it
        return []
    sheets = (_SHEET.search(link) for link in links if not _NOT_IN_FORCE.search(link))
    paths = (posixpath.join(posixpath.dirname(page), unquote(unescape(s[1]))) for s in sheets if s)
    return [posixpath.normpath(path).lstrip("/") for path in paths]
