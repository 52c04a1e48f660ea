"""How a phrase is printed, and how good a name it is, from the way that it is said."""

import pytest

from taxogen.corpus.tokenised import text_corpus
from taxogen.language.languages import language_for
from taxogen.naming.usage import judge_phrases

SPEECH = """Our windlass, the windlass broke. They sold windlasses at the yard. She spoke about candor.
Without candor, it fails. He wrote of candor, and of other candors. It was dreadful. A dreadful storm came to
the coast. That was the problem. We had a problem. Our correspondent Ada Quill is in Zennor. Here is our
correspondent Ada Quill, in Zennor. So I told Bertram, and Bertram, he laughed. We grew up in Zennor."""


def judge(speech, phrases, code="en"):
    language = language_for(code)
    printed, merit = judge_phrases(phrases, text_corpus([speech], language))
    return printed, dict(zip(phrases, merit, strict=True))


def test_only_things_that_are_counted_are_plural():
    printed, _ = judge(SPEECH, ["windlass", "candor", "Zennor", "coast"])
    assert printed == ["windlasses", "candor", "Zennor", "coast"]


@pytest.mark.parametrize("poor", ["dreadful", "problem", "Ada Quill"])
def test_an_adjective_a_vague_noun_or_a_reporter_is_unfit(poor):
    _, merit = judge(SPEECH, ["windlass", poor])
    assert merit[poor] < merit["windlass"] / 5


def test_a_place_outranks_a_person():
    _, merit = judge(SPEECH, ["Zennor", "Bertram"])
    assert merit["Zennor"] > merit["Bertram"] > 0


def test_without_capitals_an_unknown_phrase_may_be_a_name():
    speech = "we saw the steam engine in upper zennor and the steam engines of the isle of skerry"
    printed, _ = judge(speech, ["steam engine", "upper zennor", "isle of skerry"])
    assert printed == ["steam engines", "Upper Zennor", "Isle of Skerry"]


def test_german_nouns_get_their_capitals():
    assert judge("der streit um die rente geht weiter", ["streit", "rente"], "de")[0] == ["Streit", "Rente"]


def test_a_singular_that_ends_in_s_is_not_taken_for_a_plural_heading():
    speech = "We talk about stress. They live with stress, and the stresses add up."
    assert judge(speech, ["stress"])[0] == ["stress"]


def test_a_slur_names_nothing():
    _, merit = judge("They called him a dago. The dagos and the masons came.", ["dago", "mason"])
    assert merit["mason"] > merit["dago"] == 0


def test_a_possessive_without_its_apostrophe_is_no_plural():
    speech = "In London, two cities grew and the city fell. So did the citys walls."
    assert judge(speech, ["city"])[0] == ["cities"]
