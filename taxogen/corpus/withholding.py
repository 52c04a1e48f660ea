"""Deciding what is withheld: whatever a rule names now, or named when the site was built before."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from taxogen.config.edits import Passage, TimeRange, Withheld
from taxogen.config.settings import nested_withholding, outer_withholding
from taxogen.corpus.cuts import WHOLE, Cuts, Span, letters, merged, overlapping, time_spans
from taxogen.corpus.rules import Finder, passages_of, paths, ranges_of, tidy
from taxogen.corpus.stored import Held
from taxogen.errors import ConfigError
from taxogen.runtime.progress import some
from taxogen.transcripts.filenames import recording_id
from taxogen.transcripts.folder import scan
from taxogen.transcripts.model import Details, Listing, Recording

log = logging.getLogger(__name__)


class Withholding:
    """A rule that matches nothing stops the build, since what it meant would be published."""

    def __init__(self, given: Path, listing: Listing, own: Withheld, earlier: Sequence[Held] = ()) -> None:
        """`given` is the folder or file that `listing` lists."""
        self._listing = listing
        self._held = {
            held.name: Held(held.name, held.within, held.times, dict(held.cuts)) for held in earlier
        }
        self._named: set[str] = set()  # the ids that a rule names
        self._recalled: set[str] = set()  # those that only the site's memory does
        self._texts: set[str] = set()
        self.cuts: Cuts = {}
        if (rules := _with_nested(listing, own)) != Withheld():
            self._apply(rules, self._finder)
        self._apply_outer(given)
        if earlier:
            self._recall(earlier)

    @property
    def texts(self) -> list[str]:
        """What is taken out of each recording."""
        return sorted(self._texts)

    @property
    def held(self) -> list[Held]:
        return [self._held[name] for name in sorted(self._held)]

    def settle(self, affected: Collection[str], kept: Collection[str]) -> None:
        """Remember the copies that turned up in reading, and tell the owner what was withheld."""
        for id in affected:
            self._hold_as_cut(self._finder.with_id(id))
        if copies := sorted(set(affected) - self._named - self._recalled):
            log.warning(
                "These are copies of withheld recordings, so they are treated alike: %s.", some(copies)
            )
        if self._recalled:
            log.warning(
                "These stay withheld as in an earlier build, beyond what the rules now say: %s. "
                "`--lift ID` publishes one.",
                some(sorted(self._recalled)),
            )
        if affected:
            partly = len(set(affected).intersection(kept))
            log.info("Recordings withheld: %d whole, %d in part.", len(affected) - partly, partly)

    def redact(self, details: dict[str, Details], affected: Collection[str]) -> dict[str, Details]:
        """Take away what may tell of withheld speech, and whatever plays it, whoever shares that."""
        if not self._held:
            return details

        def addresses(known: Details) -> set[str]:
            return {address for address in (known.media_file, known.media_url, known.link) if address}

        barred = {address for id in affected for address in addresses(details[id])}
        barred |= {
            k.media_file for k in details.values() if k.media_file and self._in_held_folder(k.media_file)
        }
        redacted = {
            id: replace(known, media_file=None, media_url=None, link=None)
            for id, known in details.items()
            if not barred.isdisjoint(addresses(known))
        }
        for id in affected:  # these fields sum up the whole recording
            known = redacted.get(id, details[id])
            redacted[id] = replace(known, description=None, places=(), subjects=(), fields={})
        return details | redacted

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._listing)

    def _apply(self, rules: Withheld, finder: Finder, prefix: str = "") -> None:
        """`finder` lists the folder that the rules were written for; `prefix` leads from there to ours."""
        ranges: dict[str, list[TimeRange]] = defaultdict(list)
        for rule in rules.ranges:
            ranges[rule.recording].append(rule)
        named: list[tuple[str, list[TimeRange], list[Passage]]] = [
            *((name, [], []) for name in rules.recordings),
            *((name, timed, []) for name, timed in ranges.items()),
            *((rule.recording, [], [rule]) for rule in rules.passages),
        ]
        for name, timed, worded in named:
            path, ours = paths(tidy(name))[-1] + "/", paths(prefix)[-1]
            concerns_us = path.startswith(ours) or ours.startswith(path)
            try:
                recordings, folder = finder.find(name)
                found = [
                    merged(ranges_of(recording, timed))
                    if timed
                    else passages_of(recording, worded) or [WHOLE]
                    for recording in recordings
                ]
            except ConfigError:
                if concerns_us:
                    raise
                continue  # a slip in a rule about another part of the outer archive
            if folder and not (timed or worded) and concerns_us:
                self._entry(path.removeprefix(ours) if path.startswith(ours) else "")
            for recording, spans in zip(recordings, found, strict=True):
                id = (
                    recording.id.removeprefix(prefix)
                    if recording.id.startswith(prefix)
                    else f"../{recording.id}"
                )
                self._named.add(id)
                if worded:  # the words do not say where the passage is in any other text of the recording
                    self._cut(self._entry(id), recording, spans)
                    self._hold_times(id, finder.other_versions(recording), [WHOLE])
                else:
                    self._hold_times(id, [recording, *finder.other_versions(recording)], spans)

    def _apply_outer(self, given: Path) -> None:
        """A subfolder or a single file is still under the rules of the archive that it lies in."""
        here = self._listing.folder.resolve()
        for top, rules in outer_withholding(given):
            prefix = "".join(f"{part}/" for part in here.relative_to(top).parts)
            self._apply(rules, Finder(scan(top)), prefix)

    def _recall(self, earlier: Sequence[Held]) -> None:
        """Withhold again what the site remembers, also in a transcript that has been corrected since."""
        by_rule, finder = dict(self.cuts), self._finder
        for held in earlier:
            for digest, spans in held.cuts.items():
                self.cuts[digest] = merged([*self.cuts.get(digest, []), *spans])
        known = {held.name: held.cuts for held in earlier}
        places = {place for held in earlier for place in held.within}
        for source in self._listing.sources:
            if _hash(paths(source.id)[-1]) not in places and not self._in_held_folder(source.id):
                continue
            for recording in finder.read(source):
                own = self._held.get(_hash(recording.id))
                times = [WHOLE] if self._in_held_folder(source.id) else own and own.times
                if not times:
                    continue
                digest, versions = letters(recording).digest, [recording, *finder.other_versions(recording)]
                if not (own and digest in known.get(own.name, ())) or self._in_held_folder(source.id):
                    self._hold_times(recording.id, versions, times)
                if by_rule.get(digest) != self.cuts[digest]:
                    self._recalled.add(recording.id)

    def _hold_times(self, id: str, versions: list[Recording], times: list[Span]) -> None:
        """Where the times match nothing, what they meant could be anywhere, so the whole goes."""
        held = self._entry(id)
        held.times = merged([*held.times, *times])
        for version in versions:
            spans = letters(version).spans
            indexes = [] if WHOLE in times else overlapping(time_spans(version.segments), times)
            self._cut(held, version, [spans[index] for index in indexes] or [WHOLE])

    def _cut(self, held: Held, recording: Recording, cut: list[Span]) -> None:
        digest, spans = letters(recording)
        held.cuts[digest] = self.cuts[digest] = merged([*self.cuts.get(digest, []), *cut])
        self._note_text(recording, overlapping(spans, self.cuts[digest]))

    def _hold_as_cut(self, copies: list[Recording]) -> None:
        """A copy has times of its own, or none."""
        for copy in copies:
            digest, spans = letters(copy)
            if cut := self.cuts.get(digest):
                held, said, indexes = self._entry(copy.id), time_spans(copy.segments), overlapping(spans, cut)
                held.cuts[digest] = cut
                is_partial = said and WHOLE not in cut
                held.times = held.times or (merged(said[at] for at in indexes) if is_partial else [WHOLE])
                self._note_text(copy, indexes)

    def _in_held_folder(self, name: str) -> bool:
        return any(_hash(folder) in self._held for folder in ["", *(f"{path}/" for path in paths(name)[:-1])])

    def _entry(self, id: str) -> Held:
        """A folder's `id` ends in a slash, or is empty for the archive's own."""
        within = [_hash(path) for path in paths(id.rstrip("/"))]
        return self._held.setdefault(_hash(id), Held(_hash(id), within, [], {}))

    def _note_text(self, recording: Recording, indexes: list[int]) -> None:
        self._texts.add(" ".join(recording.segments[at].text for at in indexes))


def lifted(earlier: Sequence[Held], names: Sequence[str]) -> list[Held]:
    """What is left once the owner lifts these recordings, files or folders, and their copies."""
    chosen: list[Held] = []
    for name in names:
        typed = tidy(name)
        places = {_hash(paths(id)[-1]) for id in (typed, recording_id(typed))}
        found = [held for held in earlier if not places.isdisjoint(held.within)]
        # Of a folder and a file with one name, only the folder is written with a slash.
        itself = [held for held in found if held.name in (_hash(typed), _hash(recording_id(typed)))]
        inside = [held for held in found if held not in itself]
        found = (inside or itself) if name.strip().endswith(("/", "\\")) else (itself or inside)
        if not found:
            raise ConfigError(
                f"--lift names {name!r}, which this site does not withhold. Correct or drop it."
            )
        chosen += found
    gone, texts = {held.name for held in chosen}, {digest for held in chosen for digest in held.cuts}
    return [held for held in earlier if held.name not in gone and texts.isdisjoint(held.cuts)]


def _with_nested(listing: Listing, own: Withheld) -> Withheld:
    """The archive's `own` rules, and those of any archive within it."""
    places = {
        name.rpartition("/")[0] for name in [*(source.id for source in listing.sources), *listing.media]
    }
    places = {str(place) for deepest in places for place in PurePosixPath(deepest, "_").parents} - {"."}
    rules = [own, *(nested_withholding(listing.folder, place) for place in sorted(places))]
    return Withheld(
        tuple(id for some in rules for id in some.recordings),
        tuple(rule for some in rules for rule in some.ranges),
        tuple(rule for some in rules for rule in some.passages),
    )


def _hash(name: str) -> str:
    return xxh3_64_hexdigest(unicodedata.normalize("NFC", name).encode(errors="replace"))
