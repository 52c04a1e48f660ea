"""Whether a typed text looks like a transcript, or like paperwork: a form, notes or a key."""

import re
import unicodedata
from itertools import groupby

from taxogen.transcripts import filenames
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.model import Look, Segment
from taxogen.transcripts.segments import size

_OPENING = 20_000  # characters that are enough to judge a file by
_LATEST_START = 300  # seconds. A transcript's times begin near zero; times of day in somebody's notes do not
_SLOWEST = 1  # characters a second. Speech has 4 to 15; a list of chapters or a tape log has far fewer
_RETURNING = 0.7  # speakers to a turn, at most. A form's labels, unlike speakers, come once each

# Words for what is kept beside transcripts, and words that only qualify those. They are in English, German,
# French, Spanish, Portuguese and Chinese, without accents.
_PAPERWORK = re.compile(
    r"(?:form|release|consent|agreement|permission|waiver|contract|deed|key|pseudonym|codebook|(?:show|field)?note"
    r"|memo|todo|log|contact|address|addresse|participant|name|questionnaire|guide|protocol|sheet|checklist"
    r"|invoice|inventory|index|biography|summary|summarie|letter|email|password|private|confidential"
    r"|formular|einwilligung|einverstandnis|vertrag|(?:feld)?notiz(?:en)?|fragebogen|(?:interview)?leitfaden"
    r"|adressen?|kontakte|teilnehmerliste|vertraulich"
    r"|formulaire|consentement|autorisation|contrat|pseudonyme|confidentiel"
    r"|formulario|consentimiento|autorizacion|contrato|nota|p?seudonimo|[cq]uestionario|confidencial"
    r"|consentimento|autorizacao|anotacoes|笔记|筆記|问卷|問卷|化名表?)s?"
)
_QUALIFIER = re.compile(
    r"(?:a|the|of|to|and|my|our|signed|informed|final|draft|copy|new|old|blank|template|master|real|list|gift"
    r"|field|show|tape|cover|oral|history|interview|interviewee|interviewer|narrator|project|research|v"
    r"|de|d|terrain|campo|informado|eclaire)s?"
)
_PAPERWORK_PHRASE = re.compile(
    r"\b(?:(?:consent|release|permission) forms?|deed of gift|pseudonym (?:key|list)|(?:show|field) ?notes"
    r"|ein(?:willigungs|verstandnis|verstaendnis)erklae?rung|formulaire de consentement"
    r"|formulario de consentimiento|termo de consentimento|\w*(?:同意|授权|授權)[书書])$"
)
_TITLE_WORDS = 8  # at most, in a first line that serves as a heading
_LONGEST_FIELD = 130  # characters: a label and a few words
# `Date: 3 May`, `Rose = Ann Lee` or a table's row; or a line with a blank or a box to fill in.
_FIELD = re.compile(
    r"[-*| ]*[^\W\d][^:=\t|,]{0,40}(?::|=|\t|\||->|→| [-–—] ) *+(?:\S++ ++){0,4}\S*+(?<![.?!,。？！])"
    r"|.{0,60}(?:_{4}|[☐☑☒]).{0,60}"
)
_FENCED_FIELDS = re.compile(r"(?s)\s*(---|\+\+\+)\n.*?\n\1\n")  # front matter does not make a page a form
_SIGNATURE = re.compile(
    r"(?i)\n[\w'’ *]{0,30}\b(?:signature|signed|unterschrift|assinatura|firma(?=[*: ]*[_.]{4})|[签簽][名字])"
    r"[* ]*(?:[:：]|_{4}|\.{4})"
)


def look_of(document: Document, file: str, segments: list[Segment]) -> Look:
    """Of a text that a person may have typed. `segments` have only the times that the text itself gives."""
    turns = [name for name, _ in groupby(segment.speaker for segment in segments) if name]
    spoken = _is_timed_speech(segments) or 0 < len(set(turns)) <= _RETURNING * len(turns)
    opening = document.text[:_OPENING]
    if front_matter := _FENCED_FIELDS.match(opening):
        opening = opening[front_matter.end() :]
    titles = [filenames.recording_id(document.path.name)]
    if not spoken:  # an episode may well be called "Release notes"
        first = document.title or opening.lstrip().partition("\n")[0]
        titles += [first] * (size(first) <= _TITLE_WORDS and not first.endswith((".", "?", "!")))
    wordings = [_words(title) for title in titles]
    paperwork = ""
    if any(map(_names_paperwork, wordings)):
        paperwork = "is named like a form, notes or a key"
    elif _is_mostly_fields(opening) or (not spoken and _SIGNATURE.search("\n" + opening)):
        paperwork = "is laid out like a form or a key"
    suspect = any(_PAPERWORK.fullmatch(word) for words in wordings for word in words[:1] + _nouns(words)[-1:])
    return Look(file, spoken=spoken, paperwork=paperwork, suspect=suspect)


def _words(title: str) -> list[str]:
    """In lower case, without accents. `ReleaseForm` is two words, and a leading `To do` is one."""
    title = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", title))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower()
    return re.findall(r"[^\W\d_]+", re.sub(r"^\W*to[-_ ]do", "todo", spaced))


def _is_timed_speech(segments: list[Segment]) -> bool:
    times = [segment.start for segment in segments if segment.start is not None]
    if len(times) < 2 or times[0] > _LATEST_START:
        return False
    return sum(len(segment.text) for segment in segments) >= _SLOWEST * (times[-1] - times[0])


def _names_paperwork(words: list[str]) -> bool:
    """`Release form` and `Smith consent form` do; `The key to sleep` and `Normal form` do not."""
    nouns = _nouns(words)
    return bool(nouns and all(map(_PAPERWORK.fullmatch, nouns))) or any(
        _PAPERWORK_PHRASE.search(" ".join(wording)) for wording in (words, nouns)
    )


def _nouns(words: list[str]) -> list[str]:
    return [word for word in words if not _QUALIFIER.fullmatch(word)]


def _is_mostly_fields(text: str) -> bool:
    lines = [line for raw in text.split("\n") if (line := raw.strip())]
    fields = [line for line in lines if len(line) < _LONGEST_FIELD and _FIELD.fullmatch(line)]
    return len(fields) > 1 and 2 * sum(map(len, fields)) > sum(map(len, lines))
