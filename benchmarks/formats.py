"""Write speech in each format that taxogen reads. The readers' tests take their samples from here too.

The text must need no escaping.
"""

import io
import json
import textwrap
import zipfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple


class Talk(NamedTuple):
    speech: list[tuple[float, float, str]]  # each turn's start, end and text

    @property
    def text(self) -> str:
        return " ".join(text for _, _, text in self.speech)

    def turns(self, make: Callable[[float, float, str], Any]) -> list[Any]:
        return [make(*turn) for turn in self.speech]

    def lines(self, make: Callable[[float, float, str], str]) -> str:
        return "".join(self.turns(make))

    def words(self, make: Callable[[float, str], Any]) -> list[Any]:
        """Four a second."""
        return [
            make(start + at / 4, word)
            for start, _, text in self.speech
            for at, word in enumerate(text.split())
        ]


@cache
def clock(time: float, point: str = ".") -> str:
    return f"{int(time // 3600):02}:{int(time // 60 % 60):02}:{time % 60:06.3f}".replace(".", point)


def ms(time: float) -> int:
    return int(time * 1000)


# These two tables are by the name of the reader, in taxogen/transcripts/formats/detection.py.
# In each: t is the talk; s, e and x are a turn's start, end and text; w is a word, which starts at s.
# fmt: off
JSON: dict[str, Callable[[Talk], Any]] = {
    "Podcasting 2.0 JSON": lambda t: {"version": "1.0.0", "segments": t.words(
        lambda s, w: {"startTime": s, "endTime": s + 0.2, "body": w})},
    "whisper.cpp JSON": lambda t: {"transcription": t.turns(
        lambda s, e, x: {"offsets": {"from": ms(s), "to": ms(e)}, "text": " " + x})},
    "Transformers JSON": lambda t: {"text": t.text, "chunks": t.turns(
        lambda s, e, x: {"timestamp": [s, None], "text": x})},
    "Amazon JSON": lambda t: {"results": {"transcripts": [{"transcript": t.text}], "items": t.words(
        lambda s, w: {"start_time": str(s), "alternatives": [{"content": w}]})}},
    "Deepgram JSON": lambda t: {"results": {"channels": [{"alternatives": [{"transcript": t.text,
        "words": t.words(lambda s, w: {"word": w.lower(), "punctuated_word": w, "start": s})}]}]}},
    "Google JSON": lambda t: {"response": {"results": [{"alternatives": [{"transcript": t.text,
        "words": t.words(lambda s, w: {"word": w, "startTime": f"{s}s"})}]}]}},
    "Azure JSON": lambda t: {"combinedRecognizedPhrases": [{"display": t.text}], "recognizedPhrases": t.turns(
        lambda s, e, x: {"offsetInTicks": s * 1e7, "nBest": [{"display": x}, {"display": "Second best."}]})},
    "AssemblyAI JSON": lambda t: {"acoustic_model": "default", "text": t.text, "words": t.words(
        lambda s, w: {"text": w, "start": ms(s)})},
    "Rev.ai JSON": lambda t: {"monologues": [{"speaker": 0, "elements": t.words(
        lambda s, w: {"value": w, "ts": s})}]},
    "Vosk JSON": lambda t: {"text": t.text, "result": t.words(
        lambda s, w: {"conf": 1, "start": s, "word": w})},
    "json3": lambda t: {"events": [{"tStartMs": 0}, *t.turns(
        lambda s, e, x: {"tStartMs": ms(s), "segs": [{"utf8": x[:3]}, {"utf8": x[3:]}]})]},
    "Other JSON and XML": lambda t: t.turns(lambda s, e, x: {"text": x, "start": s, "duration": e - s}),
    "Whisper JSON": lambda t: {"text": t.text, "segments": t.turns(
        lambda s, e, x: {"start": s, "end": e, "text": " " + x, "tokens": [1]})},
    "Speechmatics JSON": lambda t: {"results": t.words(
        lambda s, w: {"start_time": s, "alternatives": [{"content": w}]})},
    "Watson JSON": lambda t: {"results": [{"alternatives": [{"timestamps": t.words(
        lambda s, w: [w, s, s + 0.2])}]}]},
    "ElevenLabs JSON": lambda t: {"text": t.text, "words": t.words(
        lambda s, w: {"text": w, "start": s, "speaker_id": "a"})},
    "Google batch JSON": lambda t: {"results": {"gs://talks/a.wav": {"inlineResult": {"transcript": {
        "results": [{"alternatives": [{"words": t.words(
            lambda s, w: {"word": w, "startOffset": f"{s}s"})}]}]}}}}},
}
TEXT: dict[str, tuple[str, Callable[[Talk], str]]] = {  # each with its extension
    "TTML": ("ttml", lambda t: '<tt xmlns="http://www.w3.org/ns/ttml"><body><div>'
        + t.lines(lambda s, e, x: f'<p begin="{s}s" end="{clock(e)}">{x.replace(" ", "<br/>", 1)}</p>\n')
        + "</div></body></tt>"),
    "srv": ("xml", lambda t: "<transcript>"
        + t.lines(lambda s, e, x: f'<text start="{s}">{x}</text>\n') + "</transcript>"),
    "OHMS XML": ("xml", lambda t: "<ROOT><record><vtt_transcript><![CDATA["
        + t.lines(lambda s, e, x: f"{clock(s)} --> {clock(e)}\n<v Ann>{x}\n\n")
        + "]]></vtt_transcript></record></ROOT>"),
    "ELAN": ("eaf", lambda t: '<?xml version="1.0"?><ANNOTATION_DOCUMENT>'
        + t.lines(lambda s, e, x: f'<TIME_SLOT TIME_SLOT_ID="t{s}" TIME_VALUE="{ms(s)}"/>\n')
        + '<TIER TIER_ID="Ann">'
        + t.lines(lambda s, e, x: f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{s}" '
                  f'TIME_SLOT_REF1="t{s}">'
                  f"<ANNOTATION_VALUE>{x}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>\n")
        + "</TIER></ANNOTATION_DOCUMENT>"),
    "Transcriber": ("trs", lambda t: '<!DOCTYPE Trans SYSTEM "trans-14.dtd"><Trans><Turn startTime="0">'
        + t.lines(lambda s, e, x: f'<Sync time="{s}"/>\n{x}\n') + "</Turn></Trans>"),
    "HTML": ("html", lambda t: t.lines(
        lambda s, e, x: f"<cite>Ann:</cite>\n<time>{clock(s)}</time>\n<p>{x}</p>\n")),
    "SRT and WebVTT": ("srt", lambda t: t.lines(
        lambda s, e, x: f"{int(s)}\n{clock(s, ',')} --> {clock(e, ',')}\n{x}\n\n")),
    "SBV": ("sbv", lambda t: t.lines(lambda s, e, x: f"{clock(s)[1:]},{clock(e)[1:]}\n{x}\n\n")),
    "CSV, TSV and XLSX": ("tsv", lambda t: "start\tend\ttext\n"
        + t.lines(lambda s, e, x: f"{ms(s)}\t{ms(e)}\t{x}\n")),
    "CTM": ("ctm", lambda t: "".join(t.words(lambda s, w: f"talk A {s} 0.2 {w} 0.9\n"))),
    "STM": ("stm", lambda t: ";; a comment\n"
        + t.lines(lambda s, e, x: f"talk A ann {s} {e} <O,F> {x}\n") + "talk A ann 70 71\n"),
    "Kaldi text": ("txt", lambda t: "".join(
        f"talk-{number:04} {line}\n" for number, line in enumerate(textwrap.wrap(t.text, 20), 1))),
    "Text and documents": ("txt", lambda t: t.lines(lambda s, e, x: f"[{clock(s)}] {x}\n\n")),
}
# fmt: on


