"""One command from the page, and the steps that the actions share."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from taxogen.config.edits import NewCategory, StoryEdit
from taxogen.editor.document import Document
from taxogen.editor.places import story_place
from taxogen.editor.preview import Preview
from taxogen.errors import InputError
from taxogen.runtime.progress import some
from taxogen.taxonomy.model import ROOT, Entry
from taxogen.taxonomy.references import new_categories


class Command(Struct, forbid_unknown_fields=True):
    action: str
    items: list[str] = []  # categories, terms, recordings or stories
    text: str = ""  # a name, a description or a spelling; with `to`, the name of a category to make there
    to: str = ROOT
    category: str = ROOT  # the one on show
    segments: tuple[int, int] = (0, 0)  # the first and last that are selected
    version: str = ""  # of the file, as the page showed it


class Change:
    """A command, with the document to alter and the preview that the owner was looking at."""

    def __init__(self, document: Document, preview: Preview, command: Command) -> None:
        self.document, self.preview, self.settings = document, preview, preview.settings
        self.command = command
        self.items, self.text = list(dict.fromkeys(command.items)), " ".join(command.text.split())

    def edit_stories(self, **changes: str) -> str:
        """Each item is a story's number, a colon, and its recording. A story has one entry at most."""
        titles, replaced, added = [], [], []
        as_found = self.preview.trial(replace(self.settings, story=())).taxonomy.entries
        for item in self.items:
            number, _, id = item.partition(":")
            chapters = self.entry(id).chapters
            if not number.isdecimal() or int(number) >= len(chapters):
                raise InputError("That story is no longer there.")
            found, segments = as_found[id].chapters[int(number)], self.preview.segments(id)
            said = [
                at for at in range(found.segment, found.segment + found.length) if not segments[at].is_gap
            ]
            if not said:
                raise InputError("That story is withheld.")
            # Its middle is the place most likely to be in it still, if the transcript is corrected.
            edit = StoryEdit(id, story_place(segments, said[len(said) // 2]))
            for place, old in enumerate(self.settings.story):
                if (old.recording, old.at) == (id, edit.at):
                    edit = old
                    replaced.append(place)
            entry = {key: value for key, value in (asdict(edit) | changes).items() if value is not None}
            titles.append(chapters[int(number)].title)
            added.append((entry, titles[-1]))
        for place in sorted(replaced, reverse=True):
            self.document.drop("story", place)
        for entry, title in added:
            self.document.add("story", entry, title)
        return quoted(titles)

    def entry(self, id: str) -> Entry:
        if id not in self.preview.taxonomy.entries:
            raise InputError("That recording is no longer in the directory.")
        return self.preview.taxonomy.entries[id]

    def spare_the_front_page(self) -> None:
        if ROOT in self.items:
            raise InputError("The front page has to stay.")

    def categories(self) -> str:
        return quoted([self.preview.name(id) for id in self.items])

    def recordings(self) -> str:
        return quoted([self.entry(id).title for id in self.items])

    def name(self) -> str:
        if not self.text:
            raise InputError("Type a name.")
        return self.text

    def to(self) -> str:
        return self.preview.category(self.command.to).id

    def destination(self) -> tuple[str, str]:
        """The id and name of the category that was picked, which may be one to make."""
        if self.text:
            return self.create(self.to()), self.text
        return self.to(), self.called(self.command.to)

    def create(self, parent: str) -> str:
        name, above = self.name(), self.preview.category(parent)
        if parent == ROOT:
            self.document.add("create", {"name": name})
        else:
            self.document.add("create", {"name": name, "under": parent}, f"under {above.name}")
        before = new_categories(self.settings)
        after = new_categories(replace(self.settings, create=(*self.settings.create, NewCategory(name))))
        return next(id for id in after if id not in before)

    def put(self, table: str, id: str, text: str) -> None:
        """An entry that the owner wrote for this category, perhaps by name, is changed where it stands."""
        for typed in self._keys(table, id) or [self.preview.category(id).id]:
            self.document.put(table, typed, text, self.preview.name(id))

    def send(self, table: str, item: str, destination: str, name: str) -> None:
        """Give a category, term or recording a destination, with a comment that spells out the ids."""
        keys, subject = [item], ""
        if word := {"move": "under", "merge": "into"}.get(table):
            self.preview.category(self.preview.heir(item))  # it may have gone since the page was drawn
            keys = self._keys(table, item) or keys
            subject = f"{self.preview.name(item)} {word} "
        for key in keys:
            old = getattr(self.settings, table).get(key, ROOT)
            self.document.put(table, key, destination, subject + name, subject + self.called(old))

    def called(self, id: str) -> str:
        return "the front page" if id == ROOT else self.preview.name(id)

    def drop(self, table: str, id: str) -> None:
        for typed in self._keys(table, id):
            self.document.drop(table, typed)

    def _keys(self, table: str, id: str) -> list[str]:
        return [typed for typed in getattr(self.settings, table) if self.preview.meanings[typed] == id]

    def remove(self, path: str, key: str | int) -> None:
        if not self.document.drop(path, key):
            raise InputError(
                "That edit is not in taxogen.toml. If it is in the --config file, remove it there."
            )


def quoted(names: list[str]) -> str:
    return some([f"“{name}”" for name in names], 3)
