"""A file of calls and the folder that `cluster` made of it, as the editor's project."""

from collections.abc import Callable, Sequence
from pathlib import Path

from taxogen.config.edits import Withheld, unedited
from taxogen.config.settings import Settings
from taxogen.editor.doubts import find_twins
from taxogen.editor.project import Draft, Withholds
from taxogen.errors import InputError
from taxogen.taxonomy import store
from taxogen.taxonomy.model import OTHER_ID, Taxonomy
from taxogen.taxonomy.references import OWN_PREFIX, earlier_meanings
from taxogen.transcripts.model import Recording
from taxogen.utterances.options import Options, recall, settings_for
from taxogen.utterances.output import check_output, write_output
from taxogen.utterances.pipeline import count_calls, earlier_site, find_types
from taxogen.utterances.results import SITE


class CallsProject:
    published: Taxonomy
    draft: Draft

    def __init__(self, file: Path, folder: Path, options: Options) -> None:
        """Finds the types again, as the folder's last run did. Writes the site if there is none."""
        self.folder, self.site = folder, folder / SITE
        self._file, self._options = file, recall(folder) | options
        check_output(folder, file, earlier_site(self._options))
        self._typed = find_types(file, self._options, self.settings())
        if not (self.site / store.FILE_NAME).exists():
            self.publish([], lambda _: None)
        self._take_written_names(store.load(self.site))
        self.reload()

    def settings(self) -> Settings:
        return settings_for(self._options, self.folder)

    def publish(self, released: Sequence[str], announce: Callable[[str], None]) -> None:
        announce("Writing pages")
        settings = self.settings()
        result, model = count_calls(self._typed, settings)
        write_output(self.folder, self._typed.calls.table, result, model, settings, self._options)
        self.published = result.taxonomy

    def reload(self) -> None:
        result, model = count_calls(self._typed, unedited(self.settings()))
        draft, site = result.taxonomy, store.load(self.site)
        known = {OTHER_ID, *(category.id for category in draft.root.walk())}
        strangers = [c for c in site.root.walk() if c.id not in known and not c.id.startswith(OWN_PREFIX)]
        if strangers or draft.root.total_volume() != site.root.total_volume():
            raise InputError(
                f"{self._file} does not give the call types of {self.site}. Give the file and any --config "
                "that the site was made with, or run `taxogen cluster` again."
            )
        draft.root.drop_other()  # it cannot be edited
        self.published = site
        self.draft = Draft(draft, doubts=find_twins(draft.root, model.header.ids, model.centres))

    def withholds(self, rules: Withheld, released: Sequence[str]) -> Withholds:
        return Withholds()

    def recording(self, id: str) -> Recording | None:
        return None

    def _take_written_names(self, site: Taxonomy) -> None:
        """Keep what a language model wrote, without asking it again."""
        if not site.answers:
            return
        settings, types = self.settings(), self._typed.found.taxonomy
        meanings = earlier_meanings(settings, site)
        edited = {meanings[typed] for typed in [*settings.rename, *settings.describe]}
        written = {category.id: category for category in site.root.walk() if category.id not in edited}
        for category in types.root.walk():
            same = written.get(category.id, category)
            category.name, category.description = same.name, same.description
        types.answers = site.answers
