"""What a file's name says: its kind, its recording and its language."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MEDIA = (
    "mp3 m4a mp4 webm ogg opus oga aac wav flac m4b m4v ogv mov mkv weba "
    "avi wmv wma aif aiff amr 3gp mpg mpeg flv mka caf au sph ts"
)
MEDIA = {kind: rank for rank, kind in enumerate(_MEDIA.split())}  # browsers play the first ones best
PROSE = _words("txt text md markdown transcript trans lab srt vtt") | {""}  # may be read as plain speech
TRANSCRIPTS = PROSE - {""} | _words(
    "json json3 jsonl sbv ttml dfxp srv1 srv2 srv3 ctm stm docx odt fodt rtf pdf eaf trs"
)
WEB_PAGES = _words("html htm xhtml")
MAY_BE_TRANSCRIPTS = TRANSCRIPTS | WEB_PAGES | _words("xml tsv csv xlsx")
# These may hold speech, and have no reader.
UNREADABLE = _words("doc wpd wps pages epub mht mhtml xls ods numbers ass ssa scc stl smi lrc textgrid cha")
CONTAINERS = _words("zip gz xz bz2 zst tar tgz 7z rar iso dmg")
FEEDS = _words("xml rss atom") | {""}  # a feed that is saved from an address such as /rss has no extension
CLUTTER = _words(
    "jpg jpeg png gif webp bmp tif tiff svg heic avif ico psd "
    "exe dll so bin pt onnx npy npz pkl db sqlite ark scp pyc py ipynb sh bat js "
    "toml yaml yml ini cfg lock log bak tmp part ytdl url lnk m3u m3u8 nfo description rttm "
    "ppt pptx ttf woff woff2"
)
KALDI_TABLES = ("segments", "utt2spk")
_CLUTTER_NAME = re.compile(
    r"(?:readme(?:[._-][a-z]{2}(?:[_-][a-z]+)?)?|licen[cs]e(?:-(?:mit|apache|cc\S*))?|copying|notice|authors"
    r"|changelog|contributing|code_of_conduct|makefile|dockerfile|cname|(?:md5|sha\d+)sums)"
    r"(?:\.(?:txt|md|rst))?"
    r"|requirements\.txt|taxogen\.toml\.txt|assignments\.csv"
    r"|(?:spk|utt|reco)2[a-z_]+|.*\.live_chat\.json|~\$.*|.*~"
)
_METADATA_TABLE = re.compile(r"metadata\.(?:csv|tsv|xlsx|jsonl)")
_SIDECAR_NAME = re.compile(r".*\.(?:info\.json|rss|atom|chapters\.(?:json|vtt|txt))|chapters\.vtt")
_EXTENSION = re.compile(r"(?<=.)\.([A-Za-z][A-Za-z0-9]{0,10}|3gp|7z)$")
_LANGUAGES = (
    "af am ar az be bg bn bs ca cs cy da de el en es et eu fa fi fil fr ga gl gu he hi hr hu hy id is it "
    "iw ja ka kk km kn ko lt lv mk ml mn mr ms my nb ne nl nn no pa pl pt ro ru si sk sl sq sr sv sw ta te "
    "th tl tr uk ur uz vi yue zh zu eng fra fre deu ger spa ita por rus jpn kor zho chi nld ara hin und"
)
# A language, then a region, a script, a private tag such as `x-autogen`, or the id of a YouTube track.
_LANGUAGE_TAG = re.compile(
    rf"(?<=[^/])\.((?:{_LANGUAGES.replace(' ', '|')})"
    r"(?:[-_](?:[a-z]{2}|\d{3}|han[st]|latn|cyrl|orig|auto|x[-_][a-z]{2,8})"
    r"|-(?-i:(?=[\w-]*[A-Z]))[\w-]{11})*)$",
    re.IGNORECASE,
)
_UNDECODED = {0xDC00 + byte: f"%{byte:02X}" for byte in range(128, 256)} | {
    code: f"%{code:02X}" for code in (*range(32), 127)
}


def extension(name: str) -> str:
    """In lower case, without the dot. `Episode 1.2` has none."""
    match = _EXTENSION.search(name)
    return match[1].lower() if match else ""


def printable(path: str) -> str:
    """Spell out control characters, and the bytes of a name that is not UTF-8."""
    return path if path.isprintable() else path.translate(_UNDECODED)


def recording_id(path: str) -> str:
    """The path, less its extension and any language tag."""
    return _LANGUAGE_TAG.sub("", _EXTENSION.sub("", printable(path)))


def language_tag(name: str) -> str:
    match = _LANGUAGE_TAG.search(_EXTENSION.sub("", name))
    return match[1].lower() if match else ""


def is_sidecar(name: str) -> bool:
    return is_metadata_table(name) or bool(_SIDECAR_NAME.fullmatch(name.lower()))


def may_be_sidecar(path: str) -> bool:
    """Only its content shows whether it is a transcript, a feed or a list of chapters."""
    kind = extension(path)
    return kind in FEEDS or (kind == "json" and "chapters" in path.lower())


def is_metadata_table(name: str) -> bool:
    return bool(_METADATA_TABLE.fullmatch(name.lower()))


def is_media(name: str) -> bool:
    return extension(name) in MEDIA


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER_NAME.fullmatch(name.lower()))


def is_auxiliary(name: str) -> bool:
    """A Kaldi table or a style sheet: it is read only along with a transcript."""
    return name.rpartition(".")[2] in KALDI_TABLES or name.lower().endswith(".css")
