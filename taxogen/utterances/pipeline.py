"""Call types, stage by stage: read the calls, find or file their types, edit, count, write."""

from pathlib import Path
from typing import NamedTuple, Unpack

from msgspec.structs import replace

from taxogen.config.settings import Location, Settings
from taxogen.runtime.threads import repeatable
from taxogen.taxonomy.model import OTHER_ID, Taxonomy
from taxogen.utterances import change, saved
from taxogen.utterances.assigning import assign
from taxogen.utterances.calls import NO_CALL, Calls, Source, read_calls
from taxogen.utterances.discovery import Found, discover, vectorise
from taxogen.utterances.distinct import Utterances, distinct_utterances
from taxogen.utterances.editing import edit_types
from taxogen.utterances.examples import fill
from taxogen.utterances.options import Options, settings_for
from taxogen.utterances.output import check_output, write_output
from taxogen.utterances.results import SITE, Assignment, CallTypes, Novelty, labelled, score


class Typed(NamedTuple):
    """Calls and their types, before the owner's edits."""

    calls: Calls
    utterances: Utterances
    found: Found
    earlier: Taxonomy | None = None  # the site that they were assigned to


def cluster(file: Source, output: Location | None = None, **options: Unpack[Options]) -> CallTypes:
    """Group the calls of a table, a folder of transcripts or a list of strings into call types.

    The folder `output` gets assignments.csv, which is private, types.csv, and site/, which is fit to share.
    With `assign`, an earlier run's site, the calls are filed under its types and compared with its volumes.
    """
    folder = None if output is None else Path(output)
    settings = settings_for(options, folder)
    if folder:
        check_output(folder, file, earlier_site(options))
    typed = find_types(file, options, settings)
    result, model = count_calls(typed, settings)
    if folder:
        write_output(folder, typed.calls.table, result, model, settings, options)
    return result


def earlier_site(options: Options) -> Path | None:
    if not (given := options.get("assign")):
        return None
    return Path(given, SITE) if Path(given, SITE).is_dir() else Path(given)


def find_types(file: Source, options: Options, settings: Settings) -> Typed:
    calls = read_calls(file, options, settings)
    utterances = distinct_utterances(calls.reasons, calls.transcripts)
    with repeatable():
        if site := earlier_site(options):
            typed = Typed(calls, utterances, *assign(utterances, site, settings))
        else:
            typed = Typed(calls, utterances, discover(vectorise(utterances, settings), settings))
    if settings.namer.url:
        _write_names(typed, settings)
    return typed


def count_calls(typed: Typed, settings: Settings) -> tuple[CallTypes, saved.Model]:
    """Apply the owner's edits, and count every call under its type."""
    calls, utterances, found, earlier = typed
    taxonomy, heirs = edit_types(found.taxonomy, found.model.header.ids, settings)
    root, filing, ids = taxonomy.root, found.filing, [heirs[id] for id in found.model.header.ids]
    root.name = settings.title or root.name
    fill(root, ids, utterances, found.public, filing)

    names = {category.id: category.name for category in root.walk()}
    groups = root.group_names()
    # "other" is last, as its label is -1.
    homes = [Assignment(id, names.get(id, id), groups.get(id, ""), 0.0) for id in [*ids, OTHER_ID]]
    pairs = zip(filing.labels.tolist(), filing.confidence.tolist(), strict=True)
    by_utterance = [homes[label]._replace(confidence=round(confidence, 2)) for label, confidence in pairs]
    by_utterance.append(homes[-1])  # for the calls without a word, whose number is -1
    by_call = [by_utterance[said] for said in utterances.of_call.tolist()]
    by_row = [Assignment("", "", "", 0.0) if call == NO_CALL else by_call[call] for call in calls.of_row]

    types, new = [assignment.cluster for assignment in by_call], None
    taxonomy.period = change.period_of(calls.days)
    if earlier:
        taxonomy.trend = change.since(earlier, heirs, types, calls.days)
        taxonomy.trend.changes |= dict.fromkeys(sorted(found.new_ids & names.keys()), "new")
        new = [
            Novelty(row, names.get(heirs.get(id, ""), ""))
            for row, call in enumerate(calls.of_row)
            if call != NO_CALL and (id := found.nearest.get(utterances.of_call[call])) is not None
        ]
    elif calls.days:
        taxonomy.trend = change.by_date(types, calls.days)
    scores = (
        score(settings.utterances.linkage, labelled(calls.labels, by_call), root) if calls.labels else None
    )
    model = found.model._replace(header=replace(found.model.header, ids=ids))
    return CallTypes(taxonomy, by_row, scores, new), model


def _write_names(typed: Typed, settings: Settings) -> None:
    """A language model renames the types that are new, from their masked examples."""
    from taxogen.taxonomy.written import write_call_types

    found, root = typed.found, typed.found.taxonomy.root
    fill(root, found.model.header.ids, typed.utterances, found.public, found.filing)
    root.drop_other()
    known = {category.id for category in typed.earlier.root.walk()} if typed.earlier else set()
    write_call_types(found.taxonomy, settings.namer, keep=known)
