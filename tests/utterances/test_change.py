"""What rose and what fell, and the pages that rank the types."""

from datetime import date, timedelta

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.stats import hypergeom

from taxogen.utterances.change import _tails, real_changes

WORDS = ("--vectors", "words")


def page(result, name="index.html"):
    return BeautifulSoup(result.files()[name], "html.parser")


def cells(soup, table="#ranking"):
    return [list(row.stripped_strings) for row in soup.select(f"{table} tr:has(td)")]


def changes(result):
    return {
        row["cluster_name"]: (row["before"], row["now"], row["change"]) for row in result.rows("types.csv")
    }


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        ([100, 100, 100], [108, 95, 99], {}),
        ([100, 100, 100], [200, 200, 200], {}),
        ([100, 100, 100], [900, 100, 100], {0: "rose"}),
        ([100, 100], [100, 400], {1: "rose"}),
        ([100, 100, 100, 2], [100, 30, 100, 6], {1: "fell"}),
    ],
)
def test_only_a_real_change_is_marked(before, now, expected):
    assert real_changes(np.array(before), np.array(now)) == expected


@pytest.mark.parametrize(
    "counts", [(0, 5, 40, 60), (7, 0, 7, 9), (30, 90, 400, 500), (90_000, 91_000, 10**6, 10**6), (3, 0, 8, 0)]
)
def test_the_tails_are_scipys(counts):
    before, now, all_before, all_now = counts
    chance = hypergeom(all_before + all_now, all_now, before + now)
    assert _tails(*counts) == pytest.approx((chance.sf(now - 1), chance.cdf(now)))


def test_chance_alone_seldom_marks_anything():
    chance = np.random.default_rng(0)
    weeks = chance.poisson(300 / np.arange(1, 41), (200, 2, 40))
    assert sum(bool(real_changes(before, now)) for before, now in weeks) <= 0.05 * len(weeks)


def test_the_front_page_and_the_table_rank_the_types(run, table, calls):
    result = run(table(calls + calls[20:30] * 3 + calls[:10] * 2), *WORDS)
    ranked = [["pay bill", "40", "40.0%"], ["lost card", "30", "30.0%"], ["cancel order", "10", "10.0%"]]
    assert cells(page(result))[:3] == ranked
    assert [bar["style"] for bar in page(result).select(".bar")][:3] == [
        f"width:{n}.0%" for n in (100, 75, 25)
    ]
    rows = [[row["cluster_name"], row["calls"], row["percent"] + "%"] for row in result.rows("types.csv")]
    assert rows == cells(page(result))
    assert result.files()["types.csv"] == (result.folder / "types.csv").read_bytes()


def test_weeks_follow_one_another(run, table, calls):
    first = run(table(calls * 4), *WORDS, to="1")
    second = run(table(calls[10:] * 4 + calls[20:30] * 8), "--assign", first.folder, to="2")
    assert changes(second)["pay bill"] == ("40", "120", "rose") and changes(second)["cancel order"][2] == ""
    assert cells(page(second))[-1] == ["lost card", "Fell", "40", "0", "0.0%"]
    assert (
        "5\xa0call types" in page(second).header.find_next("header").text and "Call types: 5." in second.out
    )
    lost = f"categories/{second.rows('types.csv')[-1]['cluster']}.html"
    assert "0\xa0calls · 0.0%" in page(second, lost).text
    third = run(table(calls), "--assign", second.folder, to="3")
    assert [row[1] for row in cells(page(third, lost), "#trend")] == ["10", "0", "40"]
    assert "Trend: 40, 0, 10" in [chart["aria-label"] for chart in page(third).select("svg")]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y %H:%M", "%m/%d/%y", "%d %b %Y"])
def test_a_date_column_gives_a_trend(run, table, calls, form):
    monday = date(2024, 3, 4)
    weeks = [calls * 3, calls * 3, calls * 3 + calls[:10] * 6]
    rows = [
        (text, (monday + timedelta(7 * week + number % 5)).strftime(form))
        for week, some in enumerate(weeks)
        for number, (text, _) in enumerate(some)
    ]
    result = run(table(rows, ("text", "Call date")), *WORDS)
    assert changes(result)["lost card"] == ("30", "90", "rose") and changes(result)["pay bill"] == (
        "30",
        "30",
        "",
    )
    assert cells(page(result))[0] == ["lost card", "Rose", "150", "29.4%", "30", "90"]
    assert "16 Mar 2024 – 22 Mar 2024" in page(result).select_one("#changes").text


def test_a_date_of_birth_is_no_trend(run, table, calls):
    path = table([(text, f"19{50 + n}-01-02") for n, (text, _) in enumerate(calls)], ("text", "birth_date"))
    assert b"19" not in run(path, *WORDS).files()["types.csv"] and not page(run(path, *WORDS)).select(
        "#changes"
    )
    assert "holds no dates" in run(table(calls), "--date-column", "label", *WORDS).err


def test_a_groups_page_ranks_its_types_with_shares_of_all_calls(run, table):
    subjects = ["card", "bill", "order", "meter", "ticket", "loan"]
    texts = [f"{verb} {subject}" for subject in subjects for verb in ("cancel", "change", "check")]
    result = run(table([[text] for text in texts] * 5, ["text"]), "--clusters", 18, *WORDS)
    link = page(result).select_one("#groups a")
    rows = cells(page(result, link["href"]))
    assert len(rows) > 1 and all(row[1:] == ["5", "5.6%"] for row in rows)
    assert cells(page(result), "#groups")[0][:2] == [link.text, str(5 * len(rows))]