def samples(talk: Talk) -> dict[str, str]:
    """The talk as each reader takes it."""
    as_json = {name: json.dumps(write(talk), indent=1) for name, write in JSON.items()}
    return as_json | {name: write(talk) for name, (_, write) in TEXT.items()}


def webvtt(talk: Talk) -> str:
    return "WEBVTT\n" + talk.lines(lambda s, e, x: f"\n{clock(s)} --> {clock(e)}\n{x}\n")


def _paragraphs(talk: Talk, before: str, after: str) -> str:
    return talk.lines(lambda s, e, x: f"{before}[{clock(s)}] {x}{after}")


def _zipped(name: str, text: str) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return file.getvalue()


def _word(talk: Talk) -> bytes:
    body = _paragraphs(talk, "<w:p><w:r><w:t>", "</w:t></w:r></w:p>")
    return _zipped("word/document.xml", f'<w:document xmlns:w="urn:w">{body}</w:document>')


def _odt(talk: Talk) -> bytes:
    body = _paragraphs(talk, "<p>", "</p>")
    return _zipped("content.xml", f"<document-content><body><text>{body}</text></body></document-content>")


def workbook(rows: Iterable[Sequence[object]]) -> bytes:
    from openpyxl import Workbook

    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def _typed(talk: Talk) -> bytes:
    """A line for each turn, and fifty lines a page."""
    lines = _paragraphs(talk, "(", ") Tj T*\n").splitlines()
    pages = (" ".join(lines[at : at + 50]) for at in range(0, len(lines), 50))
    return pdf(*(f"BT /F 6 Tf 14 TL 20 760 Td {page} ET" for page in pages))


def pdf(*pages: str, annotation: str = "") -> bytes:
    """Each page is drawing commands. The font /F is Courier."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for number, page in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {4 + 2 * number} 0 R"
            f"/Annots[{annotation}]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>",
            f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{value}\nendobj\n" for number, value in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def _short(reader: str) -> str:
    return reader.removesuffix(" JSON").split(" and ")[0].split(",")[0].lower().replace(" ", "-")


# By a short name: the extension, and what writes a file. Some readers take several kinds of file.
FILES: dict[str, tuple[str, Callable[[Talk], str | bytes]]] = {
    **{_short(name): ("json", lambda t, write=write: json.dumps(write(t))) for name, write in JSON.items()},
    **{_short(name): row for name, row in TEXT.items()},
    "webvtt": ("vtt", webvtt),
    "xlsx": ("xlsx", lambda t: workbook([("start", "end", "text"), *t.speech])),
    "word": ("docx", _word),
    "odt": ("odt", _odt),
    "rtf": ("rtf", lambda t: r"{\rtf1\ansi " + _paragraphs(t, "", "\\par\n") + "}"),
    "pdf": ("pdf", _typed),
}
