"""The site's search in real browsers."""

import webbrowser
from pathlib import Path

import pytest
from playwright.sync_api import expect

from taxogen.cli import main
from taxogen.publish.addresses import search_page
from taxogen.publish.index import volumes
from taxogen.transcripts.model import GAP

SAMPLE = Path(__file__).parents[2] / "fixtures/asr"
PHONE = {"width": 360, "height": 700}


def visit(page, site, name="index.html"):
    page.goto(f"{site.as_uri()}/{name}")


def settle(page):
    page.wait_for_selector("#results[aria-busy=false]")


def search(page, query):
    """What is marked in the results."""
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    settle(page)
    return page.locator("#results mark").all_text_contents()


def titles(page, query=None):
    if query:
        search(page, query)
    return page.locator(".passages h3").all_text_contents()


def more(page):
    """Show more recordings, by keyboard."""
    count = page.locator(".passages > li").count()
    page.locator(".passages + button").press("Enter")
    expect(page.locator(".passages h3 a").nth(count)).to_be_focused()


@pytest.fixture
def gulls(archive):
    """Thirty recordings, of which the nth has "gull" n times."""
    for n in range(1, 31):
        details = {"date": f"{2001 + n % 2}-05-01", "people": ["Ann Lee" if n % 3 else "Bo Chen"]}
        home = archive.category("ships" if n <= 10 else "weather")
        archive.add(f"g{n}", ["A gull flew by. " + "Nothing stirred. " * 400] * n, home, **details)
    return archive


def player_time(page):
    page.wait_for_function("player.readyState > 1 && !player.seeking")
    return page.evaluate("player.currentTime")


