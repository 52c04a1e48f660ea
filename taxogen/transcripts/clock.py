"""Times, as seconds."""

import re
from collections.abc import Sequence

MAX_SECONDS = 1e7  # a larger number is a date or damage, not a place in a recording
FRAME_RATE = 30  # where a timecode's file does not state one; any other is out by less than a second
DAY = 86_400

# Patterns to find a time in text. `1:02`, `1:02:03.5`, and an editor's timecode, `00;01;02;15`:
CLOCK = r"\d{1,3}(?::\d\d(?::\d\d(?:[:;]\d{2,3})?)?|;\d\d;\d\d;\d\d)(?:[.,]\d{1,6})?"
# `1 minute 21 seconds`, `1 Minute, 21 Sekunden` and `1m21s`:
_UNIT = r"(?i:(?:h(?:ours?|rs?|eures?|oras?)?|stunden?|m(?:in[a-z]{0,5})?|s(?:e[ckg][a-z]{0,5})?)(?![a-z]))"
SPELLED = rf"\d{{1,4}}(?:\.\d+)? ?{_UNIT}(?:,? ?\d{{1,2}}(?:\.\d+)? ?{_UNIT}){{0,2}}"

_PLAIN = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,5}):)?(\d{1,18}(?:[.,]\d*)?(?:[eE][-+]?\d\d?)?)s?")
_TIMECODE = re.compile(r"(\d{1,2})[:;](\d\d)[:;](\d\d)(?:[:;](\d{1,3})(?:\.\d+)?|-(\d{1,3}))")
_TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s?([AaPp])\.?[Mm]\.?")
_GROUPED = re.compile(r"\d{1,3}(?:([,.'’\s])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_SPELLED = re.compile(rf"(?:PT)?{SPELLED}")
_AMOUNT = re.compile(r"([\d.]+) ?(st|[hms])")
_UNIT_SECONDS = {"h": 3600, "st": 3600, "m": 60, "s": 1}


def seconds(value: object, per_second: float = 1) -> float | None:
    """Read a clock time, a timecode, a duration in words or a number of units. Else None."""
    if value is None:
        return None
    if isinstance(value, str):
        value = value.strip("[](){}<># \t\r\n\xa0")
        if value.startswith("-"):  # Teams gives speech from just before the recording a negative time
            return seconds(value.lstrip("-")) and 0.0
        if match := _PLAIN.fullmatch(value):
            hours, minutes, rest = match.groups()
            per_second = 1 if minutes else per_second
            value = 3600 * int(hours or 0) + 60 * int(minutes or 0) + float(rest.replace(",", "."))
        elif (number := ungrouped(value)) != value:
            return seconds(number, per_second)
        else:
            value, per_second = _unusual(value), 1
    if isinstance(value, int | float) and abs(value) < MAX_SECONDS * per_second:
        return round(max(value / per_second, 0.0), 3)
    return None


def timestamp(time: float) -> str:
    """`1:02:03.500`."""
    minutes, milliseconds = divmod(round(time * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def ungrouped(number: str) -> str:
    """Without the marks between thousands: `1,219.3` is `1219.3`."""
    match = _GROUPED.fullmatch(number)
    return number.replace(match[1], "") if match else number


def _unusual(text: str) -> float | None:
    if match := _TIMECODE.fullmatch(text):
        hours, minutes, whole, frames, decimals = match.groups()
        if decimals or len(frames) == 3:  # f4 writes tenths after a hyphen; three digits are milliseconds
            part = float(f"0.{decimals or frames}")
        else:
            part = min(int(frames), FRAME_RATE - 1) / FRAME_RATE
        return 3600 * int(hours) + 60 * int(minutes) + int(whole) + part
    if match := _TIME_OF_DAY.fullmatch(text):
        hour = int(match[1]) % 12 + 12 * (match[4] in "Pp")
        return 3600 * hour + 60 * int(match[2]) + float(match[3] or 0)
    if _SPELLED.fullmatch(text):
        return sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in _AMOUNT.findall(text.lower()))
    return seconds(text[:-2], 1000) if re.fullmatch(r"[\d.]+ ?ms", text) else None


def all_seconds(stamps: Sequence[str]) -> Sequence[float | None]:
    """`seconds` of each stamp, at once where there are many and all are `HH:MM:SS.mmm` or `MM:SS.mmm`."""
    if len(stamps) > 50 and (lengths := set(map(len, stamps))) <= {9, 12}:
        import numpy as np

        full = (
            stamps if lengths == {12} else [stamp if len(stamp) == 12 else f"00:{stamp}" for stamp in stamps]
        )
        digits = np.frombuffer("".join(full).encode("ascii", "replace"), np.uint8).reshape(-1, 12) - 48
        weights = np.array([36_000_000, 3_600_000, 0, 600_000, 60_000, 0, 10_000, 1000, 0, 100, 10, 1])
        if ((digits < 10) == (weights > 0)).all():
            return (digits @ weights / 1000).tolist()
    return [seconds(stamp) if stamp else None for stamp in stamps]
