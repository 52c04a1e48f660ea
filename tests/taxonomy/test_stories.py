"""The sample's bulletin, as its owner sees and edits it."""

import json

import pytest

SUBJECTS = {"snow": "weather", "rocket": "space", "milk": "farming", "cup final": "sport"}


def stories(taxonomy):
    return taxonomy.entries["bulletin-01"].chapters


def edited(owner, *edits, more=""):
    tables = (
        "[[story]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in edit.items())
        for edit in ({"recording": "bulletin-01"} | edit for edit in edits)
    )
    (owner.folder / "taxogen.toml").write_text("\n".join([more, *tables]))
    return owner.build()


def test_each_story_is_titled_and_filed_with_others_on_its_subject(original):
    taxonomy = original.first
    for story, (word, desk) in zip(stories(taxonomy), SUBJECTS.items(), strict=True):
        assert word in story.title.lower() and len(story.title.split()) <= 6
        assert story.keywords[0].lower() in story.sentence.lower() and 0 < story.score <= 1
        top = next(top for top in taxonomy.root.children if story.category in {c.id for c in top.walk()})
        held = {id for category in top.walk() for id in category.recordings}
        assert len(held & set(original.desk(desk))) > len(held) / 2


def test_a_short_report_is_one_story_and_only_the_bulletin_has_no_main_subject(original):
    entries = original.first.entries
    assert [id for id, entry in entries.items() if entry.mixed or len(entry.chapters) != 1] == ["bulletin-01"]
    assert entries["bulletin-01"].mixed
    for category in original.first.root.walk():
        for id in set(category.recordings) - {"bulletin-01"}:
            assert entries[id].chapters[0].category == category.id


@pytest.mark.parametrize("at", [70, "1:10", "price of MILK, no longer"])
def test_a_story_is_retitled_and_refiled(owner, at):
    other = stories(owner.first)[0].category
    after = stories(edited(owner, {"at": at, "title": "Milk prices", "category": other}))
    assert (after[2].title, after[2].category) == ("Milk prices", other)
    assert after[:2] == stories(owner.first)[:2]


@pytest.mark.parametrize(("start", "segment", "time"), [("0:47", 9, 47.6), ("But dry summer", 12, 59.96)])
def test_moving_a_start_moves_the_end_of_the_story_before(owner, start, segment, time):
    _, rocket, dairy, sport = stories(edited(owner, {"at": "1:10", "start": start}))
    assert (rocket.segment + rocket.length, rocket.end) == (dairy.segment, dairy.start) == (segment, time)
    assert dairy.segment + dairy.length == sport.segment
    assert dairy.sentence.startswith("But dry" if segment == 12 else "Now to")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"recording": "absent", "at": 1}, "is no recording"),
        ({"at": "9:00", "title": "X"}, "ends before 9:00"),
        ({"at": "zebra crossing", "title": "X"}, "neither a time nor words"),
        ({"at": "1:00", "start": "0:01"}, "must be after"),
        ({"at": "1:00", "category": "Nonsense"}, "is no category"),
    ],
)
def test_an_edit_that_cannot_be_made_is_reported(owner, caplog, edit, cause):
    assert stories(edited(owner, edit)) == stories(owner.first)
    assert cause in caplog.text


def test_withheld_speech_gives_no_title_and_takes_none(owner):
    withhold = 'withhold.ranges = [{recording = "bulletin-01", start = "0:53", end = "1:21"}]'
    after = stories(edited(owner, {"at": "1:10", "title": "Zorbel's dairy"}, more=withhold))
    assert "milk" not in repr(after).lower() and not owner.files_with("zorbel")


def test_titles_follow_the_edits_to_terms(owner):
    after = stories(edited(owner, more='terms.block = ["rocket"]\nterms.respell = {robers = "Rovers"}'))
    named = " ".join(word for story in after for word in [story.title, *story.keywords]).lower()
    assert "rovers" in named and "robers" not in named and "rocket" not in named


def test_a_people_made_index_is_kept_and_filed(owner):
    parts = [(0, "Winter"), (25.5, "Lift-off"), (33, "Three satellites"), (53, "Cows and cups")]
    chapters = [{"startTime": start, "title": title} for start, title in parts]
    content = json.dumps({"version": "1.2.0", "chapters": chapters})
    (owner.folder / "bulletin-01.chapters.json").write_text(content)
    after = stories(owner.build())
    assert [(story.start, story.title) for story in after] == parts
    assert [story.end for story in after] == [25.5, 33, 53, 106.6]
    assert "snow" in after[0].keywords and after[0].category != after[2].category


def test_no_story_is_summed_up_by_a_sentence_with_a_blocked_term(owner):
    def sentences(taxonomy):
        return [story.sentence for entry in taxonomy.entries.values() for story in entry.chapters]

    assert any("cholesterol" in sentence for sentence in sentences(owner.first))
    owner.edit(terms={"block": ["cholesterol"]})
    after = sentences(owner.build())
    assert not any("cholesterol" in sentence for sentence in after)
    assert after.count("") < len(after) / 10


def test_moving_a_start_brings_in_no_sentence_with_a_blocked_term(owner):
    dairy = stories(
        edited(owner, {"at": "1:10", "start": "But dry summer"}, more='terms.block = ["summer"]')
    )[2]
    assert (dairy.segment, dairy.sentence) == (12, "")
