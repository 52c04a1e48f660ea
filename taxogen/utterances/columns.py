"""Which columns of a table hold the speech, the call, the speaker, the date and the known label."""

import logging
import re
from typing import NamedTuple

from taxogen.errors import InputError
from taxogen.files.tables import Table, column_key
from taxogen.utterances.dialogue import WORD, is_role
from taxogen.utterances.options import Options

log = logging.getLogger(__name__)

# These match a column's name in lower case, without spaces or punctuation.
_TEXT = "(text|utterance|transcript|transcription|sentence|query|question|message)s?"
_LABEL = "label|intent|gold|class|category|calltype"
_CALL = "(call|conv(ersation)?|dialog(ue)?|chat|interaction|contact(?=id))(id|no|nr|number|ref|key|sid|uuid)?"
_CALL_IF_SPEAKERS = "(session|ticket|case|thread|recording|transcript|file)(id|no|number|name)?|id"
_SPEAKER = "(speaker|participant|sender|author)(id|name|label|role|type)?|role|party|side|channel|from|who"
_ORDER = "(turn|utterance|line|segment)(id|no|number|index)|turn|seq|sequence|order|start(time|ms)?|offset"
_DATE = r"(?!.*birth)(.*date(time)?|.*timestamp|day|(start)?time|(created|started|received|opened)(at|on)?)"
_WORDY = 1 / 3  # a column with under this share of the wordiest one's text holds notes or titles
_WORDY_IF_NAMED = 1 / 10  # the same for a column with a usual name, such as "Message"


class Columns(NamedTuple):
    text: int
    label: int | None
    call: int | None
    speaker: int | None
    order: int | None  # of the turns within a call
    dates: list[int]  # the candidates


def find_columns(table: Table, options: Options) -> Columns:
    """The user gives a column by name or number. `none` stops one from being found."""
    given = {
        option: _named(table, str(name), option)
        for option, name in options.items()
        if "column" in option and name
    }
    taken = [place for place in given.values() if place is not None]
    if len(set(taken)) < len(taken):
        raise InputError("Two options name the same column. Give each a column of its own.")
    text = given["column"] if "column" in given else _text_column(table, taken)
    if text is None:
        raise InputError(f"--column needs one of: {', '.join(table.columns)}.")

    def find(option: str, pattern: str) -> list[int]:
        if option in given:
            return [] if (place := given[option]) is None else [place]
        named = (place for place, name in enumerate(table.columns) if re.fullmatch(pattern, column_key(name)))
        return [place for place in named if place != text and place not in taken]

    def has_roles(place: int) -> bool:
        return sum(map(is_role, {row[place] for row in table.rows})) > 1

    def repeats(place: int) -> bool:
        return "call_column" in given or len({row[place] for row in table.rows}) < len(table.rows)

    labels = find("label_column", _LABEL)
    speakers = sorted(find("speaker_column", _SPEAKER), key=lambda place: not has_roles(place))
    # A column called "channel" or "author" can be many things.
    sided = bool(speakers) and (
        "speaker_column" in given
        or has_roles(speakers[0])
        or column_key(table.columns[speakers[0]]).startswith("speaker")
    )
    calls = [*find("call_column", _CALL), *(find("call_column", _CALL_IF_SPEAKERS) if sided else [])]
    call = next(filter(repeats, calls), None)
    if sided and not calls and "call_column" not in given and has_roles(speakers[0]):
        raise InputError(
            f"The column {table.columns[speakers[0]]!r} shows that the rows are turns of calls. Give "
            f"--call-column with one of: {', '.join(table.columns)}; or `none`, to take each row as a call."
        )
    return Columns(
        text,
        labels[0] if len(labels) == 1 else None,
        call,
        speakers[0] if speakers and call is not None else None,
        next(iter(find("", _ORDER)), None),
        find("date_column", _DATE),
    )


def _named(table: Table, name: str, option: str) -> int | None:
    """The column with this name, however it is capitalised, or with this number."""
    if name in table.columns:
        return table.columns.index(name)
    found = [i for i, column in enumerate(table.columns) if column_key(column) == column_key(name)]
    if len(found) == 1:
        return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    if name.lower() == "none":
        return None
    flag = "--" + option.replace("_", "-")
    raise InputError(f"{flag}: there is no column {name!r}. The columns are: {', '.join(table.columns)}.")


def _text_column(table: Table, taken: list[int]) -> int:
    """The one column that reads as speech, or the one among several that has a usual name."""
    places = [place for place in range(len(table.columns)) if place not in taken]
    if len(places) < 2:
        return places[0] if places else 0
    amounts = {place: _running_text(table, place) for place in places}
    most = max(amounts.values())
    wordy = [place for place in places if amounts[place] > _WORDY * most]
    named = [
        place
        for place in places
        if amounts[place] > _WORDY_IF_NAMED * most and re.fullmatch(_TEXT, column_key(table.columns[place]))
    ]
    for candidates in (named, wordy):
        if len(candidates) == 1:
            log.info("Reading the column %r.", table.columns[candidates[0]])
            return candidates[0]
    choices = ", ".join(repr(table.columns[place]) for place in sorted({*named, *wordy}) or places)
    raise InputError(f"Cannot tell which column holds the utterances. Give --column with one of: {choices}.")


def _running_text(table: Table, place: int) -> int:
    """How many words follow another in a column's distinct cells. Ids have none, and labels repeat."""
    cells = {row[place] for row in table.rows}
    return sum(
        cell.count(" ") if cell.isascii() else len(WORD.findall(cell)) for cell in cells if WORD.search(cell)
    )
