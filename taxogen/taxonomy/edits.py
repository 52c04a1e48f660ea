"""The owner's edits to the tree, in the order in which they apply."""

import logging
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from taxogen.clustering.tree import Node
from taxogen.config.edits import Edits, Split
from taxogen.corpus.mentions import term_hashes
from taxogen.errors import ConfigError
from taxogen.language.languages import Language
from taxogen.runtime.progress import some
from taxogen.taxonomy.ids import Changes, normal
from taxogen.taxonomy.model import ROOT, Category, Entry, Evidence
from taxogen.taxonomy.references import Place, look_up, new_categories
from taxogen.taxonomy.reshaping import Reshaper
from taxogen.transcripts.filenames import recording_id

log = logging.getLogger(__name__)


class Unedited(NamedTuple):
    """A tree, and the ways in which an edit can name its parts."""

    root: Node
    ids: dict[Node, str]  # it gains the owner's own categories
    names: Callable[[], Mapping[Node, str]]  # called only if an edit needs them
    terms: Mapping[str, int] = {}  # by the spelling in the edits
    homes: Mapping[str, Node] = {}  # of the recordings, by id
    nearest_terms: Mapping[str, int] = {}  # a recording follows its own, if that is moved from their home
    occupied: Iterable[Node] = ()  # those that hold anything else, and so are never empty


class Notice(NamedTuple):
    """An edit that did not do what it says."""

    table: str
    key: str
    text: str
    is_fatal: bool = False  # the site must not be published
    is_moot: bool = False  # it only follows from another edit, which hides or merges the category

    def __str__(self) -> str:
        return f"[{self.table}] {self.key!r} {self.text}."


class Edited(NamedTuple):
    names: dict[Node, str]
    descriptions: dict[Node, str]
    heirs: dict[Node, Node]  # for each node, the one that now has its recordings
    hidden: set[Node]
    homes: dict[str, Node]  # of the recordings
    refiled: dict[str, Node]  # the recordings that [refile] names, each with the home that it had
    targets: dict[str, Node]  # what each reference means, before any merge
    meanings: dict[str, str]  # likewise by id, and also for a category that is away
    notices: list[Notice]


def find_terms(edits: Edits, terms: Sequence[str], language: Language, changes: Changes) -> dict[str, int]:
    """The place in `terms` of each that an edit moves, whatever its case, inflection or earlier spelling."""
    typed = [*(term for new in new_categories(edits).values() for term in new.terms), *edits.move_terms]
    as_spelled = {term: number for number, term in enumerate(terms)} if typed else {}
    if as_spelled.keys() >= set(typed) or not terms:
        return as_spelled
    numbers = {hashed: number for number, hashed in enumerate(term_hashes(terms, language))}
    hashes = [changes.get(hashed) or hashed for hashed in term_hashes(typed, language)]
    return {term: numbers[hashed] for term, hashed in zip(typed, hashes, strict=True) if hashed in numbers}


def apply_edits(
    tree: Unedited,
    edits: Edits,
    meanings: Mapping[str, str],
    nodes: Mapping[str, Node],
    absent: Container[str] = (),
    retired: Container[str] = (),
) -> Edited:
    """Change the tree in place. `meanings` leads from references to ids, and `nodes` from ids into the tree.

    The ids of `absent` hidden categories, and of `retired` ones, are no typing errors.
    """
    targets = {typed: nodes[id] for typed, id in meanings.items() if id in nodes}
    away = {typed for typed, id in meanings.items() if id in absent or normal(typed) in retired}
    job = _Job(tree, edits, targets, away)
    job.find_the_rest(meanings)
    job.create()
    job.move_terms()
    waiting = job.move(edits.move)
    job.hide()
    job.merge()
    for typed, parent in job.move(waiting).items():
        job.refuse("move", typed, f"{parent!r} is within it")
    homes, refiled = job.refile()
    shape = job.shape
    own = [*homes.values(), *tree.occupied, *job.made.values()]
    shape.close_empty({shape.heir(node) for node in own if node not in shape.hidden})
    names = {job.made[id]: _tidy(new.name) for id, new in new_categories(edits).items()}
    names |= job.texts("rename", edits.rename)
    job.note_namesakes(names)
    return Edited(
        names=names,
        descriptions=job.texts("describe", edits.describe),
        heirs={node: shape.heir(node) for node in tree.ids},
        hidden=shape.hidden,
        homes={id: shape.heir(node) for id, node in homes.items()},
        refiled={id: shape.heir(node) for id, node in refiled.items()},
        targets=job.targets,
        meanings={**meanings, **{typed: tree.ids[node] for typed, node in job.targets.items()}},
        notices=job.notices,
    )


