"""Where each recogniser's JSON keeps its words."""

from collections.abc import Iterator
from typing import Any

from taxogen.transcripts.clock import seconds
from taxogen.transcripts.formats.channels import by_channel, interleave
from taxogen.transcripts.formats.cues import captions
from taxogen.transcripts.formats.roles import speaker_name
from taxogen.transcripts.model import Segment
from taxogen.transcripts.segments import join_words
from taxogen.transcripts.speakers import take_labels

Json = Any


def find(value: Json, path: str) -> list[Json]:
    """Everything at a dotted path, passing through lists and over what is missing."""
    values = value if isinstance(value, list) else [value]
    for key in filter(None, path.split(".")):
        found = (item.get(key) for item in values if isinstance(item, dict))
        values = [x for item in found for x in (item if isinstance(item, list) else [item]) if x is not None]
    return values


def _first(value: Json, *paths: str) -> Json:
    for path in paths:
        if found := find(value, path):
            return found[0]
    return None


def _field(item: dict[str, Json], *names: str) -> Json:
    """The value under the first of these names that the item has. For each word, `_first` is too slow."""
    for name in names:
        if (value := item.get(name)) is not None:
            return value
    return None


def _segment(text: Json, start: Json, end: Json, speaker: Json = None, per_second: float = 1) -> Segment:
    words = str(text) if isinstance(text, str | int | float) else ""
    return Segment(seconds(start, per_second), seconds(end, per_second), speaker_name(speaker), words)


def _items(
    items: list[Json], text: str, start: str = "start", end: str = "end", per_second: float = 1
) -> list[Segment]:
    """Segments from objects that name their text and times so."""
    return [
        _segment(item.get(text), item.get(start), item.get(end), item.get("speaker"), per_second)
        for item in items
        if isinstance(item, dict)
    ]


def whisper(data: Json) -> list[Segment]:
    if items := [item for item in find(data, "segments") if isinstance(item, dict)]:
        segments = _items(items, "text")
        for segment, item in zip(segments, items, strict=True):
            if segment.start is None:
                segment.start = seconds(_first(item, "words.start"))
        return take_labels(segments)
    words = join_words(_items(find(data, "word_segments") or find(data, "words"), "word"))
    text = " ".join(map(str, find(data, "text")))
    if text and words:  # only the text has punctuation, and the words may stop early
        whole = sum(len(segment.text) for segment in words) > 0.7 * len(text)
        return words if whole else [Segment(words[0].start, seconds(_first(data, "duration")), None, text)]
    return words or plain(data)


def plain(data: Json) -> list[Segment]:
    """A reply that has nothing but the text."""
    items = find(data, "")
    return [s for s in _items(items, "text") if s.text] or [s for s in _items(items, "transcript") if s.text]


def whisper_cpp(data: Json) -> list[Segment]:
    segments: list[Segment] = []
    items = find(data, "transcription")
    spaced = sum(text.startswith(" ") for text in find(items, "text")) > len(items) / 2
    for item in items:
        start, end = _first(item, "offsets.from"), _first(item, "offsets.to")
        segment = _segment(item.get("text"), start, end, item.get("speaker"), 1000)
        if spaced and segments and " " not in segment.text and len(segments[-1].text) < 100:
            segments[-1].text += segment.text  # the rest of a word
            segments[-1].end = segment.end
        else:
            segments.append(segment)
    return segments


def transformers(data: Json) -> list[Segment]:
    segments = []
    for chunk in find(data, "speakers" if find(data, "speakers.timestamp") else "chunks"):
        start, end = chunk.get("timestamp") or (None, None)
        segments.append(_segment(chunk.get("text"), start, end, chunk.get("speaker")))
    return segments


def amazon(data: Json) -> list[Segment]:
    labels = find(data, "results.speaker_labels.segments.items")
    speakers = {label.get("start_time"): label.get("speaker_label") for label in labels}

    def words(items: list[Json]) -> list[Segment]:
        return join_words(
            _segment(
                _first(item, "alternatives.content"),
                item.get("start_time"),
                item.get("end_time"),
                item.get("speaker_label") or speakers.get(item.get("start_time")),
            )
            for item in items
        )

    channels = {
        channel.get("channel_label"): find(channel, "items")
        for channel in find(data, "results.channel_labels.channels")
    } or by_channel(find(data, "results.items"), "channel_label")
    segments = interleave({channel: words(items) for channel, items in channels.items()})
    return segments or _items(find(data, "results.transcripts"), "transcript")


def speechmatics(data: Json) -> list[Segment]:
    def word(result: Json) -> Segment:
        best = _first(result, "alternatives") or {}
        speaker = None if best.get("speaker") == "UU" else best.get("speaker")  # unidentified
        return _segment(best.get("content"), result.get("start_time"), result.get("end_time"), speaker)

    channels = by_channel(find(data, "results"), "channel")
    return interleave({channel: join_words(map(word, results)) for channel, results in channels.items()})


def elevenlabs(data: Json) -> list[Segment]:
    def words(transcript: Json) -> Iterator[Segment]:
        for word in find(transcript, "words"):
            if word.get("type") != "audio_event":
                yield _segment(word.get("text"), word.get("start"), word.get("end"), word.get("speaker_id"))

    return interleave({i: join_words(words(t)) for i, t in enumerate(find(data, "transcripts") or [data])})


