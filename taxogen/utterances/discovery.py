"""Finding call types from scratch."""

import logging
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from taxogen.arrays import Rows
from taxogen.config.settings import Settings, UtteranceSettings
from taxogen.features.encoder import Encoder
from taxogen.language.languages import Language, detect, language_for
from taxogen.language.tokens import tokenise
from taxogen.runtime.progress import counted
from taxogen.taxonomy.model import ROOT, Category, Taxonomy
from taxogen.utterances import grouping, saved
from taxogen.utterances.anonymity import anonymous
from taxogen.utterances.arranging import Naming, arrange
from taxogen.utterances.distinct import Utterances
from taxogen.utterances.filing import Filing
from taxogen.utterances.privacy import PublicText
from taxogen.utterances.vectors import Vectoriser

log = logging.getLogger(__name__)


class Vectorised(NamedTuple):
    utterances: Utterances
    public: PublicText
    vectoriser: Vectoriser
    vectors: Rows


class Found(NamedTuple):
    taxonomy: Taxonomy  # before edits, and without volumes, examples or "other"
    model: saved.Model
    filing: Filing
    public: PublicText
    new_ids: frozenset[str] = frozenset()  # of the types that an earlier site lacked
    nearest: dict[int, str] = {}  # for each utterance that fits none of its types, the id of the closest


def vectorise(utterances: Utterances, settings: Settings) -> Vectorised:
    chosen = settings.utterances
    language = language_for(settings.language) if settings.language else detect(tokenise(utterances.plain))
    automatic = chosen.vectors == "auto" and (language.code == "en" or chosen.model)
    encoded = chosen.vectors == "encoder" or automatic
    log.info(
        "%s, %s, language %s, vectors: %s.",
        counted(len(utterances.of_call), "calls"),
        counted(len(utterances.plain), "distinct utterances"),
        language.code,
        "encoder" if encoded else "words",
    )
    encoder = Encoder(chosen.model, or_else="use --vectors words, which needs no model") if encoded else None
    if encoder and len(utterances.plain) <= grouping.SAMPLE:  # in a larger file the gain is slight
        encoder.read_ahead(utterances.plain)
    return learn_vectors(utterances, PublicText(utterances, language), language, encoder, chosen.refine)


def learn_vectors(
    utterances: Utterances, public: PublicText, language: Language, encoder: Encoder | None, refine: bool
) -> Vectorised:
    """Beside the encoder, weights are learned from public words alone, so a site can hold all of them."""
    vectoriser = Vectoriser(language, encoder, refine)
    vectoriser.learn(public.plain if encoder else utterances.plain)
    return Vectorised(utterances, public, vectoriser, vectoriser(utterances.plain))


def find_centres(said: Vectorised, method: UtteranceSettings) -> tuple[Rows, Filing]:
    """The types' centres, as a site may hold them, and the filing under those very centres."""
    centres, filing = grouping.group(said.vectors, said.utterances.volumes, method)
    if not said.vectoriser.encoder:
        return centres, filing
    centres = anonymous(centres, filing, said.vectoriser, said.public, said.utterances.plain)
    if not method.refine:
        return centres, filing
    return grouping.file_without_small(said.vectors, said.utterances.volumes, centres, method)


def discover(said: Vectorised, settings: Settings) -> Found:
    utterances, public, vectoriser, _ = said
    kind: saved.VectorKind = "encoder" if vectoriser.encoder else "words"
    method = replace(settings.utterances, vectors=kind, model=None, caller=(), agent=())
    centres, filing = find_centres(said, method)
    count = np.shape(centres)[0]
    if not count:
        log.warning(
            'No group is large enough to be a call type, so every row is in "other". Lower --min-size.'
        )
    elif method.clusters not in (None, count):
        log.warning("No cut gives %d call types of the minimum size; there are %d.", method.clusters, count)
    naming = Naming(utterances, public, filing, count)
    types = naming.types(centres, vectoriser)
    root = Category(ROOT, "Call types", children=arrange(naming, types, centres, settings.partition))
    header = saved.Header(2, kind, method.refine, [type_.id for type_ in types], method)
    fitted, shown = (
        (vectoriser.fitted, centres) if vectoriser.encoder else vectoriser.less_private(centres, public.plain)
    )
    model = saved.Model(header, fitted, shown, saved.reaches(filing, count))
    return Found(Taxonomy(kind="call types", language=public.language.code, root=root), model, filing, public)
