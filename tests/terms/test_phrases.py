"""Which phrases are terms, and which only look like them."""

from pathlib import Path
from random import Random

import pytest

import taxogen
from taxogen.config.edits import TermEdits
from taxogen.corpus.mentions import find_mentions, parse_wordings, term_hashes
from taxogen.corpus.tokenised import text_corpus
from taxogen.language.languages import language_for
from taxogen.terms.edits import edit_terms

SAMPLE = Path(__file__).parents[2] / "fixtures/human"
STORIES = [path.read_text().strip() for path in sorted(SAMPLE.glob("story-*.txt"))]
ENGLISH = language_for("en")
FRAMES = [
    "We were told about {} again.",
    "So what about {}?",
    "With {}, it was not so.",
    "I never once heard of {} by then.",
]
ALL = 5_000


def with_sentences(sentences, first=0):
    """The sample, with each sentence added to a story of its own."""
    texts = STORIES.copy()
    for at, sentence in enumerate(sentences, first):
        texts[at % len(texts)] += f" {sentence}"
    return texts


def framed(*phrases):
    return with_sentences(frame.format(phrase) for phrase in phrases for frame in FRAMES)


def saying(terms, words):
    return [term for term in terms if any(word in term for word in words.split())]


def test_terms_keep_their_numbers_and_punctuation(written_terms):
    whole = ["9/11", "403(b)", "Gemini 4", "type 1 herpes", "I/O scheduler", "UDP/IP", ".NET", "the tin mine"]
    terms = set(written_terms(framed(*whole, "3/4", "March 12"), count=ALL))
    assert {term.removeprefix("the ") for term in whole} <= terms
    assert not terms & {"Gemini", "UDP", "IP", "NET", "herpes", "mine", "3/4", "March 12", "heard of .NET"}


def test_chatter_is_no_term(terms_of):
    junk = ["a piece of velvet", "nine o'clock", "those fellers", "twelve furlongs", "what'd", "Friday night"]
    texts = framed(
        *junk, "ten furlongs", "the huge lantern", "the lantern", "a lantern", "inthe", "Mr Quilby"
    )
    terms = terms_of([f"{text} (Kazoo squeaks)" for text in texts[:4]] + texts[4:], count=ALL)
    assert {"velvet", "lantern"} <= set(terms)
    assert not saying(terms, "piece o'clock feller furlong 'd friday huge inthe mr kazoo")


def test_a_name_needs_no_verb_before_it_and_no_vague_word_after(terms_of):
    terms = terms_of(framed(*["Zembla"] * 2, "the Zembla side", "leaving Zembla"), count=ALL)
    assert saying(terms, "zembla") == ["zembla"]


def test_what_is_said_in_round_brackets_may_be_a_term(terms_of):
    assert "kazoo" in terms_of(framed("a pipe (the kazoo)"), count=ALL)


def test_reporters_and_their_roles_are_no_terms_but_those_they_report_on_are(terms_of):
    lines = [
        "Here is our farming correspondent, Ilse Varga.", "Ilse Varga has been there.",
        "So Ilse Varga found.",
        "Our correspondent in Port Sel is Tomas Brandvold.", "We heard that from Tomas Brandvold.",
        "I asked our correspondent Will Okoro.", "It was put to Will Okoro.",
        "I'm Petra Lindqvist.", "Write to Petra Lindqvist.",
        *(frame.format("Amadou Keita") for frame in FRAMES),
        *(frame.format("the text editor") for frame in FRAMES),
    ]  # fmt: skip
    terms = terms_of(with_sentences(lines), count=ALL)
    assert not saying(terms, "correspondent ilse varga brandvold okoro lindqvist")
    assert {"amadou keita", "text editor"} <= set(terms)


def test_a_role_stays_a_term_where_it_seldom_introduces_anybody(terms_of):
    titled = [f"So says our Editor {name}." for name in ("Ilse Varga", "Tomas Brandvold", "Petra Lindqvist")]
    programs = [frame.format("the text editor") for frame in FRAMES * 5]
    first, *rest = with_sentences(titled + programs)
    assert "text editor" in terms_of([f"Zembla {first}", *rest], count=ALL)


