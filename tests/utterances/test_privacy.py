"""No file of a call-type site holds a caller's details."""

import io
import re
from pathlib import Path

import numpy as np
import pytest

import taxogen
from taxogen.features.encoder import Encoder
from taxogen.language.languages import language_for
from taxogen.language.lexicon import Lexicon
from taxogen.utterances import saved as model
from taxogen.utterances.details import find_details

DICTATION = (Path(__file__).parents[2] / "fixtures/dictation.txt").read_text("utf-8").splitlines()
ENGLISH = language_for("en")
METHODS = [(), ("--vectors", "words"), ("--config", "paper")]


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def shown(result):
    categories = taxogen.load(result.folder / "site").root.walk()
    return " ".join(text for each in categories for text in [each.name, *each.terms, *each.examples])


def assert_absent(secrets, result, empty):
    """`empty` is a run without the secrets: it has the words of the templates."""
    files = result.files()
    stored = np.load(io.BytesIO(files.pop("call-types.npz")))
    usual = words(b" ".join(empty.files().values()).decode(errors="ignore"))
    anywhere = words(b" ".join(files.values()).decode(errors="ignore")) - usual
    assert sorted(secrets & words(shown(result))) == []
    assert [word for word in secrets & anywhere if word[1:].isalpha()] == []  # files have counts and sizes
    assert not np.isin(Lexicon(sorted(secrets), ENGLISH).stem_keys, stored["features"]).any()
    if "salience" in stored:
        pieces = [number for number, piece in enumerate(Encoder().vocabulary) if piece in secrets]
        assert (stored["salience"][pieces] == stored["salience"][1]).all()  # that of a piece never used


@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize("bare", [False, True], ids=["as heard", "no capitals or punctuation"])
def test_dictated_details_as_whisper_heard_them(run, table, calls, options, bare):
    heard = [re.sub(r"[^\w' ]", " ", text.lower()) if bare else text for text in DICTATION]
    requests = words(" ".join(text for text, _ in calls)) | words("call refund name live email unlost")
    secrets = words(" ".join(heard)) - requests - ENGLISH.stop_words - {"s", "its"}
    assert secrets >= {"marjorie", "heron", "john", "baker", "maple", "purple", "biscuit", "882", "example"}
    result = run(table(calls + [(text, "") for text in heard]), *options)
    assert_absent(secrets, result, run(table(calls), *options, to="empty"))
    assert {"card", "bill", "order"} <= words(" ".join(row["cluster_name"] for row in result.rows()))


@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize(
    ("details", "secrets"),
    [
        ("my name is rose hill", "rose hill"),
        ("this is hope church", "hope church"),
        ("for Daisy Field", "daisy field"),
        ("ask Rosalind about it", "rosalind"),
        ("john smith here", "john smith"),
        ("mark okafor here", "mark okafor"),
        ("grace young here", "grace young"),
        ("on behalf of mark brown", "mark brown"),
        ("at green meadow lane", "green meadow lane"),
        ("the password is yellow kitchen", "yellow kitchen"),
        ("happy dot gardener at mailbox dot org", "happy gardener mailbox"),
    ],
)
def test_what_many_rows_repeat_is_still_private(run, table, calls, options, details, secrets):
    rows = calls + [(f"{text}, {details}", label) for text, label in calls[::4]] + [(details, "")] * 6
    assert_absent(words(secrets), run(table(rows), *options), run(table(calls), *options, to="empty"))


def test_the_centre_of_one_callers_type_owes_nothing_to_their_name(run, table, calls):
    def centre(name):
        result = run(table(calls + [(f"my name is {name}", "")] * 8))
        site = model.load(result.folder / "site")
        return site.centres[site.header.ids.index(result.rows()[-1]["cluster"]), :384]  # the encoder's part

    assert np.allclose(centre("olga petrova"), centre("jamal wright"), atol=0.01)


def test_copies_of_one_call_are_one_caller(run, table, calls):
    result = run(table(calls + [("my husband is in prison until the winter", "")] * 20), "--vectors", "words")
    assert not words("husband prison winter") & words(shown(result))


def test_a_later_weeks_site_is_as_safe(run, table, calls):
    first = run(table(calls), "--vectors", "words")
    later = run(table([(text, "") for text in DICTATION]), "--assign", first.folder, to="later")
    assert_absent(words("marjorie tindall john baker maple biscuit"), later, first)
    assert "I want to pay my bill …" in shown(later)


def test_a_greeting_alone_is_no_example(run, table, calls):
    rows = [(f"Good afternoon to you, {text} says Rosalind", label) for text, label in calls]
    assert "Good afternoon to you …" not in shown(run(table(calls[::2] + rows), "--vectors", "words"))


def test_a_brand_that_many_ask_about_is_shown(run, table, calls):
    rows = [(text.replace("card", "paypal"), label) for text, label in calls]
    assert run(table(rows), "--vectors", "words").rows()[0]["cluster_name"] == "lost paypal"


def test_a_brand_is_shown_though_most_callers_give_it_a_capital(run, table, calls):
    rows = [
        (text.replace("card", "Visa" if number % 3 else "visa"), "") for number, (text, _) in enumerate(calls)
    ]
    assert run(table(rows), "--vectors", "words").rows()[0]["cluster_name"] == "lost visa"


def test_chinese_keeps_its_request_and_loses_the_name(run, table):
    frames = [
        "我想{}",
        "请帮我{}",
        "怎么{}",
        "{}，我叫王小明",
        "我要{}，我叫王小明",
        "可以{}吗，邮箱是ming@qq.com",
    ]
    text = shown(
        run(
            table(
                [(frame.format(ask), "") for ask in ("修改密码", "取消订单", "查询余额") for frame in frames]
            )
        )
    )
    assert "我想修改密码" in text and not re.search("王|小明|ming|qq", text)


@pytest.mark.parametrize("text", ["the bill page will not load", "i will cross it out"])
def test_ordinary_words_after_an_article_or_a_pronoun_are_no_name(text):
    assert list(find_details(text, ENGLISH)) == []
