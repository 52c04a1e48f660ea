"""Small archives, built without the pipeline, to publish."""

import wave
from threading import Thread
from urllib.parse import unquote, urlsplit

import msgspec
import pytest
from bs4 import BeautifulSoup
from xxhash import xxh3_64_hexdigest

from taxogen.corpus.shard import write_shard
from taxogen.publish.serve import make_server
from taxogen.publish.site import publish
from taxogen.taxonomy.model import Category, Chapter, Entry, Moment, Taxonomy
from taxogen.transcripts.model import Recording, Segment

MARKUP = "<img src=x onerror=\"alert('x')\"></script><b id=injected>&amp; {{ 7*7 }}"
ODD_IDS = ["Talk", "talk", "a b#1?.x", "2019/été", "../up", "新聞/一", "con", "talk.2", "x" * 300]


def timed(*texts, speaker=None):
    return [Segment(5.0 * at, 5.0 * at + 5, speaker, text) for at, text in enumerate(texts)]


class Archive:
    """A taxonomy and its recordings. Change either, then publish."""

    markup = MARKUP
    odd_ids = ODD_IDS

    def __init__(self, folder):
        self.folder, self.site, self.cache = folder / "archive", folder / "site", folder / "cache"
        self.folder.mkdir(parents=True)
        self.cache.mkdir()
        with wave.open(str(self.folder / "harbour.wav"), "wb") as audio:
            audio.setparams((1, 1, 8000, 0, "NONE", ""))
            audio.writeframes(b"\x80" * 8000 * 30)
        self.recordings = {}
        self.taxonomy = Taxonomy(root=Category("root", "Coast radio"), redirects={"old": "ships"})
        ships = Category("ships", "Ships", terms=["ferry", "tugboat"], see_also=["weather"])
        ships.moments = [Moment("ferry", "harbour", 2, "The night ", "ferry", " left late.", 10.0, "Host")]
        weather = Category("weather", "Weather", terms=["storm"])
        weather.moments = [Moment("storm", "video", 1, "", "Fog", " on film.", 5.0)]
        odd = Category("odd", MARKUP, terms=[MARKUP, "=1+1"])
        odd.moments = [Moment(MARKUP, "markup", 0, MARKUP, MARKUP, MARKUP, 0.0, MARKUP)]
        self.taxonomy.root.children = [Category("sea", "Sea", children=[ships, weather]), odd]
        harbour = timed(
            "Good morning.",
            "Here is the news from the café.",
            "The night ferry left late.",
            "A storm closed the outer",
            "breakwater to tugboats.",
            speaker="Host",
        )
        chapters = [Chapter("ships", 1, 2, 5.0, 15.0), Chapter("weather", 3, 2, 15.0, 25.0)]
        self.add("harbour", harbour, ships, date="2020-02-03", media_file="harbour.wav", chapters=chapters)
        self.add("video", timed("Hello.", "Fog on film."), weather, media_url="https://youtu.be/abc_DEF-123")
        self.add("remote", timed("Hello.", "Rain by wire."), weather, media_url="https://media.invalid/a.mp3")
        self.add("untimed", [Segment(None, None, None, "臺灣的颱風季節 and C++ too")], weather)
        script = "javascript:alert(1)"
        chapters = [Chapter("odd", 0, 1, 0.0, 5.0)]
        self.add(
            "markup", timed(MARKUP, speaker=MARKUP), odd, media_url=script, link=script, chapters=chapters
        )
        self.taxonomy.entries["markup"].title = MARKUP
        for number, recording in enumerate(ODD_IDS):
            self.add(recording, timed(f"Oddity number{number}."), odd)

    def category(self, id_):
        return next(category for category in self.taxonomy.root.walk() if category.id == id_)

    def add(self, recording, segments, home, **details):
        if isinstance(segments[0], str):
            segments = timed(*segments)
        self.recordings[recording] = Recording(recording, segments)
        self.taxonomy.entries[recording] = Entry(recording.title(), duration=segments[-1].end, **details)
        home.recordings.append(recording)

    def shards(self, size=4):
        recordings = list(self.recordings.values())
        groups = [recordings[at : at + size] for at in range(0, len(recordings), size)]
        return [write_shard(self.cache / xxh3_64_hexdigest(msgspec.msgpack.encode(g)), g) for g in groups]

    def publish(self, site=None, url="", **options):
        self.taxonomy.url = url
        options.setdefault("shards", self.shards())
        publish(self.taxonomy, site or self.site, folder=self.folder, **options)
        return site or self.site


def follow_links(site):
    """Follow every link from the front page, checking each; return the pages reached."""
    pages, queue, anchors = {}, [site / "index.html"], []
    while queue:
        path = queue.pop()
        if path in pages:
            continue
        pages[path] = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for tag in pages[path].select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag["src"])
            if url.scheme:
                assert url.scheme == "https" and tag.name in {"a", "audio", "video", "link"}
                assert tag.name != "link" or tag["rel"] == ["canonical"]
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert not url.path.startswith("/") and target.is_file() and target.is_relative_to(site), (
                path,
                tag,
            )
            if tag.name == "a" and not tag.has_attr("download"):
                assert target.suffix == ".html"
                queue.append(target)
                anchors += [(target, url.fragment)] if url.fragment else []
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    assert [(target, anchor) for target, anchor in anchors if anchor not in ids[target]] == []
    return pages


@pytest.fixture
def crawl():
    return follow_links


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path)


@pytest.fixture
def contents():
    """Reads every file under a folder."""
    return lambda top: {p.relative_to(top).as_posix(): p.read_bytes() for p in top.rglob("*") if p.is_file()}


@pytest.fixture
def served(archive):
    """The address of the archive's site, on a server of its own."""
    with make_server(archive.publish(), 0) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield "http://{}:{}/".format(*server.server_address)
        server.shutdown()
