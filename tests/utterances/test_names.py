import pytest

from taxogen.language.languages import language_for
from taxogen.utterances.names import Namer, Type

BACKGROUND = ["what is my balance", "I want to open an account", "is the branch open", "block my card"]


def name(namer, texts):
    shortlist = namer.shortlist(texts)
    return namer.name_type(shortlist, [0] * len(shortlist))


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (
            "card not arrived",
            ["my card has not arrived", "the card still hasn't arrived", "card never arrived"],
        ),
        ("book hotel", [f"book a hotel in {city}" for city in ("Oslo", "Lima", "Cork", "Pune", "Graz")]),
        ("get a quote", [f"get a quote for a {thing}" for thing in ("home", "home", "car", "pet", "boat")]),
        (
            "add or remove driver",
            ["add a driver", "add my driver", "add the driver", "remove a driver", "remove my driver"],
        ),
        (
            "card delivered or sent",
            [f"when is the card {end}" for end in ("delivered", "delivered", "here yet then", "sent")],
        ),
        (
            "change pin",
            [*(f"change {word} pin" for word in ("my", "the", "a", "our")), "a new pin", "the new pin"],
        ),
        (
            "card broken",
            ["card broken", "my card is broken", "card is broken", "my card broke", "card broke"],
        ),
        (
            "turn up the volume",
            [
                "the volume is low today",
                "volume keeps dropping",
                "hello, turn up the volume",
                "turn the volume up a bit",
                "volume too quiet",
                "volume control",
                "volume seems stuck again",
            ],
        ),
        ("who are you", ["who are you", "Who are you?"]),
        ("verify account", ["verify account •••", "verify my account ••• please"]),
    ],
)
def test_a_name_is_the_request_without_its_details(expected, texts):
    assert name(Namer(texts + BACKGROUND, language_for("en")), texts) == expected


def test_no_name_is_given_twice_or_is_other():
    namer = Namer(["other", "agent"], language_for("en"))
    names = [name(namer, [text]) for text in ["other", "agent", "agent", "agent"]]
    assert len({"other", *names}) == 5


def test_a_group_is_named_by_what_its_types_share():
    samples = [[f"{lead} top up {state}" for lead in ("my", "a", "the")] for state in ("failed", "pending")]
    namer = Namer([*samples[0], *samples[1], *BACKGROUND], language_for("en"))
    assert namer.name_group([Type(name(namer, sample), sample) for sample in samples]) == "top up"
