"""Only transcripts are published."""

import json
import shutil
from pathlib import Path

import pytest

import taxogen
from taxogen.cli import main

SAMPLE = Path(__file__).parents[2] / "fixtures" / "asr"
LINES = [
    "Where did the boats go in the winter?",
    "We hauled them up the slip and tarred them, one after another.",
    "And who mended the nets?",
    "My mother did, by the stove, until her eyes gave out.",
] * 2
PLAIN = " ".join(LINES)
CAPTIONS = "".join(f"00:00:{i:02}.000 --> 00:00:{i:02}.900\n{line}\n\n" for i, line in enumerate(LINES))
INTERVIEW = [f"{name}: {line}" for name, line in zip(["Tom", "Rose"] * 4, LINES, strict=True)]
PEOPLE = ["ash", "birch", "cole", "dunn"]


@pytest.fixture
def paperwork(docx):
    return {
        "Release form.docx": docx("I, Edna Zorbel, give my recording to the library. " * 9),
        "pseudonym-key.txt": "Rose is really Edna Zorbel of Quay Street.\n",
        "notes.md": "Rang Edna Zorbel, who asks us to leave out the brandy. " * 9,
        "ash/scan0041.docx": docx("I, Edna Zorbel, give my recording. " * 12, "Signature: ________"),
        "who is who.txt": "Real name: Edna Zorbel\nAlias: Rose\nReal name: Al Zorbel\nAlias: Tom\n",
        "Ash.1.md": "# Consent form\n\n" + "Edna Zorbel agrees to be recorded. " * 12,
        "Zorbel permission.txt": "She said yes on the telephone.",
    }


@pytest.mark.parametrize("kind", ["vtt", "txt", "md", "docx", "plain.txt"])
def test_paperwork_is_left_out_and_named(kept, paperwork, docx, kind):
    content = {"vtt": CAPTIONS, "docx": docx(*INTERVIEW), "plain.txt": PLAIN}.get(kind, "\n".join(INTERVIEW))
    ids, notices = kept({f"{name}.{kind.removeprefix('plain.')}": content for name in PEOPLE[1:]} | paperwork)
    assert ids == PEOPLE[1:] and notices.keys() == paperwork.keys()
    assert not any(notice["skipped"] for notice in notices.values())


def test_a_plain_text_that_may_be_speech_is_named_and_fails_strict(kept, folder):
    root = folder({f"{name}.vtt": CAPTIONS for name in PEOPLE} | {"tuesday.txt": PLAIN})
    ids, notices = kept(root)
    assert ids == PEOPLE and "`include`" in notices["tuesday.txt"]["reason"]
    assert main(["read", str(root), "--strict"]) == 1


@pytest.mark.parametrize(
    "name, more",
    [
        ("eve", {"eve.mp3": b""}),
        ("eve", {"metadata.csv": "id,title\neve,Nets\n"}),
        ("tape-12", {"tape-3.vtt": CAPTIONS}),
        ("eve", {"fay.txt": PLAIN}),
        ("eve", {"taxogen.toml": 'include = ["EVE.*"]'}),
    ],
)
def test_what_vouches_for_a_plain_text(kept, name, more):
    ids, notices = kept({f"{name}.vtt": CAPTIONS for name in PEOPLE} | {f"{name}.txt": PLAIN} | more)
    assert name in ids and not notices


@pytest.mark.parametrize(
    "names",
    [["the key to sleep", "normal form", "Paris agreement", "tides"], ["note 1", "note 2"], ["notes"]],
)
def test_plain_texts_need_no_settings(kept, names):
    assert kept({f"{name}.txt": PLAIN for name in names}) == (sorted(names), {})


def test_an_episode_may_have_any_heading(kept):
    files = {"a.md": "# Release notes\n" + "\n".join(INTERVIEW), "b.vtt": CAPTIONS}
    assert kept(files) == (["a", "b"], {})


@pytest.mark.parametrize(
    "pattern", ["old/b.vtt", "b.vtt", "old/b", "old", "Old/", "old\\b.vtt", "./old/*", "**/b.*", "b.vt?"]
)
def test_exclude(kept, pattern):
    files = {
        "a.vtt": CAPTIONS,
        "old/b.vtt": CAPTIONS,
        "taxogen.toml": f"include = '*'\nexclude = '{pattern}'",
    }
    assert kept(files)[0] == ["a"]


def test_patterns_hold_from_above_from_below_and_from_a_config_file(kept, folder):
    files = dict.fromkeys(["a.vtt", "in/b [1].vtt", "in/c.vtt", "in/d.vtt"], CAPTIONS)
    root = folder(files | {"taxogen.toml": "exclude = 'in/b [1].vtt'", "in/taxogen.toml": "exclude = 'c'"})
    assert kept(root)[0] == ["a", "in/d"] and kept(root / "in")[0] == ["d"]
    assert kept(root / "in/c.vtt")[0] == []
    assert kept(root, "--config", folder({"more.toml": "exclude = 'a'"}) / "more.toml")[0] == ["in/d"]


