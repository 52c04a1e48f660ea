"""Lists are whole and in order, and every count is the length of the list that it leads to."""

import random
import re
from collections import Counter
from urllib.parse import parse_qs, urlsplit

import pytest
from bs4 import BeautifulSoup

from taxogen.publish.pages import alphabet, categories, paging
from taxogen.publish.pages.over_time import Calendar
from taxogen.taxonomy.model import Category, Chapter, Entry, Evidence, Moment

COUNT = re.compile(r"([\d,]+)\s(recording|stor|term)(?:s|y|ies)?\b")
LISTS = {"recording": "#recordings .items > li", "stor": "#stories .items > li", "term": "#terms .term"}


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def texts(path, selector):
    return [" ".join(tag.text.split()) for tag in read(path).select(selector)]


@pytest.fixture
def large(archive, monkeypatch):
    """An archive with stories, subjects and a catalogue, on pages so short that most lists need several."""
    for module in categories, paging:
        monkeypatch.setattr(module, "PER_PAGE", 20)
    monkeypatch.setattr(alphabet, "_NAMES_PER_PAGE", 20)
    chance, ships = random.Random(0), archive.category("ships")
    ships.children = [Category(f"hull-{number}", f"Hull {number}") for number in range(22)]
    ships.terms += [f"knot {number}" for number in range(45)]
    archive.taxonomy.root.terms = ["stray"]
    homes = [archive.taxonomy.root, ships, archive.category("weather"), *ships.children[:4]]
    for number in range(60):
        subjects = [category.id for category in chance.sample(homes[1:], chance.randrange(3))]
        archive.add(
            f"log-{number}",
            ["Calm."] * 3,
            chance.choice(homes),
            date=f"{chance.choice([1998, 1999])}-{chance.randint(1, 12):02}",
            chapters=[Chapter(chance.choice(homes).id, at, 1, score=chance.random()) for at in range(3)],
            subjects=subjects,
            evidence=[Evidence(0.9 - 0.1 * rank, 1, 5.0) for rank in range(len(subjects))],
            mixed=chance.random() < 0.5,
            people=["Ada Quay", f"Guest {number % 25}"],
            series=chance.choice(["Tides", "TIDES", None]),
            places=chance.sample(["Oban", "Åre", "a/b#?"], 2),
        )
    archive.publish(shards=archive.shards(100))
    return archive


def whole_list(pages, path, selector):
    """What a visitor gets to from this page, by the list's link to the whole of it and then by the pager."""
    page = pages[path]
    onward = page.select_one(f"{selector.split()[0]} .whole a")
    if onward:
        return whole_list(pages, (path.parent / onward["href"]).resolve(), selector)
    found, following = page.select(selector), page.select_one("[rel=next]")
    if following and (selector == ".headings h3" or not page.select(".headings")):
        found += whole_list(pages, (path.parent / following["href"]).resolve(), selector)
    return found


def test_every_count_is_the_length_of_its_list(large, crawl):
    pages, checked = crawl(large.site), Counter()
    assert set(large.site.rglob("*.html")) - set(pages) == {large.site / "categories/old.html"}
    for path, page in pages.items():
        for text in page.main.find_all(string=COUNT):
            count, kind = COUNT.search(text).groups()
            heading = text.find_parent("ul", "headings") and text.find_parent("li").a
            link = heading or text.find_parent("a") or page.select_one(".pager a:not([rel])") or {"href": ""}
            address = urlsplit(link["href"]).path
            listed = whole_list(pages, (path.parent / address).resolve() if address else path, LISTS[kind])
            assert len(listed) == len({str(item) for item in listed}) == int(count), (path, text)
            checked[kind] += 1
    assert min(checked[kind] for kind in LISTS) > 5


