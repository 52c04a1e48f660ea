"""One short talk in every format, and a way to read files as a user would."""

import io
import json
import runpy
import zipfile
from pathlib import Path

import pytest

from taxogen.cli import main
from taxogen.transcripts.folder import scan
from taxogen.transcripts.source import read_source

formats = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/formats.py"))
TALK = formats["Talk"](
    [(1.5, 4.0, "The harbour café opens at dawn."), (64.0, 66.5, "Ferries leave every hour.")]
)


@pytest.fixture(scope="session")
def samples():
    """Each format's name, and the talk in that format."""
    return formats["samples"](TALK)


@pytest.fixture(scope="session")
def spoken():
    return TALK.text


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
