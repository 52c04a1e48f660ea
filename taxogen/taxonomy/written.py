"""With --namer: a language model names and describes a finished taxonomy's categories and stories.

It is shown only what the site publishes, less anything that says a blocked or hidden term.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, islice, zip_longest
from pathlib import Path

from taxogen.config.settings import NamerSettings, Settings
from taxogen.corpus.archive import Archive
from taxogen.corpus.stored import Moment
from taxogen.language.languages import language_for
from taxogen.naming.headings import plain_words
from taxogen.naming.writer import Question, Writer
from taxogen.runtime.cache import area, cache_folder
from taxogen.taxonomy.model import Category, Chapter, Entry, Taxonomy
from taxogen.transcripts.model import Details, Segment

# Enough to tell the subject, and little enough for a small model on a processor.
_TERMS = 12
_QUOTATIONS = 4
_STORY_QUOTATIONS = 8
_LONGEST_QUOTATION = 240  # characters

_CATEGORY = (
    "You edit a subject directory of recorded speech. Name the category with the one plain subject heading "
    "of one to three words that covers most of its terms, as a library would: no list, and no sentence. Then "
    "say in one short sentence what its recordings are about."
)
_NAMED_CATEGORY = (
    "You edit a subject directory of recorded speech. Repeat the category's name. Then say in one short "
    "sentence what its recordings are about."
)
_STORY = (
    "You index recorded speech. As the name, give this story a plain title of at most eight words. Then sum "
    "it up in one sentence."
)
_CALL_TYPE = (
    "You sort customers' calls. Name this type of call in two to five words that say what the callers want. "
    "Then describe it in one short sentence."
)


def name_with_model(
    taxonomy: Taxonomy, terms: Sequence[str], archive: Archive, settings: Settings, earlier: Taxonomy | None
) -> None:
    """Change the taxonomy in place. `terms` includes the hidden ones. What people or a scheme wrote stays."""
    assert taxonomy.memory
    shown = {term for category in taxonomy.root.walk() for term in category.terms}
    barred = [*settings.terms.block, *settings.terms.respell, *(term for term in terms if term not in shown)]
    writer = Writer(
        settings.namer, archive.language, archive.cache, earlier.answers if earlier else {}, barred
    )

    keep = {
        *taxonomy.memory.renamed,
        *(branch.id for branch in taxonomy.memory.outline.walk() if branch.shelf),
    }
    questions = _category_questions(taxonomy, keep, writer)
    renamed = _rename(taxonomy.root, questions, keep, writer, "categories", "terms and short quotations")
    taxonomy.memory.renamed = sorted({*taxonomy.memory.renamed, *renamed})
    if settings.namer.stories:
        taxonomy.entries = dict(taxonomy.entries)  # those on disk cannot be changed
        _retitle(taxonomy.entries, archive, settings, writer)
    taxonomy.answers = writer.answers


def write_call_types(
    taxonomy: Taxonomy, settings: NamerSettings, earlier: Taxonomy | None = None, keep: Set[str] = frozenset()
) -> None:
    """Change the taxonomy in place, from its names and masked examples. The ids in `keep` are left alone."""
    questions = {}
    for category in list(taxonomy.root.walk())[1:]:
        if category.id not in keep:
            examples = islice(_in_turn(inner.examples for inner in category.walk()), _STORY_QUOTATIONS)
            lines = _lines(Phrases=[inner.name for inner in category.walk()][:_TERMS]) + _quoted(examples)
            questions[category.id] = Question(_CALL_TYPE, "\n".join(lines))
    # The answers for one set of call types have an area of the cache to themselves.
    with area(cache_folder(None, []), Path(min(questions, default=""))) as folder:
        writer = Writer(settings, language_for(taxonomy.language), folder, earlier.answers if earlier else {})
        _rename(taxonomy.root, questions, keep, writer, "call types", "phrases and masked examples")
    taxonomy.answers = writer.answers


def _category_questions(taxonomy: Taxonomy, named: Set[str], writer: Writer) -> dict[str, Question]:
    """By id, for each category that lacks a name or a description."""
    quotations = {
        category.id: [_quotation(m) for m in category.moments if _is_in_a_story(m, taxonomy.entries)]
        for category in taxonomy.root.walk()
    }
    fit = writer.without_barred(list(chain(*quotations.values())))
    questions = {}
    for parent in taxonomy.root.walk():
        for category in parent.children:
            terms = list(islice(_in_turn(inner.terms for inner in category.walk()), _TERMS))
            if not terms or (category.id in named and category.description):
                continue
            said = (
                _spread([text for text in quotations[inner.id] if text in fit], _QUOTATIONS)
                for inner in category.walk()
            )
            lines = _lines(
                Name=[category.name] * (category.id in named),
                Under=[parent.name] * (parent is not taxonomy.root),
                Terms=terms,
            )
            lines += _quoted(islice(_in_turn(said), _QUOTATIONS))
            questions[category.id] = Question(
                _NAMED_CATEGORY if category.id in named else _CATEGORY, "\n".join(lines)
            )
    return questions


def _rename(
    root: Category, questions: Mapping[str, Question], keep: Set[str], writer: Writer, about: str, sent: str
) -> list[str]:
    """Returns the ids of those renamed. No name may repeat that of a sibling, ancestor or descendant."""
    answers = dict(zip(questions, writer.answer(list(questions.values()), about, sent), strict=True))
    renamed, above = [], {root.id: [root]}
    for parent in root.walk():
        for category in parent.children:
            above[category.id] = [*above[parent.id], category]
            if (answer := answers.get(category.id)) is None:
                continue
            category.description = category.description or answer.sentence
            family = (*above[parent.id], *parent.children, *category.walk())
            taken = {plain_words(other.name, writer.language) for other in family if other is not category}
            if (
                category.id not in keep
                and answer.name
                and plain_words(answer.name, writer.language) not in taken
            ):
                category.name = answer.name
                renamed.append(category.id)
    return renamed


def _retitle(entries: Mapping[str, Entry], archive: Archive, settings: Settings, writer: Writer) -> None:
    """Give titles and synopses to the stories, but for those that people indexed or titled."""
    typed = {(edit.recording, " ".join(edit.title.split())) for edit in settings.story if edit.title}
    stories: list[tuple[Chapter, list[str]]] = []
    for shard in archive.shards:
        for recording in shard.recordings():
            if not archive.details.get(recording.id, Details()).index:
                stories += [
                    (chapter, _story_quotations(recording.segments[chapter.segment :][: chapter.length]))
                    for chapter in entries[recording.id].chapters
                    if (recording.id, chapter.title) not in typed
                ]
    fit = writer.without_barred([text for _, texts in stories for text in texts])
    questions = [
        Question(_STORY, "\n".join(_lines(Terms=chapter.keywords) + _quoted(filter(fit.__contains__, texts))))
        for chapter, texts in stories
    ]
    answers = writer.answer(questions, "stories", "keywords and short quotations")
    for (chapter, _), answer in zip(stories, answers, strict=True):
        chapter.title, chapter.synopsis = answer.name or chapter.title, answer.sentence


def _story_quotations(segments: Sequence[Segment]) -> list[str]:
    """A few, from all through the story. Captions are short, so neighbouring ones are joined."""
    texts = [""]
    for segment in segments:
        if segment.is_gap or len(texts[-1]) + len(segment.text) > _LONGEST_QUOTATION:
            texts.append("")
        if not segment.is_gap:
            texts[-1] = f"{texts[-1]} {segment.text}".strip()[:_LONGEST_QUOTATION]
    return _spread(list(filter(None, texts)), _STORY_QUOTATIONS)


def _is_in_a_story(moment: Moment, entries: Mapping[str, Entry]) -> bool:
    """A story whose subject is hidden has no chapter."""
    return any(0 <= moment.segment - c.segment < c.length for c in entries[moment.recording].chapters)


def _quotation(moment: Moment) -> str:
    return moment.before + moment.said + moment.after


def _spread(texts: list[str], count: int) -> list[str]:
    """At most `count`, evenly spaced."""
    return texts if len(texts) <= count else [texts[n * len(texts) // count] for n in range(count)]


def _in_turn(lists: Iterable[Sequence[str]]) -> Iterator[str]:
    """The first of each list, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def _lines(**labelled: Sequence[str]) -> list[str]:
    return [f"{label}: {', '.join(texts)}" for label, texts in labelled.items() if texts]


def _quoted(texts: Iterable[str]) -> list[str]:
    return [f"Quotation: {text}" for text in texts]