def test_a_category_lists_all_that_is_in_or_below_it(large, crawl):
    pages, entries = crawl(large.site), large.taxonomy.entries

    def links(category, selector):
        items = whole_list(pages, large.site / f"categories/{category}.html", selector)
        return [item.a["href"].removeprefix("../recordings/") for item in items]

    for name in "sea", "ships", "weather", "hull-0":
        below = list(large.category(name).walk())
        ids = {category.id for category in below}
        stories = {
            f"{r}.html#s{c.segment}": c for r, e in entries.items() for c in e.chapters if c.category in ids
        }
        listed = links(name, LISTS["stor"])
        assert sorted(listed) == sorted(stories)
        assert [stories[link].score for link in listed] == sorted(
            (c.score for c in stories.values()), reverse=True
        )
        filed = {recording for category in below for recording in category.recordings}
        about = {recording for recording, entry in entries.items() if ids & set(entry.subjects)}
        assert sorted(link.partition(".")[0] for link in links(name, LISTS["recording"])) == sorted(
            filed | about
        )
    assert len(links("ships", ".headings h3")) == 22
    index = [name.text for path in large.site.glob("a-z*") for name in pages[path].select(".names a")]
    assert {"stray", *large.category("ships").terms} <= set(index)


def test_recordings_that_are_mainly_about_a_category_lead_and_others_open_at_their_moment(archive):
    ships, odd = archive.category("ships"), archive.category("odd")
    archive.add("aside", ["A.", "B."], odd, subjects=["ships"], evidence=[Evidence(0.2, 1, 5.0)])
    archive.add("bulletin", ["A.", "B."], ships, subjects=["ships"], evidence=[Evidence(0.9, 1)], mixed=True)
    links = read(archive.publish() / "categories/ships.html").select("#recordings .title")
    assert [link["href"].split("/")[-1] for link in links] == [
        "harbour.html",
        "bulletin.html#s1",
        "aside.html#s1",
    ]


def test_a_story_has_its_title_sentence_length_recording_and_a_play_button(archive):
    story = archive.taxonomy.entries["harbour"].chapters[0]
    story.title, story.sentence = "A late ferry", "The night ferry left late."
    page = archive.publish() / "categories/ships.html"
    assert texts(page, "#stories li") == [
        "A late ferry The night ferry left late. 0:05 10 s 3 Feb 2020 Harbour"
    ]
    assert read(page).select_one("#stories .play")["href"] == "../recordings/harbour.html#s1"
    assert texts(page, "main h2")[:2] == ["Stories", "Recordings"] and texts(page, "main h2")[-1] == "Terms"


def test_recordings_that_are_one_story_each_are_listed_once(archive):
    archive.taxonomy.entries["markup"].chapters[0].sentence = "All of it."
    page = archive.publish() / "categories/odd.html"
    assert texts(page, "#stories") == [] and texts(page, "#recordings blockquote") == ["All of it."]
    assert texts(page, "li:has(blockquote) .title") == [archive.markup]

    entry = archive.taxonomy.entries["markup"]
    entry.title, entry.chapters[0].title = "tape-07", "Oddities"
    archive.publish()
    assert texts(page, ".items li:has(blockquote) a") == ["Oddities", "tape-07"]
    assert texts(archive.site / "recordings.html", ".summary") == ["Oddities"]


def test_no_quotation_is_shown_twice(archive):
    ships, told = archive.category("ships"), "The night ferry left late."
    archive.taxonomy.entries["harbour"].chapters[0].sentence = told
    archive.add(
        "repeat", [told] * 2, ships, chapters=[Chapter("ships", at, 1, sentence=told) for at in (0, 1)]
    )
    met = " met a tugboat off the breakwater at dawn."
    ships.moments += [
        Moment("ferry", "harbour", 3, "No ", "ferry", " today."),
        Moment("ferry", "harbour", 4, "A ", "ferry", met),
        Moment("tugboat", "harbour", 4, "…met a ", "tugboat", " off the breakwater at dawn. Then…"),
        Moment("tugboat", "repeat", 1, "", "No ferry", " today."),
    ]
    assert texts(archive.publish() / "categories/ships.html", "blockquote") == [
        told,
        "No ferry today.",
        "…met a tugboat off the breakwater at dawn. Then…",
    ]


