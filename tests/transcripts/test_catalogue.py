import pytest
from msgspec.structs import replace

from taxogen.config.settings import CatalogueSettings
from taxogen.transcripts.catalogue.dates import iso_date
from taxogen.transcripts.catalogue.describe import describe
from taxogen.transcripts.catalogue.urls import public_url
from taxogen.transcripts.folder import scan
from taxogen.transcripts.model import Details, Header

VIDEO = "https://www.youtube.com/watch?v=abc"
FEED = """<?xml version="1.0"?><rss xmlns:p="urn:p" xmlns:itunes="urn:i"><channel>{}
<item><title>Tides & ferries</title><pubDate>Fri, 03 May 2024 09:00:00 EST</pubDate>
  <link>https://example.org/1</link><enclosure url="https://example.org/ep%201.mp3?utm_source=rss"/></item>
<item><title><![CDATA[Fog: why?]]></title><enclosure url="https://example.org/x.mp3?token=1"/></item>
<item><title>Third</title><p:transcript url="https://example.org/t/c.vtt"/></item>
</channel></rss>"""


@pytest.fixture
def described(folder):
    def run(ids, files, **settings):
        return describe(
            scan(folder({f"{id}.txt": "Low tide." for id in ids} | files)),
            dict.fromkeys(ids, Header()),
            CatalogueSettings(**settings),
        )

    return run


def test_info_json_gives_only_named_fields(described):
    info = {"title": "Tides", "upload_date": "20240503", "webpage_url": VIDEO, "url": "https://example.org/s"}
    files = {"a.info.json": info, "b.info.json": info | {"_type": "playlist"}, "c.info.json": "{"}
    details, [notice] = described(["a", "b", "c"], files)
    assert details["a"] == Details("Tides", "2024-05-03", media_url=VIDEO, link=VIDEO)
    assert details["b"] == Details("B")
    assert notice.file == "c.info.json" and not notice.skipped


def test_feed_items_are_found_by_file_title_or_transcript(described):
    details, _ = described(["ep 1", "Fog - Why", "c"], {"feed.xml": FEED.format("")})
    assert details == {
        "ep 1": Details(
            "Tides & ferries", "2024-05-03", None, "https://example.org/ep%201.mp3", "https://example.org/1"
        ),
        "Fog - Why": Details("Fog: why?"),
        "c": Details("Third"),
    }


@pytest.mark.parametrize(
    "channel, item, is_blocked",
    [
        ("<itunes:block>Yes</itunes:block>", "", True),
        ('<p:block id="google">no</p:block><itunes:block>Yes</itunes:block>', "", True),
        ('<p:block id="google">no</p:block><p:block> yes </p:block>', "", True),
        ("", "<itunes:block>Yes</itunes:block>", True),
        ('<p:block id="google">yes</p:block>', "", False),
        ("<itunes:block>No</itunes:block>", "", False),
    ],
)
def test_a_blocked_feed_or_item_gives_no_addresses(described, channel, item, is_blocked):
    feed = FEED.format(channel).replace("<item>", "<item>" + item, 1)
    details, notices = described(["ep 1"], {"show.rss": feed})
    assert (details == {"ep 1": Details("Tides & ferries", "2024-05-03")}) == is_blocked
    assert ["blocks 1 episode" in notice.reason for notice in notices] == [True] * is_blocked


KEY = "9f8e7d6c5b4a3f2e1d0c"


@pytest.mark.parametrize(
    "title, own, path, is_published",
    [
        ("Tides", f"feeds/{KEY}.rss", f"{KEY}/a.mp3", False),
        ("Tides", "feed?auth=12", f"{KEY}/a.mp3", False),
        ("Tides", "private/0a1b2c3d-1111-2222-3333-444455556666.rss", f"{KEY}/a.mp3", False),
        ("Tides (private feed for Ann)", "feed", f"{KEY}/a.mp3", False),
        ("Tides", "feed", f"members/{KEY}/a.mp3", False),
        ("Private lives", "feed", f"{KEY}/a.mp3", True),
        ("Tides", "feeds/1a2b3c4d5e6f7a8b", f"{KEY}/a.mp3", True),
        ("Tides", f"public/{KEY}", f"{KEY}/a.mp3", True),
        ("Tides", "tidesandferries2024/feed", "tidesandferries2024/members/a.mp3", True),
    ],
)
def test_a_subscribers_key_in_a_path_is_not_published(described, title, own, path, is_published):
    feed = (
        f'<rss xmlns:a="urn:a"><channel><title>{title}</title><link>https://example.org</link>'
        f'<a:link rel="self" href="https://example.org/{own}"/>'
        f'<item><title>A</title><enclosure url="https://example.org/{path}"/></item></channel></rss>'
    )
    details, notices = described(["a"], {"feed.xml": feed})
    assert (path in repr(details)) == is_published == (not notices)


