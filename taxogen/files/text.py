"""Reading a file that a person or a program saved, in whichever encoding."""

import codecs
import logging
import os
from pathlib import Path

from taxogen.errors import InputError

MAX_BYTES = 256 * 2**20
IF_GARBLED = "if that garbles it, a byte may be damaged: save it again as UTF-8"
# A short Windows text with an accent or two is often taken for these, which nobody writes any more.
_DOS = [f"{prefix}{page}" for prefix in ("cp", "ibm") for page in (437, 737, 775, *range(850, 870))]

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # its warning names no file; callers report damage


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_BYTES >> 20} MB. Split it.")
            return file.read()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def text_and_encoding(data: bytes) -> tuple[str, str]:
    """The text, with newlines as line ends, and its encoding, which chardet tells unless it is Unicode."""
    from bs4 import UnicodeDammit

    if data in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # an empty file, too short for UnicodeDammit
        return "", "utf-8"
    found = UnicodeDammit(data, user_encodings=["utf-8"], exclude_encodings=_DOS)
    return unix_lines(found.unicode_markup or ""), found.original_encoding or "utf-8"


def unix_lines(text: str) -> str:
    text = text.lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(data: bytes) -> str:
    return text_and_encoding(data)[0]


def read_text(path: str | os.PathLike[str]) -> str:
    return decode(read_bytes(path))


def is_binary(text: str) -> bool:
    """Was this decoded from something other than text?"""
    opening = text[:4096]
    return opening.count("\0") > 4 or opening.count("\ufffd") > max(20, len(opening) / 10)