def watson(data: Json) -> list[Segment]:
    speakers = {label.get("from"): label.get("speaker") for label in find(data, "speaker_labels")}
    segments = []
    for result in find(data, "results"):
        if result.get("final", True):  # an interim result is given again
            timed = find(_first(result, "alternatives"), "timestamps")
            segments += join_words(
                _segment(word, start, end, speakers.get(start))
                for word, start, end in timed
                if word != "%HESITATION"
            )
    return segments


def google_replies(data: Json) -> dict[str, Json]:
    """Version 2's batch reply holds a transcript for each audio file, under the file's address."""
    files = _first(data, "response.results", "results") if isinstance(data, dict) else None
    replies = {
        address.rpartition("/")[2].rsplit(".", 1)[0]: _first(reply, "inlineResult.transcript", "transcript")
        for address, reply in (files.items() if isinstance(files, dict) else ())
    }
    return {name: reply for name, reply in replies.items() if find(reply, "results.alternatives")}


def google(data: Json) -> list[Segment]:
    results = find(data, "response.results") or find(data, "results")
    channels = by_channel(results, "channel_tag" if find(results, "channel_tag") else "channelTag")
    return interleave({channel: _google_channel(results) for channel, results in channels.items()})


def _google_channel(results: list[Json]) -> list[Segment]:
    best = [_first(result, "alternatives") or {} for result in results]
    words = [list(_google_words(alternative)) for alternative in best]
    first, last = words[0], words[-1]
    is_diarised = any(word.speaker for word in last)
    if is_diarised and (not first or last[0].start == first[0].start):
        return join_words(last)  # in version 1, the last result repeats the whole recording
    segments, reached = [], None
    for result, alternative, own in zip(results, best, words, strict=True):
        end = _google_time(result, "resultEndTime", "resultEndOffset", "result_end_time")
        start = reached or (None if end is None else 0)
        segments += join_words(own) or [_segment(alternative.get("transcript"), start, end)]
        reached = end
    return segments


def _google_words(alternative: Json) -> Iterator[Segment]:
    for word in find(alternative, "words"):
        start = _google_time(word, "startTime", "startOffset", "start_time")
        end = _google_time(word, "endTime", "endOffset", "end_time")
        speaker = _field(word, "speakerTag", "speakerLabel", "speaker_tag") or None
        yield _segment(word.get("word"), start, end, speaker)


def _google_time(item: Json, *names: str) -> float | None:
    time = _field(item, *names)
    if isinstance(time, dict):
        time = float(time.get("seconds", 0)) + time.get("nanos", 0) / 1e9
    return seconds(time)


def azure(data: Json) -> list[Segment]:
    """Batch transcription counts in ticks of 100 ns, fast transcription in milliseconds."""

    def segment(phrase: Json) -> Segment:
        unit, per_second = ("InTicks", 1e7) if "offsetInTicks" in phrase else ("Milliseconds", 1e3)
        start = phrase.get("offset" + unit, 0)
        end = start + phrase.get("duration" + unit, 0)
        return _segment(
            _first(phrase, "nBest.display", "text"), start, end, phrase.get("speaker"), per_second
        )

    channels = by_channel(find(data, "recognizedPhrases") or find(data, "phrases"), "channel")
    return interleave(
        {
            channel: sorted(map(segment, phrases), key=lambda s: s.start or 0)
            for channel, phrases in channels.items()
        }
    )


def deepgram(data: Json) -> list[Segment]:
    channels = {}
    for number, channel in enumerate(find(data, "results.channels")):
        best = _first(channel, "alternatives")
        key = "punctuated_word" if find(best, "words.punctuated_word") else "word"
        channels[number] = join_words(_items(find(best, "words"), key)) or _items([best], "transcript")
    return interleave(channels)


def assemblyai(data: Json) -> list[Segment]:
    passages = find(data, "utterances") or find(data, "sentences") or find(data, "paragraphs")
    channels = by_channel(find(passages, "words") or find(data, "words"), "channel")
    segments = interleave(
        {c: join_words(_items(words, "text", per_second=1000)) for c, words in channels.items()}
    )
    return segments or _items(passages or [data], "text", per_second=1000)


def monologues(data: Json) -> list[Segment]:
    """Rev.ai's `elements`, or vosk-transcriber's `terms`."""
    segments = []
    for monologue in find(data, "monologues"):
        words = _items(find(monologue, "elements"), "value", "ts", "end_ts")
        words += _items(find(monologue, "terms"), "text")
        speaker = speaker_name(_first(monologue, "speaker_info.display_name", "speaker"))
        for segment in join_words(words):
            segment.speaker = None if speaker == "unknown" else speaker
            segments.append(segment)
    return segments


def vosk(data: Json) -> list[Segment]:
    segments = []
    for result in find(data, ""):
        best = _first(result, "alternatives") or result
        segments += join_words(_items(find(best, "result") or find(best, "words"), "word")) or _items(
            [best], "text"
        )
    return segments


def podcast(data: Json) -> list[Segment]:
    return take_labels(_items(find(data, "segments"), "body", "startTime", "endTime"))


def json3(data: Json) -> list[Segment]:
    segments = []
    for event in find(data, "events"):
        start = event.get("tStartMs", 0)
        if text := "".join(find(event, "segs.utf8")).strip():
            segments.append(_segment(text, start, start + event.get("dDurationMs", 0), None, 1000))
    return captions(segments)