def test_a_misspelt_exclusion_stops_the_run(folder, capsys):
    root = folder(
        {"a.vtt": CAPTIONS, "restricted.vtt": CAPTIONS, "taxogen.toml": "exclude = 'restrictd.vtt'"}
    )
    assert main(["read", str(root)]) == 1
    out, err = capsys.readouterr()
    assert not out and "Did you mean 'restricted.vtt'" in err


def test_only_its_full_name_includes_a_readme(kept):
    files = {"a.txt": PLAIN, "README.md": PLAIN, "LICENSE.md": PLAIN}
    assert kept(files | {"taxogen.toml": "include = ['*.md', 'readme.md']"})[0] == ["README", "a"]


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "in").mkdir()
    for file in sorted(SAMPLE.glob("story-*.vtt"))[:20]:
        shutil.copy(file, tmp_path / "in")
    return tmp_path / "in"


def test_a_site_has_no_trace_of_paperwork(archive, paperwork, tmp_path):
    files = paperwork | {
        "story-07.md": "# Consent of Edna Zorbel\n\nI agree.",
        "taxogen.toml": "exclude = '*-20.*'",
    }
    for name, content in files.items():
        (archive / name).parent.mkdir(exist_ok=True)
        (archive / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert len(taxogen.build(archive, tmp_path / "site", workers=1, strict=True).entries) == 19
    assert not [p for p in tmp_path.glob("site/**/*.*") if b"zorbel" in p.read_bytes().lower()]


def test_no_output_is_read_back(archive, kept, capsys):
    def save(name, *arguments):
        assert main(list(map(str, arguments))) == 0
        (archive / name).write_text(capsys.readouterr().out, "utf-8")

    site = archive / "site"
    first = next(
        id for id, entry in taxogen.build(archive, site, workers=1).entries.items() if entry.chapters
    )
    ids = kept(archive)[0]
    taxogen.export(site, "webvtt", archive / "chapters")
    shutil.copytree(archive / "chapters", archive / "copied", ignore=shutil.ignore_patterns(".*"))
    shutil.copy(site / "taxonomy.json", archive / "backup.json")
    save("chapters.txt", "export", site, "--format", "chapters", "--recording", first)
    (archive / "story-99.vtt").write_text(f"WEBVTT\n\nNOTE Chapters written by taxogen\n\n{CAPTIONS}")
    for format in "csv", "skos", "graphml":
        save(f"{format}.txt", "export", site, "--format", format)
    save("story-98.txt", "terms", archive, "--workers", 1)
    save("speech.jsonl", "read", archive)
    save("details.jsonl", "read", archive, "--details")
    (archive / "week1.csv").write_text(
        "start,text,cluster,cluster_name,cluster_parent,confidence\n1,Hi,a,b,,1\n"
    )
    (archive / "scores.json").write_text(json.dumps([{"folder": "in", "linkage": "single", "f_measure": 1}]))
    found, notices = kept(archive)
    assert found == ids and len(ids) == 20
    assert all("by taxogen" in n["reason"] or "list of terms" in n["reason"] for n in notices.values())


def test_a_list_of_things_to_do_is_left_out_of_a_plain_archive(kept):
    talks = {
        f"{name}.txt": f"We spoke of the {name} for a long time that day. " * 9 for name in ("fog", "nets")
    }
    ids, notices = kept(
        talks | {"misc.md": "# To do\n\n- Ring Edna about the second tape.\n- Order boxes.\n"}
    )
    assert ids == ["fog", "nets"] and list(notices) == ["misc.md"]


@pytest.mark.parametrize(
    "name, more, is_left_out",
    [
        ("Zorbel Einverständniserklärung", "", True),
        ("Notizen", "", True),
        ("Zorbel formulaire de consentement", "", True),
        ("Autorizacio\u0301n", "", True),
        ("notas de campo", "", True),
        ("王小姐同意書", "", True),
        ("scan", "\nUnterschrift: ____", True),
        ("scan", "\nFirma: ____", True),
        ("Werft", "\nFirma: so nannten wir die Werft.", False),
        ("Der Vertrag von Rom", "", False),
    ],
)
def test_paperwork_in_other_languages(kept, name, more, is_left_out):
    ids, _ = kept({f"{id}.txt": PLAIN for id in PEOPLE} | {f"{name}.txt": PLAIN + more})
    assert set(ids) - set(PEOPLE) == (set() if is_left_out else {name})