def test_media_of_the_same_name(described):
    media = dict.fromkeys(["a.wav", "a.MP3", "b.m4a", "audio/c.ogg", "x/d.mp3"], b"")
    details, _ = described(["a", "b.m4a", "text/c", "x/d", "y/d"], media)
    files = {id: found.media_file for id, found in details.items() if found.media_file}
    assert files == {"a": "a.MP3", "b.m4a": "b.m4a", "text/c": "audio/c.ogg", "x/d": "x/d.mp3"}


def test_metadata_table(described):
    table = (
        "Our interviews\n\nFile name;TITLE;Date;Audio;Phone\n"
        "a.txt;Tides;01/02/2024;sound\\one.mp3;555\nB;Fog;25/02/2024;../outside.mp3;555\ngone;Lost;;;\n"
    )
    files = {"Metadata.csv": table.encode("utf-16"), "sound/one.mp3": b"", "a.info.json": {"title": "Old"}}
    details, notices = described(["a", "b"], files)
    assert details == {
        "a": Details("Tides", "2024-02-01", "sound/one.mp3"),
        "b": Details("Fog", "2024-02-25"),
    }
    assert len(notices) == 2


def test_an_ambiguous_date_is_reported(described):
    details, [notice] = described(["a"], {"metadata.csv": "id,title,date\na,Tides,01/02/2024\n"})
    assert details["a"].date is None and "ambiguous" in notice.reason and "01/02/2024" in notice.reason


@pytest.mark.parametrize(
    "text",
    ["2024-05-03T23:00:00Z", "2024/5/3", "3 May 2024", "May 3rd, 2024", "3.5.2024", "2024年5月3日", "45415"],
)
def test_date_spellings(text):
    assert iso_date(text) == "2024-05-03"


def test_partial_dates_are_not_completed():
    assert [iso_date(text) for text in ["1987", "May 1987", "3 May", "soon", ""]] == [
        "1987",
        "1987-05",
        *[None] * 3,
    ]


@pytest.mark.parametrize(
    "address",
    [
        "javascript:alert(1)",
        "file:///talks/a.mp3",
        "https://ann:pw@example.org/a.mp3",
        "https://example.org/a.mp3?X-Amz-Signature=1",
        "https://example.org/a.mp3?sv=1&sig=2",
        "https://example.org/play/expire/1/ip/192.0.2.1/a.mp3",
        "https://[",
    ],
)
def test_addresses_that_are_never_published(address):
    assert public_url(address) is None


@pytest.mark.parametrize(
    "text, date",
    [
        ("25-Mar-70", "1970-03-25"),
        ("3/25/68", "1968-03-25"),
        ("25-Mar-12", "2012-03-25"),
        ("4. Mai 1998", "1998-05-04"),
        ("4 de mayo de 1998", "1998-05-04"),
        ("1er août 1998", "1998-08-01"),
        ("[ca. 1975?]", "1975"),
        ("1975-06-00", "1975-06"),
        ("1975-1976", "1975"),
        ("1975-06-03; 1975-06-10", "1975-06-03"),
        ("3 June 1975 and 10 June 1975", "1975-06-03"),
        ("12", None),
    ],
)
def test_a_cataloguers_dates(text, date):
    assert iso_date(text) == date


@pytest.mark.parametrize(
    "address, public",
    [
        ("get.php?show=12&track=7&utm_source=rss", "get.php?show=12&track=7"),
        ("viewer.html?cachefile=Lee2.xml", "viewer.html?cachefile=Lee2.xml"),
        ("a.mp3?listener=12&x=7", "a.mp3"),
        ("episodes/7?r=9f8e7d6c5b4a&user=12", "episodes/7"),
        ("get.php?show=12&r=9f8e7d6c5b4a", None),
    ],
)
def test_parameters_that_name_the_item_stay(address, public):
    assert public_url(f"https://example.org/{address}") == (public and f"https://example.org/{public}")


