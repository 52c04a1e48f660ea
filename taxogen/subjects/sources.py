"""The scheme that a build uses: the bundled one, the owner's list, or none."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from taxogen.config.settings import NO_SUBJECTS, Settings
from taxogen.corpus.archive import Archive
from taxogen.errors import InputError
from taxogen.files.rows import read_all_rows
from taxogen.files.text import decode, is_binary, read_bytes
from taxogen.runtime.progress import some
from taxogen.subjects.lists.linking import Listed, label_key, link
from taxogen.subjects.lists.outline import read_outline
from taxogen.subjects.lists.skos import read_skos
from taxogen.subjects.lists.table import has_header, read_table
from taxogen.subjects.scheme import Heading, Scheme, bundled_scheme

log = logging.getLogger(__name__)

_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--|[\w:]+\s+xml)")
_TURTLE = re.compile(r"(?m)^(?:@prefix\s|@base\s|(?i:prefix)\s+\w*:\s*<|<\S+>\s+(?:a\s+)?<\S+>)")
_COMMENT = re.compile(r"(?m)^# .*")
_OPENING = 4096  # characters, which show a file's format


def load_scheme(settings: Settings, archive: Archive) -> Scheme:
    """Empty if the archive's own topics are to stand alone, as they do in the paper's method."""
    language = archive.language.code
    if settings.subjects == NO_SUBJECTS:
        return Scheme()
    headings = read_list(Path(settings.subjects), language) if settings.subjects else ()
    catalogued = {}
    if settings.catalogue.subjects:
        ids = sorted(summary.id for summary in archive.summaries)
        catalogued = {id: labels for id in ids if (labels := archive.details[id].subjects)}
        if not catalogued:
            log.warning("`catalogue.subjects` is set, but the catalogue gives no recording a subject.")
    if headings or catalogued:
        return _with_catalogue(headings, catalogued)
    return bundled_scheme(language) if settings.partition.bounded else Scheme()


def read_list(path: Path, language: str) -> tuple[Heading, ...]:
    """The owner's subjects, in whichever format."""
    return link(_entries(path, language), str(path))


def _entries(path: Path, language: str) -> list[Listed]:
    data, suffix, origin = read_bytes(path), path.suffix.lower(), str(path)
    if data.startswith(b"PK\3\4"):
        return read_table(read_all_rows(path, _COMMENT), origin, language)
    text = decode(data)
    opening = text[:_OPENING]
    if is_binary(text) or opening.lstrip().startswith(("{", '["', "[{", "[\n", "%PDF")):
        raise InputError(f"{path} is not a subject list. Save it as text, CSV, XLSX, Turtle or RDF/XML.")
    if _XML.match(opening):
        return read_skos(text, True, origin, language)
    if suffix in (".ttl", ".nt") or _TURTLE.search(opening):
        return read_skos(text, False, origin, language)
    lines = [line for line in _COMMENT.sub("", opening).split("\n") if line.strip()]
    tabbed = [
        line for line in lines if re.search(r"\w\W*\t+\S", line) and not re.match(r"\s*[\d.)]+\t", line)
    ]
    is_headed = any(has_header(re.split(r"[,;\t]", line)) for line in lines[:3])
    is_csv = suffix in (".csv", ".tsv") and re.search(r'[";]|,(?! )', text)  # unlike "Schools, Rural"
    if is_csv or is_headed or tabbed:
        return read_table(read_all_rows(path, _COMMENT), origin, language)
    return read_outline(text.split("\n"), origin, suffix in (".md", ".markdown"))


def _with_catalogue(listed: tuple[Heading, ...], catalogued: Mapping[str, Sequence[str]]) -> Scheme:
    """The catalogue may name a subject by identifier, label or other wording. Those not listed are added."""
    headings, numbers = list(listed), dict[str, int]()
    if catalogued:
        for number, heading in enumerate(headings):
            for name in heading.identifier, heading.context + heading.names[0]:
                numbers.setdefault(label_key(name), number)
        for number, heading in enumerate(headings):
            for name in heading.names:
                numbers.setdefault(label_key(name), number)
    for label in sorted({label for labels in catalogued.values() for label in labels}):
        if numbers.setdefault(label_key(label), len(headings)) == len(headings):
            headings.append(Heading((label,)))
    if listed and (added := [heading.names[0] for heading in headings[len(listed) :]]):
        log.warning("The catalogue has subjects that the list lacks, so they are added: %s.", some(added))
    given = {
        id: tuple(dict.fromkeys(numbers[label_key(label)] for label in labels))
        for id, labels in catalogued.items()
    }
    return Scheme(tuple(headings), True, given)
