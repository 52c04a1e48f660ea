"""JSON or XML of any shape that holds a list of records with text, and with times or speakers."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from taxogen.transcripts.formats.cues import captions
from taxogen.transcripts.formats.roles import as_segments, find_roles, is_about_speech, is_speech
from taxogen.transcripts.model import Segment

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Record = dict[str, Any]

WHOLE = 0.7  # of the longest list's text. A list with less holds extracts, such as highlights
MAX_DEPTH = 8  # of lists within lists
_CAST = re.compile("(?i)speakers|participants")


def read(value: Any) -> list[Segment]:
    """Of the lists that hold all the speech: one with times, then with speakers, then with longer records."""
    lists: dict[str, list[tuple[Record, Record]]] = defaultdict(list)
    _gather(value if isinstance(value, list) else [value], {}, "", lists)
    names = _names(
        [record for path in lists if _CAST.search(path.rpartition("/")[2]) for record, _ in lists[path]]
    )
    readings = [
        segments
        for path, records in lists.items()
        if not is_about_speech(path.rpartition("/")[2].removesuffix("s"))
        and (segments := _segments(records, names))
    ]
    longest = max(map(_length, readings), default=0)
    whole = (segments for segments in readings if _length(segments) >= WHOLE * longest > 0)
    return captions(max(whole, key=_merit, default=[]))


def from_xml(element: "Element") -> Record:
    """An element as JSON would have it: children that recur or have attributes become lists."""
    record: Record = dict(element.attrib)
    for child in element:
        if len(child) or child.attrib or child.tag in record:
            earlier = record.get(child.tag)
            record[child.tag] = items = earlier if isinstance(earlier, list) else []
            items.append(from_xml(child))
        else:
            record[child.tag] = child.text
    if (element.text or "").strip():
        record["text"] = "".join(element.itertext())
    return record


def _gather(
    items: list[Any], parent: Record, path: str, lists: dict[str, list[tuple[Record, Record]]]
) -> None:
    """File each record, with the record that holds it, under the path of its list."""
    for item in items:
        if isinstance(item, dict):
            record = _flat(item)
            lists[path].append((record, parent))
            for key, value in record.items():
                if isinstance(value, list) and path.count("/") < MAX_DEPTH:
                    _gather(value, record, f"{path}/{key}", lists)
        elif isinstance(item, list):
            _gather(item, parent, path, lists)


def _flat(item: Record, prefix: str = "") -> Record:
    """`{"speaker": {"name": "Ann"}}` becomes `{"speaker name": "Ann"}`."""
    record: Record = {}
    for key, value in item.items():
        if isinstance(value, dict):
            record |= _flat(value, f"{prefix}{key} ")
        else:
            record[prefix + key] = value
    return record


def _plain_keys(records: list[Record]) -> list[str]:
    keys = (
        key for record in records for key, value in record.items() if isinstance(value, str | int | float)
    )
    return list(dict.fromkeys(keys))


def _segments(pairs: list[tuple[Record, Record]], names: dict[Any, str]) -> list[Segment]:
    records, parents = [record for record, _ in pairs], [parent for _, parent in pairs]
    roles = find_roles(_plain_keys(records))
    if not roles.text:
        return []
    columns: dict[str | None, list[Any]] = {key: [r.get(key) for r in records] for key in roles if key}
    holders = list({id(parent): parent for parent in parents}.values())
    if not roles.speaker and len(holders) > 1:  # a turn names the speaker of its words
        roles = roles._replace(speaker=find_roles(_plain_keys(holders)).speaker)
        columns[roles.speaker] = [parent.get(roles.speaker or "") for parent in parents]
    if names and roles.speaker:
        columns[roles.speaker] = [names.get(str(voice), voice) for voice in columns[roles.speaker]]
    starts = columns[roles.start] if roles.start else []
    first = next((start for start in starts if start is not None), None)
    return as_segments(roles, columns) if is_speech(roles, first, columns.get(roles.speaker, [])) else []


def _names(cast: list[Record]) -> dict[Any, str]:
    """The name or role of each speaker's id, from a list of the speakers."""
    names = {}
    for person in cast:
        ids = [value for key, value in person.items() if key.lower().endswith("id")]
        known = [v for end in ("name", "role") for k, v in person.items() if k.lower().endswith(end) and v]
        if ids and known:
            names[str(ids[0])] = known[0]
    return names


def _length(segments: list[Segment]) -> int:
    return sum(len(segment.text) - segment.text.count(" ") for segment in segments)


def _merit(segments: list[Segment]) -> tuple[bool, bool, bool, int]:
    starts = {segment.start for segment in segments} - {None}
    return bool(starts), len(starts) > 1, any(segment.speaker for segment in segments), -len(segments)