def test_only_known_fields_and_those_that_the_owner_names(described):
    table = (
        "objectid,dc.title,Abstract,Interviewee(s),Interviewer,Collection,Location,Rights,Subject,Job,Phone,"
        "object_location\n"
        'a,Tides,<p>Boats &amp; nets</p>,"Lee, Ann","Bo Diaz, Cy Fox (cy@example.org)",Coast,'
        "Saltby; 12 Quay St,CC BY,boats; nets,Pilot,5550123,https://example.org/a.mp3\n"
    )
    known = Details(
        "Tides",
        media_url="https://example.org/a.mp3",
        description="Boats & nets",
        people=("Lee, Ann", "Bo Diaz", "Cy Fox"),
        series="Coast",
        places=("Saltby",),
        rights="CC BY",
        subjects=("boats", "nets"),
    )
    assert described(["a"], {"metadata.csv": table}) == ({"a": known}, [])
    details, [notice] = described(["a"], {"metadata.csv": table}, publish=("job", "Age"), omit=("people",))
    assert details["a"] == replace(known, people=(), fields={"job": "Pilot"}) and "'Age'" in notice.reason


@pytest.mark.parametrize(
    "table",
    [
        "id,name,title\n901,lee.txt,Tides\n902,7.txt,Fog\n",
        "id,title,Typed copy\n7,Tides,C:\\typed\\lee.docx\n8,Fog,C:\\typed\\7.docx\n",
        "title,where\nTides,https://example.org/lee.mp3?x=1\nFog,https://example.org/007.mp3\n",
        "name,file,audio\nTides,lee,\nFog,,7.mp3\n",
    ],
)
def test_the_key_column_is_the_one_that_matches(described, table):
    details, _ = described(["lee", "7"], {"metadata.csv": table})
    assert (details["lee"].title, details["7"].title) == ("Tides", "Fog")


def test_a_table_that_matches_nothing_is_reported(described):
    details, [notice] = described(["1"], {"metadata.csv": "id,title,tapes\nx,Tides,1\ny,Fog,1\n"})
    assert details["1"].title == "1" and "none of its columns" in notice.reason


@pytest.mark.parametrize("row", ["season1/01.txt", "private/01.txt"])
def test_a_row_does_not_go_to_a_namesake(described, row):
    files = {"private/01.txt": "Secret.", "taxogen.toml": 'exclude = "private"'}
    details, _ = described(["season2/01"], files | {"metadata.csv": f"file,title\n{row},Wrong\n"})
    assert details["season2/01"].title == "Season 2 / 01"


@pytest.mark.parametrize(
    "titles",
    [
        {"season2/01": "Second"},
        {"season1/01": "First", "Season 2/Episode 1": "Second"},
        {"S01E01": "First", "S02E01 Fog": "Second"},
        {"01": "01"},
    ],
)
def test_seasons_are_kept_apart(described, titles):
    items = (
        f"<item><title>{title}</title><season>{season}</season><episode>1</episode>"
        f'<enclosure url="https://example.org/{season}/01.mp3"/></item>'
        for season, title in [(2, "Second"), (1, "First")]
    )
    details, _ = described(list(titles), {"feed.xml": f"<rss><channel>{''.join(items)}</channel></rss>"})
    assert {id: known.title for id, known in details.items()} == titles


def test_a_feeds_other_fields(described):
    feed = """<rss xmlns:i="urn:i"><channel><title>Coast</title><copyright>CC BY</copyright>
    <i:author>Ann Lee</i:author><i:owner><i:email>ann@example.org</i:email></i:owner>
    <item><title>Tides</title><category>Boats</category><description><![CDATA[<p>On <b>nets</b>. Join at
    https://example.org/j?token=1</p><p>00:00 Nets<br>01:30 Fog<br>(1:02:00) - Ferries</p>]]></description>
    </item>
    <item><title>Fog</title><i:person>Bo Diaz</i:person><i:chapters><i:chapter start="0:05" title="Horns"/>
    </i:chapters></item></channel></rss>"""
    details, _ = described(["20240503-Tides", "Fog"], {"feed.xml": feed})
    tides, fog = details.values()
    assert (tides.description, tides.series, tides.rights) == ("On nets. Join at", "Coast", "CC BY")
    assert (tides.people, fog.people, tides.subjects) == (("Ann Lee",), ("Bo Diaz",), ("Boats",))
    assert [(e.start, e.title) for e in tides.index] == [(0, "Nets"), (90, "Fog"), (3720, "Ferries")]
    assert [(e.start, e.title) for e in fog.index] == [(5, "Horns")]


