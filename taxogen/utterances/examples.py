"""Each call type's volume, and the utterances that its page quotes."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice

import numpy as np

from taxogen.taxonomy.model import OTHER_ID, Category
from taxogen.utterances.cuts import OTHER
from taxogen.utterances.distinct import Utterances
from taxogen.utterances.filing import Filing, members_of
from taxogen.utterances.masking import MASK
from taxogen.utterances.privacy import PublicText

_FEW_EXAMPLES, _EXAMPLES = 3, 10
_EXAMPLES_TRIED = 200
_VOLUME_BONUS = 0.05  # of similarity, so that of two typical utterances the commoner is shown
_LONGEST_EXAMPLE = 400  # characters


def fill(root: Category, ids: list[str], utterances: Utterances, public: PublicText, filing: Filing) -> None:
    """Give the types, and "other", their volumes and examples. `ids` has the type of each label."""
    homes, numbers = np.unique([*ids, OTHER_ID], return_inverse=True)
    members = dict(zip(homes.tolist(), members_of(numbers[filing.labels], len(homes)), strict=False))
    other = Category(OTHER_ID, "other")
    root.children.append(other)
    typical = filing.similarity + _VOLUME_BONUS * np.log(utterances.volumes)
    for home in root.walk():
        rows = members.get(home.id, np.zeros(0, int))
        home.volume = int(utterances.volumes[rows].sum())
        if home is other:  # the calls of a hidden type are counted, but not quoted
            rows = rows[filing.labels[rows] == OTHER]
        home.examples = _examples(rows[np.argsort(-typical[rows], kind="stable")], public)
    other.volume += int(np.count_nonzero(utterances.of_call < 0))
    if not other.volume:
        root.children.pop()


def _examples(ranked: np.ndarray, public: PublicText) -> list[str]:
    """Utterances that need no mask, then the opening clauses of others, and as a last resort masked ones."""
    # Evenly through the more typical half, since the most typical of all are nearly the same.
    step = max(1, len(ranked) // (2 * _EXAMPLES))
    spread = ranked[np.argsort(np.arange(len(ranked)) % step, kind="stable")][:_EXAMPLES_TRIED].tolist()
    example = cache(public.example)  # masking is slow, so no more are tried than are needed
    whole = (text for text in map(example, spread) if not text.endswith("…"))
    examples = list(islice(_unlike(chain(whole, map(example, spread))), _EXAMPLES))
    if len(examples) < _FEW_EXAMPLES:
        masked = sorted(map(public.opening, spread), key=lambda text: text.count(MASK))
        examples = list(_unlike([*examples, *masked]))[:_FEW_EXAMPLES]
    return list(map(_shortened, examples))


def _unlike(texts: Iterable[str]) -> Iterator[str]:
    """The texts that have words, less those that repeat an earlier one's."""
    seen = {""}
    for text in texts:
        if (words := re.sub(r"\W", "", text.lower())) not in seen:
            seen.add(words)
            yield text


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_EXAMPLE else text[:_LONGEST_EXAMPLE] + "…"
