"""What `taxogen cluster` prints."""

from collections.abc import Iterator
from pathlib import Path

from taxogen.taxonomy.model import OTHER_ID
from taxogen.taxonomy.ranking import ranked_types
from taxogen.utterances.results import ASSIGNMENTS, NEW, SITE, TYPES, CallTypes

_LISTED = 10


def summary(result: CallTypes, folder: Path) -> Iterator[str]:
    ranked, rows = ranked_types(result.taxonomy), len(result.assignments)
    types = [type_ for type_ in ranked if type_.id != OTHER_ID]
    calls = sum(type_.volume for type_ in ranked)
    yield (
        f"Rows: {rows:,}. {f'Calls: {calls:,}. ' if calls != rows else ''}Call types: {len(types):,}. "
        f"In other: {calls - sum(type_.volume for type_ in types):,}."
    )
    for type_ in types[:_LISTED]:
        yield f"{type_.volume:>9,} {type_.percent:>5.1f}%  {type_.name}"
    if trend := result.taxonomy.trend:
        before, now = trend.periods[-2:]
        yield f"Before: {before or 'the earlier site'}. Now: {now or 'this file'}."
        changed = [type_ for type_ in ranked if type_.change]
        yield "Changed by more than chance:" if changed else "No type changed by more than chance."
        for type_ in changed:
            yield f"{type_.history[-2]:>9,} to {type_.history[-1]:<7,} {type_.change:<4}  {type_.name}"
    if scores := result.scores:
        yield (
            f"ACP {scores.acp:.3f}  ATP {scores.atp:.3f}  K {scores.k:.3f}  "
            f"NMI {scores.nmi:.3f}  F-measure {scores.f_measure:.3f}"
        )
    if result.new is not None:
        yield f"Rows that look new: {len(result.new):,}, in {folder / NEW}"
    yield f"Table (private): {folder / ASSIGNMENTS}"
    yield f"Types by volume: {folder / TYPES}"
    yield f"Site (to share): {folder / SITE / 'index.html'}"
