"""What each category is called, in words that the owner has not blocked or hidden."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from taxogen.clustering.tree import Node
from taxogen.config.settings import Settings
from taxogen.corpus.mentions import find_mentions, parse_wordings
from taxogen.corpus.tokenised import text_corpus
from taxogen.features.vectors import TermVectors
from taxogen.language.languages import Language
from taxogen.naming.features import FeatureNamer, top_features
from taxogen.naming.headings import Heading, HeadingNamer, compose, plain_words
from taxogen.naming.phrases import HeadingPhrases
from taxogen.naming.protocol import Namer
from taxogen.passages.tfidf import inverse_frequency


class Labeller:
    """No name or feature has unwanted words, except as part of a term that is in the tree."""

    def __init__(
        self,
        root: Node,
        earlier: Mapping[Node, list[str]],
        phrasebook: HeadingPhrases,
        vectors: TermVectors,
        language: Language,
        settings: Settings,
        fixed: Mapping[Node, str] = {},
        shown: Mapping[Node, str] = {},
    ) -> None:
        """`earlier` has the hashes of the phrases in a site's names, and `shown` how it printed those names.

        `fixed` has names that are given, such as a scheme's headings. No other category repeats one.
        """
        self._root, self._phrasebook, self._vectors, self._language = root, phrasebook, vectors, language
        self._fixed, self._uses_headings = fixed, settings.partition.names == "headings"
        self._unwanted = [*settings.terms.block, *settings.terms.respell]
        self._headings: dict[Node, Heading] = {}
        self._namers: list[Namer] = [FeatureNamer(phrasebook.spellings)]
        self._choose(self._old_headings(earlier, shown))

    @property
    def headings(self) -> dict[Node, list[int]]:
        """The phrases that each name is made of."""
        return {node: list(heading.phrases) for node, heading in self._headings.items()}

    def forget(self, hidden: set[Node]) -> None:
        """Take the terms and headings of these nodes, which have left the tree, out of every label."""
        headings, spellings = self.headings, self._phrasebook.spellings
        phrases = {phrase for node in hidden for phrase in (*node.items, *headings.get(node, []))}
        self._unwanted += [spellings[phrase] for phrase in sorted(phrases - set(self._root.members()))]
        self._choose(self._headings)

    def features(self) -> dict[Node, list[str]]:
        nodes, spellings = list(self._root.walk()), self._phrasebook.spellings
        if self._vectors.ngrams is not None:
            features = top_features(nodes, self._vectors.for_clustering, self._vectors.ngrams)
        else:
            shares = self._phrasebook.shares
            weights = (shares * inverse_frequency(shares)).tocsr()
            features = top_features(nodes, weights, spellings)
        others = sorted(set().union(*features) - {spellings[term] for term in self._root.members()})
        barred = set(compress(others, saying(others, self._unwanted, self._language)))
        return {
            node: [feature for feature in dict.fromkeys(some) if feature not in barred]
            for node, some in zip(nodes, features, strict=True)
        }

    def name(self, node: Node, features: list[str]) -> str:
        names = (namer.name(node, features) for namer in self._namers)
        return self._fixed.get(node) or next(filter(None, names), "")

    def _choose(self, kept: Mapping[Node, Heading]) -> None:
        if not self._uses_headings:
            return
        phrasebook = self._phrasebook
        allowed = ~saying(phrasebook.spellings, self._unwanted, self._language)
        allowed[self._root.members()] = True
        settled = {node: heading for node, heading in kept.items() if allowed[list(heading.phrases)].all()}
        settled |= {node: Heading(name) for node, name in self._fixed.items()}
        phrasebook = phrasebook._replace(merit=phrasebook.merit * allowed)
        namer = HeadingNamer(self._root, settled, phrasebook, self._vectors.for_filing, self._language)
        self._headings, self._namers = namer.headings, [namer, self._namers[-1]]

    def _old_headings(
        self, earlier: Mapping[Node, list[str]], shown: Mapping[Node, str]
    ) -> dict[Node, Heading]:
        """An old name is kept while all its phrases are still said, to the letter unless one is respelled."""
        numbers = {hashed: phrase for phrase, hashed in enumerate(self._phrasebook.hashes)}
        headings = {
            node: compose([numbers[hashed] for hashed in hashes], self._phrasebook, self._language)
            for node, hashes in earlier.items()
            if hashes and all(hashed in numbers for hashed in hashes)
        }
        texts = {node: shown[node] for node in headings if node in shown}
        respelled = saying(list(texts.values()), self._unwanted, self._language)
        for node, text in compress(texts.items(), ~respelled):
            if plain_words(text, self._language) == plain_words(headings[node].text, self._language):
                headings[node] = headings[node]._replace(text=text)
        return headings


def saying(texts: Sequence[str], phrases: Sequence[str], language: Language) -> np.ndarray:
    """Which texts have any of the phrases in them, whatever the case or inflection."""
    found = np.zeros(len(texts), bool)
    if texts and phrases:
        corpus = text_corpus(texts, language)
        mentions = find_mentions(corpus, parse_wordings([phrases], language))
        found[corpus.passage_at(mentions.places)] = True
    return found
