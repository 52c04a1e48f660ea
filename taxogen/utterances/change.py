"""Each type's volume from period to period, and which changes are more than chance."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

import numpy as np

from taxogen.taxonomy.model import OTHER_ID, Taxonomy, Trend

_FALSE_ALARM = 0.05  # the chance that anything at all is flagged, if nothing has changed
_MOST_PERIODS = 26  # half a year of weeks
_PERIOD_DAYS = (1, 7, 28)  # whole weeks, since a Monday is not like a Sunday
_FEWEST_PERIODS = {1: 2, 7: 2, 28: 6}  # that a file must span for periods of each length


def by_date(types: Sequence[str], days: Sequence[date | None]) -> Trend | None:
    """`types` and `days` are those of each call. Periods are counted back from the last day."""
    dated = sorted(day for day in days if day)
    if not dated:
        return None
    first, last = dated[0], dated[-1]
    span = (last - first).days + 1
    # A working week has five days, so a first week may lack its weekend.
    length = max(
        (days for days in _PERIOD_DAYS if span + 2 * (days > 1) >= days * _FEWEST_PERIODS[days]), default=0
    )
    if not length:
        return None
    count = min((span + 2 * (length > 1)) // length, _MOST_PERIODS)
    starts = [last - timedelta(length * back - 1) for back in range(count, 0, -1)]
    volumes: defaultdict[str, list[int]] = defaultdict(lambda: [0] * count)
    for type_, day in zip(types, days, strict=True):
        if day and day >= starts[0]:
            volumes[type_][(day - starts[0]).days // length] += 1
    periods = [_period(start, start + timedelta(length - 1)) for start in starts]
    return _trend(periods, volumes, by_date=True)


def since(
    earlier: Taxonomy, heirs: Mapping[str, str], types: Sequence[str], days: Sequence[date | None]
) -> Trend:
    """The earlier site's runs, and then this one. `heirs` leads from a merged type to its new id."""
    trend = earlier.trend
    if not trend or trend.by_date:
        whole = {category.id: [category.volume] for category in earlier.root.walk() if category.volume}
        trend = Trend([earlier.period], whole, {})
    volumes: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(trend.periods) + 1, int))
    for id, history in trend.volumes.items():
        volumes[heirs.get(id, id)][:-1] += history
    for id, count in Counter(types).items():
        volumes[id][-1] = count
    periods = [*trend.periods, period_of(days)][-_MOST_PERIODS:]
    return _trend(periods, {id: history[-_MOST_PERIODS:].tolist() for id, history in volumes.items()})


def period_of(days: Sequence[date | None]) -> str:
    dated = [day for day in days if day]
    return _period(min(dated), max(dated)) if dated else ""


def _period(first: date, last: date) -> str:
    return str(first) if first == last else f"{first} – {last}"


def _trend(periods: list[str], volumes: Mapping[str, list[int]], by_date: bool = False) -> Trend:
    # Later calls are always a little likelier to fit no type than those that the types were made from.
    ids = sorted(volumes.keys() - {OTHER_ID})
    before, now = np.array([volumes[id][-2:] for id in ids], int).reshape(-1, 2).T
    changes = {ids[place]: way for place, way in sorted(real_changes(before, now).items())}
    return Trend(periods, dict(sorted(volumes.items())), changes, by_date)


def real_changes(before: np.ndarray, now: np.ndarray) -> dict[int, str]:
    """The types that rose or fell against the rest, by Fisher's exact test with Holm's correction.

    The clearest change is set aside before the next is tested, or one surge would make all others fall.
    """
    changes, left = {}, np.flatnonzero(before + now)
    while len(left) > 1:
        totals = before[left].sum(), now[left].sum()
        rise, fall = np.array([_tails(before[type_], now[type_], *totals) for type_ in left]).T
        chances = 2 * np.minimum(rise, fall)
        # Where a rise and a fall are as clear as each other, the type whose own count moved is the cause.
        tied = np.flatnonzero(chances <= chances.min() * 1.001)
        clearest = tied[abs(now - before)[left[tied]].argmax()]
        if chances[clearest] > _FALSE_ALARM / len(left):
            break
        changes[int(left[clearest])] = "rose" if rise[clearest] < fall[clearest] else "fell"
        left = np.delete(left, clearest)
    return changes


def _tails(before: int, now: int, all_before: int, all_now: int) -> tuple[float, float]:
    """The chances that at least and at most `now` of a type's calls would fall in the later period.

    This is the hypergeometric distribution. Importing scipy.stats for it takes a sixth of a small run.
    """
    both = before + now
    counts = np.arange(max(0, both - all_before), min(both, all_now) + 1.0)
    k = counts[:-1]
    steps = np.log((both - k) * (all_now - k) / ((k + 1) * (all_before - both + k + 1)))
    logs = np.append(0, np.cumsum(steps))
    chances = np.exp(logs - logs.max())
    return chances[counts >= now].sum() / chances.sum(), chances[counts <= now].sum() / chances.sum()
