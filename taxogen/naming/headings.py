"""The default names: the one phrase that says what a category is, or two that are kin."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby, permutations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import unit_rows
from taxogen.clustering.tree import Node, membership
from taxogen.language.languages import Language
from taxogen.language.scripts import UNSPACED
from taxogen.naming.features import largest
from taxogen.naming.phrases import HeadingPhrases
from taxogen.naming.usage import capital, other_names

_CANDIDATES = 16  # phrases weighed for each category; later ones hardly ever win
_COMMON = 100  # passages. A rarer phrase counts for less, as a name and as a term to be covered
_PRECISION = 0.35  # the power of precision in a score. It is low, since a general word is said elsewhere too
_EVERYDAY = 0.8  # of a phrase's cover of the whole archive is taken off its cover of a category
_ONE_SIDED = 0.4  # a phrase is one subcategory's if it covers the rest less than this, by comparison
_LOPSIDED = 0.45  # what is left of such a phrase's score, as the subcategory needs the name more
_REPEATED = 0.7  # likewise, if another branch has that name
_FULLER = 0.55  # of a phrase's uses must be in a longer one for that to replace it
_SECOND = 0.45  # of the first phrase's score must be added by a second
_KIN = 0.15  # the least cosine between two phrases that share a name
_LONGEST_PAIR = 3  # words, besides "and"
_ROOT = 4  # letters that "farms" and "farmers" share
_WORD = re.compile(rf"[{UNSPACED}]|[^\s,、&{UNSPACED}-]+")

Words = frozenset[str]


class Heading(NamedTuple):
    text: str
    phrases: Sequence[int] = ()  # those that it is made of, unless it was given


class _Option(NamedTuple):
    score: float
    phrases: tuple[int, ...]


def compose(phrases: Sequence[int], phrasebook: HeadingPhrases, language: Language) -> Heading:
    space = "" if language.unspaced else " "
    joint = space + min(language.words["conjunction"], default="&") + space
    *others, last = (phrasebook.printed[phrase] for phrase in phrases)
    return Heading(capital(", ".join(others) + joint * bool(others) + last), phrases)


def plain_words(text: str, language: Language) -> Words:
    """Alike for names that differ only in order, case or inflection. Chinese gives its characters."""
    small = {"the", *language.words["conjunction"]}
    return frozenset(language.lemmas([w for w in language.fold(_WORD.findall(text)) if w not in small]))


class HeadingNamer:
    """A phrase scores by how much of a category it covers, how seldom it is said elsewhere, and its merit."""

    def __init__(
        self,
        root: Node,
        settled: Mapping[Node, Heading],
        phrasebook: HeadingPhrases,
        vectors: np.ndarray,
        language: Language,
    ) -> None:
        """Name each category that has terms and is not `settled`. `vectors` are the terms'."""
        self.headings = dict(settled)
        self._phrasebook, self._vectors, self._language = phrasebook, vectors, language
        self._words = cache(partial(plain_words, language=language))
        if nodes := [node for node in list(root.walk())[1:] if node not in settled and node.members()]:
            self._measure(root)
            self._choose(root, nodes)

    def name(self, node: Node, features: list[str]) -> str:
        return self.headings[node].text if node in self.headings else ""

    def _measure(self, root: Node) -> None:
        shares, spread = self._phrasebook.shares, np.minimum(self._phrasebook.spread, _COMMON)
        nodes, weights = list(root.walk()), np.sqrt(spread[: shares.shape[0]] + 1, dtype=np.float32)
        members = (membership(nodes, len(weights)) * weights).tocsr()
        self._rows = {node: row for row, node in enumerate(nodes)}
        self._mass = members.sum(axis=1)
        self._uses = (members @ shares).tocsr()
        # The square root, since a phrase in a quarter of a term's snippets already speaks for it fairly well.
        roots = shares.sqrt()
        self._covered = (members @ roots).tocsr()
        self._all_uses = np.maximum(weights @ shares, 1e-9)
        self._everyday = _EVERYDAY * (weights @ roots) / weights.sum()
        # Again the square root: merit decides between phrases that suit a category about equally.
        self._merit = np.sqrt(self._phrasebook.merit * np.log(spread + 2) / np.log(_COMMON + 2))
        self._said_with = shares.T.tocsr()

    def _choose(self, root: Node, nodes: list[Node]) -> None:
        """From the top down, so that the general word goes to the larger category."""
        parents, depths = root.parents(), root.depths()
        used = {self._words(heading.text) for heading in self.headings.values()}
        for _, level in groupby(sorted(nodes, key=depths.__getitem__), depths.__getitem__):
            options = {node: self._options(node, self._taken(node, parents)) for node in level}
            # Where two want one name, it goes to the one that it suits better.
            for node in sorted(options, key=lambda node: -options[node][0].score):
                self.headings[node] = self._best(options[node], self._taken(node, parents), used)
                used.add(self._words(self.headings[node].text))

    def _best(self, options: list[_Option], taken: set[Words], used: set[Words]) -> Heading:
        """Of options in falling order, the best that is not `taken`. One `used` elsewhere counts for less."""
        best, top = Heading(""), (False, -1.0)
        for score, phrases in options:
            if top >= (True, score):
                break
            heading = compose(phrases, self._phrasebook, self._language)
            words = self._words(heading.text)
            if (rank := (words not in taken, score * _REPEATED if words in used else score)) > top:
                best, top = heading, rank
        return best

    def _taken(self, node: Node, parents: Mapping[Node, Node]) -> set[Words]:
        """Its siblings' and ancestors' names, and what only echoes its parent's, like "Climate" under
        "Climate change"."""
        taken = {self._words(self.name(other, [])) for other in _siblings_and_ancestors(node, parents)}
        above = self.name(parents[node], [])
        taken.update(map(self._words, other_names(self._language).get(above, ())))
        if not self._language.unspaced and self._language.words["conjunction"].isdisjoint(above.split()):
            taken.update(frozenset([word]) for word in self._words(above))
        return taken

    def _options(self, node: Node, taken: set[Words]) -> list[_Option]:
        """The names that a category might have, best first. Its own terms are the last resort."""
        terms = [_Option(0, (term,)) for term in sorted(node.members())[:_CANDIDATES]]
        phrases, scores = self._candidates(node, taken)
        if not len(phrases):
            return terms
        mass, covered = self._mass[self._rows[node]], self._row(self._covered, node)[phrases]
        pairs = []
        if node.children:
            parts = np.array([self._row(self._covered, child)[phrases] for child in node.children])
            main = parts.argmax(axis=0)  # the subcategory that says each phrase most
            inside, size = parts.max(axis=0), self._mass[[self._rows[child] for child in node.children]][main]
            one_sided = (covered - inside) * size < _ONE_SIDED * inside * (mass - size)
            if one_sided[first := int(scores.argmax())]:
                gains = scores * (1 - parts[main[first]] / covered) * self._are_kin(phrases, first)
                gains[main == main[first]] = 0
                if gains.max() >= _SECOND * scores[first]:
                    pairs.append(_Option(scores[first], (int(phrases[first]), int(phrases[gains.argmax()]))))
            scores = np.where(one_sided, _LOPSIDED * scores, scores)
        singles = map(_Option, scores.tolist(), zip(phrases.tolist()))
        return sorted([*singles, *pairs, *terms], key=lambda option: -option.score)

    def _candidates(self, node: Node, taken: set[Words]) -> tuple[np.ndarray, np.ndarray]:
        """The likeliest phrases, and their scores."""
        row = self._rows[node]
        phrases = self._covered.indices[slice(*self._covered.indptr[row : row + 2])]
        cover = self._row(self._covered, node)[phrases] / self._mass[row]
        uses = self._row(self._uses, node)[phrases]
        precision = uses / self._all_uses[phrases]
        excess = np.maximum(1 - self._everyday[phrases] / cover, 0)
        fitness = self._merit[phrases] * precision**_PRECISION * excess
        best = largest(cover * fitness, phrases, _CANDIDATES)
        phrases, scores, uses = phrases[best], (cover * fitness)[best], uses[best]
        words = [self._words(self._phrasebook.printed[phrase]) for phrase in phrases]
        # "Dynasty" hands its score to "Yuan dynasty" where that is how it is mostly said.
        for short, long in permutations(range(len(phrases)), 2):
            if words[short] < words[long] and uses[long] >= _FULLER * uses[short]:
                scores[short], scores[long] = 0, max(scores[short], scores[long])
        kept = (scores > 0) & np.array([some not in taken for some in words], bool)
        return phrases[kept], scores[kept]

    def _are_kin(self, phrases: np.ndarray, first: int) -> np.ndarray:
        """Which phrases can follow the first: those near it in meaning that neither echo it nor run long."""
        texts = [self._phrasebook.printed[phrase] for phrase in phrases]
        roots = [{word[:_ROOT] for word in self._words(text)} for text in texts]
        apart = np.array([roots[first].isdisjoint(some) for some in roots])
        lengths = np.array([len(text.split()) for text in texts])
        meanings = unit_rows(self._said_with[phrases] @ self._vectors)
        return apart & (lengths + lengths[first] <= _LONGEST_PAIR) & (meanings @ meanings[first] >= _KIN)

    def _row(self, table: sparse.csr_array, node: Node) -> np.ndarray:
        row, span = np.zeros(table.shape[1], table.dtype), slice(*table.indptr[self._rows[node] :][:2])
        row[table.indices[span]] = table.data[span]
        return row


def _siblings_and_ancestors(node: Node, parents: Mapping[Node, Node]) -> Iterator[Node]:
    yield from parents[node].children
    while node in parents:
        yield (node := parents[node])
