"""A file opened as text, JSON or XML, ready to be recognised."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from taxogen.errors import InputError
from taxogen.files.rows import read_rows
from taxogen.files.text import (
    IF_GARBLED,
    MAX_BYTES,
    decode,
    is_binary,
    read_bytes,
    text_and_encoding,
    unix_lines,
)
from taxogen.transcripts.cleaning import one_line, strip_colours
from taxogen.transcripts.formats.odt import odt_text
from taxogen.transcripts.formats.parsing import parse_json, parse_xml
from taxogen.transcripts.formats.word import word_text
from taxogen.transcripts.model import Header

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_JSON = re.compile(r'\s*+(?:(?:\[\s*+)?\{\s*+["}]|\[\s*+\[\s*+\[|\[\s*+\]\s*+$)')
_PROLOGUE = r"\s*+(?:<!--.{0,5000}?-->\s*+)*+"
_XML = re.compile(
    _PROLOGUE + r"<(?:\?xml|!DOCTYPE|(?:\w+:)?(?:tt|transcript|timedtext|rss|feed|root)[\s>])", re.I | re.S
)
_HTML = re.compile(
    rf"(?:\s*<\?xml[^>]*>)?{_PROLOGUE}<(?:!DOCTYPE html|html|head|body|cite)[\s>]", re.I | re.S
)
_XML_EXTENSIONS = (".xml", ".eaf", ".trs", ".ttml", ".dfxp")
_HTML_EXTENSIONS = (".html", ".htm", ".xhtml")
_WHISPER_CPP = re.compile(rb'"systeminfo"|"offsets"\s*:\s*\{\s*"from"')
MAX_DAMAGED = 20  # characters that may be unreadable before speech counts as lost


class Document:
    """Has one of `text`, `json` and `xml`. Readers may set `title`, and add to `header` and `losses`."""

    def __init__(self, path: Path, source_files: tuple[Path, ...] = ()) -> None:
        self.path = path
        self.source_files = source_files  # all that its recording is read from, such as style sheets
        self.text = ""
        self.json: Any = None
        self.xml: Element | None = None
        self.title: str | None = None
        self.header = Header()
        self.losses: list[str] = []  # why some speech may be missing
        self.warnings: list[str] = []
        self.is_styled = False  # the text is from a word processor or a page; its headings open with `# `
        self.is_html = False
        data = read_bytes(path)
        if data.startswith(b"PK\3\4"):
            self._load_archive(data)
        elif data[:1024].lstrip().startswith(b"%PDF-"):
            from taxogen.transcripts.formats.pdf import pdf_text

            self.text, self.is_styled = pdf_text(data, self.losses), True
        else:
            self._load_text(self._decode(data))

    def _load_archive(self, data: bytes) -> None:
        import io
        import zipfile
        import zlib

        def part(name: str) -> "Element | None":
            found = next((p for p in archive.infolist() if re.fullmatch(name, p.filename)), None)
            if found is None:
                return None
            if found.file_size > MAX_BYTES:
                raise InputError(f"expands past the limit of {MAX_BYTES >> 20} MB")
            with archive.open(found) as file:
                return parse_xml(decode(file.read(found.file_size)), self.losses)

        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
            if (body := part(r"word/document\d?\.xml")) is not None:
                self.text, self.is_styled = word_text(body, part(r"word/styles\d?\.xml")), True
            elif "xl/workbook.xml" in archive.namelist():
                self.text = "\n".join("\t".join(map(_sheet_cell, row)) for row in read_rows(self.path))
            elif (body := part(r"content\.xml")) is not None and body.find("body/text") is not None:
                self.text, self.is_styled = odt_text(body, part(r"styles\.xml")), True
            else:
                raise InputError("is neither a Word file, an OpenDocument text nor a workbook")
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
            raise InputError("is a damaged Word, OpenDocument or Excel file") from error

    def _decode(self, data: bytes) -> str:
        if _WHISPER_CPP.search(data, 0, 2000):  # always UTF-8, though it cuts characters in two
            text, encoding = unix_lines(data.decode(errors="replace")), "utf-8"
        else:
            text, encoding = text_and_encoding(data)
        text = strip_colours(text.rstrip("\0"))  # an interrupted write leaves zeros
        if is_binary(text) and not text.startswith("{\\rtf"):
            raise InputError("is not text in an encoding that taxogen reads; save it as UTF-8")
        if not text.isascii():
            if not encoding.lower().startswith("utf"):
                self.warnings.append(f"is not UTF-8, and was read as {encoding}; {IF_GARBLED}")
            if bad := text.count("\ufffd"):
                problem = f"is not valid {encoding.upper()} in {bad} place{'s' * (bad > 1)}, left out"
                is_loss = bad > MAX_DAMAGED and 100 * bad > len(text)
                (self.losses if is_loss else self.warnings).append(problem)
        return text

    def _load_text(self, text: str) -> None:
        extension, opening = self.path.suffix.lower(), text[:100].lstrip()
        if opening.startswith("{\\rtf"):
            from taxogen.transcripts.formats.rtf import rtf_text

            self.text, self.is_styled = rtf_text(text), True
        elif _JSON.match(text) or (extension == ".json" and opening.startswith(("{", '["', "[[", "[\n"))):
            self.json = parse_json(text, self.losses)
        elif _HTML.match(text) or (extension in _HTML_EXTENSIONS and not _XML.match(text)):
            self.text, self.is_html = text, True
        elif _XML.match(text) or (extension in _XML_EXTENSIONS and opening.startswith("<")):
            root = parse_xml(text, self.losses)
            if root.tag == "document" and root.find("body/text") is not None:  # OpenDocument as one file
                self.text, self.is_styled = odt_text(root, None), True
            else:
                self.xml = root
        else:
            self.text = text


def _sheet_cell(cell: str) -> str:
    return '"' + one_line(cell).replace('"', '""') + '"' if '"' in cell else one_line(cell)