def test_a_first_name_is_no_term(terms_of):
    terms = terms_of(framed("Orla", "Orla", "Orla Finch", "Orla Maddox", "Orla Tierney"), count=ALL)
    assert saying(terms, "orla")
    assert "orla" not in terms


def test_a_name_that_one_recording_says_ranks_below_one_that_several_share(terms_of, tmp_path):
    random = Random(0)
    words = " ".join(STORIES).split()
    talks = [" ".join(random.choices(words, k=1_000)) for _ in range(100)]
    scene = "the zither and the lute were tuned in {0}, and the zither was sold in {0}."

    def rank(recordings):
        texts = talks.copy()
        for at in recordings:
            texts[at] = f"{scene.format('Vellmore')} {' '.join(random.choices(words, k=130))} {texts[at]}"
        return terms_of(texts, count=ALL, config=unclean).index("vellmore")

    unclean = tmp_path / "unclean.toml"  # or the repeated scene would be muted
    unclean.write_text("[terms]\nclean = false\n")
    assert rank(range(5)) < rank([0] * 5)


def test_a_word_that_runs_through_an_archive_is_a_term(terms_of):
    frames = [frame.format("the suffering") for frame in FRAMES]
    texts = [
        f"{frames[at % 4]} {story} {frames[at % 3]}" if at % 5 < 2 else story
        for at, story in enumerate(STORIES)
    ]
    assert "suffering" in terms_of(texts)


REPORT = """A walrus has settled on the slipway at Norrvik, where boatmen feed it herring.
Zoologists say the walrus swam south from the pack ice, and the slipway is closed while vets examine its
cracked tusk. Crowds line the cliff with cameras, a bakery sells whiskered buns, and wardens hope the walrus
leaves before the regatta."""


def test_a_story_that_three_bulletins_repeat_keeps_its_terms(terms_of):
    assert {"walrus", "slipway"} <= set(terms_of(with_sentences([REPORT] * 3), count=ALL))


@pytest.mark.parametrize("copies", [[f"Book your seat. {REPORT} Book your seat."] * 3, [REPORT] * 8])
def test_an_advert_or_a_standing_notice_does_not(terms_of, copies):
    assert not saying(terms_of(with_sentences(copies), count=ALL), "walrus slipway")


def test_a_sponsor_read_lasts_while_the_sponsor_is_named(terms_of):
    patter = [STORIES[at].split()[:50] for at in range(40, 43)]
    reads = [
        f"This show is brought to you by Quillmark. {' '.join(reversed(words))}. "
        "Ask for Quillmark, love Quillmark."
        for words in patter
    ]
    assert not saying(terms_of(with_sentences(reads), count=ALL), "quillmark")


def test_a_word_that_only_looks_plural_is_not_its_singular_but_keeps_its_stored_hash():
    corpus = text_corpus(["The new aid came.", "The news on AIDS came."], ENGLISH)
    found = find_mentions(corpus, parse_wordings([["news"], ["AIDS"]], ENGLISH), corpus.tokens < 0)
    assert corpus.passage_at(found.places).tolist() == [1, 1]
    assert term_hashes(["news"], ENGLISH) == term_hashes(["new"], ENGLISH)


def test_a_respelling_reaches_longer_terms():
    edits = TermEdits(respell={"kolera": "cholera", "Ada": "Ada Lovelace"})
    terms = [["kolera"], ["kolera outbreak"], ["cholera outbreak"], ["koleraic"], ["Ada Lovelace Day"]]
    edited = edit_terms(terms, edits, ENGLISH)
    assert [term[0] for term in edited] == [
        "cholera",
        "cholera outbreak",
        "koleraic",
        "Ada Lovelace Day",
        "Ada Lovelace",
    ]
    assert "kolera outbreak" in edited[1]


def test_a_respelling_reaches_a_built_site(tmp_path, written_terms):
    written_terms(STORIES)
    (tmp_path / "archive/taxogen.toml").write_text('[terms.respell]\nflood = "flud"\n')
    root = taxogen.build(tmp_path / "archive", tmp_path / "site", workers=1).root
    words = [word for category in root.walk() for term in category.terms for word in term.lower().split()]
    assert words.count("flud") > 1
    assert "flood" not in words
