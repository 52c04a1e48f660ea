import pytest
import wordfreq

from taxogen.language.languages import language_for


@pytest.mark.parametrize(("code", "word"), [("en", "harbour"), ("de", "hafen"), ("nb", "havn")])
def test_frequencies_are_wordfreqs(code, word):
    assert language_for(code).frequencies[word] == pytest.approx(wordfreq.zipf_frequency(word, code, "small"))


def test_a_language_without_a_list_has_none():
    assert language_for("cy").frequencies == {}
