"""The table of formats. It drives detection, `taxogen read --help`, the docs and the tests."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from taxogen.language.scripts import UNSPACED
from taxogen.transcripts.filenames import PROSE, extension
from taxogen.transcripts.formats import (
    annotators,
    corpora,
    cues,
    ohms,
    prose,
    records,
    table,
    timedtext,
    vendors,
    webpage,
)
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.model import Segment

_SENTENCE = re.compile(rf"\b(?:[^\W\d_][\w'’]*+,? ){{4}}[^\W\d_]|[{UNSPACED}]{{8}}")  # five words in a row

Recognise = Callable[[Document], object]
Read = Callable[[Document], list[Segment] | dict[str, list[Segment]]]  # a dict if it may hold several


class Format(NamedTuple):
    name: str
    written_by: str
    recognise: Recognise
    read: Read
    is_document: bool = False  # also used for forms and notes, so that a file must look like speech


def _json(paths: str, read: Callable[[vendors.Json], list[Segment]]) -> tuple[Recognise, Read]:
    """JSON that has something at one of the dotted paths. Another tool's may share a vendor's keys."""

    def recognise(document: Document) -> bool:
        return document.json is not None and any(vendors.find(document.json, path) for path in paths.split())

    def segments(document: Document) -> list[Segment]:
        found = read(document.json)
        return found if any(segment.text for segment in found) else records.read(document.json)

    return recognise, segments


def _xml(read: Callable[..., list[Segment]]) -> Read:
    return lambda document: read(document.xml)


def _has_root(roots: str) -> Recognise:
    return lambda document: document.xml is not None and document.xml.tag in roots.split()


def _is_srv(document: Document) -> bool:
    root = document.xml
    return root is not None and (
        root.tag == "timedtext" or (root.tag == "transcript" and root.find("text") is not None)
    )


def _google_inline(document: Document) -> dict[str, list[Segment]]:
    return {name: vendors.google(reply) for name, reply in vendors.google_replies(document.json).items()}


def _records(document: Document) -> list[Segment]:
    if document.xml is not None:
        return records.read(records.from_xml(document.xml))
    return [] if document.json is None else records.read(document.json) or vendors.plain(document.json)


def _is_cues(document: Document) -> bool:
    return cues.has(cues.ARROW, document) or document.text.lstrip()[:6] == "WEBVTT"


def _is_prose(document: Document) -> bool:
    return bool(document.text) and (document.is_styled or extension(document.path.name) in PROSE)


# The first format to recognise a file reads it.
# fmt: off
FORMATS = (
    Format("Podcasting 2.0 JSON", "podcast hosts", *_json("segments.body", vendors.podcast)),
    Format("whisper.cpp JSON", "whisper.cpp", *_json("transcription.offsets", vendors.whisper_cpp)),
    Format("Transformers JSON", "Hugging Face pipelines, insanely-fast-whisper",
           *_json("chunks.timestamp", vendors.transformers)),
    Format("Amazon JSON", "Amazon Transcribe", *_json("results.items results.transcripts", vendors.amazon)),
    Format("Deepgram JSON", "Deepgram", *_json("results.channels", vendors.deepgram)),
    Format("Speechmatics JSON", "Speechmatics", *_json("results.alternatives.content", vendors.speechmatics)),
    Format("Watson JSON", "IBM Watson", *_json("results.alternatives.timestamps", vendors.watson)),
    Format("Google batch JSON", "Google Speech-to-Text v2, with inline results",
           lambda document: vendors.google_replies(document.json), _google_inline),
    Format("Google JSON", "Google Speech-to-Text",
           *_json("results.alternatives response.results.alternatives", vendors.google)),
    Format("Azure JSON", "Azure batch and fast transcription",
           *_json("recognizedPhrases phrases.offsetMilliseconds", vendors.azure)),
    Format("AssemblyAI JSON", "AssemblyAI",
           *_json("acoustic_model audio_url audio_duration utterances.words.text", vendors.assemblyai)),
    Format("ElevenLabs JSON", "ElevenLabs Scribe",
           *_json("words.speaker_id words.logprob transcripts.words.type", vendors.elevenlabs)),
    Format("Rev.ai JSON", "Rev.ai, vosk-transcriber", *_json("monologues", vendors.monologues)),
    Format("Vosk JSON", "Vosk, videogrep",
           *_json("result.word alternatives.result words.conf", vendors.vosk)),
    Format("json3", "YouTube", *_json("events.segs", vendors.json3)),
    Format("Whisper JSON", "Whisper, whisperX, whisper-timestamped, OpenAI's API",
           *_json("segments.avg_logprob segments.tokens segments.words.word word_segments task",
                  vendors.whisper)),
    Format("TTML", "YouTube, broadcasters, video editors", _has_root("tt"), _xml(timedtext.ttml)),
    Format("srv", "YouTube (srv1, srv2, srv3)", _is_srv, _xml(timedtext.srv)),
    Format("OHMS XML", "the Oral History Metadata Synchronizer, Aviary", ohms.is_ohms, ohms.read),
    Format("ELAN", "ELAN (.eaf)", _has_root("ANNOTATION_DOCUMENT"), annotators.elan),
    Format("Transcriber", "Transcriber (.trs)", _has_root("Trans"), annotators.transcriber),
    Format("Other JSON and XML", "AAPB, Contact Lens, QMSum; any list of texts with times or speakers",
           _records, _records),
    Format("HTML", "noScribe, podcast hosts, saved web pages",
           lambda document: document.is_html, webpage.read, is_document=True),
    Format("CSV, TSV and XLSX", "Whisper, CollectionBuilder, Premiere; any table of speech",
           table.is_table, table.read),
    Format("SRT and WebVTT", "most tools; YouTube's rolling captions, Zoom, Teams",
           _is_cues, partial(cues.read, cues.ARROW)),
    Format("SBV", "YouTube Studio", partial(cues.has, cues.COMMA), partial(cues.read, cues.COMMA)),
    Format("CTM", "Kaldi, NIST's tools", partial(corpora.mostly, corpora.CTM_LINE), corpora.ctm),
    Format("STM", "NIST's tools", partial(corpora.mostly, corpora.STM_LINE), corpora.stm),
    Format("Kaldi text", "Kaldi, ESPnet, LibriSpeech", corpora.is_kaldi, corpora.kaldi),
    Format("Text and documents",
           "people, Otter, Teams, Zoom, Meet, f4, Premiere: as text, Markdown, Word, ODT, RTF or PDF",
           _is_prose, prose.read, is_document=True),
)
# fmt: on


def has_sentences(document: Document) -> bool:
    """Is there running text, and so perhaps speech, anywhere in the file?"""
    if document.xml is not None:
        texts = [
            text
            for element in document.xml.iter()
            for text in (element.text, element.tail, *element.attrib.values())
        ]
        return bool(_SENTENCE.search("\n".join(filter(None, texts))))
    return bool(_SENTENCE.search(document.text or json.dumps(document.json, ensure_ascii=False)))


def detect(document: Document) -> Format | None:
    return next((format for format in FORMATS if format.recognise(document)), None)
