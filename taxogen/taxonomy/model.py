"""The directory, exactly as `taxonomy.json` stores it."""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from taxogen.corpus.stored import Held, Moment, StoredSample
from taxogen.naming.protocol import Answer

FORMAT = 2  # `store.py` migrates the earlier ones
ROOT = "root"  # the id of the top category
OTHER_ID = "other"  # of the calls that have no type
OTHER_KEY = "other"  # of the shelf for topics that fit no heading


class Chapter(Struct, omit_defaults=True, gc=False):
    """A story: a stretch of a recording that is about one thing."""

    category: str
    segment: int  # its first segment
    length: int  # in segments
    start: float | None = None
    end: float | None = None
    title: str = ""
    keywords: list[str] = []
    sentence: str = ""  # one that is said in it
    synopsis: str = ""  # from a people-made index, or a language model
    score: float = 0  # how well it suits its category, from 0 to 1


class Evidence(Struct, omit_defaults=True, gc=False):
    """Why a recording has one of its subjects."""

    score: float  # from 0 to 1
    segment: int  # where it is most about that subject
    start: float | None = None


class Entry(Struct, omit_defaults=True):
    """A recording in the directory."""

    title: str
    date: str | None = None
    duration: float | None = None
    media_file: str | None = None  # relative to the archive's folder
    media_url: str | None = None
    link: str | None = None
    chapters: list[Chapter] = []  # in order; there may be gaps
    subjects: list[str] = []  # the ids of the categories that it is about, best first
    evidence: list[Evidence] = []  # for each of those
    mixed: bool = False  # it has no main subject, so its one home is only the nearest
    # From the catalogue.
    description: str | None = None
    people: list[str] = []
    series: str | None = None
    places: list[str] = []
    rights: str | None = None
    fields: dict[str, str] = {}  # others that the owner asked for, by label
    language: str | None = None  # if it is not the archive's


class Category(Struct):
    id: str
    name: str
    features: list[str] = []  # the five that add most to its cohesion
    children: list["Category"] = []
    terms: list[str] = []  # those whose one home is here, best first
    recordings: list[str] = []  # likewise
    moments: list[Moment] = []  # a few for each of `terms`, best first
    see_also: list[str] = []  # category ids
    volume: int = 0  # call types: the calls whose one home is here
    examples: list[str] = []  # call types: typical utterances, masked
    description: str = ""  # the owner's, or a language model's
    identifier: str = ""  # of the owner's subject

    def walk(self) -> Iterator["Category"]:
        """This category and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def total_volume(self) -> int:
        """Call types: the calls here and below."""
        return sum(category.volume for category in self.walk())

    def group_names(self) -> dict[str, str]:
        """Call types: by id, the name of the category above each one that is not at the top level."""
        return {
            child.id: group.name for group in self.walk() if group is not self for child in group.children
        }

    def drop_other(self) -> None:
        """Call types: take out "other", which is no type."""
        self.children = [child for child in self.children if child.id != OTHER_ID]


class Branch(Struct, omit_defaults=True):
    """A category before any edit. It holds hashes only, so that what is hidden stays unreadable."""

    id: str
    heading: list[str] = []
    terms: list[str] = []
    recordings: list[str] = []
    children: list["Branch"] = []
    shelf: str = ""  # the key of the subject heading that it stands for
    wording: int = 0  # which of that heading's names it shows

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Choices(Struct, omit_defaults=True):
    """What the owner chose, and need not say again."""

    options: dict[str, str] = {}  # those whose values may be published
    private: dict[str, str] = {}  # the others, each with a hash of its file's content or nothing
    withheld: list[Held] = []
    without_media: bool = False


class Memory(Struct):
    """What a rebuild needs."""

    method: dict[str, str]  # hashes of the settings that shaped the tree
    sample: StoredSample
    outline: Branch
    choices: Choices | None = None  # format 1 kept none
    shelved: bool = False  # the subject scheme applies to the tree, as it never did in format 1
    subject_list: str = ""  # a hash of the owner's list, if there is one
    renamed: list[str] = []  # the ids of the categories that the owner or a language model named


class Trend(Struct):
    """The volumes of call types over time. The last two periods are "before" and "now"."""

    periods: list[str]  # their dates, where those are known
    volumes: dict[str, list[int]]  # by category id: its calls in each period
    changes: dict[str, str]  # by category id: "rose", "fell" or "new"
    by_date: bool = False  # the periods are parts of one file; otherwise each is a file


class Taxonomy(Struct, kw_only=True):
    format: int = FORMAT
    kind: Literal["archive", "call types"] = "archive"
    language: str = "en"
    url: str = ""  # where the site is published, if that is known
    root: Category  # its name is the site's title
    entries: Mapping[str, Entry] = {}  # by recording id. A large archive's are on disk, and read-only
    redirects: dict[str, str] = {}  # from a retired category id to a current one
    anchors: dict[str, str] = {}  # from a term's earlier anchor to its current one
    meanings: dict[str, str] = {}  # from the hash of a name in the owner's edits to its category's id
    answers: dict[str, Answer] = {}  # a language model's, by the hash of each question
    memory: Memory | None = None
    period: str = ""  # call types: the dates of the calls
    trend: Trend | None = None  # call types