def report(notices: Iterable[Notice]) -> None:
    for notice in notices:
        if notice.is_fatal:
            raise ConfigError(str(notice))
        log.warning("%s", notice)


def add_descriptions(root: Category, edited: Edited, ids: Mapping[Node, str]) -> None:
    descriptions = {ids[node]: text for node, text in edited.descriptions.items()}
    for category in root.walk():
        category.description = descriptions.get(category.id, category.description)


def follow_refiling(entries: Mapping[str, Entry], edited: Edited, ids: Mapping[Node, str]) -> None:
    """Among a refiled recording's subjects and stories, its new home takes the old one's place."""
    for recording in edited.refiled.keys() & entries.keys():
        entry, old, new = entries[recording], ids[edited.refiled[recording]], ids[edited.homes[recording]]
        evidence = dict(zip(entry.subjects, entry.evidence, strict=False))
        others = [id for id in entry.subjects if id not in (old, new)]
        entry.subjects = others if new == ROOT else [new, *others]
        entry.evidence = [evidence.get(id, Evidence(score=1, segment=0)) for id in entry.subjects]
        for chapter in entry.chapters:
            if chapter.category == old and not entry.mixed:
                chapter.category = new


class _Job:
    """Applies one kind of edit at a time, and notes those that do not apply."""

    def __init__(
        self, tree: Unedited, edits: Edits, targets: dict[str, Node], absent: Container[str]
    ) -> None:
        self.tree, self.edits, self.targets, self.absent = tree, edits, targets, absent
        self.shape, self.first_homes = Reshaper(tree.root), tree.root.homes()
        self.notices: list[Notice] = []
        self.made = {id: Node() for id in new_categories(edits)}
        self.names: Mapping[Node, str] = {}  # before the edits, if any edit needs them
        self.ambiguous: dict[str, list[str]] = {}

    def create(self) -> None:
        """A new category whose place cannot be found is on the front page."""
        shape = self.shape
        for id, node in self.made.items():
            shape.add(node, shape.root)
            self.tree.ids[node] = id
        for id, new in new_categories(self.edits).items():
            table, beside = ("split", new.category) if isinstance(new, Split) else ("create", ROOT)
            if (typed := new.under or beside) not in self.targets:
                self._note(table, new.name, f"is on the front page, as {self._why_not(typed)}")
                continue
            place = self.targets[typed]
            parent = place if new.under else shape.parents.get(place, place)
            if shape.holds(self.made[id], parent):
                self._note(table, new.name, f"is on the front page, as {typed!r} is within it")
            else:
                shape.move(self.made[id], parent)

    def move_terms(self) -> None:
        for id, new in new_categories(self.edits).items():
            for term in new.terms:
                self._move_term("split" if isinstance(new, Split) else "create", term, self.made[id])
        for term, typed in self.edits.move_terms.items():
            if self._matched("move_terms", term, typed):
                self._move_term("move_terms", term, self.targets[typed])

    def move(self, moves: Mapping[str, str]) -> dict[str, str]:
        """Returns the moves that would put a category inside itself. Another edit may clear their way."""
        shape = self.shape
        waiting = {
            typed: (shape.heir(self.targets[typed]), shape.heir(self.targets[parent]))
            for typed, parent in moves.items()
            if self._matched("move", typed, typed, parent) and self.targets[typed] not in shape.hidden
        }
        while ready := next((typed for typed, pair in waiting.items() if not shape.holds(*pair)), None):
            shape.move(*waiting.pop(ready))
        return {typed: moves[typed] for typed in waiting}

    def hide(self) -> None:
        for typed in self.edits.hide.categories:
            node = self.targets.get(typed)
            if node and node is not self.shape.root:
                self.shape.hide(node)
            elif typed in self.absent:
                self._note("hide", typed, "has nothing to hide at present, as that category has no terms")
            else:
                reason = "the front page has to stay" if node else self._why_not(typed)
                self._note(
                    "hide",
                    typed,
                    f"cannot be applied, and nothing is published until it is: {reason}",
                    is_fatal=True,
                )
        for typed, parent in self.edits.move.items():
            if {self.targets.get(typed), self.targets.get(parent)} <= self.shape.hidden:
                self._note(
                    "move",
                    typed,
                    f"is now hidden, as it goes under {parent!r}, which is hidden",
                    is_moot=True,
                )

    def merge(self) -> None:
        for typed, other in self.edits.merge.items():
            if self._matched("merge", typed, typed, other) and (
                obstacle := self.shape.merge(self.targets[typed], self.targets[other])
            ):
                self.refuse("merge", typed, obstacle)

    def refile(self) -> tuple[dict[str, Node], dict[str, Node]]:
        """Each recording's home, and the earlier home of those that [refile] names."""
        first, homes, refiled = self.tree.homes, dict(self.tree.homes), {}
        for id, term in self.tree.nearest_terms.items():
            if id in homes and homes[id] is self.first_homes.get(term):
                homes[id] = self.shape.homes[term]
        by_name = {id.casefold(): id for id in first} if self.edits.refile else {}
        for name, typed in self.edits.refile.items():
            path = name.strip().replace("\\", "/").casefold()
            if not (found := name if name in first else by_name.get(path) or by_name.get(recording_id(path))):
                if name not in self.edits.withhold.recordings:
                    self.refuse("refile", name, "no recording has that id")
            elif self._matched("refile", name, typed):
                refiled[found], homes[found] = homes[found], self.targets[typed]
        return homes, refiled

    def texts(self, table: str, given: Mapping[str, str]) -> dict[Node, str]:
        """The names or descriptions, by node."""
        texts: dict[Node, str] = {}
        for typed, text in given.items():
            if table == "rename" and not text.strip():
                self._note(table, typed, "is given an empty name. Give it one, or use [hide]", is_fatal=True)
            elif self._matched(table, typed, typed):
                node = self.targets[typed]
                if texts.setdefault(node, _tidy(text)) != _tidy(text):
                    self.refuse(table, typed, f"it is now the same category as {texts[node]!r}")
                elif self.shape.heir(node) is not node:
                    fate = "hidden" if node in self.shape.hidden else "merged away"
                    self._note(table, typed, f"was not applied: it is {fate}", is_moot=True)
        return texts

    def note_namesakes(self, given: Mapping[Node, str]) -> None:
        """A hidden name keeps its first meaning, so the owner must hear of another category that has it."""
        names = {**self.names, **given}
        shown = {names.get(node, "").casefold(): node for node in self.shape.root.walk()}
        for typed in self.edits.hide.categories:
            if typed not in self.ambiguous and (node := shown.get(_tidy(typed).casefold())):
                advice = f"To hide the one that is now so called, add {self.tree.ids[node]!r}"
                self._note("hide", typed, f"still means the category that first had that name. {advice}")

    def refuse(self, table: str, key: str, reason: str) -> None:
        self._note(table, key, f"was not applied: {reason}")

    def find_the_rest(self, meanings: Mapping[str, str]) -> None:
        """Look up by name, in today's tree, the references that the earlier site did not explain."""
        ids, parents = self.tree.ids, self.shape.parents
        nodes = {id: node for node, id in ids.items()} | self.made
        self.targets |= {typed: self.made[id] for typed, id in meanings.items() if id in self.made}
        self.targets[ROOT] = self.shape.root
        hides_by_name = any(normal(typed) != meanings[typed] for typed in self.edits.hide.categories)
        if not hides_by_name and all(typed in self.targets or typed in self.absent for typed in meanings):
            return
        self.names, ids = self.tree.names(), {node: id for id, node in nodes.items()}
        places = [Place(ids[node], self.names[node], ids[parent]) for node, parent in parents.items()]
        known = {typed: ids[node] for typed, node in self.targets.items()}
        for typed, found in look_up(self.edits, places, known).items():
            if len(found) > 1:
                self.ambiguous[typed] = found
            elif typed not in self.absent:
                self.targets[typed] = nodes[found[0]]

    def _move_term(self, table: str, term: str, home: Node) -> None:
        if self.tree.terms.get(term) in self.shape.homes:
            self.shape.move_item(self.tree.terms[term], home)
        elif term.casefold() not in map(str.casefold, self.edits.terms.block):
            self.refuse(table, term, "it is not a term of the directory; `add` under [terms] makes one")

    def _matched(self, table: str, key: str, *typed: str) -> bool:
        if unmatched := [reference for reference in typed if reference not in self.targets]:
            self.refuse(table, key, self._why_not(unmatched[0]))
        return not unmatched

    def _why_not(self, typed: str) -> str:
        if ids := self.ambiguous.get(typed):
            return (
                f"{typed!r} could be any of {some(ids)}; give its id, or its path as 'root > Parent > Name'"
            )
        return f"no category matches {typed!r}; give its name, path or id"

    def _note(self, table: str, key: str, text: str, **kind: bool) -> None:
        self.notices.append(Notice(table, key, text, **kind))


def _tidy(text: str) -> str:
    return " ".join(text.split())
