import gzip
import io
import json
import os
import zipfile

import pytest

from taxogen.cli import main
from taxogen.errors import InputError
from taxogen.transcripts.filenames import recording_id
from taxogen.transcripts.folder import scan


@pytest.mark.parametrize(
    "path, id",
    [
        ("a/talk.en.vtt", "a/talk"),
        ("talk.zh-Hans.SRT", "talk"),
        ("talk.en-orig.vtt", "talk"),
        ("talk.en-nP7-2PuUl7o.vtt", "talk"),
        ("Dr. No #1 v1.2.txt", "Dr. No #1 v1.2"),
        ("node.js.vtt", "node.js"),
        ("v1.en/Episode 1.2", "v1.en/Episode 1.2"),
        ("訪談/en.txt", "訪談/en"),
        ("caf\udce9.txt", "caf%E9"),
    ],
)
def test_ids(path, id):
    assert recording_id(path) == id


def test_the_richest_of_several_formats_wins(read_all, samples, spoken):
    named = f"WEBVTT\n\n1.5 --> 9\n<v Ann>{spoken}"
    files = {"a.txt": spoken, "a.srt": samples["SRT and WebVTT"], "a.tsv": samples["CSV, TSV and XLSX"]}
    recordings, notices = read_all(files | {"a.en.vtt": named, "a.json": '{"segments": [{"te'})
    assert list(recordings) == ["a"] and recordings["a"].segments[0].speaker == "Ann"
    assert [(notice.file, notice.skipped) for notice in notices] == [("a.json", False)]


def test_other_speech_under_the_same_id_is_reported(read_all, spoken):
    assert read_all({"a.txt": spoken, "a.md": "Nothing alike here."})[1][0].skipped
    recordings, [notice] = read_all({"a.fr-orig.txt": "La marée monte.", "a.en.txt": spoken})
    assert recordings["a"].segments[0].text == "La marée monte." and not notice.skipped


def test_clutter_is_not_speech(read_all, spoken):
    clutter = ".hidden.txt .git/a.txt a.mp3 a.JPG README.md LICENSE taxogen.toml a.info.json metadata.csv"
    output = "site/index.html site/taxonomy.json site/a.txt out/assignments.csv __MACOSX/a.txt ~$a.docx"
    files = dict.fromkeys(f"{clutter} {output} a.txt terms.vtt gold rush.txt".split(" ", 17), spoken)
    lists = {"terms.txt": "tide\nferry\n", "labels.tsv": "a\tsea\n", "feed.xml": "<rss/>", "b.txt": ""}
    files["taxogen.toml"] = 'title = "Tides"'
    recordings, notices = read_all(files | lists)
    assert list(recordings) == ["a", "gold rush", "terms"]
    assert not any(notice.skipped for notice in notices)


def test_links(folder, read_all, spoken):
    root, outside = folder({"in/a.txt": spoken, ".env": "secret words"}), folder({"b.txt": "secret words"})
    targets = {"in/loop": root, "out": outside, "b.txt": outside / "b.txt", "c.txt": root / ".env"}
    for name, target in (targets | {"self.txt": root / "self.txt", "copy.txt": root / "in/a.txt"}).items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.txt")
    recordings, notices = read_all(root)
    assert list(recordings) == ["copy", "in/a"]
    assert [notice.file for notice in notices if notice.skipped] == ["b.txt", "c.txt", "out", "self.txt"]


def test_nothing_to_read(folder, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        scan(tmp_path / "missing")
    with pytest.raises(InputError, match="Transcribe the audio"):
        scan(folder({"a.mp3": b""}))


def test_read_command(folder, samples, capsys):
    root = folder({"día #1.SRT": samples["SRT and WebVTT"], "bad.json": '{"a": ', "notes.pdf": "%PDF"})
    assert main(["read", str(root)]) == 0
    out, err = capsys.readouterr()
    first = {"recording": "día #1", "start": 1.5, "speaker": None, "text": "The harbour café opens at dawn."}
    assert json.loads(out.splitlines()[0]) == first
    assert "bad.json" in err and "Read 1 recording; 2 files skipped" in err
    assert main(["read", str(root), "--strict"]) == main(["read", str(root / "bad.json")]) == 1
    assert main(["read", str(root / "día #1.SRT"), "--strict"]) == 0
    capsys.readouterr()
    main(["read", str(root), "--notices"])
    assert [json.loads(line)["file"] for line in capsys.readouterr().out.splitlines()] == [
        "bad.json",
        "notes.pdf",
    ]


def zipped(*names, text="Low tide."):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in names:
            archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize(
    "name, content, is_skipped",
    [
        ("more.zip", zipped("old/a.txt", "old/b.srt"), True),
        ("more.ZIP", zipped("inner.7z"), True),
        ("more.zip", zipped("b.srt")[:40], True),
        ("b.srt.gz", gzip.compress(b"Low tide."), True),
        ("namesake.zip", zipped("old/a.txt"), True),
        ("photos.zip", zipped("quay.jpg", "README.txt"), False),
        ("site.zip", zipped("index.html", "taxogen-manifest.json"), False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_compressed_file_that_may_hold_speech_counts_as_skipped(
    read_all, spoken, name, content, is_skipped
):
    recordings, notices = read_all({"a.txt": spoken, name: content})
    assert list(recordings) == ["a"]
    assert [(notice.file, notice.skipped) for notice in notices] == [(name, True)] * is_skipped


def test_a_zip_file_that_has_been_unpacked_is_not_reported(read_all, spoken):
    assert (
        read_all({"a.txt": spoken, "all.zip": zipped("old/a.txt", "__MACOSX/._a.txt", text=spoken)})[1] == []
    )


def test_a_folder_of_one_zip_file_says_to_unpack_it(folder):
    with pytest.raises(InputError, match=r"holds b\.srt; unpack it"):
        scan(folder({"all.zip": zipped("b.srt")}))


@pytest.mark.parametrize("more", ["", ",Born at sea and raised by an aunt"])
def test_a_catalogue_under_another_name_is_told_its_name(read_all, spoken, more):
    table = f"file,title{more and ',life'}\na,Tides{more}\n"
    _, [notice] = read_all({"a.txt": spoken, "catalogue.csv": table})
    assert "name it metadata.csv" in notice.reason
