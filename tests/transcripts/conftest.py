"""One short talk in every format, and a way to read files as a user would."""

import io
import json
import zipfile

import pytest

from taxogen.cli import main
from taxogen.transcripts.folder import scan
from taxogen.transcripts.source import read_source

TURNS = [(1.5, 4.0, "The harbour café opens at dawn."), (64.0, 66.5, "Ferries leave every hour.")]
WORDS = [(start + i / 4, word) for start, _, text in TURNS for i, word in enumerate(text.split())]
TEXT = " ".join(text for _, _, text in TURNS)


def clock(time, point="."):
    return f"00:{int(time // 60):02}:{time % 60:06.3f}".replace(".", point)


def ms(time):
    return int(time * 1000)


def turns(make):
    return [make(*turn) for turn in TURNS]


def words(make):
    return [make(*word) for word in WORDS]


def lines(make):
    return "".join(turns(make))


# fmt: off
JSON_SAMPLES = {
    "Podcasting 2.0 JSON": {"version": "1.0.0", "segments": words(
        lambda t, w: {"startTime": t, "endTime": t + 0.2, "body": w})},
    "whisper.cpp JSON": {"transcription": turns(
        lambda s, e, x: {"offsets": {"from": ms(s), "to": ms(e)}, "text": " " + x})},
    "Transformers JSON": {"text": TEXT, "chunks": turns(lambda s, e, x: {"timestamp": [s, None], "text": x})},
    "Amazon JSON": {"results": {"transcripts": [{"transcript": TEXT}], "items": words(
        lambda t, w: {"start_time": str(t), "alternatives": [{"content": w}]})}},
    "Deepgram JSON": {"results": {"channels": [{"alternatives": [{"transcript": TEXT, "words": words(
        lambda t, w: {"word": w.lower(), "punctuated_word": w, "start": t})}]}]}},
    "Google JSON": {"response": {"results": [{"alternatives": [{"transcript": TEXT, "words": words(
        lambda t, w: {"word": w, "startTime": f"{t}s"})}]}]}},
    "Azure JSON": {"combinedRecognizedPhrases": [{"display": TEXT}], "recognizedPhrases": turns(
        lambda s, e, x: {"offsetInTicks": s * 1e7, "nBest": [{"display": x}, {"display": "Second best."}]})},
    "AssemblyAI JSON": {"acoustic_model": "default", "text": TEXT, "words": words(
        lambda t, w: {"text": w, "start": ms(t)})},
    "Rev.ai JSON": {"monologues": [{"speaker": 0, "elements": words(lambda t, w: {"value": w, "ts": t})}]},
    "Vosk JSON": {"text": TEXT, "result": words(lambda t, w: {"conf": 1, "start": t, "word": w})},
    "json3": {"events": [{"tStartMs": 0}, *turns(
        lambda s, e, x: {"tStartMs": ms(s), "segs": [{"utf8": x[:3]}, {"utf8": x[3:]}]})]},
    "Other JSON and XML": turns(lambda s, e, x: {"text": x, "start": s, "duration": e - s}),
    "Whisper JSON": {"text": TEXT, "segments": turns(
        lambda s, e, x: {"start": s, "end": e, "text": " " + x, "tokens": [1]})},
    "Speechmatics JSON": {"results": words(lambda t, w: {"start_time": t, "alternatives": [{"content": w}]})},
    "Watson JSON": {"results": [{"alternatives": [{"timestamps": words(lambda t, w: [w, t, t + 0.2])}]}]},
    "ElevenLabs JSON": {"text": TEXT, "words": words(
        lambda t, w: {"text": w, "start": t, "speaker_id": "a"})},
    "Google batch JSON": {"results": {"gs://talks/a.wav": {"inlineResult": {"transcript": {"results": [
        {"alternatives": [{"words": words(lambda t, w: {"word": w, "startOffset": f"{t}s"})}]}]}}}}},
}
TEXT_SAMPLES = {
    "TTML": '<tt xmlns="http://www.w3.org/ns/ttml"><body><div>'
        + lines(lambda s, e, x: f'<p begin="{s}s" end="{clock(e)}">{x.replace(" ", "<br/>", 1)}</p>\n')
        + "</div></body></tt>",
    "srv": "<transcript>" + lines(lambda s, e, x: f'<text start="{s}">{x}</text>\n') + "</transcript>",
    "OHMS XML": "<ROOT><record><vtt_transcript><![CDATA["
        + lines(lambda s, e, x: f"{clock(s)} --> {clock(e)}\n<v Ann>{x}\n\n")
        + "]]></vtt_transcript></record></ROOT>",
    "ELAN": '<?xml version="1.0"?><ANNOTATION_DOCUMENT>'
        + lines(lambda s, e, x: f'<TIME_SLOT TIME_SLOT_ID="t{s}" TIME_VALUE="{ms(s)}"/>\n')
        + '<TIER TIER_ID="Ann">'
        + lines(lambda s, e, x: f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{s}" '
                f'TIME_SLOT_REF1="t{s}">'
                f"<ANNOTATION_VALUE>{x}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>\n")
        + "</TIER></ANNOTATION_DOCUMENT>",
    "Transcriber": '<!DOCTYPE Trans SYSTEM "trans-14.dtd"><Trans><Turn startTime="0">'
        + lines(lambda s, e, x: f'<Sync time="{s}"/>\n{x}\n') + "</Turn></Trans>",
    "HTML": lines(lambda s, e, x: f"<cite>Ann:</cite>\n<time>{clock(s)}</time>\n<p>{x}</p>\n"),
    "SRT and WebVTT": lines(lambda s, e, x: f"{int(s)}\n{clock(s, ',')} --> {clock(e, ',')}\n{x}\n\n"),
    "SBV": lines(lambda s, e, x: f"{clock(s)[1:]},{clock(e)[1:]}\n{x}\n\n"),
    "CSV, TSV and XLSX": "start\tend\ttext\n" + lines(lambda s, e, x: f"{ms(s)}\t{ms(e)}\t{x}\n"),
    "CTM": "".join(words(lambda t, w: f"talk A {t} 0.2 {w} 0.9\n")),
    "STM": ";; a comment\n" + lines(lambda s, e, x: f"talk A ann {s} {e} <O,F> {x}\n") + "talk A ann 70 71\n",
    "Kaldi text": "talk-0001 The harbour café\ntalk-0002 opens at dawn.\ntalk-0003 " + TURNS[1][2] + "\n",
    "Text and documents": lines(lambda s, e, x: f"[{clock(s)}] {x}\n\n"),
}
# fmt: on


