import random

import pytest
import webvtt

from taxogen.transcripts.cleaning import needs_cleaning
from taxogen.transcripts.clock import all_seconds, seconds


def stamp(time):
    return f"{int(time // 3600):02}:{int(time // 60 % 60):02}:{time % 60:06.3f}"


def vtt(*texts, step=2):
    cues = (f"{stamp(i * step)} --> {stamp(i * step + step)}\n{text}\n\n" for i, text in enumerate(texts))
    return "WEBVTT\n\n" + "".join(cues)


def texts(segments):
    return [text for _, _, text in segments]


def test_agrees_with_webvtt_py(said):
    rng = random.Random(0)
    content = vtt(*(f"buoy {rng.random()} is\n<i>{rng.random()}</i> deep" for _ in range(200)), step=61.125)
    expected = [(seconds(cue.start), None, " ".join(cue.text.split())) for cue in webvtt.from_string(content)]
    assert said(content) == expected


def test_times():
    stamps = [stamp(i * 701.003) for i in range(100)]
    assert (
        all_seconds(stamps) == [seconds(text) for text in stamps] == [i * 701_003 / 1000 for i in range(100)]
    )
    spellings = ["0:0:5.320", "00:05,32", "5.32", "-0:00:01.0", "soon", float("nan"), 1e300]
    assert [seconds(value) for value in spellings] == [5.32, 5.32, 5.32, 0, None, None, None]


@pytest.mark.parametrize(
    "content",
    [
        "00:00:01.000-->00:00:02.000\nLow tide\n\n\n00:00:03.000-->00:00:04.000\n1984",
        "1\n00:00:01,000 --> 00:00:02,000\n\nLow tide\n\n2\n00:00:03,000 --> 00:00:04,000\n\n1984\n",
        "1\n00:00:01,000 --> 00:00:02,000\nLow tide\n2\n00:00:03,000 --> 00:00:04,000\n1984\n",
        "1 \n0:0:1,0 --> 0:0:2,0 \nLow\ntide \n \n2\n0:0:2 --> 0:0:3\n\n3\n0:0:3 --> 0:0:4\n1984\n\n4\n00:0",
        "WEBVTT\n\nNOTE a\nb\n\nintro\n1.0 --> 2.0 line:0\nLow tide\n\nNOTE b\n\nthe end\n3 --> 4\n1984\n",
        "00:01 --> 00:02  {\\an8}Low <font color='red'>t</font>ide\n00:03 --> 00:04  1984\n",
    ],
)
def test_untidy_cues(content, said):
    assert said(content) == [(1, None, "Low tide"), (3, None, "1984")]


def test_unreadable_times_lose_no_text(read_all):
    recordings, [notice] = read_all({"a.srt": vtt("Low tide") + "2\n00:00:0x --> ??\nat noon\n"})
    assert recordings["a"].segments[0].text == "Low tide at noon"
    assert "unreadable times" in notice.reason


ROLLED = ["the tide is out", "so", "we can walk", "the tide is out"]


@pytest.mark.parametrize(
    "cues",
    [
        [
            " \nthe<00:00:00.500><c> tide</c><c> is</c><c> out</c>",
            "the tide is out\n ",
            "the tide is out\nso",
            "so\n ",
            "so\nwe<00:00:09.000><c> can walk</c>",
            "we can walk\n ",
            "we can walk\nthe tide is out",
        ],
        ["the tide is out", "the tide is out\nso", "so\nwe can walk", "we can walk\nthe tide is out"],
        ["the tide is out", "the tide is out so", "so we can walk", "we can walk the tide is out"],
    ],
)
def test_rolling_captions_are_said_once(cues, said):
    assert texts(said(vtt(*cues))) == ROLLED
    assert texts(said(vtt(*cues).removeprefix("WEBVTT").replace(".000", ",000"), "a.srt")) == ROLLED


@pytest.mark.parametrize(
    "cues", [["Thanks for watching!"] * 6 + ["The tide is out."], ["I said no", "no way at all", "all right"]]
)
def test_loops_and_chance_repeats_stay(cues, said):
    assert texts(said(vtt(*cues))) == cues


def test_markers_go_but_the_spoken_word_stays(said):
    cues = [
        "[Music]",
        "♪ ♪",
        ">> The music [Applause], (laughs) stopped <unk>",
        "[音乐]",
        "x &lt; y (we think)",
    ]
    assert texts(said(vtt(*cues))) == ["The music, stopped", "x < y (we think)"]


def test_voices(said):
    content = "WEBVTT\n\n9 --> 10\n<v.loud Ann O&apos;Dea>Late</v> <v Bo>Yes\n\nid/1-0\n2 --> 3\nEarly\n"
    assert said(content) == [(2, None, "Early"), (9, "Ann O'Dea", "Late"), (9, "Bo", "Yes")]


def test_labels(said):
    zoom = said(vtt("ann lee: Low tide", "iPhone (2): Is it", "ann lee: It is", "iPhone (2): Good then"))
    assert [speaker for _, speaker, _ in zoom] == ["ann lee", "iPhone (2)"] * 2
    changes = said(vtt("Ann: Low tide", "and one rule", "is this: wait", "Remember: wait", "Bo Li: I will"))
    assert [speaker for _, speaker, _ in changes] == ["Ann"] * 4 + ["Bo Li"]
    assert texts(changes)[2:4] == ["is this: wait", "Remember: wait"]
    assert said(vtt("[SPEAKER_00]: Low tide", "[SPEAKER_01]: Is it"))[1] == (2, "SPEAKER_01", "Is it")


def test_teams_word_export(said, docx):
    content = docx("0:0:1.0 --> 0:0:2.0\nAnn Lee\nLow tide.", "0:0:3.0 --> 0:0:4.0\nLi, Bo\nIs it?")
    assert said(content, "a.docx") == [(1, "Ann Lee", "Low tide."), (3, "Li, Bo", "Is it?")]


def test_many_times_may_leave_out_the_hour_until_there_is_one():
    stamps = [f"{minute:02}:07.250" for minute in range(60)] + ["01:00:07.250"]
    assert all_seconds(stamps) == [60 * minute + 7.25 for minute in range(61)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " a",
        "a ",
        "a  b",
        "- a",
        "a\nb",
        "a\0b",
        "a &amp; b",
        "<i>a</i>",
        "[Music] a",
        "a (laughs)",
        "♪ a",
        "?",
    ],
)
@pytest.mark.parametrize("place", [0, 20, 40])
def test_sifting_many_texts_finds_each_that_cleaning_changes(text, place):
    texts = ["Low tide, isn't it?"] * 40
    texts.insert(place, text)
    assert [*needs_cleaning(texts)] == ([*range(41)] if "\0" in text else [place])