def test_a_term_leads_to_the_search_for_it(archive):
    archive.category("ships").terms = ["R&D", "night ferry"]
    links = read(archive.publish() / "categories/ships.html").select(".term > div > a")
    assert [parse_qs(urlsplit(link["href"]).query)["q"] for link in links] == [["r&d"], ["night-ferry"]]


def test_the_front_page_has_no_stray_terms_and_puts_the_leftovers_last(archive):
    root = archive.taxonomy.root
    root.terms, archive.category("odd").id = ["stray"], "s-other"
    site = archive.publish()
    assert texts(site / "index.html", "h3") == ["Sea", archive.markup]
    assert texts(site / "index.terms.html", "h3") == ["stray"]


def test_browsing_offers_what_the_catalogue_has(archive):
    def menu():
        return texts(archive.publish() / "index.html", ".masthead nav a")

    for entry in archive.taxonomy.entries.values():
        entry.date, entry.series = None, "The only series"
    assert menu() == ["Directory", "Recordings", "Map", "A–Z"]
    entries = archive.taxonomy.entries
    entries["harbour"].people, entries["video"].people = ["Ada Quay", "Émile"], ["Ada Quay", "Zed"]
    entries["remote"].people, entries["remote"].date = ["ada  QUAY"], "1999"
    assert menu() == ["Directory", "Recordings", "People", "Years", "Map", "A–Z"]
    people = texts(archive.site / "people.html", ".names li")
    assert people == ["Ada Quay 3 recordings", "Émile 1 recording", "Zed 1 recording"]
    assert texts(archive.site / "years/1999.html", ".title") == ["Remote"]
    assert "Ada Quay" not in (archive.site / "a-z.html").read_text("utf-8")


def test_a_person_who_has_gone_leaves_no_name_behind(archive, contents):
    archive.taxonomy.entries["harbour"].people = ["quayside"]
    [page] = archive.publish().glob("people/*")
    archive.taxonomy.entries["harbour"].people = []
    files = contents(archive.publish())
    assert [name for name, content in files.items() if "quayside" in name or b"quayside" in content] == []
    assert "no longer" in page.read_text("utf-8")


def test_the_pages_of_a_list_that_has_shrunk_lead_to_its_category(large):
    for entry in large.taxonomy.entries.values():
        entry.chapters = []
    large.publish(shards=large.shards(100))
    for name in "sea.stories", "sea.stories.2":
        assert read(large.site / f"categories/{name}.html").h1.a["href"] == "../categories/sea.html"


@pytest.mark.parametrize(
    ("dates", "bars"),
    [
        ("2024-02-28 2024-03-01T09:00 2024-03-01", {("2024-02-28",) * 2: 1, ("2024-03-01",) * 2: 2}),
        (
            "2024-01-03 2024-01-07 2024-03-05",
            {("2024-01-03", "2024-01-07"): 2, ("2024-03-04", "2024-03-05"): 1},
        ),
        ("2020-02-09 2020-03 2024-12-31 2022", {("2020-02", "2020-03"): 2, ("2024-10", "2024-12"): 1}),
        ("1971 1972 1972-05-01", {("1971", "1971"): 1, ("1972", "1972"): 2}),
        ("1903 1909 2020", {("1903", "1904"): 1, ("1905", "1909"): 1, ("2020", "2020"): 1}),
        ("2024-03-01 2024-03-01", None),
        ("", None),
    ],
)
def test_the_periods_suit_the_archives_dates(dates, bars):
    entries = {str(at): Entry("", date) for at, date in enumerate([*dates.split(), None])}
    chart = Calendar(entries).chart(entries)
    assert (chart and {(first, last): count for _, count, first, last in chart.bars}) == bars


def test_charts_are_plain_svg_that_counts_the_dated_recordings(large):
    entries, page = large.taxonomy.entries, large.site / "categories/hull-0.html"
    listed = {*large.category("hull-0").recordings, *(r for r in entries if "hull-0" in entries[r].subjects)}
    bars = [text.split(": ") for text in texts(page, "svg rect")]
    assert {year: int(count) for year, count in bars} == Counter(entries[r].date[:4] for r in listed)
    assert texts(large.site / "index.html", ".trends li:has(path)") == ["Sea"]