@pytest.fixture(scope="session")
def samples():
    """Each format's name, and the talk in that format."""
    return {name: json.dumps(value, indent=1) for name, value in JSON_SAMPLES.items()} | TEXT_SAMPLES


@pytest.fixture(scope="session")
def spoken():
    return TEXT


@pytest.fixture
def folder(tmp_path_factory):
    """Write {name: text, bytes or JSON value} into a new folder."""

    def write(files):
        root = tmp_path_factory.mktemp("talks")
        for name, content in files.items():
            content = content if isinstance(content, str | bytes) else json.dumps(content)
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return write


@pytest.fixture
def read_all(folder):
    """({id: recording}, notices) of a folder, or of files to write."""

    def read(files):
        listing = scan(folder(files) if isinstance(files, dict) else files)
        recordings, notices = {}, list(listing.notices)
        for source in listing.sources:
            found, noticed = read_source(source)
            recordings |= {recording.id: recording for recording in found}
            notices += noticed
        return recordings, notices

    return read


@pytest.fixture
def kept(folder, capsys):
    """(ids, {file: notice}) that `taxogen read` gives for a folder, or for files to write."""

    def run(*arguments):
        main(["read", *map(str, arguments)])
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    def read(files, *options):
        root = folder(files) if isinstance(files, dict) else files
        notices = {notice["file"]: notice for notice in run(root, "--notices", *options)}
        return [row["recording"] for row in run(root, "--details", *options)], notices

    return read


@pytest.fixture
def said(read_all):
    """(start, speaker, text) of each segment of one file, from which nothing may be lost."""

    def read(content, name="talk.txt"):
        recordings, notices = read_all({name: content})
        assert not [notice for notice in notices if notice.skipped]
        return [(s.start, s.speaker, s.text) for recording in recordings.values() for s in recording.segments]

    return read


@pytest.fixture(scope="session")
def docx():
    def make(*paragraphs):
        runs = ("<w:br/>".join(f"<w:t>{line}</w:t>" for line in p.split("\n")) for p in paragraphs)
        body = "".join(f"<w:p><w:r>{run}</w:r></w:p>" for run in runs)
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", f'<w:document xmlns:w="urn:w">{body}</w:document>')
        return file.getvalue()

    return make