def test_the_sample_archive_opens_and_a_search_leads_to_its_audio(page, tmp_path, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", page.goto)
    main(["build", str(SAMPLE), "-o", str(tmp_path / "site"), "--open", "--workers", "1"])
    assert "blood pressure" in search(page, "barbershop blood pressure")
    page.locator(".excerpt").first.click()
    page.wait_for_url("**/story-01.html#s*")
    page.locator("#s2").click()
    assert player_time(page) == pytest.approx(float(page.locator("#s2.now").get_attribute("data-t")))
    assert player_time(page) > 0


def test_search_by_keyboard_lands_on_the_moment_and_survives_going_back(page, archive):
    visit(page, archive.publish(), "categories/sea.html")
    page.keyboard.type("/storm")
    expect(page.locator("#results h2")).to_have_text(["Terms", "Recordings"])
    page.locator(".excerpt").press("Enter")
    page.wait_for_url("**/harbour.html#s3")
    assert player_time(page) == 15
    page.go_back()
    expect(page.locator(".excerpt")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", level=1)).to_have_text("Sea")


def test_search_forgives_how_a_query_is_typed(page, archive):
    words = "Straße l'été İzmir ΟΔΟΣ asp.net हिन्दी がっこう 서울 ＡＢＣ1"
    archive.add(
        "scripts",
        [words, "简体的图书馆", "瞭解 接著 藉口", "I don’t know the harbour master's name."],
        archive.category("odd"),
    )
    visit(page, archive.publish())
    expected = {
        "CAFE": ["café"],
        "outer breakwater": ["outer breakwater"],  # across two segments
        "late night": ["night", "late"],
        "tugboat": ["tugboat", "tugboats"],  # a term, and the transcript
        "breakw": ["breakwater"],
        "weath": ["Weather"],
        "台湾": ["臺灣"],
        "颱風季節": ["颱風季節"],
        "圖書館": ["图书馆"],
        "风台": [],
        "c++": ["C++"],
        "strasse": ["Straße"],
        "ete izmir οδος": ["l'été İzmir ΟΔΟΣ"],
        "abc1": ["ＡＢＣ1"],
        words: [words],
        "dont": ["don’t"],
        "tugboat's": [],
        "harbour master": ["harbour master's"],
        "了解 接着 借口": ["瞭解 接著 藉口"],
        "constructor": [],
        "(*": [],
    }
    assert {query: search(page, query) for query in expected} == expected
    expect(page.get_by_role("status")).to_have_text("Nothing found.")


def test_every_hit_in_an_excerpt_is_marked(page, archive):
    archive.add("echo", ["A gull, and then", "another gull."], archive.category("ships"))
    visit(page, archive.publish())
    assert search(page, "gull") == ["gull", "gull"]


def test_markup_stays_text_in_search(page, archive):
    visit(page, archive.publish())
    search(page, archive.markup)
    expect(page.locator("#results .rows a")).to_have_text([archive.markup] * 2)
    expect(page.locator("#results h3")).to_have_text(archive.markup)
    expect(page.locator("#results img, #injected")).to_have_count(0)


def test_the_word_as_typed_comes_first_and_then_its_real_inflections(page, archive):
    said = "polars polar https http news new pip pipes battery query queries its it"
    for word in said.split():
        archive.add(f"r{said.split().index(word)}", [f"Say {word}."], archive.category("odd"))
    archive.add("bears", ["Polar, polar, polar."], archive.category("odd"))
    archive.add("045", ["Welcome."], archive.category("odd"))
    archive.add("age", ["At 45."], archive.category("odd"))
    visit(page, archive.publish())
    expected = {
        "Polars": ["polars", "Polar", "polar", "polar", "polar"],
        '"polars"': ["polars"],
        "HTTPS": ["https"],
        "new": ["new"],
        "pip": ["pip"],
        "its": ["its"],
        "batteries": ["battery"],
        "say query": ["Say query", "Say queries"],
        "say queries": ["Say queries", "Say query"],
        "#45": ["045", "45"],
    }
    assert {query: search(page, query) for query in expected} == expected


def test_the_phrase_comes_first_and_quotation_marks_require_it(page, archive):
    archive.add("scattered", ["Test how far to go. " + "So on. " * 20] * 9, archive.category("odd"))
    archive.add("phrase", ["Here is how", "to test it."], archive.category("odd"))
    archive.add("apart", ["How to" + " go on" * 20 + " test."], archive.category("odd"))
    visit(page, archive.publish())
    assert titles(page, "how to test") == ["Phrase", "Scattered"]
    assert titles(page, '"how to test"') == titles(page, "“how to test") == ["Phrase"]


def test_a_title_and_its_transcript_are_one_result(page, archive):
    archive.add("tide", ["A tide."], archive.category("odd"))
    archive.add("other", ["Tide upon tide."], archive.category("odd"))
    archive.add("tide tables", ["Numbers."], archive.category("odd"))
    visit(page, archive.publish())
    assert titles(page, "tide") == ["Tide", "Tide Tables", "Other"]
    expect(page.get_by_role("status")).to_have_text("3 recordings")


def test_no_hit_or_excerpt_spans_withheld_speech(page, archive):
    archive.add("cut", ["We saw the red", GAP, "", "kite overhead."], archive.category("odd"))
    visit(page, archive.publish())
    assert search(page, '"red kite"') == search(page, "kite red") == []
    for query, text, segment in [("red", "0:00We saw the red", 0), ("kite", "0:15kite overhead.", 3)]:
        search(page, query)
        expect(page.locator(".excerpt")).to_have_text(text)
        assert page.locator(".excerpt").get_attribute("href").endswith(f"cut.html#s{segment}")


def test_a_term_leads_to_its_plural_and_to_how_it_was_heard(page, archive):
    said = ["Two night ferries.", "The knight ferry.", "A ferry by night."]
    archive.add("heard", [f"{text} " + "So on. " * 20 for text in said], archive.category("odd"))
    visit(page, archive.publish(), search_page(["night ferry", "Knight ferry"]))
    expect(page.locator(".facts")).to_have_text(["2 mentions", "2020-02-03 · 1 mention"])


def test_each_recording_is_listed_once_best_first_in_a_few_stops(page, gulls):
    visit(page, gulls.publish())
    search(page, "gull")
    expect(page.get_by_role("status")).to_have_text("30 recordings")
    for _ in range(3):
        more(page)
    assert titles(page) == [f"G{n}" for n in range(30, 0, -1)]
    expect(page.locator(".passages + button")).to_be_hidden()
    page.locator(".passages h3 a").first.focus()
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(page.locator(".passages h3 a").nth(1)).to_be_focused()
    five = page.locator(".passages > li").nth(25)
    five.get_by_role("button").press("Enter")
    expect(five.locator(".time")).to_have_text(["0:00", "0:05", "0:10", "0:15", "0:20"])


def test_results_narrow_by_subject_person_and_year(open_page, gulls):
    with open_page(viewport=PHONE) as page:
        visit(page, gulls.publish())
        search(page, "gull")
        for name, label, total in [
            ("subjects", "\u2003Ships (10)", 10),
            ("people", "Bo Chen (3)", 3),
            ("years", "2002 (2)", 2),
        ]:
            page.locator(f"select[name={name}]").select_option(label=label)
            expect(page.get_by_role("status")).to_have_text(f"{total} recordings")
            settle(page)
        page.reload()
        settle(page)
        assert titles(page) == ["G9", "G3"]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.evaluate("history.back()")
        expect(page.locator(".passages h3")).to_have_text(["G9", "G6", "G3"])
        assert search(page, "chen") == ["Chen"]


@pytest.mark.parametrize("is_served", [False, True])
def test_back_forward_and_reload_keep_the_results_and_the_place(open_page, gulls, request, is_served):
    top = request.getfixturevalue("served") if is_served else f"{gulls.publish().as_uri()}/"
    with open_page(viewport=PHONE) as page:
        page.goto(f"{top}categories/sea.html")
        page.keyboard.type("/gu")
        settle(page)
        page.keyboard.type("ll\n")
        expect(page).to_have_url(f"{top}categories/sea.html?q=gull")
        settle(page)
        more(page)
        more(page)
        link = page.locator(".excerpt").nth(20)
        link.focus()
        place = page.evaluate("scrollY")
        page.keyboard.press("Enter")
        page.wait_for_url("**/g10.html#s0")

        def is_as_it_was():
            expect(link).to_be_focused()
            settle(page)
            return len(titles(page)) == 24 and page.evaluate("scrollY") == pytest.approx(place, abs=2)

        page.go_back()
        assert place > 1000 and is_as_it_was()
        page.reload()
        assert is_as_it_was()
        page.evaluate("history.back()")
        expect(page.get_by_role("heading", level=1)).to_have_text("Sea")
        expect(page.get_by_role("searchbox")).to_have_value("")
        page.evaluate("history.forward()")
        assert is_as_it_was()


def test_a_slash_selects_the_old_query_but_can_be_typed_in_a_new_one(page, archive):
    visit(page, archive.publish())
    page.keyboard.type("//storm\n/tcp/ip\n")
    expect(page.get_by_role("searchbox")).to_have_value("tcp/ip")
    page.keyboard.press("Tab")
    page.keyboard.type("/fog")
    expect(page.get_by_role("searchbox")).to_have_value("fog")


def test_a_failure_to_load_is_shown_and_can_be_tried_again(page, gulls, served):
    index, away = gulls.site / "search", gulls.site / "away"
    page.goto(served)
    index.rename(away)
    search(page, "gull")
    expect(page.get_by_role("status")).to_have_text("The search index could not be loaded.")
    away.rename(index)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("status")).to_have_text("30 recordings")
    settle(page)
    index.rename(away)
    page.locator(".passages + button").click()
    expect(page.get_by_text("could not be loaded")).to_be_in_viewport()
    away.rename(index)
    more(page)
    expect(page.get_by_text("could not be loaded")).to_have_count(0)
    page.faults[:] = [fault for fault in page.faults if "Failed to load" not in str(fault)]


@pytest.mark.parametrize(
    ("language", "singulars", "plurals"),
    [
        ("de", "Haus Zeitung Lehrerin", "Häuser Zeitungen Lehrerinnen"),
        ("es", "luz canción barco", "luces canciones barcos"),
        ("fr", "cheval bateau phare", "chevaux bateaux phares"),
        ("pt", "canção farol homem", "canções faróis homens"),
    ],
)
def test_plurals_follow_the_language(page, archive, language, singulars, plurals):
    archive.taxonomy.language = language
    archive.add("words", [singulars], archive.category("odd"))
    visit(page, archive.publish())
    assert search(page, plurals) == [singulars]


def test_a_very_common_word_is_loaded_in_stages_and_only_where_it_is_needed(page, archive, monkeypatch):
    monkeypatch.setattr(volumes, "SHARDS_PER_VOLUME", 1)
    for n in range(12):
        archive.add(f"song{n}", ["la " * 1000] * (40 + n) + [f"end{n}."], archive.category("odd"))
    visit(page, archive.publish())
    page.evaluate("""() => {
      const arrive = taxogenLoaded;
      window.arrived = [];
      window.taxogenLoaded = (name, data) => (arrived.push(name), arrive(name, data));
    }""")
    assert titles(page, '"la end7"') == ["Song7"]
    pieces = "arrived.filter((name) => /^\\d+.w/.test(name)).length"
    assert 0 < page.evaluate(pieces) < len(list(archive.site.glob("search/[0-9]*/w*"))) / 4
    stages = page.evaluate("""async () => {
      const stages = await Array.fromAsync(taxogenIndex.findRecordings("la", new AbortController().signal));
      return stages.map(({ recordings, isWhole }) => [recordings.length < 12, isWhole]);
    }""")
    assert stages == [[True, False], [False, True]]
    assert titles(page, "la") == [f"Song{n}" for n in range(11, 3, -1)]


def test_a_kind_of_name_that_has_no_words_is_searched(page, archive):
    for category in archive.taxonomy.root.walk():
        category.terms, category.moments = [], []
    archive.category("ships").terms = ["???"]
    visit(page, archive.publish())
    assert search(page, "fog") == ["Fog"]


def test_a_title_does_not_wait_for_common_words_that_meet_in_no_transcript(page, archive, monkeypatch):
    monkeypatch.setattr(volumes, "SHARDS_PER_VOLUME", 1)
    for n in range(12):
        archive.add(f"song{n}", ["la " * 1000] * (40 + n), archive.category("odd"))
    archive.taxonomy.entries["song3"].title = "La di"
    visit(page, archive.publish())
    stages = page.evaluate("""async () => {
      const { signal } = new AbortController();
      const stages = await Array.fromAsync(taxogenIndex.findRecordings("la di", signal));
      return stages.map(({ recordings, isWhole }) => [recordings.length, isWhole]);
    }""")
    assert (stages[0], stages[-1]) == ([1, False], [1, True])
