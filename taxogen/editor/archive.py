"""A folder of transcripts and its site, as the editor's project."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from taxogen.config.edits import Withheld, unedited
from taxogen.config.settings import Settings
from taxogen.corpus.rules import Finder
from taxogen.corpus.withholding import Held, Withholding, lifted
from taxogen.editor.doubts import find_doubts
from taxogen.editor.messages import captured
from taxogen.editor.project import Draft, Withholds
from taxogen.errors import ConfigError, InputError
from taxogen.pipeline import describe_terms, make_directory, run_stages
from taxogen.rebuilding.guard import open_build
from taxogen.rebuilding.options import recall
from taxogen.run import Options, Run, open_run, run_settings
from taxogen.runtime.cache import fingerprint
from taxogen.sampling import describe_archive
from taxogen.taxonomy import store
from taxogen.taxonomy.described import Described
from taxogen.taxonomy.model import Memory, Taxonomy
from taxogen.taxonomy.references import earlier_meanings
from taxogen.taxonomy.stored_edits import NearestTerms
from taxogen.transcripts.folder import scan
from taxogen.transcripts.model import Recording


class ArchiveProject:
    published: Taxonomy
    draft: Draft

    def __init__(self, folder: Path, site: Path, options: Options) -> None:
        """Builds the site if there is none."""
        self.folder, self.site, self._given = folder, site, options
        self._trees: dict[str, Memory] = {}
        self._withholding = lru_cache(maxsize=4)(self._read_rules)
        if not (site / store.FILE_NAME).exists():
            self.publish([], lambda _: None)
        self.reload()

    def settings(self) -> Settings:
        return run_settings(self.folder, self._options, self._choices)

    def publish(self, released: Sequence[str], announce: Callable[[str], None]) -> None:
        announce("Reading the archive")
        lift = self._to_lift(released)
        build = open_build(
            self.folder, self.site, self._given, fresh=False, shrink=False, forget=(), lift=lift
        )
        with build as (run, earlier, publish):
            if earlier and earlier.memory and (before := self._trees.get(_inputs(run))):
                memory = replace(earlier.memory, outline=before.outline, sample=before.sample)
                earlier = replace(earlier, memory=memory)
            announce("Making the directory")
            taxonomy = run_stages(run, earlier)
            announce("Writing pages")
            publish(taxonomy)
        self.published = taxonomy
        self._withholding.cache_clear()

    def reload(self) -> None:
        earlier, options, choices = recall(self.site, self._given, fresh=False, forget=(), lift=False)
        if not (earlier and earlier.memory and earlier.kind == "archive"):
            raise InputError(f"{self.site} was not built from a folder of transcripts. Give another site.")
        with open_run(self.folder, options, self.site, earlier=choices) as run:
            described = describe_archive(describe_terms, run, earlier)
            draft = _draft(run, described, earlier)
        # Undoing a block or a withholding should bring back this very tree, which growth alone would not.
        self._trees.setdefault(_inputs(run), earlier.memory)
        self.published, self.draft, self._options, self._choices = earlier, draft, options, choices
        self._finder, self._rules = Finder(scan(self.folder, run.settings)), run.settings.withhold
        self._withholding.cache_clear()

    def withholds(self, rules: Withheld, released: Sequence[str]) -> Withholds:
        return self._withholding(rules, tuple(released))

    def recording(self, id: str) -> Recording | None:
        return next((found for found in self._finder.with_id(id) if found.id == id), None)

    @property
    def _held(self) -> list[Held]:
        memory = self.published.memory
        return memory.choices.withheld if memory and memory.choices else []

    def _read_rules(self, rules: Withheld, released: Sequence[str]) -> Withholds:
        with captured():
            kept = lifted(self._held, self._to_lift(released))
            cuts = Withholding(self.folder, self._finder.listing, rules, kept).cuts
        done = [
            (digest, span) for held in self._held for digest, spans in held.cuts.items() for span in spans
        ]
        return Withholds(
            cuts,
            is_published=not all(
                any(digest == other and start <= first and last <= end for other, (start, end) in done)
                for digest, spans in cuts.items()
                for first, last in spans
            ),
        )

    def _to_lift(self, released: Sequence[str]) -> list[str]:
        """Lifting frees a whole recording, so skip any that the site withholds more of than rules did."""
        if not released:
            return []
        by_rule, names = Withholding(self.folder, self._finder.listing, self._rules).cuts, []
        for name in released:
            with suppress(ConfigError):  # the site never withheld it
                left = lifted(self._held, [name])
                freed = [held for held in self._held if held not in left]
                if all(by_rule.get(digest) == cut for held in freed for digest, cut in held.cuts.items()):
                    names.append(name)
        return names


def _inputs(run: Run) -> str:
    return fingerprint(
        [summary.content_hash for summary in run.archive.summaries], run.settings.terms, run.method
    )


def _draft(run: Run, described: Described, earlier: Taxonomy) -> Draft:
    term_data, matches, _ = described
    taxonomy = make_directory(run._replace(settings=unedited(run.settings)), described, earlier)
    taxonomy.entries = dict(taxonomy.entries)  # those on disk cannot be changed
    _take_wording(taxonomy, earlier, run.settings)
    by_recording = {id: term_data.terms[term] for id, term in matches.nearest_terms.items()}
    nearest = NearestTerms(
        by_recording,
        {
            (id, story.segment): term_data.terms[story.term] if len(stories) > 1 else by_recording[id]
            for id, stories in matches.stories.items()
            for story in stories
            if story.term >= 0 and story.heading < 0 and id in by_recording
        },
    )
    vectors = dict(zip(term_data.terms, term_data.vectors.for_filing, strict=True))
    return Draft(taxonomy, nearest, find_doubts(taxonomy.root, vectors), vectors)


def _take_wording(draft: Taxonomy, site: Taxonomy, settings: Settings) -> None:
    """Hiding changes other categories' names, and so does a namer. Take the site's, but for the owner's."""
    if not (settings.hide.categories or settings.namer.url):
        return
    meanings = earlier_meanings(settings, site)
    renamed = {meanings[typed] for typed in settings.rename}
    names = {category.id: category.name for category in site.root.walk() if category.id not in renamed}
    for category in draft.root.walk():
        category.name = names.get(category.id, category.name)
    for id in (draft.entries.keys() & site.entries.keys()) - {edit.recording for edit in settings.story}:
        titles = {story.segment: story.title for story in site.entries[id].chapters}
        for story in draft.entries[id].chapters:
            story.title = titles.get(story.segment, story.title)
