"""Each export, read back by a parser other than the one that wrote it."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import webvtt
from pyoxigraph import RdfFormat, parse

from taxogen.cli import main
from taxogen.errors import ConfigError, InputError
from taxogen.publish.export import export
from taxogen.taxonomy.model import Chapter

BASE = "https://example.org/radio/"
AWKWARD = 'a "b", \\ """\nc --> 臺\x01'


@pytest.fixture
def exported(archive, capsys):
    def run(*arguments):
        assert main(["export", str(archive.publish()), "--format", *arguments]) == 0
        return capsys.readouterr().out

    archive.category("weather").name = AWKWARD
    return run


def test_skos(archive, exported):
    archive.category("ships").see_also.append("sea")  # its own parent, which SKOS forbids
    triples = list(parse(exported("skos", "--base-url", BASE.rstrip("/")), RdfFormat.TURTLE))

    def pairs(name):
        def short(node):
            return node.value.removeprefix(f"{BASE}categories/").removeprefix(BASE).removesuffix(".html")

        return {(short(t.subject), short(t.object)) for t in triples if t.predicate.value.endswith(name)}

    assert (
        pairs("#broader") == {("ships", "sea"), ("weather", "sea")} == {p[::-1] for p in pairs("#narrower")}
    )
    assert pairs("#hasTopConcept") == {("index", "sea"), ("index", "odd")}
    assert pairs("#related") == {("ships", "weather"), ("weather", "ships")}
    assert {("weather", AWKWARD), ("odd", archive.markup)} <= pairs("#prefLabel")
    assert ("ships", "tugboat") in pairs("#altLabel")
    assert pairs("isReplacedBy") == {("old", "ships")}


def test_csv(archive, exported, tmp_path):
    exported("csv", "-o", str(tmp_path / "out.csv"))
    table = np.loadtxt(
        tmp_path / "out.csv", object, delimiter=",", quotechar='"', comments=None, encoding="utf-8"
    )
    rows = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    assert {row["id"] for row in rows if row["kind"] == "recording"} == set(archive.recordings)
    assert {row["name"] for row in rows if row["kind"] == "category"} == {
        "Sea",
        "Ships",
        AWKWARD,
        archive.markup,
    }
    terms = {row["name"]: row["category_path"] for row in rows if row["kind"] == "term"}
    assert terms["ferry"] == "Sea > Ships" and "'=1+1" in terms
    assert all((archive.site / row["url"]).is_file() for row in rows)


def test_graphml(archive, exported):
    graph = ElementTree.fromstring(exported("graphml").encode()).find("{*}graph")
    labels = {node.get("id"): node.findtext("{*}data[@key='label']") for node in graph.findall("{*}node")}
    edges = {(e.get("source"), e.get("target")): e.findtext("{*}data") for e in graph.findall("{*}edge")}
    assert labels["odd"] == archive.markup and labels["weather"] == AWKWARD.removesuffix("\x01")
    assert edges.pop(("ships", "weather")) == "see also"
    assert set(edges) == {("root", "sea"), ("root", "odd"), ("sea", "ships"), ("sea", "weather")}


def test_podcast_chapters(exported):
    document = json.loads(exported("chapters", "--recording", "harbour", "--base-url", BASE))
    first = {"startTime": 5, "endTime": 15, "title": "Ships", "url": f"{BASE}categories/ships.html"}
    assert (document["version"], document["chapters"][0], len(document["chapters"])) == ("1.2.0", first, 2)


def test_webvtt_chapters_go_beside_the_site_and_do_not_overlap(archive, exported, tmp_path):
    entry = archive.taxonomy.entries["harbour"]
    entry.duration = 4000.0
    entry.chapters = [Chapter("ships", 0, 2, 0.0, 3700.0), Chapter("weather", 2, 3, 3659.9996, None)]
    exported("webvtt")
    files = {path.name: path for path in (tmp_path / "site-chapters").glob("[!.]*")}
    assert set(files) == {"harbour.chapters.vtt", "markup.chapters.vtt"}
    cues = [(cue.start, cue.end, cue.text) for cue in webvtt.read(files["harbour.chapters.vtt"])]
    assert cues == [
        ("00:00:00.000", "01:01:00.000", "Ships"),
        ("01:01:00.000", "01:06:40.000", AWKWARD.replace("\n", " ")),
    ]
    assert webvtt.read(files["markup.chapters.vtt"])[0].text == archive.markup


def test_a_chapter_has_its_storys_title(archive, exported):
    archive.taxonomy.entries["harbour"].chapters[0].title = "Tugboats\nand pilots"
    document = json.loads(exported("chapters", "--recording", "harbour"))
    assert document["chapters"][0]["title"] == "Tugboats and pilots"


def test_ohms(archive, exported):
    entry = archive.taxonomy.entries["harbour"]
    entry.media_url, entry.duration, entry.rights = "https://youtu.be/abc_DEF-123", 3725.0, "CC BY"
    entry.chapters[0] = Chapter(
        "ships", 1, 2, 5.9, 15.0, archive.markup, ["tug;boat", "pilot"], "Ahoy.", AWKWARD
    )
    root = ElementTree.fromstring(exported("ohms", "--recording", "harbour"))
    namespace = "{https://www.weareavp.com/nunncenter/ohms}"

    def fields(element):
        return {child.tag.removeprefix(namespace): child.text for child in element}

    (record,) = root
    assert root.tag == f"{namespace}ROOT"
    assert 0 <= int(record.get("id")) < 2**31 and record.get("dt") == record[1].get("value") == "2020-02-03"
    in_schema_order = "version date title accession duration file_name media_url mediafile index rights"
    assert list(fields(record)) == in_schema_order.split()
    assert fields(record)["duration"] == "01:02:05"
    assert fields(record.find(f"{namespace}mediafile")) == {"host": "YouTube", "clip_format": "video"}
    assert list(fields(record.find(f"{namespace}index")[0]).items()) == [
        ("time", "5"),
        ("title", archive.markup),
        ("partial_transcript", "Ahoy."),
        ("synopsis", AWKWARD.replace("\x01", "")),
        ("keywords", "tug,boat;pilot"),
        ("subjects", "Ships"),
    ]


def test_links_lead_to_the_sites_own_address_unless_another_is_given(archive, capsys):
    site = archive.publish(url="https://radio.example/")
    for given, expected in (
        (None, "https://radio.example/"),
        ("https://other.example", "https://other.example/"),
    ):
        export(site, "skos", base_url=given)
        assert f"<{expected}categories/" in capsys.readouterr().out


def test_errors_name_their_cause(archive):
    for entry in archive.taxonomy.entries.values():
        entry.chapters = []
    site = archive.publish()
    with pytest.raises(ConfigError, match="skos, csv"):
        export(site, "pdf")
    with pytest.raises(ConfigError, match="https://"):
        export(site, "skos", base_url="example.org")
    with pytest.raises(InputError, match="no timed chapters"):
        export(site, "chapters")
    with pytest.raises(InputError, match="'absent'"):
        export(site, "webvtt", recording="absent")


def test_an_export_does_not_wait_for_numpy(archive):
    program = "import sys, taxogen; taxogen.export(sys.argv[1], 'csv'); sys.exit('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", program, archive.publish()], capture_output=True, check=True)
    assert b"Harbour" in done.stdout