@pytest.mark.parametrize(
    "id, title, date",
    [
        ("2024/05/2024_05_03_Storm__The_town_s_piers_shut", "Storm: The town's piers shut", "2024-05-03"),
        ("20240503 Pier__not_safe__says_mayor", "Pier ‘not safe’ says mayor", "2024-05-03"),
        ("2024/05/03/the-long-night-at-sea", "The long night at sea", "2024-05-03"),
        ("2024/05/tides", "Tides", "2024-05"),
        ("Ann Lee, 4 May 1998", "Ann Lee, 4 May 1998", "1998-05-04"),
        ("25.03.1970 lee_ann_2", "Lee Ann 2", "1970-03-25"),
        ("01-02-2024 Fog", "01-02-2024 Fog", None),
        ("The flood of 1953", "The flood of 1953", None),
        ("ann-lee/transcript", "Ann Lee", None),
        ("Why fog？ [dQw4w9WgXcA]", "Why fog?", None),
        ("r0cbad8de", "r0cbad8de", None),
    ],
)
def test_titles_and_dates_from_names(described, id, title, date):
    assert described([id], {})[0] == {id: Details(title, date)}


def test_serial_numbers_are_no_dates(described):
    details, _ = described(["1988/a", "3576/b", "19870412", "55123987"], {})
    assert [known.date for known in details.values()] == [None] * 4


def test_namesakes_get_different_titles(described):
    details, _ = described(["2024-05-03 Council", "2024-06-07 Council", "lee/part1", "fox/part1"], {})
    titles = ["Council, 2024-05-03", "Council, 2024-06-07", "Fox / Part 1", "Lee / Part 1"]
    assert [known.title for known in details.values()] == titles


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.info.json", '{"title": "Tides", "tags": ["boats"], "webpage_u'),
        ("feed.xml", "<rss><channel><item><title>a</title></item><item><ti"),
        ("a.chapters.json", "Nets, then fog"),
    ],
)
def test_a_damaged_sidecar_is_reported(described, name, content):
    _, [notice] = described(["a"], {name: content})
    assert notice.file == name


def test_feed_items_are_found_by_date_or_by_folder(described):
    feed = FEED.format("").replace("t/c.vtt", "t/c/transcript.vtt")
    details, _ = described(["2024_05_03", "c/transcript", "d/transcript"], {"feed.xml": feed})
    assert [known.title for known in details.values()] == ["Tides & ferries", "Third", "D"]


def test_a_row_inherits_from_its_parent(described):
    table = (
        "objectid,parentid,title,narrator,interviewer,date\nlee,,Ann,Ann Lee,,1883\na,lee,Tides,,Bo Diaz,\n"
    )
    assert described(["a"], {"metadata.csv": table}) == (
        {"a": Details("Tides", people=("Ann Lee", "Bo Diaz"))},
        [],
    )


@pytest.mark.parametrize("name", ["rss", "show.atom", "show.rss"])
def test_a_feed_is_used_under_the_name_that_it_was_saved_with(described, name):
    details, notices = described(["c"], {name: FEED.format("")})
    assert details == {"c": Details("Third")} and not notices


def test_a_feed_that_is_of_no_use_is_reported(kept):
    _, notices = kept({"z.txt": "Low tide.", "feed.xml": FEED.format(""), "feed.php": FEED.format("")})
    assert "describes none" in notices["feed.xml"]["reason"]
    assert "name it feed.xml" in notices["feed.php"]["reason"]


@pytest.mark.parametrize(
    "ids, titles",
    [
        (
            ["25.01.2021-aB3_x-9QzTw.webm", "Fog at sea-Zk2mPq7LxyA", "Nets-0bCdEfGhIj4.mp4"],
            ["2021-01-25", "Fog at sea", "Nets"],
        ),
        (
            ["a-Mathematics", "b-Electronics", "c-AnnMcAdams8"],
            ["a Mathematics", "b Electronics", "c AnnMcAdams8"],
        ),
        (
            ["a-JamesDavies", "b-DavidHughes", "c-LauraBrooks"],
            ["a JamesDavies", "b DavidHughes", "c LauraBrooks"],
        ),
    ],
)
def test_a_videos_id_is_no_part_of_its_title(described, ids, titles):
    assert [known.title for known in described(ids, {})[0].values()] == titles
